"""Prefers Clang's answer to the patterns', for the kernels that are whole and whose macros are all decided."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING

from clefgen.audit import features, vendors
from clefgen.audit.capabilities import DOUBLES, IMAGE_WRITES_3D, SUB_GROUPS, canonical, is_feature
from clefgen.audit.source import kernel
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.kernel_scanner import KernelScanner
from clefgen.audit.source.kernel_text import ENTRY_POINT, Kernels
from clefgen.audit.source.logic import ALWAYS, About, facts_of
from clefgen.audit.source.options import KernelPreprocessor
from clefgen.audit.source.text import File, Unit, words_in
from clefgen.audit.source.uses import PRAGMA, Hit, Use, uses_of
from clefgen.c_text import Directive, replaced

if TYPE_CHECKING:
    from clefgen.audit.source.libclang import Error

MOST_PROGRAMS = 32
LARGEST_PROGRAM = 256 << 10

# Clang refuses whatever uses one of these without it, so its silence shows that the code doesn't.
# Each stands before those that it builds on, so that an error is put down to the nearest cause.
_ENFORCED = (
    DOUBLES,
    features.HALVES,
    features.PIPES,
    features.DEVICE_ENQUEUE,
    features.READ_WRITE_IMAGES,
    IMAGE_WRITES_3D,
    features.IMAGES,
    features.GENERIC_ADDRESS_SPACE,
    features.GLOBAL_VARIABLES,
    features.DEVICE_SCOPE,
    features.SEQUENTIAL_ORDER,
    features.ALL_DEVICES_SCOPE,
    features.WORK_GROUP_FUNCTIONS,
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
)
_ALWAYS_TOLD = (*_ENFORCED, SUB_GROUPS, features.INT64, features.ACQUIRE_RELEASE)
_ATOMICS = [f"cl_khr_{space}_int32_{kind}_atomics" for space in ("global", "local") for kind in ("base", "extended")]
_DEVICE_MACRO = re.compile(r"cl(?:es)?_[a-z]+_\w+|__opencl_c_\w+")
_UNDECLARED = re.compile(r"use of undeclared identifier '([a-z_]\w*)'")
# Clang is not told these.
_OTHER_MACROS = re.compile(r"__OPENCL_(?:C_)?VERSION__|__EMBEDDED_PROFILE__|__has_builtin")


@dataclass(frozen=True, eq=False)
class _Program:
    """A kernel's text, and the headers that it includes."""

    units: list[Unit]
    start: int
    """Where the first text starts in its unit."""
    texts: list[str]
    defines: list[str]
    capabilities: tuple[str, ...]
    """Those that may matter to it."""

    def place_of(self, error: "Error") -> tuple[Unit, int]:
        return self.units[error.text], error.offset + (self.start if error.text == 0 else 0)

    def has_line(self, file: str, line: int) -> bool:
        starts = [self.start, *[0] * (len(self.units) - 1)]
        return any(
            unit.file.name == file and unit.file.line(start) <= line <= unit.file.line(start + len(text) - 1)
            for unit, start, text in zip(self.units, starts, self.texts, strict=True)
        )


class ClangCheck:
    def __init__(
        self,
        base: CodeBase,
        kernels: Kernels,
        preprocessor: KernelPreprocessor,
        scanner: KernelScanner,
        hits: list[Hit],
    ) -> None:
        """`hits` are those that the patterns found in kernels."""
        self._base, self._kernels, self._preprocessor, self._scanner = base, kernels, preprocessor, scanner
        self._found = {(hit.file.name, hit.file.line(hit.offset), hit.name) for hit in hits}
        self._errors = cache(self._errors_uncached)

    def corrected(self, uses: Sequence[Use], has: Callable[[str], bool | None]) -> list[Use]:
        """For one device: without the uses that Clang compiles for it, and with those that it doesn't."""
        compiling: list[_Program] = []
        hits: list[Hit] = []
        for program in self._programs:
            missing = tuple(name for name in program.capabilities if has(name) is False)
            if not missing:
                continue
            if not (errors := self._errors(program, missing)):
                compiling.append(program)
            elif anywhere := self._errors(program, ()):
                hits += self._unknown_function(program, anywhere[0])
            else:
                hits += self._explained(program, missing, errors[0])

        def is_refuted(use: Use) -> bool:
            is_enforced = use.name.startswith(PRAGMA) or (
                use.own_need and all(one in _ENFORCED and has(one) is False for one in use.own_need)
            )
            if not is_enforced or use.name.startswith("memory_") or (use.file, use.line, use.name) not in self._found:
                return False
            owners = [one for one in self._programs if one.has_line(use.file, use.line)]
            return bool(owners) and all(one in compiling for one in owners) and not self._is_shared(use.file, use.line)

        return [*(use for use in uses if not (compiling and is_refuted(use))), *uses_of(hits)]

    def _explained(self, program: _Program, missing: tuple[str, ...], error: "Error") -> Iterator[Hit]:
        """Finds the capability that an error comes from, by taking away more and more of those that are missing."""
        index = bisect_left(
            range(len(missing)),
            True,
            key=lambda last: error[:2] in [one[:2] for one in self._errors(program, missing[: last + 1])],
        )
        if error.text >= 0 and missing[index] in _ENFORCED:
            unit, offset = program.place_of(error)
            yield Hit(
                unit.file, offset, f"Clang: {error.message}", ((missing[index],),), self._scanner.built(unit, offset)
            )

    def _unknown_function(self, program: _Program, error: "Error") -> Iterator[Hit]:
        """A function that neither Clang nor the code defines may be a built-in of some other compiler."""
        if error.text >= 0 and (undeclared := _UNDECLARED.match(error.message)):
            name, (unit, offset) = undeclared[1], program.place_of(error)
            is_known = name in kernel.vocabulary() or vendors.for_built_in(name) or len(self._base.with_word(name)) > 1
            if not is_known and offset in kernel.calls(unit, name) and name not in unit.macros:
                yield Hit(unit.file, offset, name, ((vendors.UNKNOWN,),), self._scanner.at(unit, offset))

    @staticmethod
    def _errors_uncached(program: _Program, missing: tuple[str, ...]) -> "list[Error]":
        from clefgen.audit.source import libclang

        return libclang.errors(program.texts, program.defines, {*program.capabilities, *_ATOMICS} - {*missing})

    @cached_property
    def _programs(self) -> list[_Program]:
        if not find_spec("clang") or not find_spec("clang.cindex"):
            return []
        from clefgen.audit.source import libclang

        if not libclang.is_usable():
            return []
        programs = (self._program(unit, span) for unit, span in islice(self._roots(), 4 * MOST_PROGRAMS))
        return list(islice(filter(None, programs), MOST_PROGRAMS))

    def _roots(self) -> Iterator[tuple[Unit, tuple[int, int]]]:
        for unit in self._kernels.sure:
            if unit.is_embedded:
                yield from ((unit, span) for span in unit.pieces if ENTRY_POINT.search(unit.bare, *span))
            elif unit not in self._kernels.only_included and not self._is_part(unit):
                yield unit, (0, len(unit.code))

    def _is_part(self, unit: Unit) -> bool:
        return any(
            file in self._kernels.units and not self._kernels.units[file].is_embedded
            for file, _ in self._base.includers(unit.file)
        )

    def _is_shared(self, file: str, line: int) -> bool:
        """Whether a kernel that Clang has not seen may use the line too."""
        seen = {program.units[0].file for program in self._programs}
        for unit in self._kernels.sure:
            if unit.file.name == file:
                on_line = [
                    span for span in unit.pieces if unit.file.line(span[0]) <= line <= unit.file.line(span[1] - 1)
                ]
                users = (other for other in self._kernels.sure if unit.file in self._base.included_by(other))
                return len(on_line) > 1 or any(one.file not in seen and not self._is_part(one) for one in users)
        return True

    def _program(self, root: Unit, span: tuple[int, int]) -> _Program | None:
        from clefgen.audit.source import libclang

        headers = [self._kernels.units.get(file) for file in self._base.included_by(root)]
        units = [root, *(unit for unit in headers if unit and not unit.is_embedded)]
        if span[1] - span[0] + sum(len(unit.code) for unit in units[1:]) > LARGEST_PROGRAM:
            return None
        names = {unit.file: libclang.name_of(index) for index, unit in enumerate(units)}
        texts = []
        for unit in units:
            includes = (one for one in unit.directives if one.keyword in ("include", "include_next", "import", "embed"))
            lines = ((one.start, self._include(unit, one, names).ljust(one.end - one.start)) for one in includes)
            texts.append(replaced(unit.code, lines))
        texts[0] = texts[0][span[0] : span[1]]
        words = {word for text in texts for word in words_in(text)}
        defines = self._defines(words)
        if defines is None or not self._is_decided(units, words, span):
            return None
        named = {
            name for word in words & kernel.vocabulary().keys() for need in kernel.vocabulary()[word] for name in need
        }
        named |= {canonical(word) for word in words if _DEVICE_MACRO.fullmatch(word)}
        others = sorted(name for name in named - {*_ALWAYS_TOLD} if name.startswith("cl") or is_feature(name))
        return _Program(units, span[0], texts, defines, (*others, *_ALWAYS_TOLD))

    def _include(self, unit: Unit, directive: Directive, names: dict[File, str]) -> str:
        """What stands in place of an #include, so that Clang reads no file that the audit has not."""
        named = (name for start, name in unit.includes if start == directive.start)
        files = [file for name in named for file in self._base.named(name, unit.file)]
        return f'#include"{names[files[0]]}"' if len(files) == 1 and files[0] in names else "#error"

    def _defines(self, words: set[str]) -> list[str] | None:
        """None if the host gives one of the program's macros only at times, or with more than one value."""
        given = {name: value for name, value in self._preprocessor.defines.items() if value is not None}
        passed: dict[str, str] = {}
        for option in self._preprocessor.options:
            if option.macro in words and option.macro not in given:
                is_only = passed.setdefault(option.macro, option.value) == option.value
                if not (option.value and is_only and self._preprocessor.taken(option) == ALWAYS):
                    return None
        return [f"{name}={value}" for name, value in (passed | given).items()]

    def _is_decided(self, units: list[Unit], words: set[str], span: tuple[int, int]) -> bool:
        """Whether only the device decides what is compiled, and no other text may be put before it."""
        if any(_OTHER_MACROS.fullmatch(word) or vendors.for_macro(word) for word in words):
            return False
        if any(self._scanner.unreplaced(word) != ALWAYS for word in words & kernel.vocabulary().keys()):
            return False
        for other in self._kernels.units.values():
            for name in words & other.macros.keys() if other not in units[1:] else ():
                if other is not units[0] or not all(
                    span[0] <= one.directive.start < span[1] for one in other.macros[name]
                ):
                    return False
        branches = (
            (unit, one.end) for unit in units for one in unit.directives if one.keyword.startswith(("if", "el"))
        )
        return all(one.about == About.DEVICE for place in branches for one in facts_of(self._preprocessor.at(*place)))
