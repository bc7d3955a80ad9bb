"""The branches of the files' conditionals, and macros that tell after the last file which ones the device took."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from clefgen.c_text import Directive
from clefgen.kernels.sources import File, Sources

_OPENING = ("if", "ifdef", "ifndef")
_CLOSING = ("elif", "elifdef", "elifndef", "else", "endif")
_FUNCTION = re.compile(r"\bvoid\s+(?:__attribute__\s*\(\((?:[^()]|\([^()]*\))*+\)\)\s*)*(\w+)\s*\(")
_ENUM = re.compile(r"\benum\b[\w\s]*+\{([^{}]*)\}")


@dataclass(eq=False)
class Branch:
    """The lines that one #if, #elif or #else governs, or a whole file."""

    file: File
    end: int
    """The offset of the directive that ends it."""
    is_guard: bool = False


class Branches:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._directives = {
            file: [one for one in file.scan.directives if one.keyword in (*_OPENING, *_CLOSING)]
            for file in sources.files
        }
        self._lines = {file: [file.line_at(one.start) for one in ones] for file, ones in self._directives.items()}
        self._wholes = {file: Branch(file, len(file.text)) for file in sources.files}
        self._innermost = {file: list(self._read(file)) for file in sources.files}
        self._markers: dict[Branch, str] = {}

    def at(self, file: File, line: int) -> Branch | None:
        """The innermost branch around a line. An include guard doesn't count."""
        branch = self._innermost[file][bisect_left(self._lines[file], line)]
        return None if branch.is_guard or branch is self._wholes[file] else branch

    def is_always_read(self, file: File, line: int) -> bool:
        return file in self._always_read and not self.at(file, line)

    def first_conditional(self, file: File, first: int, last: int) -> int | None:
        """The line of the first #if, #else or the like among these lines."""
        lines = self._lines[file][bisect_left(self._lines[file], first) : bisect_right(self._lines[file], last)]
        return lines[0] if lines else None

    def declarations_of(self, name: str) -> list[tuple[File, int]]:
        """Each line that seems to declare a void function or an enumerator of this name, in any branch."""
        return self._declarations.get(name, [])

    def condition(self, seen: Iterable[Branch], name: str) -> str:
        """An #if expression for whether the device has a name that Clang saw within these branches, or "" if all do."""
        ways = [tuple(seen)]
        places = self.declarations_of(name)
        if not ways[0] or any(self.is_always_read(*place) for place in places):
            return ""
        # Where Clang saw it, the branches around the file's #include count too.
        others = (self._innermost[file][bisect_left(self._lines[file], line)] for file, line in places)
        ways += [(branch,) for branch in others if branch not in ways[0]]
        terms = dict.fromkeys(" && ".join(f"defined({self._marker(one)})" for one in way) for way in ways)
        return " || ".join(f"({term})" if len(terms) > 1 else term for term in terms)

    def insertions(self, file: File) -> Iterator[tuple[int, str]]:
        """The definitions of the macros that conditions have named so far, and what keeps the lines' numbers."""
        marked = {branch.end: name for branch, name in self._markers.items() if branch.file is file}
        yield from ((offset, f"#define {name}\n") for offset, name in marked.items())
        first, shift = min(marked, default=len(file.text)), 0
        last_code = len(file.scan.bare.rstrip())
        for one in file.scan.directives:
            following = file.line_at(one.end) + 1
            if one.keyword == "line" and (number := re.match(r"\s*(\d+)", one.argument)):
                shift = int(number[1]) - following
            elif one.keyword in _CLOSING and one.start >= first and one.end < last_code:
                # A compiler ignores the #line in a branch that it skips, so every later branch needs its own.
                yield one.end + 1, f"#line {following + shift}\n"

    def _marker(self, branch: Branch) -> str:
        return self._markers.setdefault(branch, f"CLEF_REACHED_{len(self._markers)}")

    def _read(self, file: File) -> Iterator[Branch]:
        """The innermost branch at the file's start, and after each conditional directive."""
        stack = [self._wholes[file]]
        yield stack[-1]
        for one in self._directives[file]:
            if one.keyword in _CLOSING and len(stack) > 1:
                ended = stack.pop()
                ended.end = one.start
                ended.is_guard = ended.is_guard and one.keyword == "endif" and not file.scan.bare[one.end :].strip()
            if one.keyword != "endif":
                stack.append(Branch(file, len(file.text), _opens_guard(file, one)))
            yield stack[-1]

    @cached_property
    def _always_read(self) -> set[File]:
        files = list(self._sources.given)
        for file in files:  # It grows.
            for (start, _), spelling, is_test in file.mentions:
                included = file.includes.get(spelling)
                if included and not is_test and included not in files and not self.at(file, file.line_at(start)):
                    files.append(included)
        return set(files)

    @cached_property
    def _declarations(self) -> dict[str, list[tuple[File, int]]]:
        places = defaultdict(list)
        for file in self._sources.files:
            bare = file.scan.bare
            in_macros = {line for one in file.scan.directives for line in _lines_of(file, one)}
            names = [(found[1], found.start(1)) for found in _FUNCTION.finditer(bare)]
            for enum in _ENUM.finditer(bare):
                enumerators = re.finditer(r"(?:\A|,)\s*+(\w+)", enum[1])
                names += [(found[1], enum.start(1) + found.start(1)) for found in enumerators]
            for name, offset in names:
                if (line := file.line_at(offset)) not in in_macros:
                    places[name].append((file, line))
        return places


def guard_macro(file: File) -> str | None:
    """The macro that the file's first directives test for and then define."""
    directives = [one for one in file.scan.directives[:3] if one.keyword != "pragma"]
    if len(directives) < 2 or directives[1].keyword != "define":
        return None
    test = f"{directives[0].keyword} {directives[0].argument}"
    tested = re.fullmatch(r"(?:ifndef|if\s*!\s*defined\b)[\s(]*(\w+)[\s)]*", test)
    return tested[1] if tested and directives[1].argument.split() in ([tested[1]], [tested[1], "1"]) else None


def _opens_guard(file: File, directive: Directive) -> bool:
    first = next(one for one in file.scan.directives if one.keyword != "pragma")
    return directive is first and guard_macro(file) is not None


def _lines_of(file: File, directive: Directive) -> range:
    return range(file.line_at(directive.start), file.line_at(directive.end) + 1)
