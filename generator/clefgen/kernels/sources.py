"""Finds the files that a program may include, and gives each a name that holds no path of this machine.

Includes under a false #if are followed too, since the device may take that branch.
"""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clefgen.errors import InputError
from clefgen.files import MIB, read_limited

SIZE_LIMIT = 16 * MIB
# It also matches within a comment, where following the include does no harm.
_GAP = r"(?:[ \t]|/\*[^*\n]*\*/)*"
_INCLUDE = re.compile(rf'^{_GAP}#{_GAP}include{_GAP}("[^"\n\0]+"|<[^>\n\0]+>)', re.MULTILINE)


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

        def redirect(found: re.Match[str]) -> str:
            included = self.includes.get(found[1])
            return found[0].removesuffix(found[1]) + spell(included) if included else found[0]

        return _INCLUDE.sub(redirect, self.text)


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
        for spelling in _INCLUDE.findall(file.text):
            searched = [file.path.parent, *folders] if spelling.startswith('"') else folders
            candidates = (folder / spelling[1:-1] for folder in searched)
            if path := next(filter(os.path.isfile, candidates), None):
                file.includes[spelling] = load(path)
    return Sources(given, files)


def _read(path: Path) -> str:
    text = read_limited(path, SIZE_LIMIT).decode("utf-8-sig", "surrogateescape")
    if "\0" in text:
        raise InputError(f"{path}: it holds a zero byte, so it is not OpenCL C in UTF-8")
    return re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n"


def _name(path: Path, homes: Sequence[Path], others: Sequence[File]) -> str:
    home = next((home for home in homes if path.is_relative_to(home)), path.parent)
    wanted = re.sub(r"[^\w./ +-]", "_", path.relative_to(home).as_posix())
    taken = {other.name for other in others}
    name, copies = wanted, 1
    while name in taken:
        copies += 1
        name = f"{copies}/{wanted}"
    return name
