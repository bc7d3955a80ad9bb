"""Pastes Clef's headers into one file."""

import difflib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from clefgen.errors import InputError
from clefgen.files import write_together

MAIN_HEADER = "clef/clef.hpp"
BANNER = "// Clef, OpenCL for C++20, in one header. Made by `clefgen single-header`. Do not edit."
_INCLUDE = re.compile(r"^#include <(clef/[^>]+)>.*\n", re.MULTILINE)
_BODIES = re.compile(r"^#if CLEF_DEFINE_BODIES\n((?:#include .*\n)+)#endif\n", re.MULTILINE)
_PRAGMA_ONCE = re.compile(r"^#pragma once\n+", re.MULTILINE)


def read_headers(folder: Path) -> dict[str, str]:
    """The text of each header, by the name that includes it."""
    paths = (folder / "clef").rglob("*.hpp")
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def public_headers(headers: Iterable[str]) -> list[str]:
    return sorted(name for name in headers if name.endswith(".hpp") and not re.search("/(detail|impl)/", name))


def find_header(given: str, headers: Iterable[str]) -> str:
    """The public header that `given` names, with or without `clef/` and `.hpp`."""
    name = f"clef/{given.removeprefix('clef/').removesuffix('.hpp')}.hpp"
    public = public_headers(headers)
    if name in public:
        return name
    by_stem = {Path(header).stem: header for header in public}
    close = difflib.get_close_matches(Path(name).stem, by_stem, n=1)
    raise InputError(f"Clef has no public header {name}" + (f"; did you mean {by_stem[close[0]]}?" if close else ""))


def paste_together(headers: Mapping[str, str], extras: Iterable[str], version: str) -> str:
    """The main header and `extras`, each with all that it includes, the bodies too."""
    wanted = list(dict.fromkeys([MAIN_HEADER, *sorted(extras)]))
    pasted: set[str] = set()

    def paste(name: str) -> str:
        if name in pasted:
            return ""
        if name not in headers:
            raise InputError(f"{name} is included, but there is no such header")
        pasted.add(name)
        # A part is pasted only where it is first included, so that place must be under no condition.
        body = _BODIES.sub(r"\1", _PRAGMA_ONCE.sub("", headers[name]))
        body = _INCLUDE.sub(lambda include: paste(include[1]), body)
        # A guard for each part lets one file include two single headers that overlap.
        guard = "CLEF_PART_" + re.sub(r"\W", "_", name.removeprefix("clef/")).upper()
        return f"#ifndef {guard}\n#define {guard}\n{body}#endif // {guard}\n"

    preface = [
        BANNER,
        f"// Version {version}. Parts derive from cl.xml, the OpenCL API registry of The Khronos Group (Apache-2.0).",
        *(f"// Holds <{name}>" for name in wanted),
        "#pragma once\n",
        "// The bodies are here, so they are inline even in a program that also links the compiled library.",
        "#undef CLEF_COMPILED\n",
    ]
    return "\n".join([*preface, *map(paste, wanted)])


def write_single_header(path: Path, text: str) -> None:
    if path.is_file() and path.stat().st_size > 0:
        with path.open("rb") as file:
            if BANNER.encode() not in file.readline():
                raise InputError(f"{path}: it exists and is not a single header of Clef; choose another with --out")
    write_together({path: text.encode()})
