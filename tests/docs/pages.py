"""The pages of the manual, as Markdown's tokens."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).resolve().parents[2]
CLASS_INDEX = ROOT / "docs/reference/README.md"
CLASS_PAGES = sorted(CLASS_INDEX.parent.glob("**/*.md"))
WRITTEN = [ROOT / "README.md", *(page for page in sorted(ROOT.glob("docs/**/*.md")) if page not in CLASS_PAGES)]
GENERATED = [*sorted(ROOT.glob("generated/reference/*.md")), *CLASS_PAGES]


@dataclass(frozen=True)
class Code:
    page: Path
    line: int
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    def located(self, text: str) -> str:
        """Makes the compiler blame the page."""
        return f'#line {self.line} "{self.page.relative_to(ROOT)}"\n{text}\n'


@dataclass(frozen=True)
class Row:
    line: int
    section: str
    cells: dict[str, list[str]]
    """The code spans under each column's heading."""


@functools.cache
def tokens(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def plain_text(inline: Token) -> str:
    return "".join(child.content for child in inline.children if child.type in ("text", "code_inline"))


def blocks(page: Path) -> Iterator[Code]:
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            yield Code(page, token.map[0] + 1 + (token.type == "fence"), token.info.strip(), token.content)


def rows(page: Path) -> Iterator[Row]:
    section, columns, cells, line = "", [], [], 0
    for before, token in zip(tokens(page), tokens(page)[1:], strict=False):
        if token.type == "table_open":
            columns = []
        elif token.type == "tr_open":
            cells, line = [], token.map[0] + 1
        elif token.type == "tr_close" and cells:
            yield Row(line, section, dict(zip(columns, cells, strict=True)))
        elif before.type == "heading_open":
            section = plain_text(token)
        elif before.type == "th_open":
            columns.append(plain_text(token))
        elif before.type == "td_open":
            cells.append([child.content for child in token.children if child.type == "code_inline"])


def links(page: Path) -> Iterator[tuple[int, str]]:
    """Each target, with the line on which its paragraph or row starts."""
    line = 1
    for token in tokens(page):
        line = token.map[0] + 1 if token.map else line
        for child in token.children or ():
            if target := child.attrs.get("href") or child.attrs.get("src"):
                yield line, target


@functools.cache
def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    found = set()
    for before, token in zip(tokens(page), tokens(page)[1:], strict=False):
        if before.type == "heading_open":
            slug = re.sub(r"[^\w\- ]", "", plain_text(token).lower()).replace(" ", "-")
            candidates = (f"{slug}-{number}" if number else slug for number in range(len(found) + 1))
            found.add(next(name for name in candidates if name not in found))
    return found
