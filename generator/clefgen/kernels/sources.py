"""Finds the files that a program may include, and gives each a name that holds no path of this machine.

Includes under a false #if are followed too, since the device may take that branch.
"""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from clefgen.c_text import CText, Span
from clefgen.errors import InputError
from clefgen.files import MIB, read_source
from clefgen.kernels.wrappers import unwrapped

SIZE_LIMIT = 16 * MIB
_HEADER_NAME = r'("[^"\n]+"|<[^<>\n]+>)'
# Where each kind of directive names a header. In an #if, the test may hide behind a macro.
_HEADER_NAMES = {
    "include": re.compile(rf"\A\s*{_HEADER_NAME}"),
    "define": re.compile(rf"\b__has_include\s*\(\s*{_HEADER_NAME}"),
    **dict.fromkeys(("if", "elif"), re.compile(rf"(?<!__has_warning)\(\s*{_HEADER_NAME}")),
}
_ABSENT = "<a file that is absent>"


class Mention(NamedTuple):
    """A header's name, with its quotes or brackets, in an #include or a __has_include."""

    span: Span
    spelling: str
    is_test: bool


@dataclass(eq=False)
class File:
    path: Path
    name: str
    """What a driver's log calls it."""
    text: str
    wrapper: str | None
    """The stringify macro that it was taken out of."""
    includes: dict[str, "File"] = field(default_factory=dict)
    """The files that it mentions and that were found, by their spelling."""

    @cached_property
    def scan(self) -> CText:
        return CText(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return list(_mentions(self.text, self.scan))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def code_of_lines(self, first: int, last: int) -> str:
        """Without comments and the contents of literals."""
        starts = self._line_starts
        return self.scan.bare[starts[min(first, len(starts)) - 1] : starts[min(last, len(starts) - 1)]]

    def redirected(self, spell: Callable[["File"], str], insertions: Iterable[tuple[int, str]] = ()) -> str:
        """The text with another spelling for each header that was found, and with more text at some offsets."""
        edits = [((offset, offset), text) for offset, text in insertions]
        for span, spelling, is_test in self.mentions:
            if included := self.includes.get(spelling):
                edits.append((span, spell(included)))
            elif is_test:
                edits.append((span, _ABSENT))
        parts: list[str] = []
        done = 0
        for (start, end), text in sorted(edits, key=lambda edit: edit[0]):
            parts += (self.text[done:start], text)
            done = end
        return "".join(parts) + self.text[done:]


@dataclass(frozen=True)
class Sources:
    given: list[File]
    """The files of the command line."""
    files: list[File]
    """Those, and all that they may include."""
    awaited: list[Path]
    """Where a new file would change the answer of a __has_include."""

    @property
    def headers(self) -> list[File]:
        return list(dict.fromkeys(header for file in self.files for header in file.includes.values()))


def gather(paths: Sequence[Path], folders: Sequence[Path]) -> Sources:
    sources = _gather(paths, folders, ())
    # A macro that the kernels define themselves wraps no file, unless it stringifies.
    definitions = (one.argument for file in sources.files for one in file.scan.directives if one.keyword == "define")
    own = {found[1] for text in definitions if (found := re.match(r"\s*(\w+)\([^)]*\)\s*+(?!#)", text))}
    return _gather(paths, folders, own) if any(file.wrapper in own for file in sources.files) else sources


def _gather(paths: Sequence[Path], folders: Sequence[Path], macros: Collection[str]) -> Sources:
    homes = [path.resolve() for path in (*(path.parent for path in paths), *folders)]
    known: dict[Path, File] = {}
    files: list[File] = []
    awaited: list[Path] = []
    size = 0

    def load(path: Path) -> File:
        nonlocal size
        real = path.resolve()
        if real not in known:
            text = read_source(path, SIZE_LIMIT).removesuffix("\n") + "\n"
            size += len(text)
            if size > SIZE_LIMIT:
                raise InputError(f"{path}: with it, the files exceed the limit of {SIZE_LIMIT // MIB} MiB")
            known[real] = File(path, _name(real, homes, files), *unwrapped(text, macros))
            files.append(known[real])
            _refuse_unspelled_tests(known[real])
        return known[real]

    given = list(dict.fromkeys(load(path) for path in paths))
    for file in files:  # It grows as includes are found.
        for _, spelling, is_test in file.mentions:
            searched = [file.path.parent, *folders] if spelling.startswith('"') else folders
            candidates = [folder / spelling[1:-1] for folder in searched]
            if path := next(filter(os.path.isfile, candidates), None):
                file.includes[spelling] = load(path)
            elif is_test:
                awaited += candidates
    return Sources(given, files, awaited)


def _mentions(text: str, scan: CText) -> Iterator[Mention]:
    for directive in scan.directives:
        if pattern := _HEADER_NAMES.get(directive.keyword):
            offset = directive.end - len(directive.argument)
            # To the scanner, the // or the ' within an #include <name> would start something else.
            is_test = directive.keyword != "include"
            blanks = 0 if is_test else len(directive.argument) - len(directive.argument.lstrip())
            argument = directive.argument if is_test else text[offset + blanks : directive.end]
            for found in pattern.finditer(argument):
                yield Mention((offset + blanks + found.start(1), offset + blanks + found.end(1)), found[1], is_test)


def _refuse_unspelled_tests(file: File) -> None:
    for directive in file.scan.directives:
        if directive.keyword in ("if", "elif") and re.search(r"\b__has_include\s*\(\s*\w", directive.argument):
            raise InputError(
                f"{file.path}:{file.line_at(directive.start)}: a __has_include must spell out its file, not use a macro"
            )


def _name(path: Path, homes: Sequence[Path], others: Sequence[File]) -> str:
    home = next((home for home in homes if path.is_relative_to(home)), path.parent)
    wanted = re.sub(r"[^\w./ +-]", "_", path.relative_to(home).as_posix())
    taken = {other.name for other in others}
    name, copies = wanted, 1
    while name in taken:
        copies += 1
        name = f"{copies}/{wanted}"
    return name
