"""Finds the files that a program may include, and gives each a name that holds no path of this machine.

Includes under a false #if are followed too, since the device may take that branch.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clefgen.c_text import CText, Span
from clefgen.errors import InputError
from clefgen.files import MIB, read_source

SIZE_LIMIT = 16 * MIB
_HEADER_NAME = re.compile(r'"[^"\n]+"|<[^>\n]+>')


@dataclass(eq=False)
class File:
    path: Path
    name: str
    """What a driver's log calls it."""
    text: str
    includes: dict[str, "File"] = field(default_factory=dict)
    """The files that it includes, by their spelling with its quotes or brackets."""

    def redirected(self, spell: Callable[["File"], str]) -> str:
        """The text with another spelling for each include that was found."""
        parts: list[str] = []
        done = 0
        for (start, end), spelling in _includes(self.text):
            if included := self.includes.get(spelling):
                parts += (self.text[done:start], spell(included))
                done = end
        return "".join(parts) + self.text[done:]


@dataclass(frozen=True)
class Sources:
    given: list[File]
    """The files of the command line."""
    files: list[File]
    """Those, and all that they may include."""

    @property
    def headers(self) -> list[File]:
        return list(dict.fromkeys(header for file in self.files for header in file.includes.values()))


def gather(paths: Sequence[Path], folders: Sequence[Path]) -> Sources:
    homes = [path.resolve() for path in (*(path.parent for path in paths), *folders)]
    known: dict[Path, File] = {}
    files: list[File] = []
    size = 0

    def load(path: Path) -> File:
        nonlocal size
        real = path.resolve()
        if real not in known:
            known[real] = File(path, _name(real, homes, files), _read(path))
            files.append(known[real])
            size += len(known[real].text)
            if size > SIZE_LIMIT:
                raise InputError(f"{path}: with it, the files exceed the limit of {SIZE_LIMIT // MIB} MiB")
        return known[real]

    given = list(dict.fromkeys(load(path) for path in paths))
    for file in files:  # It grows as includes are found.
        for _, spelling in _includes(file.text):
            searched = [file.path.parent, *folders] if spelling.startswith('"') else folders
            candidates = (folder / spelling[1:-1] for folder in searched)
            if path := next(filter(os.path.isfile, candidates), None):
                file.includes[spelling] = load(path)
    return Sources(given, files)


def _read(path: Path) -> str:
    return read_source(path, SIZE_LIMIT).removesuffix("\n") + "\n"


def _includes(text: str) -> Iterator[tuple[Span, str]]:
    """Where each #include spells out a file's name, and that spelling with its quotes or brackets."""
    for directive in CText(text).directives:
        name = _HEADER_NAME.match(text, directive.end - len(directive.argument.lstrip()))
        if name and directive.keyword == "include":
            yield name.span(), name[0]


def _name(path: Path, homes: Sequence[Path], others: Sequence[File]) -> str:
    home = next((home for home in homes if path.is_relative_to(home)), path.parent)
    wanted = re.sub(r"[^\w./ +-]", "_", path.relative_to(home).as_posix())
    taken = {other.name for other in others}
    name, copies = wanted, 1
    while name in taken:
        copies += 1
        name = f"{copies}/{wanted}"
    return name
