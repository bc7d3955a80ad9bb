"""Puts the manual's fragments of C++ into one translation unit, in the setting that context.hpp gives."""

import re
from collections.abc import Iterator
from pathlib import Path

from pages import WRITTEN, Code, blocks, rows

# Each code span in a column with one of these headings is a statement, compiled in that namespace of context.hpp.
CODE_COLUMNS = {"Write": "docs", "With Clef": "docs", "With opencl.hpp": "docs::opencl_hpp"}

_INCLUDE = re.compile(r"^(?:#include .*|import clef;.*)$", re.MULTILINE)


def is_program(code: Code) -> bool:
    return code.language == "cpp" and "int main(" in code.text


def _is_fragment(code: Code) -> bool:
    # The made-up vendor's header exists only in tests/packaging, which generates it and runs the same block.
    return code.language == "cpp" and not is_program(code) and "<clef/api/acme_" not in code.text


def _as_include(line: str) -> str:
    # These two need a project of their own, in which tests/packaging builds and runs the same blocks.
    if line.startswith("import"):
        return "#include <clef/clef.hpp>"
    if embedded := re.search(r"<clef/embedded/(\w+)\.hpp>", line):
        return f"namespace clef::embedded {{ extern const std::string_view {embedded[1]}; }}"
    return line


def _block(code: Code) -> tuple[str, str]:
    """Its includes, and the rest with each line in its place."""
    includes = "".join(
        Code(code.page, code.line + number, code.language, line).located(_as_include(line))
        for number, line in enumerate(code.text.splitlines())
        if _INCLUDE.match(line)
    )
    body = code.located(_INCLUDE.sub("", code.text))
    if re.search(r"^namespace\b", code.text, re.MULTILINE):
        return includes, body
    return includes, f"namespace docs::{_scope(code.page)} {{ void line_{code.line}() {{\n{body}}} }}\n"


def _scope(page: Path) -> str:
    return re.sub(r"\W", "_", page.stem.lower()) + "_page"


def _cells(page: Path) -> Iterator[str]:
    for row in rows(page):
        for column, scope in CODE_COLUMNS.items():
            if spans := row.cells.get(column):
                body = Code(page, row.line, "cpp", "").located("; ".join(spans) + ";")
                yield f"namespace {scope}::{_scope(page)} {{ void row_{row.line}() {{\n{body}}} }}\n"


def unit() -> str:
    fragments = [_block(code) for page in WRITTEN for code in blocks(page) if _is_fragment(code)]
    cells = [cell for page in WRITTEN for cell in _cells(page)]
    assert fragments
    assert cells
    return "".join(
        [
            '#include "docs/context.hpp"\n',
            *(includes for includes, _ in fragments),
            *(body for _, body in fragments),
            # A cell shows a call, and has no room to use its result.
            '#pragma GCC diagnostic ignored "-Wunused-result"\n#pragma GCC diagnostic ignored "-Wunused-value"\n',
            *cells,
        ]
    )
