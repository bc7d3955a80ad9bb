"""A source file, with its macros, includes and #if branches."""

import re
import string
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from clefgen.c_text import CText, Directive, Span

_MACRO_NAME = re.compile(r"\s*(\w+)(\([^)]*\))?")
_FILE_NAME = re.compile(r"[\w.+-]+(?=[\s\">)]*\Z)")
_WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")
_ONLY_WORDS = "".join(chr(code) if chr(code) in _WORD_CHARACTERS else " " for code in range(128))
_BRACE = re.compile(r"[{}]")
_SPLIT_WORD = re.compile(r'"(?<=[\w=.-]")(?:[\s\\]|/\*.{0,200}?\*/|//.*+)*+"[\w=."]')
_ENDS_IN_WORD = re.compile(r'(?:(?<!\\)[\w=.-]|(?<!\\)")"\Z')
_HEAD_OF_WORD = re.compile(r"[\w=.]*")
_LONGEST_FILE_NAME = 300
_LONGEST_WORD = 100
_MOST_SEARCHES = 100


class Macro(NamedTuple):
    directive: Directive
    name: str
    body_start: int
    body: str


@dataclass(frozen=True, eq=False)
class Branch:
    """The lines from an #if, #elif or #else to the next of these."""

    directive: Directive
    outer: "Branch | None"
    earlier: "Branch | None"
    sets_default: bool
    """Whether it is `#ifndef X` and starts with `#define X`, as an include guard does."""


def words_in(text: str) -> list[str]:
    return text.translate(_ONLY_WORDS).split()


def bracket_balance(text: str) -> int:
    return text.count("(") + text.count("{") - text.count(")") - text.count("}")


class Unit(CText):
    """The text that one compiler sees of a file: the host's, or the device's."""

    def __init__(self, file: "File", text: str, *, is_kernel: bool, is_embedded: bool = False) -> None:
        super().__init__(text)
        self.file, self.is_kernel, self.is_embedded = file, is_kernel, is_embedded
        self.pieces: list[Span] = []
        """The strings and arrays that an embedded text is made of."""
        self._searched: dict[str, list[int]] = {}

    @cached_property
    def macros(self) -> dict[str, list[Macro]]:
        """Each #define and #undef, by name."""
        found: dict[str, list[Macro]] = {}
        for directive in self.directives:
            if directive.keyword in ("define", "undef") and (macro := _macro(directive)):
                found.setdefault(macro.name, []).append(macro)
        return found

    @cached_property
    def includes(self) -> list[tuple[int, str]]:
        """Where each #include is, and its file's name without the folder."""
        included = (one for one in self.directives if one.keyword in ("include", "import"))
        paths = ((one.start, path) for one in included for path in self._values_of(one.argument.strip()))
        names = ((start, _FILE_NAME.search(path[-_LONGEST_FILE_NAME:])) for start, path in paths)
        return [(start, name[0]) for start, name in names if name]

    def _values_of(self, text: str) -> list[str]:
        """The bodies of the macro that the text names, or else the text."""
        return [macro.body for macro in self.macros.get(text, ()) if macro.body] or [text]

    def directive_at(self, offset: int) -> Directive | None:
        index = bisect_right(self.directives, (offset + 1,)) - 1
        return self.directives[index] if index >= 0 and offset < self.directives[index].end else None

    def macro_at(self, offset: int) -> Macro | None:
        """The macro in whose body the offset lies."""
        directive = self.directive_at(offset)
        macro = _macro(directive) if directive and directive.keyword == "define" else None
        return macro if macro and offset >= macro.body_start else None

    def is_code(self, offset: int) -> bool:
        """False for a name that a directive only tests or defines."""
        return self.directive_at(offset) is None or self.macro_at(offset) is not None

    def mentions(self, name: str) -> Iterator[int]:
        """Where the code has the word, other than in comments, strings and the names that directives test."""
        return filter(self.is_code, self.occurrences(name))

    def occurrences(self, name: str) -> list[int]:
        """The same, with the names in directives. After many searches, one index of all the words is cheaper."""
        if name not in self._searched:
            if len(self._searched) >= _MOST_SEARCHES:
                return self._all_words.get(name, [])
            # A pattern that starts with plain text is searched for many times faster than one that starts with \b.
            found = re.finditer(rf"{name}\b(?<!\w{name})", self.bare)
            self._searched[name] = [match.start() for match in found]
        return self._searched[name]

    @cached_property
    def _all_words(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for match in re.finditer(r"\w+", self.bare):
            found.setdefault(match[0], []).append(match.start())
        return found

    def before(self, offset: int, length: int = 120) -> str:
        return self.bare[max(0, offset - length) : offset].rstrip()

    def piece_at(self, offset: int) -> int:
        return bisect_right(self.pieces, (offset + 1,))

    def is_in_braces(self, offset: int) -> bool:
        return bisect_right(self.outer_braces, offset) % 2 == 1

    @cached_property
    def outer_braces(self) -> list[int]:
        """Where each outermost { is, and where its } ends. Each branch of an #if starts as deep as the #if does."""
        found: list[int] = []
        at_ifs: list[int] = []
        depth = start = 0
        for directive in (*self.directives, Directive(len(self.bare), len(self.bare), "", "")):
            for brace in _BRACE.finditer(self.bare, start, directive.start):
                depth = depth + 1 if brace[0] == "{" else max(0, depth - 1)
                if bool(depth) != bool(len(found) % 2):
                    found.append(brace.start() if depth else brace.end())
            start = directive.end
            if directive.keyword.startswith("if"):
                at_ifs.append(depth)
            elif at_ifs and directive.keyword.startswith("el"):
                depth = at_ifs[-1]
            elif at_ifs and directive.keyword == "endif":
                at_ifs.pop()
            if bool(depth) != bool(len(found) % 2):
                found.append(start)
        return found

    def branch_at(self, offset: int) -> Branch | None:
        starts, branches = self._branches
        return branches[bisect_right(starts, offset) - 1]

    @cached_property
    def _branches(self) -> tuple[list[int], list[Branch | None]]:
        starts: list[int] = [0]
        branches: list[Branch | None] = [None]
        for directive, following in zip(self.directives, [*self.directives[1:], None], strict=False):
            current = branches[-1]
            if directive.keyword in ("if", "ifdef", "ifndef"):
                current = Branch(directive, current, None, _sets_default(directive, following))
            elif current and directive.keyword in ("elif", "elifdef", "elifndef", "else"):
                current = Branch(directive, current.outer, current, sets_default=False)
            elif current and directive.keyword == "endif":
                current = current.outer
            else:
                continue
            starts.append(directive.end)
            branches.append(current)
        return starts, branches


def _macro(directive: Directive) -> Macro | None:
    if not (head := _MACRO_NAME.match(directive.argument)):
        return None
    body = directive.argument[head.end() :]
    return Macro(directive, head[1], directive.end - len(body), body.strip())


def _sets_default(directive: Directive, following: Directive | None) -> bool:
    macro = _macro(following) if following and following.keyword == "define" else None
    test = words_in(f"{directive.keyword} {directive.argument.replace('!', ' not ')}")
    return macro is not None and test in (["ifndef", macro.name], ["if", "not", "defined", macro.name])


def _with_whole_words(text: str) -> str:
    """Turns `"dou" "ble x"` into `"double" " x"`, which is the same string and as long."""
    if not _SPLIT_WORD.search(text):
        return text
    characters, scanned = list(text), CText(text)
    literals = [(start, end) for start, end in scanned.literals if text[start] == '"']
    for (first, end), (start, _) in reversed(list(pairwise(literals))):
        is_adjacent = not scanned.bare[end:start].replace("\\\n", "").strip()
        if is_adjacent and _ENDS_IN_WORD.search(text, max(first, end - 4), end):
            head = _HEAD_OF_WORD.findall("".join(characters[start + 1 : start + _LONGEST_WORD]))[0]
            characters[end - 1 : start + 1 + len(head)] = head + text[end - 1 : start + 1]
    return "".join(characters)


class File:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.name = path, str(path)
        # tree-sitter counts bytes and Python characters; in ASCII they agree. Clang takes U+00A0 for a space.
        self.text = _with_whole_words(text.replace("\xa0", " ").encode("ascii", "replace").decode())
        self.words = frozenset(words_in(self.text.replace("\\n", " ").replace("\\t", " ")))

    @cached_property
    def host(self) -> Unit:
        return Unit(self, self.text, is_kernel=False)

    @cached_property
    def is_typed_kernels(self) -> bool:
        """Whether `clefgen kernels` wrote it."""
        return self.text.startswith("// Generated by `clefgen kernels`")

    def add_words(self, text: str) -> None:
        """For a text that the file spells in numbers."""
        self.words |= frozenset(words_in(text))

    def line(self, offset: int) -> int:
        return bisect_right(self._line_ends, offset - 1) + 1

    def place(self, offset: int) -> str:
        return f"{self.name}:{self.line(offset)}"

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]
