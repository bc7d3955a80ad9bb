"""Prints tables. Cells come from reports and file names, so each format escapes what it would otherwise interpret."""

import csv
import io
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence

import jinja2
import rich.box
import rich.console
import rich.table
import rich.text

from clefgen.audit.table import Cell, Table, printable

# In a pipe or a file, a row stays on one line for grep unless a cell is a long list.
_PIPE_WIDTH = 1000
_CELL_WIDTH = 100
_WIDTH_BEFORE_DEVICES = 66
_DEVICE_WIDTH = 14

# An underscore inside a word is plain text already, and nearly every name here has one.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
_FORMULA = re.compile(r"(?!-[0-9]+\Z)\s*[=+\-@]")


def _column_groups(table: Table, width: int) -> Iterator[list[int]]:
    """A matrix that is too wide is printed in parts, each with some of the devices."""
    fitting = max(3, (width - _WIDTH_BEFORE_DEVICES) // _DEVICE_WIDTH)
    devices = range(table.first_device, len(table.columns))
    for start in range(0, max(1, table.devices), fitting):
        yield [*range(table.first_device), *devices[start : start + fitting]]


def _grid(table: Table, columns: list[int], width: int) -> rich.table.Table:
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        grid.add_column(
            rich.text.Text(printable(table.columns[column])),
            justify="right" if table.is_numeric(column) else "left",
            overflow="fold",
            # People search for the names in the first column, so the others give way.
            no_wrap=column == 0 and all(len(str(row[0])) < width * 0.6 for row in table.rows),
            max_width=2 * _DEVICE_WIDTH if column >= table.first_device else _CELL_WIDTH,
        )
    for row in table.rows:
        grid.add_row(*(rich.text.Text(printable(row[c]), "red" if table.lacks(row, c) else "") for c in columns))
    return grid


def _text(tables: Sequence[Table]) -> str:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    console = rich.console.Console(file=sys.stdout, width=width)
    with console.capture() as captured:
        for table in tables:
            console.print(rich.text.Text(printable(table.title), "bold"), end="\n\n")
            for columns in _column_groups(table, width) if table.rows else ():
                console.print(_grid(table, columns, width))
                console.print()
            for note in table.notes if table.rows or table.notes else ["None."]:
                console.print(rich.text.Text(printable(note)), end="\n\n", soft_wrap=not sys.stdout.isatty())
    return "".join(f"{line.rstrip()}\n" for line in captured.get().rstrip().split("\n"))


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
        blocks += map(escaped, table.notes if table.rows or table.notes else ["None."])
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
    "text": _text,
    "markdown": _markdown,
    "csv": _csv,
    "html": _html,
}
