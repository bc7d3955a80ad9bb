"""Chooses and reads the files of a code base, and keeps count of what it leaves out."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from clefgen.audit.source.text import File, Unit
from clefgen.errors import InputError
from clefgen.files import MIB, read_source
from clefgen.handwritten import handwritten

SIZE_LIMIT = 64 * MIB
KERNEL_SUFFIX = r"\.(?:cl|clh|clc|clcpp|cli|ocl|opencl|kernel|cl\.in)"
_KERNEL_FILE = re.compile(rf"{KERNEL_SUFFIX}\Z", re.I)
_HOST_FILE = re.compile(r"\.(?:[chit](?:pp|xx|\+\+)|cc?|hh?|cppm|ixx|inc|inl|hex|cuh?|mm?)\Z", re.I)
_COMPILED_ALONE = re.compile(rf"\.(?:c(?:pp|xx|\+\+)|cc?|cppm|ixx|cu|mm?)(?:{KERNEL_SUFFIX})?\Z", re.I)
_HEADER = re.compile(r"\.h(?:h|pp|xx|\+\+)?\Z", re.I)
_ONLY_IN_HOST_CODE = re.compile(r"\bcl(?:Create|Enqueue|Set|Get)[A-Z]\w*\s*\(|#\s*include\s*[<\"](?:Open)?CL/")

_KHRONOS_COPYRIGHT = re.compile(r"Copyright[^\n]{0,40}The Khronos Group")
_KHRONOS_GUARD = re.compile(
    r"#define (?:_*OPENCL_(?:CL\w*_)?H_*|__CL_\w+_H|CL_HPP_|CL2_HPP_)\s|#include <CL/(?:cl_\w+\.h|opencl\.hpp)>"
)
_KHRONOS_NAME = re.compile(r"(?:cl|cl2|opencl|cl_\w+)\.(?:h|hpp)")
_HEAD = 4096


def is_kernel_file(file: File) -> bool:
    """False for the host code of one back end among several, such as solver.cpp.opencl."""
    if not _KERNEL_FILE.search(file.path.name):
        return False
    may_be_host = _HOST_FILE.search(file.path.stem) and "__OPENCL_VERSION__" not in file.words
    return not (may_be_host and _ONLY_IN_HOST_CODE.search(file.text))


def is_compiled_alone(file: File) -> bool:
    return _COMPILED_ALONE.search(file.path.name) is not None


def _stem(name: str) -> str:
    return name.partition(".")[0].lower()


@dataclass
class LeftOut:
    copies: list[str] = field(default_factory=list)
    """The copies of Khronos's and Clef's headers, which name everything."""
    unread: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    """Those that are hidden, and links to folders."""
    other_files: list[Path] = field(default_factory=list)
    """Those whose suffix is none of the C family's."""


class CodeBase:
    def __init__(self, files: Sequence[File]) -> None:
        self.files = files
        self._by_name: dict[str, list[File]] = {}
        for file in files:
            self._by_name.setdefault(file.path.name, []).append(file)
        self.included_by = cache(self._included_by)
        self.headers_of = cache(self._headers_of)
        self.leading_to = cache(self._leading_to)
        self.defines = cache(self._defines)

    def with_word(self, word: str) -> list[File]:
        return self._by_word.get(word, [])

    @cached_property
    def _by_word(self) -> dict[str, list[File]]:
        found = defaultdict(list)
        for file in self.files:
            for word in file.words:
                found[word].append(file)
        return found

    def named(self, name: str, near: File) -> list[File]:
        """The include paths are not known, so every file of that name counts, unless one lies beside `near`."""
        files = self._by_name.get(name, [])
        return [file for file in files if file.path.parent == near.path.parent] or files

    def is_left_over(self, file: File) -> bool:
        """Whether it is a header that no #include can stand for, in any letter case or by way of the build."""
        stems = self._included_stems
        return bool(_HEADER.search(file.path.name)) and stems is not None and _stem(file.path.name) not in stems

    def is_among_headers(self, file: File) -> bool:
        """Whether it lies in or below a folder of headers in use, or in one that is named include."""
        return "include" in file.path.parts or not self._header_folders.isdisjoint(file.path.parents)

    @cached_property
    def _header_folders(self) -> set[Path]:
        return {file.path.parent for file, places in self._includers.items() if places}

    @cached_property
    def _included_stems(self) -> set[str] | None:
        """None if a macro that the file doesn't define names a header."""
        names = [name for file in self.files for _, name in file.host.includes]
        return None if any(name.isidentifier() and name.isupper() for name in names) else set(map(_stem, names))

    def _defines(self, macro: str) -> bool:
        return any(macro in file.host.macros for file in self.with_word(macro))

    def _headers_of(self, unit: Unit) -> dict[File, list[int]]:
        """Those that it includes itself, each with where it does."""
        found: dict[File, list[int]] = {}
        for start, name in unit.includes:
            for file in self.named(name, unit.file):
                found.setdefault(file, []).append(start)
        return found

    def includers(self, file: File) -> list[tuple[File, int]]:
        """Where the file is included."""
        return self._includers.get(file, [])

    @cached_property
    def _includers(self) -> dict[File, list[tuple[File, int]]]:
        found: dict[File, list[tuple[File, int]]] = defaultdict(list)
        for file in (one for one in self.files if not one.words.isdisjoint(("include", "import"))):
            for header, starts in self.headers_of(file.host).items():
                found[header] += ((file, start) for start in starts if header is not file)
        return found

    def _included_by(self, unit: Unit) -> list[File]:
        """Directly or not."""
        found: dict[File, None] = {}
        waiting = [unit]
        while waiting:
            new = [file for file in self.headers_of(waiting.pop()) if file not in found and file is not unit.file]
            found.update(dict.fromkeys(new))
            waiting += (file.host for file in new)
        return list(found)

    def _leading_to(self, macro: str) -> set[File]:
        """The files that have the name, or include one that has."""
        waiting = list(self.with_word(macro))
        found = set(waiting)
        while waiting:
            new = {file for file, _ in self.includers(waiting.pop())} - found
            found |= new
            waiting += new
        return found


def _is_clef_s(path: Path) -> bool:
    """Its files differ between releases, so the clef.hpp in their folder tells."""
    parent, found, within = path.absolute().as_posix().rpartition("/clef/")
    if found and Path(parent + found, "clef.hpp").is_file() and path.suffix == ".hpp":
        return True
    if path.parent.name in ("kernels", "src") and (path.parent.parent / "include/clef/clef.hpp").is_file():
        # In Clef's own tree, and not in a project that has copied its headers beside its own kernels.
        return path.name == "clef.cpp" or (
            path.parent.name == "kernels" and (path.parent.parent / "registry/pin.toml").is_file()
        )
    return f"clef/{within}" in handwritten().headers


def _is_copy(path: Path, text: str) -> bool:
    head = text[:_HEAD]
    if _KHRONOS_COPYRIGHT.search(head) and (guard := _KHRONOS_GUARD.search(text)):
        # A few of Khronos's headers have no guard, and only include another.
        return guard[0].startswith("#define") or _KHRONOS_NAME.fullmatch(path.name) is not None
    return head.startswith("// Generated by clefgen") or _is_clef_s(path)


def _paths(root: Path, left_out: LeftOut) -> Iterator[Path]:
    if root.is_file():
        yield root
        return
    if not root.is_dir():
        raise InputError(f"--source {root}: there is no such folder or file")
    for folder, children, names in os.walk(
        root, onerror=lambda e: left_out.unread.append(f"{e.filename}: {e.strerror}")
    ):
        passed = [child for child in children if child.startswith(".") or Path(folder, child).is_symlink()]
        left_out.folders += (str(Path(folder, child)) for child in sorted(passed))
        children[:] = sorted(set(children).difference(passed))
        for path in (Path(folder, name) for name in sorted(names)):
            if not (_HOST_FILE.search(path.name) or _KERNEL_FILE.search(path.name)):
                left_out.other_files.append(path)
            elif path.is_file():
                yield path
            else:
                left_out.unread.append(f"{path}: not a regular file")


def read_code_base(roots: Sequence[Path], left_out: LeftOut) -> CodeBase:
    paths = {path.resolve(): path for root in roots for path in _paths(root, left_out)}
    if not paths:
        raise InputError(f"--source {' '.join(map(str, roots))}: found no C, C++ or OpenCL C file")
    left_out.other_files = [path for path in left_out.other_files if path not in roots]
    files = []
    for path in paths.values():
        try:
            text = read_source(path, SIZE_LIMIT)
        except InputError as error:
            left_out.unread.append(str(error))
            continue
        if _is_copy(path, text):
            left_out.copies.append(str(path))
        else:
            files.append(File(path, text))
    return CodeBase(files)
