"""Prints tables. Cells come from reports and file names, so each format escapes what it would otherwise interpret."""

import csv
import io
import re
from collections.abc import Callable, Sequence

import jinja2

from clefgen.audit.table import Cell, Table, printable
from clefgen.audit.terminal import for_terminal

# An underscore inside a word is plain text already, and nearly every name here has one.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
_FORMULA = re.compile(r"(?!-[0-9]+\Z)\s*[=+\-@]")


def _markdown(tables: Sequence[Table]) -> str:
    def escaped(cell: Cell) -> str:
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(cell))

    def line(cells: Sequence[Cell]) -> str:
        return f"| {' | '.join(map(escaped, cells))} |"

    blocks = []
    for table in tables:
        blocks.append(f"## {escaped(table.title)}")
        if table.rows:
            rule = "".join("|--:" if table.is_numeric(column) else "|---" for column in range(len(table.columns)))
            blocks.append("\n".join([line(table.columns), f"{rule}|", *map(line, table.rows)]))
        blocks += map(escaped, table.remarks)
    return "\n\n".join(blocks) + "\n"


def _csv(tables: Sequence[Table]) -> str:
    (table,) = tables
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    for row in (table.columns, *table.rows):
        writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in map(printable, row))
    return output.getvalue()


def _html(tables: Sequence[Table]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("clefgen.audit", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html.j2").render(tables=tables)


FORMATS: dict[str, Callable[[Sequence[Table]], str]] = {
    "text": for_terminal,
    "markdown": _markdown,
    "csv": _csv,
    "html": _html,
}
