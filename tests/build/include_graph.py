"""Clef's headers as text, and which includes which."""

import posixpath
import re
from pathlib import Path

from compiler import INCLUDE_FOLDERS

from clefgen.c_text import CText

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]', re.MULTILINE)


class IncludeGraph:
    """Every file under include/clef and generated/clef, named by its path in there, such as detail/base/config.hpp."""

    def __init__(self, root: Path) -> None:
        folders = (root / folder / "clef" for folder in INCLUDE_FOLDERS)
        self.code = {
            path.relative_to(folder).as_posix(): CText(path.read_text()).code
            for folder in folders
            for path in sorted(folder.rglob("[!.]*"))
            if path.is_file()
        }
        self.includes = {
            file: [name for match in INCLUDE.finditer(code) if (name := self.included_by(file, match))]
            for file, code in self.code.items()
        }

    def included_by(self, file: str, directive: re.Match) -> str | None:
        """The file that one of `file`'s directives names, unless it isn't Clef's."""
        bracket, name = directive.groups()
        if name.startswith("clef/"):
            return name.removeprefix("clef/")
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(file), name))
        return beside if bracket == '"' and beside in self.code else None

    def reached_from(self, file: str) -> set[str]:
        """The file, and all that it includes, directly or not."""
        found = [file]
        for one in found:
            found += set(self.includes.get(one, ())) - set(found)
        return set(found)

    def openings(self, file: str) -> list[str]:
        """The header that `file` starts with, the one that this starts with, and so on.

        A compiler that reads one of them before `file` sees the same text in the same order as with `file` alone.
        That is not so for one that leads back to an earlier file, so the list ends there.
        """
        chain = [file]
        while directive := INCLUDE.match(self.code[chain[-1]].lstrip().removeprefix("#pragma once").lstrip()):
            first = self.included_by(chain[-1], directive)
            if first not in self.code or self.reached_from(first).intersection(chain):
                break
            chain.append(first)
        return chain[1:]
