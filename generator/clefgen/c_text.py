"""The one scanner of C, C++ and OpenCL C text. It tells code from comments, literals and directives."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

Span = tuple[int, int]

# Every branch that starts also matches, even if the text ends inside it, so the scan stays linear.
_NOT_CODE = re.compile(
    r"""
      //[^\n\\]*(?:\\.?[^\n\\]*)*
    | /\*.*?(?:\*/|\Z)
    | "(?<=R")(?P<delimiter>[^\s()\\"]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)
    | "[^"\\\n]*(?:\\.[^"\\\n]*)*"?
    | '(?:[^'\\\n]|\\.)'
    """,
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)([^\n\\]*(?:\\\n?[^\n\\]*)*)", re.MULTILINE)


class Directive(NamedTuple):
    start: int
    end: int
    keyword: str
    argument: str
    """The rest of the directive, up to `end`, without comments."""


def replaced(text: str, pieces: Iterable[tuple[int, str]]) -> str:
    """Overwrites `text` with each piece at its offset. The pieces come in order."""
    parts: list[str] = []
    done = 0
    for start, piece in pieces:
        if start >= done:
            parts += (text[done:start], piece)
            done = start + len(piece)
    return "".join(parts) + text[done:]


def blanked(text: str, spans: Iterable[Span]) -> str:
    return replaced(text, ((start, " " * (end - start)) for start, end in spans))


def empty_literal(length: int) -> str:
    return f'"{" " * (length - 2)}"'[:length]


class CText:
    """Views of a text that all have its length, so that one offset is the same place in each."""

    def __init__(self, text: str) -> None:
        self.literals: list[Span] = []
        """The string literals, with their quotes."""
        comments: list[Span] = []
        characters: list[Span] = []
        for match in _NOT_CODE.finditer(text):
            start, end = match.span()
            if text[start] == '"':
                self.literals.append((start - (match["delimiter"] is not None), end))
            else:
                (comments if text[start] == "/" else characters).append((start, end))
        self.code = replaced(blanked(text, comments), ((start, "'c'".ljust(end - start)) for start, end in characters))
        """Without comments."""
        self.bare = replaced(self.code, ((start, empty_literal(end - start)) for start, end in self.literals))
        """Without comments, and with every string literal empty."""

    @cached_property
    def directives(self) -> list[Directive]:
        return [
            Directive(*match.span(), match[1], self.code[slice(*match.span(2))].replace("\\\n", "  "))
            for match in _DIRECTIVE.finditer(self.bare)
        ]
