"""What a scan can't vouch for: code that it didn't see, and uses that it saw and can't judge."""

import re
from collections.abc import Iterator
from functools import cached_property

from clefgen.audit import vendors
from clefgen.audit.source import kernel
from clefgen.audit.source.clef_kernels import INSTANCE
from clefgen.audit.source.files import KERNEL_SUFFIX, CodeBase, is_kernel_file
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import Index
from clefgen.audit.source.kernel_scanner import KernelScanner
from clefgen.audit.source.kernel_text import Kernels
from clefgen.audit.source.logic import ALWAYS
from clefgen.audit.source.options import KernelPreprocessor
from clefgen.audit.source.preprocessor import LANGUAGE_MACRO
from clefgen.audit.source.text import File, Unit
from clefgen.audit.source.unnamed_uses import PRODUCT_FLAGS
from clefgen.audit.source.unread_texts import UnreadTexts
from clefgen.audit.source.vocabulary import Vocabulary

_MAKES_PROGRAM = re.compile(
    r"clCreateProgramWith(?:Source|Binary|IL)\s*\(|Program::(?:try_)?(?:build|from_)|cl::Program\b"
    r"|clef::(?:ProgramCache|load_source|join_source)\b|::Kernels\b"
)
_KERNEL_FILE = re.compile(rf'{KERNEL_SUFFIX}"')
_FILE_NAME = re.compile(r'(?<=["/\\])[\w.+-]+\Z')
_LOADED_FILES = re.compile(r"load_source\s*\(\s*(\{[^{}]*\}|[^,)]*)")
_QUOTED_FILE = re.compile(r'(?<=["/\\])[\w+-][\w.+-]*\.\w+(?=")')
# A file's name and then its text, as join_source takes them and `clefgen kernels` writes them.
_WITH_ITS_TEXT = r'["/]%s",\s*(?:R"|"[^"\n]*\\[n"])'
_FAMILY = re.compile(r"CL_[A-Z]+_|cl[A-Z][a-z]+")
_SUFFIXED = re.compile(r"CL_\w+_([A-Z]+)|cl[A-Z]\w*[a-z]([A-Z]+)")


class BlindSpots:
    def __init__(
        self,
        base: CodeBase,
        index: Index,
        words: Vocabulary,
        kernels: Kernels,
        preprocessor: KernelPreprocessor,
        flow: Flow,
        scanner: KernelScanner,
    ) -> None:
        self._base, self._words, self._kernels = base, words, kernels
        self._preprocessor, self._flow, self._scanner = preprocessor, flow, scanner
        self._index, self._hosts = index, index.files

    def unseen(self) -> Iterator[str]:
        missing: dict[str, str] = {}
        for name, file, offset in self._missing_files():
            missing.setdefault(
                name, f"{name}, named at {file.place(offset)}, was not scanned{self._unless(file, offset)}"
            )
        yield from missing.values()
        for name, place in _first_places(self._undefined_types()).items() if not self._has_templates else ():
            yield f"nothing defines the type {name} at {place}; give it with -D {name}=TYPE"
        if not missing and not self._kernels.sure and (made := next(self._programs(), None)):
            yield f"no kernel was found for the program made at {made}"
        elif not missing:
            for name, place in _first_places(
                UnreadTexts(self._base, self._index, self._kernels, self._flow, self._was_seen).find()
            ).items():
                yield f"a program is made from {name} at {place}, which is not OpenCL C that was scanned"

    def unchecked(self) -> Iterator[str]:
        languages = [option for option in self._preprocessor.options if option.macro == LANGUAGE_MACRO]
        if computed := next((option for option in languages if not option.value), None):
            yield f"the version that -cl-std asks for at {computed.file.place(computed.offset)}"
        if later := next((option for option in languages if not option.value.startswith("1")), None):
            yield f"generic pointers and non-uniform work-groups, which may come with {later.file.place(later.offset)}"
        for name, place in sorted(_first_places(self._vendor_built_ins()).items()):
            yield f"the vendor's built-in {name} at {place}"
        for name, place in sorted(_first_places(self._unregistered_names()).items()):
            yield f"{name} at {place}, which the registry doesn't have"

    def _unless(self, file: File, offset: int) -> str:
        """For a place that only a library's users may get to."""
        ways = () if is_kernel_file(file) else self._flow.at(file, offset)
        is_unused = ways and all(any(one.macro == PRODUCT_FLAGS for one in way) for way in ways)
        return "; with --source-is program that code is unused" if is_unused else ""

    def _missing_files(self) -> Iterator[tuple[str, File, int]]:
        for file in self._hosts:
            for offset, name in _files_named_by(file):
                if not self._was_seen(name, file) and self._flow.at(file, offset):
                    yield name, file, offset
        for unit in self._kernels.sure:
            for offset, name in unit.includes:
                is_missing = not self._was_seen(name, unit.file) and self._preprocessor.at(unit, offset) == ALWAYS
                if is_missing and self._scanner.built(unit, offset):
                    yield name, unit.file, offset

    @cached_property
    def _has_templates(self) -> bool:
        """Whether typed kernels are given their type in C++, as in Kernels<float>."""
        return any(INSTANCE.search(file.host.bare) for file in self._index.with_word("Kernels"))

    @cached_property
    def _stems(self) -> set[str]:
        return {unit.file.path.name.partition(".")[0] for unit in self._kernels.sure if not unit.is_embedded}

    def _was_seen(self, name: str, near: File) -> bool:
        return (
            bool(self._base.named(name, near))
            # A build makes k.spv or k.clh from k.cl.
            or (name.partition(".")[0] in self._stems and not name.endswith((".cl", ".h")))
            or re.search(_WITH_ITS_TEXT % re.escape(name), near.host.code) is not None
        )

    def _undefined_types(self) -> Iterator[tuple[str, File, int]]:
        """The macros that kernels use as types and only a build script defines. One may stand for double."""
        known = {*self._preprocessor.defines, *(option.macro for option in self._preprocessor.options)}
        from_build = {option.macro: option for option in self._preprocessor.options if option.undefined}
        for unit in self._kernels.sure:
            for match in kernel.MACRO_AS_TYPE.finditer(unit.bare):
                if option := from_build.get(match[1]):
                    yield option.undefined, option.file, option.offset
                if match[1] not in known and unit.directive_at(match.start()) is None:
                    if any(self._defines(file, match[1]) for file in self._base.with_word(match[1])):
                        known.add(match[1])
                    elif self._preprocessor.at(unit, match.start()) == ALWAYS:
                        yield match[1], unit.file, match.start()

    def _defines(self, file: File, name: str) -> bool:
        """Host code that has the name, other than in a kernel, is taken to put a type in its place."""
        unit = self._kernels.units.get(file)
        if unit is None or (unit.is_embedded and f'"{name}"' in file.text):
            return True
        return name in unit.macros or re.search(rf"\b{name}\s*[;{{,>]", unit.bare) is not None

    def _programs(self) -> Iterator[str]:
        for file in self._hosts:
            if _MAKES_PROGRAM.search(file.text):
                offsets = (match.start() for match in _MAKES_PROGRAM.finditer(file.host.bare))
                yield from (file.place(offset) for offset in offsets if self._flow.at(file, offset))

    def _vendor_built_ins(self) -> Iterator[tuple[str, File, int]]:
        for unit in self._kernels.units.values():
            for name in (word for word in unit.file.words if word.startswith(vendors.BUILT_IN_PREFIXES)):
                if name not in kernel.vocabulary() and name not in unit.macros:
                    yield from self._compiled(unit, name, kernel.calls(unit, name))

    def _unregistered_names(self) -> Iterator[tuple[str, File, int]]:
        """The names with a vendor's suffix that the registry lacks, as those of a private extension."""
        families = tuple({match[0] for name in self._words.registered if (match := _FAMILY.match(name))})
        for file in self._hosts:
            for name in (word for word in file.words if word.startswith(("CL_", "cl")) and word.startswith(families)):
                match = _SUFFIXED.fullmatch(name)
                if match and (match[1] or match[2]) in self._words.vendors and name not in self._words.registered:
                    yield from self._compiled(file.host, name, list(file.host.mentions(name)))

    def _compiled(self, unit: Unit, name: str, offsets: list[int]) -> Iterator[tuple[str, File, int]]:
        return ((name, unit.file, offset) for offset in offsets if self._preprocessor.at(unit, offset))


def _first_places(found: Iterator[tuple[str, File, int]]) -> dict[str, str]:
    places: dict[str, str] = {}
    for name, file, offset in found:
        places.setdefault(name, file.place(offset))
    return places


def _files_named_by(file: File) -> Iterator[tuple[int, str]]:
    """The files of kernels in host code: those with such a suffix, and whatever load_source is given."""
    for match in _KERNEL_FILE.finditer(file.host.code) if _KERNEL_FILE.search(file.text) else ():
        name = _FILE_NAME.search(file.host.code, max(0, match.start() - 200), match.end() - 1)
        if name and name[0][0] != ".":
            yield match.start(), name[0]
    for call in _LOADED_FILES.finditer(file.host.bare) if "load_source" in file.words else ():
        yield from ((name.start(), name[0]) for name in _QUOTED_FILE.finditer(file.host.code, *call.span(1)))
