"""Has libclang compile the very text that is embedded."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import Diagnostic, SourceLocation, TranslationUnit, TranslationUnitLoadError

from clefgen.errors import InputError
from clefgen.kernels.libclang import inclusions, presumed_place
from clefgen.kernels.sources import File, Sources
from clefgen.kernels.target import Target
from clefgen.kernels.unchecked import Excuses, is_vendors_function

_FOLDER = "/clefgen-embedded"
_MAIN = f"{_FOLDER}/main.cl"
_ENDING = f"{_FOLDER}/ending"
# Only this header declares the vendors' functions. It takes ten times as long as the rest, so it waits for a need.
_FULL_HEADER = "opencl-c.h"
_MOST_ERRORS = 20


class CompileError(InputError):
    def __init__(self, diagnostics: list[str]) -> None:
        super().__init__("the kernels don't compile")
        self.diagnostics = diagnostics


@dataclass(frozen=True)
class Compiled:
    unit: TranslationUnit
    warnings: list[str]
    unchecked: list[SourceLocation]
    """The places of the errors that the device's compiler may not share."""


class Compiler:
    def __init__(self, sources: Sources, folders: Sequence[Path], definitions: str, target: Target) -> None:
        self._names = {file: f"{_FOLDER}/{index}" for index, file in enumerate(sources.files)}
        self._files = {name: file for file, name in self._names.items()}
        self._definitions = {f"{_FOLDER}/definitions": definitions}
        self._shown = {name: str(file.path) for name, file in self._files.items()} | {f"{_FOLDER}/definitions": "-D"}
        included = (*self._definitions, *map(self._names.get, sources.given), _ENDING)
        self._main = "".join(f'#include "{name}"\n' for name in included)
        # An include that wasn't embedded is still found, so that the message can say what is wrong with it.
        self._folders = [*folders, *(file.path.parent for file in sources.given)]
        self._flags = [*target.flags(), *(f"-I{folder}" for folder in self._folders)]

    def compile(self) -> Compiled:
        """Raises CompileError for the errors that a device's compiler would report too."""
        unit = self._parse()
        if more := list(dict.fromkeys(_flags_for(_errors(unit)))):
            self._flags += more
            unit = self._parse()
        excuses = Excuses(unit, _errors(unit), self._code_at)
        errors = list(self._unembedded(unit))
        for error in excuses.unexcused[:_MOST_ERRORS]:
            errors += self._lines(error, "error")
        if errors:
            raise CompileError(errors + [f"{self.place(place)}: note: {words}" for place, words in excuses.advice])
        warnings = [f"{self.place(place)}: warning: {words}" for place, words in excuses.warnings]
        for one in unit.diagnostics:
            if one.severity == Diagnostic.Warning:
                warnings.append("\n".join(self._lines(one, "warning")))
        return Compiled(unit, warnings, excuses.places)

    def declare(self, ending: str) -> TranslationUnit:
        """Reads more declarations after the files. It skips the bodies of functions, and tolerates errors."""
        return self._parse(ending, options=TranslationUnit.PARSE_SKIP_FUNCTION_BODIES)

    def check(self, ending: str, insertions: Callable[[File], Iterable[tuple[int, str]]]) -> None:
        """Raises CompileError if the ending doesn't compile after the files."""
        unit = self._parse(ending, insertions)  # Its diagnostics don't keep it alive.
        errors = (one for one in _errors(unit) if _file_name(one.location) == _ENDING)
        if lines := [line for error in errors for line in self._lines(error, "error")]:
            raise CompileError(lines)

    def file_at(self, location: SourceLocation) -> File | None:
        return self._files.get(_file_name(location))

    def place(self, location: SourceLocation) -> str:
        if not location.file:
            return "clang"
        name, line, column = presumed_place(location)
        return f"{self._shown.get(name, Path(name).name)}:{line}:{column}"

    def _parse(
        self, ending: str = "", insertions: Callable[[File], Iterable[tuple[int, str]]] = lambda _: (), options: int = 0
    ) -> TranslationUnit:
        texts = self._definitions | {_MAIN: self._main, _ENDING: ending}
        for file, name in self._names.items():
            texts[name] = file.redirected(lambda other: f'"{self._names[other]}"', insertions(file))
        # libclang's bindings take every name and comment for valid UTF-8.
        files = [(name, text.encode(errors="replace")) for name, text in texts.items()]
        try:
            return TranslationUnit.from_source(_MAIN, list(map(os.fsencode, self._flags)), files, options)
        except TranslationUnitLoadError as error:
            raise InputError("Clang could not read the kernels") from error

    def _code_at(self, location: SourceLocation) -> str:
        file = self.file_at(location)
        return file.code_of_lines(location.line, location.line) if file else ""

    def _lines(self, diagnostic: Diagnostic, severity: str) -> Iterator[str]:
        option = f" [{diagnostic.option}]" if diagnostic.option and severity == "warning" else ""
        yield f"{self.place(diagnostic.location)}: {severity}: {self._with_real_names(diagnostic.spelling)}{option}"
        for note in diagnostic.children:
            if not note.spelling.startswith(f"in file included from {_MAIN}"):
                yield f"{self.place(note.location)}: note: {self._with_real_names(note.spelling)}"

    def _with_real_names(self, message: str) -> str:
        return re.sub(rf"{_FOLDER}/\w+", lambda found: self._shown.get(found[0], found[0]), message)

    def _unembedded(self, unit: TranslationUnit) -> Iterator[str]:
        for name, place in inclusions(unit):
            if self.file_at(place) and name not in self._files:
                is_users = any(Path(name).is_relative_to(folder) for folder in self._folders)
                reason = (
                    "an #include must spell out, on one line, a file of an include folder or a quoted one beside it"
                    if is_users
                    else "it is in no include folder, and OpenCL C has none of the host's headers"
                )
                yield f"{self.place(place)}: error: '{Path(name).name}' can't be embedded: {reason}"


def _file_name(location: SourceLocation) -> str:
    return str(location.file.name) if location.file else ""


def _errors(unit: TranslationUnit) -> list[Diagnostic]:
    return [one for one in unit.diagnostics if one.severity >= Diagnostic.Error]


def _flags_for(errors: Iterable[Diagnostic]) -> Iterator[str]:
    """What teaches Clang the words that these errors miss."""
    for error in errors:
        for name in re.findall(r"'(\w+)'", error.spelling):
            if name == "asm":
                yield "-Dasm=__asm__"
            elif is_vendors_function(name):
                yield f"-include{_FULL_HEADER}"
