"""The uses of optional parts of OpenCL C in kernels."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from clefgen.audit import features, vendors
from clefgen.audit.capabilities import DOUBLES, IMAGE_WRITES_3D, canonical, language_from
from clefgen.audit.source import kernel_syntax
from clefgen.audit.source.kernel_atomics import BASE_ATOMICS, EXTENDED_ATOMICS
from clefgen.audit.source.kernel_names import nearest_declaration
from clefgen.audit.source.tables import built_ins
from clefgen.audit.source.text import Unit, words_in
from clefgen.audit.source.uses import PRAGMA, Found, Needs

_LANGUAGE_2 = language_from((2, 0))
_HALVES: Needs = ((features.HALVES,),)

# What a compiler knows without a header, from the OpenCL C specification's "Optional Functionality".
_IN_THE_COMPILER: dict[str, Needs] = {
    "double": ((DOUBLES,),),
    "long ulong long2 long3 long4 long8 long16 ulong2 ulong3 ulong4 ulong8 ulong16": ((features.INT64,),),
    "LONG_MAX LONG_MIN ULONG_MAX": ((features.INT64,),),
    "read_channel_intel read_channel_nb_intel write_channel_intel write_channel_nb_intel": (("cl_intel_channels",),),
    "read_channel_altera write_channel_altera": (("cl_altera_channels",),),
    "read_pipe_block write_pipe_block": ((vendors.UNKNOWN,),),
    "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t": ((features.IMAGES,),),
    "image2d_depth_t image2d_array_depth_t": ((features.IMAGES,), ("cl_khr_depth_images",)),
    "image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t": ((features.IMAGES,), ("cl_khr_gl_msaa_sharing",)),
    "atomic_long atomic_ulong": (_LANGUAGE_2, BASE_ATOMICS, EXTENDED_ATOMICS),
    "atomic_double": (_LANGUAGE_2, BASE_ATOMICS, EXTENDED_ATOMICS, (DOUBLES,)),
    "reserve_id_t read_pipe write_pipe reserve_read_pipe reserve_write_pipe": (_LANGUAGE_2, (features.PIPES,)),
    "queue_t clk_event_t ndrange_t enqueue_kernel": (_LANGUAGE_2, (features.DEVICE_ENQUEUE,)),
    "__generic to_global to_local to_private": (_LANGUAGE_2, (features.GENERIC_ADDRESS_SPACE,)),
}
# Each has a word that it can't do without, which spares most files the search.
_PHRASES: list[tuple[str, re.Pattern[str], Needs]] = [
    ("image3d_t", re.compile(r"(?:write_only|read_write)\s+image3d_t\b"), ((IMAGE_WRITES_3D,),)),
    ("read_write", re.compile(r"read_write\s+image\w+_t\b"), (_LANGUAGE_2, (features.READ_WRITE_IMAGES,))),
    ("pipe", re.compile(r"\bpipe(?=\s+\w+\s+\w)"), (_LANGUAGE_2, (features.PIPES,))),
    ("generic", re.compile(r"\bgeneric(?=\s+\w)"), (_LANGUAGE_2, (features.GENERIC_ADDRESS_SPACE,))),
]
# These extensions add nothing to the standard that came after them.
_STANDARD_SINCE = {"cl_amd_fp64": ("cl_amd_fp64", DOUBLES)} | {
    name: (*language_from((1, 2)), name) for name in ("cl_amd_printf", "cl_arm_printf", "cl_intel_printf")
}
_PRAGMA = re.compile(r"OPENCL[\s\\]+EXTENSION[\s\\]+(\w+)[\s\\]*:[\s\\]*(?:enable|require)\b")
MACRO_AS_TYPE = re.compile(r"(?:typedef|global(?:\s+const)?)\s+([A-Z][A-Z0-9_]*)(?:\s*\*|\s+[a-z_]\w*\s*;)")
_HALF_FRACTION = re.compile(r"\.[0-9]*(?:[eE][+-]?[0-9]+)?[hH]\b")
_HALF_LITERAL = re.compile(r"(?<![\w.])(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?[hH]\Z")
_POINTER = re.compile(r"\w+[\s\\]*(?:(?:const|volatile|(?:__)?(?:global|local|constant|private))\s*)*\*")
_DECLARED_POINTER = re.compile(rf"{_POINTER.pattern}\s*(?:(?:const|(?:__)?restrict\w*)\s+)*(\w+)")
_CAST_AND_INDEXED = re.compile(rf"{_POINTER.pattern}\s*\)\s*(?:[\w&.>\s+-]+|\([^()]*\))\)\s*\[")
_DEREFERENCED_CAST = re.compile(r"(?:[=(,;{}+*/-]|return)\s*\*\s*\(+[\w\s]*\Z")
_TYPEDEF = re.compile(r"\w+\s+(\w+)\s*;")
_CALL = re.compile(r"\w+\s*\(")
_DEFINES_FUNCTION = re.compile(r"\w+\s*\([^(){};]*\)\s*(?:__attribute__\s*\(\([^{};]{0,200}\)\)\s*)?\{")
_MEMBER_ARRAY = re.compile(r"\w+\s+(\w+)\s*\[[^\]]*\]\s*;")
_LONGEST_MEMBER = 200
_IN_LOCAL_RECORD = re.compile(r"\b(?:struct|union)\s*\{[^{}]*\Z")


@cache
def vocabulary() -> dict[str, Needs]:
    groups = [*((group.names, group.needs) for group in built_ins()), *_IN_THE_COMPILER.items()]
    return {name: needs for names, needs in groups for name in names.split()}


def find(unit: Unit) -> Iterator[Found]:
    words, code = unit.file.words, unit.bare
    for name in sorted(words & vocabulary().keys()):
        offsets = list(unit.mentions(name))
        if not any(_DEFINES_FUNCTION.match(code, offset) for offset in offsets):
            yield from (
                (offset, name, vocabulary()[name], "") for offset in offsets if _is_built_in(unit, offset, name)
            )
    for word, phrase, needs in _PHRASES:
        for match in phrase.finditer(code) if word in words or f"__{word}" in words else ():
            yield match.start(), " ".join(match[0].split()), needs, ""
    for match in _PRAGMA.finditer(unit.code) if "OPENCL" in words else ():
        if match[1] != "all":
            yield match.start(), PRAGMA + match[1], (_STANDARD_SINCE.get(match[1], (canonical(match[1]),)),), ""
    for directive in unit.directives if "error" in words else ():
        if directive.keyword == "error":
            yield directive.start, "#error", ((),), ""
    yield from kernel_syntax.find(unit)
    yield from _vendor_built_ins(unit)
    yield from _joined_names(unit)
    for match in _HALF_FRACTION.finditer(code):
        if _HALF_LITERAL.search(code, max(0, match.start() - 20), match.end()):
            yield match.start(), "a half literal", _HALVES, ""
    for offset in unit.mentions("sampler_t") if "sampler_t" in words else ():
        yield offset, "sampler_t", ((features.IMAGES,),), "a driver may take the type without images"
    if "half" in words:
        yield from half_values(unit, "half")


def definitions_of(unit: Unit, name: str) -> list[int]:
    """Where the unit defines a function of that name."""
    return [offset for offset in unit.mentions(name) if _DEFINES_FUNCTION.match(unit.bare, offset)]


def calls(unit: Unit, name: str) -> list[int]:
    """Where a function is called that the unit doesn't define. An attribute is no call."""
    offsets = [at for at in unit.mentions(name) if _CALL.match(unit.bare, at)]
    is_own = any(_DEFINES_FUNCTION.match(unit.bare, offset) for offset in offsets)
    return (
        []
        if is_own
        else [
            at
            for at in offsets
            if "__attribute__" not in unit.before(at, 20) and not unit.before(at, 4).endswith((".", "->"))
        ]
    )


def _is_built_in(unit: Unit, offset: int, name: str) -> bool:
    """False for a member, and for a variable that has the name of a function."""
    is_type_or_constant = re.search(r"double|long|half|_t\Z|\Amemory_|\Aatomic_|\A__|\A[A-Z]", name)
    is_called = _CALL.match(unit.bare, offset)
    return bool(is_called or is_type_or_constant) and not unit.before(offset, 4).endswith((".", "->"))


def _vendor_built_ins(unit: Unit) -> Iterator[Found]:
    """Those that belong to no extension that Clang knows."""
    for name in sorted(word for word in unit.file.words if word.startswith(vendors.BUILT_IN_PREFIXES)):
        if name not in vocabulary() and (compiler := vendors.for_built_in(name)):
            yield from ((offset, name, ((compiler,),), "") for offset in calls(unit, name))


def _joined_names(unit: Unit) -> Iterator[Found]:
    """Those that two strings or arrays may form, or the ## of a macro."""
    for (start, end), (next_start, next_end) in pairwise(unit.pieces):
        tail, head = (
            words_in(unit.bare[start:end].rstrip()[-40:])[-1:],
            words_in(unit.bare[next_start:next_end][:40])[:1],
        )
        if tail and head and (needs := _needs_of_joined(tail[0] + head[0])):
            yield next_start, tail[0] + head[0], needs, "two texts may be joined to form the name"
    words = unit.file.words
    for first in sorted(words & _halves_of_names().keys()) if "##" in unit.bare else ():
        for second in sorted(words & _halves_of_names()[first]):
            for match in re.finditer(rf"{first}(?<!\w{first})\s*(?:,|##)\s*{second}\b", unit.bare):
                yield match.start(), first + second, _needs_of_joined(first + second), "## may form the name"


def _needs_of_joined(name: str) -> Needs:
    return _HALVES if name == "half" else vocabulary().get(name, ())


@cache
def _halves_of_names() -> dict[str, set[str]]:
    """The ways to cut one of the compiler's own names in two, other than after a whole one."""
    found: dict[str, set[str]] = {}
    for name in ("half", *" ".join(_IN_THE_COMPILER).split()):
        for cut in range(1, len(name)):
            if name[:cut] not in vocabulary():
                found.setdefault(name[:cut], set()).add(name[cut:])
    return found


def aliases_of(unit: Unit, type_name: str) -> Iterator[tuple[int, str]]:
    for offset in unit.mentions(type_name):
        if (macro := unit.macro_at(offset)) and macro.body == type_name:
            yield offset, macro.name
        elif unit.before(offset).endswith("typedef") and (alias := _TYPEDEF.match(unit.bare, offset)):
            yield offset, alias[1]


def half_values(unit: Unit, type_name: str) -> Iterator[Found]:
    """Without cl_khr_fp16 a half can only be pointed to, for vload_half and vstore_half."""
    code = unit.bare
    aliasing = {offset for offset, _ in aliases_of(unit, type_name)}
    for offset in unit.mentions(type_name):
        before = unit.before(offset)
        if offset in aliasing or re.search(r"sizeof\s*\(\Z", before) or re.search(r"typedef[\w\s]+\Z", before):
            continue
        if (member := _MEMBER_ARRAY.match(code, offset)) and _is_in_local_record(unit, offset):
            end = _end_of_scope(code, offset, unit.occurrences(member[1])[-1] + _LONGEST_MEMBER)
            elements = re.compile(rf"(?:\.|->)\s*{member[1]}\s*\[").finditer(code, offset, end)
            values = (one.start() for one in elements if not re.search(r"(?<!&)&\w+\Z", unit.before(one.start())))
            yield from ((at, f"a {type_name} in memory", _HALVES, "") for at in values)
        elif not _POINTER.match(code, offset):
            yield offset, type_name, _HALVES, ""
        elif _DEREFERENCED_CAST.search(before) or (_CAST_AND_INDEXED.match(code, offset) and "&(" not in before[-24:]):
            yield offset, f"a {type_name} in memory", _HALVES, ""
        elif (pointer := _DECLARED_POINTER.match(code, offset)) and (at := _first_access(unit, pointer)) is not None:
            yield at, f"a {type_name} in memory", _HALVES, ""


def _is_in_local_record(unit: Unit, offset: int) -> bool:
    """Whether it is a member of a struct or a union that has no name, and so no use outside its function."""
    record = _IN_LOCAL_RECORD.search(unit.bare, max(0, offset - 1000), offset)
    return (
        record is not None and not unit.before(record.start()).endswith("typedef") and unit.is_in_braces(record.start())
    )


def _end_of_scope(code: str, member: int, limit: int) -> int:
    """Where the block ends that declares the record of a member, or else the limit."""
    depth = 2
    for brace in re.compile(r"[{}]").finditer(code, member, limit):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return limit


def _first_access(unit: Unit, pointer: re.Match[str]) -> int | None:
    """Where the code reads or writes through the pointer that is declared here."""
    name, code = pointer[1], unit.bare
    access = re.compile(rf"(?<![\w.>]){name}\s*\[|(?:[=(,;{{}}+*/-]|return)\s*\*\s*\(?\s*{name}\b")
    for match in access.finditer(code, pointer.end(), pointer.end() + 20_000):
        start = match.start() + match[0].rindex(name)
        if (
            pointer[0].split("*")[0].split()[0]
            not in nearest_declaration(unit, name, start + len(name)).replace("*", " ").split()
        ):
            return None
        if not re.search(r"(?<!&)&[\s(]*\Z|sizeof[\s(]*\Z", unit.before(match.start(), 20)):
            return start
    return None
