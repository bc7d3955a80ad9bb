"""Finds where a code base uses OpenCL."""

import os
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clefgen.audit.c_text import blank, code_of, read_text
from clefgen.audit.vocabulary import Origins, Vocabulary, build_vocabulary
from clefgen.errors import InputError
from clefgen.handwritten import handwritten
from clefgen.model import Api
from clefgen.sources import Notify

_SUFFIXES = re.compile(r"\.(?:[chit](?:pp|xx|\+\+)|cc?|hh?|cppm|ixx|inc|inl|cl|clh|clcpp|ocl|cuh?|mm?)", re.I)

_KHRONOS_NAME = re.compile(r"(?:cl|cl2|opencl|cl_\w+)\.(?:h|hpp)")
_KHRONOS_GUARD = re.compile(r"#define (?:__OPENCL_CL_H|__CL_EXT_H|OPENCL_CL_EXT_H_|__CL_PLATFORM_H|CL_HPP_)\s")
_HEAD = 4096

_MAY_USE_OPENCL = re.compile(r"CL_|cl(?:[A-Z_]|ef)|_(?:khr|ext|amd|arm|img|intel|nv|qcom|pocl)\b")
_C_NAME = re.compile(r"(?:CL_|cl[A-Z_])(?<!\w...)\w*")
_PRAGMA = re.compile(r"OPENCL[ \t\\\n]+EXTENSION[ \t\\\n]+(\w+)[ \t\\\n]*:[ \t\\\n]*(?:enable|require)\b")
_MACRO_TEST = re.compile(r"#[ \t]*(?:define|undef|ifn?def)[ \t]+\w+|defined[ \t(]+\w+")
_QUOTED_COMMAND = re.compile(r'"(cl[A-Z]\w+)"')
_INCLUDE = re.compile(r"#[ \t]*include[ \t]*<(clef/[\w/]+\.hpp)>")
_QUOTED_HEADER = re.compile(r'"(clef/[\w/]+\.hpp)"')
_SCOPED = re.compile(r"::(\w+)")
_WORD_CHARACTERS = string.ascii_letters + string.digits + "_"
_LONGEST_SCOPE = 100
_MEMBER = re.compile(r"(?:\.|->)\s*([a-z]\w*)(?=\s*\()")
_VENDOR_MEMBER = re.compile(r"_(?:khr|ext|amd|arm|img|intel|nv|qcom|pocl)\Z")
_CLEF_ALIAS = re.compile(r"namespace\s+(\w+)\s*=\s*(?:::)?clef(?:::(api))?\s*;")
_CLEF_DIRECTIVE = re.compile(r"using\s+namespace\s+(?:::)?clef(?:::(api))?\s*;")
_BARE_NAME = re.compile(r"(?<![\w:.>])\w+")


class Use(NamedTuple):
    name: str
    origins: Origins
    file: str
    line: int


@dataclass
class Scan:
    files: int = 0
    lines: int = 0
    copies: list[str] = field(default_factory=list)
    """The copies of Khronos's and Clef's headers, which name everything and so were passed over."""
    unread: list[str] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)


_Hit = tuple[int, str, Origins | None]


def _kept_of_string(literal: str) -> str:
    """A string matters if it is a kernel's pragma, a command to look up, or a header. The rest are messages."""
    if match := _QUOTED_COMMAND.fullmatch(literal):
        return f" {match[1]} "
    if match := _QUOTED_HEADER.fullmatch(literal):
        return f"<{match[1]}>"
    if "OPENCL" not in literal:
        return blank(literal)
    # An escaped line break ends a comment of the kernel's, but is no line of the file's.
    pieces = literal[1:].replace("\\t", " ").replace("\\n", "\n\0")
    lines = code_of(pieces).replace("\n\0", " ").split("\n")
    kept = "\n".join(" ".join(match[0] for match in _PRAGMA.finditer(line)) for line in lines)
    lost = literal.count("\n") - kept.count("\n")
    return f" {kept} " + "\n" * lost if lost >= 0 else f" {' '.join(kept.split())}{blank(literal)}"


def _scope_before(code: str, position: int) -> str:
    before = code[max(0, position - _LONGEST_SCOPE) : position]
    return before[len(before.rstrip(_WORD_CHARACTERS)) :]


def _clef_hits(code: str, words: Vocabulary) -> Iterator[_Hit]:
    aliases = {match[1]: match[2] or "clef" for match in _CLEF_ALIAS.finditer(code)}
    for match in _INCLUDE.finditer(code):
        yield match.start(), f"<{match[1]}>", words.headers.get(match[1])
    # Looking for the colons first is several times faster than trying every word.
    for match in _SCOPED.finditer(code):
        if match[1] in words.last_parts and (scope := _scope_before(code, match.start())):
            name = f"{aliases.get(scope, scope)}::{match[1]}"
            yield match.start(), name, words.scoped.get(name)
    for scope in sorted({match[1] or "clef" for match in _CLEF_DIRECTIVE.finditer(code)}):
        for match in _BARE_NAME.finditer(code):
            if match[0] in words.last_parts:
                yield match.start(), f"{scope}::{match[0]}", words.scoped.get(f"{scope}::{match[0]}")


def _hits(code: str, words: Vocabulary) -> Iterator[_Hit]:
    for match in _C_NAME.finditer(code):
        yield match.start(), match[0], words.c.get(match[0])
    for match in _PRAGMA.finditer(code):
        yield match.start(), f"#pragma {match[1]}", None if match[1] == "all" else (match[1],)
    # Names like uuid() are Clef's only in a file that mentions Clef; those with a vendor's suffix are anywhere.
    mentions_clef = re.search(r"clef\b", code) is not None
    if mentions_clef:
        yield from _clef_hits(code, words)
    for match in _MEMBER.finditer(code):
        if match[1] in words.members and (mentions_clef or _VENDOR_MEMBER.search(match[1])):
            yield match.start(1), f"{match[1]}()", words.members[match[1]]


def find_uses(text: str, file: str, words: Vocabulary) -> Iterator[Use]:
    if not _MAY_USE_OPENCL.search(text):
        return
    code = _MACRO_TEST.sub(" ", code_of(text, _kept_of_string))
    line, counted = 1, 0
    for position, name, origins in sorted(hit for hit in _hits(code, words) if hit[2]):
        line += code.count("\n", counted, position)
        counted = position
        yield Use(name, origins or (), file, line)


def _is_handwritten_header(path: Path) -> bool:
    """The files under detail/ differ between releases, so they are known by the clef.hpp beside their folder."""
    parent, found, within = path.absolute().as_posix().rpartition("/clef/")
    if within.startswith("detail/"):
        return Path(parent + found, "clef.hpp").is_file()
    return f"clef/{within}" in handwritten().headers


def _is_copy(path: Path, text: str) -> bool:
    head = text[:_HEAD]
    if _KHRONOS_NAME.fullmatch(path.name) and "Khronos" in head:
        return True
    if "Khronos" in head and _KHRONOS_GUARD.search(text):
        return True
    return head.startswith("// Generated by clefgen") or _is_handwritten_header(path)


def _files(root: Path, failures: list[str]) -> Iterator[Path]:
    if root.is_file():
        yield root
        return
    if not root.is_dir():
        raise InputError(f"--source {root}: there is no such folder or file")
    for folder, children, names in os.walk(root, onerror=lambda e: failures.append(f"{e.filename}: {e.strerror}")):
        children[:] = sorted(child for child in children if not child.startswith("."))
        paths = (Path(folder, name) for name in sorted(names))
        yield from (path for path in paths if _SUFFIXES.fullmatch(path.suffix) and path.is_file())


def scan_sources(api: Api, roots: Sequence[Path], notify: Notify) -> Scan:
    words = build_vocabulary(api)
    scan = Scan()
    files = {path.resolve(): path for root in roots for path in _files(root, scan.unread)}
    if not files:
        raise InputError(f"--source {' '.join(map(str, roots))}: found no C, C++ or OpenCL C file")
    for path in files.values():
        try:
            text = read_text(path)
        except InputError as error:
            scan.unread.append(str(error))
            continue
        if _is_copy(path, text):
            scan.copies.append(str(path))
        else:
            scan.files += 1
            scan.lines += text.count("\n") + (text[-1:] not in "\n")
            scan.uses += find_uses(text, str(path), words)
    for failure in scan.unread:
        notify(f"not scanned: {failure}")
    return scan
