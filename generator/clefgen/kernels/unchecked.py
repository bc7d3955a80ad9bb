"""Tells real errors from those that only Clang has: it lacks the build's options, and the device's own compiler."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

from clang.cindex import Cursor, CursorKind, Diagnostic, SourceLocation, TranslationUnit

from clefgen.kernels.libclang import is_invalid

_VENDORS_PREFIX = re.compile(r"(?:amd|arm|img|intel|nv|qcom|viv)_|__")
_RECORDS = (CursorKind.STRUCT_DECL, CursorKind.UNION_DECL)
_UNDECLARED = re.compile(r"(?:undeclared identifier|undeclared function|unknown type name|unknown builtin) '(\w+)'")


def is_vendors_function(name: str) -> bool:
    return bool(_VENDORS_PREFIX.match(name))


def _is_like_macro(name: str) -> bool:
    return name.isupper()


class Excuses:
    """Sorts the errors. One is excused only where it can't touch a type that the header gives."""

    def __init__(
        self, unit: TranslationUnit, errors: Sequence[Diagnostic], code_at: Callable[[SourceLocation], str]
    ) -> None:
        self.unexcused: list[Diagnostic] = []
        self.places: list[SourceLocation] = []
        self._warnings: dict[str, SourceLocation] = {}
        self._advice: dict[str, SourceLocation] = {}
        self._code_at = code_at
        # Clang drops a statement that it can't read, with the variables that it declares.
        self._lost_lines: set[tuple[int, str, int]] = set()
        self._lost_names: set[tuple[int, str]] = set()
        own = (one for one in unit.cursor.get_children() if errors and not one.location.is_in_system_header)
        self._declarations = [one for one in own if one.location.file]
        self._starts = [one.extent.start for one in self._declarations]
        for error in errors:
            if self._excuse(error):
                self.places.append(error.location)
            else:
                self.unexcused.append(error)

    @property
    def warnings(self) -> list[tuple[SourceLocation, str]]:
        return [(place, words) for words, place in self._warnings.items()]

    @property
    def advice(self) -> list[tuple[SourceLocation, str]]:
        return [(place, words) for words, place in self._advice.items()]

    def _excuse(self, error: Diagnostic) -> bool:
        place = error.location
        if not place.file or error.severity == Diagnostic.Fatal or error.category_name.startswith("Lexical"):
            return False
        found = _UNDECLARED.search(error.spelling)
        name = found[1] if found else ""
        index = bisect_right(self._starts, place) - 1
        if index < 0 or not _tolerates_error_at(self._declarations[index], place):
            if _is_like_macro(name):
                self._advice.setdefault(
                    f"if build options give {name}, also give it a value with -D, in CMake DEFINES", place
                )
            return False
        line = (index, place.file.name, place.line)
        if error.category_name == "Inline Assembly Issue":
            self._warnings.setdefault("inline assembly goes unchecked", place)
        elif (index, name) in self._lost_names and not _is_like_macro(name):
            self._lose(line, place, name)
        elif is_vendors_function(name):
            self._warnings.setdefault(f"'{name}' is taken for a vendor's built-in, and its uses go unchecked", place)
            self._lose(line, place, name)
        elif _is_like_macro(name):
            self._warnings.setdefault(
                f"'{name}' is taken for a macro of the build options, and its uses go unchecked", place
            )
            self._lose(line, place, name)
        else:
            return line in self._lost_lines
        return True

    def _lose(self, line: tuple[int, str, int], place: SourceLocation, name: str) -> None:
        """If the name is a type's, the rest of the line's errors follow from that, as do those of its variables."""
        code = self._code_at(place)
        as_type = rf"\b{name}\b(?:\s+[^\W\d]|[\s*]+\w+\s*[=\[])|\(\s*(?:\w+\s+)*{name}[\s*]*\)\s*[\w(]"
        if found := re.search(as_type, code):
            self._lost_lines.add(line)
            declared = re.findall(r"(\w+)\s*(?:=(?!=)|[,;\[])", code[found.start() :])
            self._lost_names.update((line[0], variable) for variable in declared)


def _tolerates_error_at(declaration: Cursor, place: SourceLocation) -> bool:
    if declaration.kind == CursorKind.VAR_DECL:
        return bool(place.line <= declaration.extent.end.line and place.file.name == declaration.location.file.name)
    # A struct that Clang has given up on stays out of the header.
    for record in (declaration, *declaration.get_children()):
        if record.kind in _RECORDS and record.extent.start <= place <= record.extent.end:
            return is_invalid(record)
    if declaration.kind != CursorKind.FUNCTION_DECL or declaration.extent.end < place:
        return False
    is_kernel = "device_kernel" in declaration.type.get_canonical().spelling
    return not (is_kernel and any(map(is_invalid, (declaration, *declaration.get_arguments()))))
