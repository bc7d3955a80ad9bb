"""Has libclang compile the very text that is embedded."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import Config, Diagnostic, SourceLocation, TranslationUnit, TranslationUnitLoadError

from clefgen.errors import InputError
from clefgen.kernels.sources import Sources

_FOLDER = "/clefgen-embedded"
# Only this header declares Intel's functions. Reading it takes ten times as long as the rest, so it waits for a need.
_FULL_HEADER = "opencl-c.h"


class CompileError(InputError):
    def __init__(self, diagnostics: list[str]) -> None:
        super().__init__("the kernels don't compile")
        self.diagnostics = diagnostics


@dataclass(frozen=True)
class Target:
    """What is assumed of the device."""

    std: str | None
    without: Sequence[str]
    address_bits: int


class Compiler:
    def __init__(self, sources: Sources, folders: Sequence[Path], definitions: str, target: Target) -> None:
        names = {file: f"{_FOLDER}/{index}" for index, file in enumerate(sources.files)}
        self._texts = {name: file.redirected(lambda other: f'"{names[other]}"') for file, name in names.items()}
        self._texts[f"{_FOLDER}/definitions"] = definitions
        self._shown = {name: str(file.path) for file, name in names.items()} | {f"{_FOLDER}/definitions": "-D"}
        self._main = "".join(
            f'#include "{name}"\n' for name in (f"{_FOLDER}/definitions", *map(names.get, sources.given))
        )
        # An include that wasn't embedded is still found, so that the message can say what is wrong with it.
        self._flags = [*_flags(target), *(f"-I{path}" for path in (*folders, *(f.path.parent for f in sources.given)))]

    def compile(self, ending: str = "") -> TranslationUnit:
        try:
            return self._compile(ending)
        except CompileError as error:
            if _FULL_HEADER in self._flags or not any("'intel_" in line for line in error.diagnostics):
                raise
        self._flags += ["-include", _FULL_HEADER]
        return self._compile(ending)

    def _compile(self, ending: str) -> TranslationUnit:
        texts = self._texts | {f"{_FOLDER}/main.cl": self._main + ending}
        # libclang's bindings take every name and comment for valid UTF-8.
        files = [(name, text.encode(errors="replace")) for name, text in texts.items()]
        try:
            unit = TranslationUnit.from_source(f"{_FOLDER}/main.cl", list(map(os.fsencode, self._flags)), files)
        except TranslationUnitLoadError as error:
            raise InputError("Clang could not read the kernels") from error
        if errors := [*self._unembedded(unit), *self._errors(unit)]:
            raise CompileError(errors)
        return unit

    def place(self, location: SourceLocation) -> str:
        if not location.file:
            return "clang"
        return f"{self._shown.get(location.file.name, Path(location.file.name).name)}:{location.line}:{location.column}"

    def _errors(self, unit: TranslationUnit) -> Iterator[str]:
        for error in unit.diagnostics:
            if error.severity >= Diagnostic.Error:
                yield f"{self.place(error.location)}: error: {self._with_real_names(error.spelling)}"
                for note in error.children:
                    if not note.spelling.startswith(f"in file included from {_FOLDER}/main.cl"):
                        yield f"{self.place(note.location)}: note: {self._with_real_names(note.spelling)}"

    def _with_real_names(self, message: str) -> str:
        return re.sub(rf"{_FOLDER}/\w+", lambda found: self._shown.get(found[0], found[0]), message)

    def _unembedded(self, unit: TranslationUnit) -> Iterator[str]:
        for inclusion in unit.get_includes():
            location = inclusion.location
            if location.file and location.file.name in self._shown and inclusion.include.name not in self._texts:
                yield (
                    f"{self.place(location)}: error: '{Path(inclusion.include.name).name}' can't be embedded: an "
                    "#include must spell out, on one line, a file of an include folder or a quoted one beside it"
                )


def _flags(target: Target) -> list[str]:
    flags = ["-x", "cl", f"-cl-std={target.std or 'CL1.2'}", "-fparse-all-comments", "-fno-spell-checking"]
    flags += ["-target", "spir64" if target.address_bits == 64 else "spir"]
    flags += ["-isystem", f"{Config.resource_dir}/include"]
    # Most drivers hold an older Clang, which only warns of these.
    flags += [f"-Wno-{name}" for name in ("implicit-int", "incompatible-pointer-types", "int-conversion")]
    for name in target.without:
        # Clang defines some of these macros itself, and others in its header.
        flags += ["-Xclang", f"-cl-ext=-{name}", f"-D__undef_{name}"]
    return flags
