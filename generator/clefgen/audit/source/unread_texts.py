"""Traces the text of each program back, to find those that the scan didn't read: packed bytes, SPIR-V, another file."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property

from clefgen.audit.source.data_flow import origins
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import Index, Site, arguments_of, innermost, nodes_at
from clefgen.audit.source.kernel_text import Kernels
from clefgen.audit.source.syntax import text_of
from clefgen.audit.source.text import File, words_in

# Which argument is the program's text.
_TEXT_ARGUMENT = {"clCreateProgramWithSource": 2, "clCreateProgramWithIL": 1, "clCreateProgramWithBinary": 4}
_MADE_BY_CLASS = re.compile(r"Program(?:::(?:try_)?(?:build|from_source|from_il)|::Sources\s+\w+|\s+\w+|)\s*[({]")
_OTHER_FILE = re.compile(r'(?<=["/\\])[\w+-][\w.+-]*\.[A-Za-z]\w{1,6}(?=")')
_COMPILED_KERNELS = re.compile(r"\.(?:spv|spir|aocx|xclbin)\Z")
_PACKED = re.compile(r"""\{(?:\s*+(?:-?[0-9]\w*+|'c')\s*+,){8}|\]\s*+=\s*+\{\s*+(?:\}|#)|"[A-Za-z0-9+/=]{60}""")
_OF_BYTES = re.compile(r"char|u?int(?:8|32)_t|byte|string|auto|unsigned|cl_uint")
_EXTERN_TEXT = re.compile(r'extern\s[\w\s"]*\b(?:char|uint8_t|uint32_t)\b[\w\s*]*\Z')
_MADE_FROM_KERNEL = re.compile(r"[._](?:cl|spv)\.\w+\Z")


class UnreadTexts:
    def __init__(
        self, base: CodeBase, index: Index, kernels: Kernels, flow: Flow, was_seen: Callable[[str, File], bool]
    ) -> None:
        self._base, self._index, self._kernels, self._flow, self._was_seen = base, index, kernels, flow, was_seen
        self._is_linked_in = cache(self._is_linked_in_uncached)

    def find(self) -> Iterator[tuple[str, File, int]]:
        for text, is_binary in self._texts():
            for site in origins(self._index, text):
                for name in self._unread_in(site, is_binary=is_binary):
                    if self._flow.at(text.file, text.node.start_byte) and self._flow.at(
                        site.file, site.node.start_byte
                    ):
                        yield name, site.file, site.node.start_byte
        for file in self._index.files if not self._has_unnamed_kernels else ():
            for offset, name in file.host.includes if "cl." in file.text or "spv." in file.text else ():
                is_named = re.search(rf"\b{re.escape(name.partition('.')[0])}", file.host.bare)
                if (
                    _MADE_FROM_KERNEL.search(name)
                    and is_named
                    and not self._was_seen(name, file)
                    and self._flow.at(file, offset)
                ):
                    yield name, file, offset

    def _texts(self) -> Iterator[tuple[Site, bool]]:
        """What each program is made from, and whether that is a binary."""
        for command, position in _TEXT_ARGUMENT.items():
            for file, offset in self._index.few_mentions(command) or ():
                arguments = arguments_of(innermost(nodes_at(file, offset), "call_expression"))
                yield from ((Site(file, text), command.endswith("Binary")) for text in arguments[position:][:1])
        for file, offset in self._index.few_mentions("Program") or ():
            if made := _MADE_BY_CLASS.match(file.host.bare, offset):
                listed = nodes_at(file, made.end() - 1)[-2]
                # The context comes first, unless there is only the text.
                arguments = listed.named_children if listed.type.endswith("list") else []
                texts = arguments[:1] if "Sources" in made[0] else arguments[1:2] or arguments
                yield from ((Site(file, text), False) for text in texts)

    def _unread_in(self, site: Site, *, is_binary: bool) -> Iterator[str]:
        unit, text = self._kernels.units.get(site.file), site.text
        if unit and any(site.node.start_byte <= start < site.node.end_byte for start, _ in unit.pieces):
            return
        if _PACKED.search(text) and _OF_BYTES.search(text.partition("=")[0]) and not self._includes_kernel(site):
            yield "an array"
        # A binary is mostly one that the program has saved itself.
        for name in _OTHER_FILE.findall(text):
            if (not is_binary or _COMPILED_KERNELS.search(name)) and not self._was_seen(name, site.file):
                yield name
        if not self._has_unnamed_kernels:
            yield from filter(self._is_linked_in, dict.fromkeys(words_in(text_of(site.node))))

    def _is_linked_in_uncached(self, name: str) -> bool:
        """Whether it is a text that the source declares and doesn't define."""
        places = self._index.few_mentions(name) or ()
        is_defined = (re.match(r"\w+(?:\[[^\]]*\])?\s*=", file.host.bare[at : at + 200]) for file, at in places)
        return any(_EXTERN_TEXT.search(file.host.before(at, 80)) for file, at in places) and not any(is_defined)

    def _includes_kernel(self, site: Site) -> bool:
        names = (name for start, name in site.file.host.includes if site.node.start_byte < start < site.node.end_byte)
        return any(file in self._kernels.units for name in names for file in self._base.named(name, site.file))

    @cached_property
    def _has_unnamed_kernels(self) -> bool:
        """Whether there are files of kernels that the build may embed."""
        files = (unit.file for unit in self._kernels.sure if not unit.is_embedded)
        return any(not self._index.naming(file) and not self._base.includers(file) for file in files)
