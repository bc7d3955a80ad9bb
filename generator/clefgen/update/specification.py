"""Reads the specification's AsciiDoc tables of queries and of property keys."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from clefgen.c_syntax import CType, parse_type
from clefgen.errors import InputError

_DELIMITER = re.compile(r"^\|={3,}[ \t]*$", re.MULTILINE)
_DIRECTIVE = re.compile(r"^[ \t]*(?://|(?:include|ifdef|ifndef|ifeval|endif)::).*$", re.MULTILINE)
_CELL = re.compile(r"(?<!\\)\|")
_TOKEN = r"CL_[A-Za-z0-9_]+?(?=(?:_anchor)?\b)"
_LEADING_TOKEN = re.compile(rf"^[ \t`*{{]*({_TOKEN})", re.MULTILINE)
_ANCHOR = re.compile(r"\{(CL_[A-Za-z0-9_]+)_anchor\}")
_LONGEST_TYPE_CELL = 1000


@dataclass(frozen=True)
class Row:
    tokens: tuple[str, ...]
    types: tuple[CType, ...]
    """Several where a core name and an extension's share the row."""
    input: CType | None
    description: str


@dataclass(frozen=True)
class Table:
    file: str
    lists_queries: bool
    """If not, it lists property keys."""
    caption: str
    heading: str
    rows: tuple[Row, ...]


def read_tables(texts: dict[str, str]) -> list[Table]:
    tables = []
    for file, text in texts.items():
        parts = _DELIMITER.split(_DIRECTIVE.sub("", text.replace("\r\n", "\n").replace("{zwsp}", "")))
        for before, body in zip(parts[::2], parts[1::2], strict=False):
            lead_in = before.rstrip().rpartition("\n\n")[2].splitlines()
            caption = next((line for line in lead_in if line.startswith(".")), "")
            tables.append(_table(f"OpenCL-Docs/{file}", caption, body))
    return [table for table in tables if table]


def _table(file: str, caption: str, body: str) -> Table | None:
    cells = [cell.strip() for cell in _CELL.split(body)[1:]]
    width = next((index for index, cell in enumerate(cells) if _LEADING_TOKEN.match(cell)), 0)
    titles = [" ".join(cell.strip("*").lower().split()) for cell in cells[:width]]
    for title in ("return type", "property value"):
        if title in titles[1:]:
            inputs = titles.index("input type") if "input type" in titles else None
            rows = tuple(_rows(cells[width:], width, titles.index(title, 1), inputs))
            return Table(file, title == "return type", caption, cells[0], rows)
    return None


def _rows(cells: list[str], width: int, type_column: int, input_column: int | None) -> Iterator[Row]:
    start = 0
    while start + type_column < len(cells):
        row = cells[start : start + width]
        types = _types(row[type_column]) if _LEADING_TOKEN.match(row[0]) else ()
        if not types:
            # Step by a cell, not a row, so that a merged or missing cell loses no later row.
            start += 1
            continue
        tokens = tuple(dict.fromkeys(_LEADING_TOKEN.findall(row[0]) + _ANCHOR.findall(row[0])))
        inputs = _types(row[input_column]) if input_column and input_column < len(row) else ()
        yield Row(tokens, types, inputs[0] if inputs else None, " ".join(row[type_column + 1 :]))
        start += type_column + 1


def _types(cell: str) -> tuple[CType, ...]:
    """Nothing unless the whole cell is C types: a guess from prose could read an answer as the wrong type."""
    if len(cell) > _LONGEST_TYPE_CELL:
        return ()
    text = re.sub(r"footnote:\w*\[[^\]]*\]|\+[ \t]*$|[`\\]", "", cell, flags=re.MULTILINE)
    text = re.sub(r"\{(\w+?)(?:_TYPE)?\}", r"\1", text).replace("unsigned_", "unsigned ")
    text = re.sub(r"\*(\w+)\*", r"\1", re.sub(r"\[ +\]", "[]", text))
    try:
        types = tuple(parse_type(part) for part in re.split(r"\bor\b", text))
    except InputError:
        return ()
    return () if any(c_type.base.startswith("CL_") for c_type in types) else types
