"""The uses of optional parts of OpenCL C in kernels."""

import re
from collections.abc import Iterator
from functools import cache

from clefgen.audit import features, vendors
from clefgen.audit.capabilities import DOUBLES, IMAGE_WRITES_3D, canonical, language_from
from clefgen.audit.source import kernel_syntax
from clefgen.audit.source.tables import built_ins
from clefgen.audit.source.text import Unit, words_in
from clefgen.audit.source.uses import Found, Needs

_LANGUAGE_2 = language_from((2, 0))
_HALVES: Needs = ((features.HALVES,),)
_BASE_ATOMICS, _EXTENDED_ATOMICS = ("cl_khr_int64_base_atomics",), ("cl_khr_int64_extended_atomics",)

# What a compiler knows without a header, from the OpenCL C specification's "Optional Functionality".
_IN_THE_COMPILER: dict[str, Needs] = {
    "double": ((DOUBLES,),),
    "long ulong long2 long3 long4 long8 long16 ulong2 ulong3 ulong4 ulong8 ulong16": ((features.INT64,),),
    "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t": ((features.IMAGES,),),
    "image2d_depth_t image2d_array_depth_t": ((features.IMAGES,), ("cl_khr_depth_images",)),
    "image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t": ((features.IMAGES,), ("cl_khr_gl_msaa_sharing",)),
    "atomic_long atomic_ulong": (_LANGUAGE_2, _BASE_ATOMICS, _EXTENDED_ATOMICS),
    "atomic_double": (_LANGUAGE_2, _BASE_ATOMICS, _EXTENDED_ATOMICS, (DOUBLES,)),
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
_PRAGMA = re.compile(r"OPENCL[\s\\]+EXTENSION[\s\\]+(\w+)[\s\\]*:[\s\\]*(?:enable|require)\b")
MACRO_AS_TYPE = re.compile(r"(?:typedef|global(?:\s+const)?)\s+([A-Z][A-Z0-9_]*)(?:\s*\*|\s+[a-z_]\w*\s*;)")
_HALF_FRACTION = re.compile(r"\.[0-9]*(?:[eE][+-]?[0-9]+)?[hH]\b")
_HALF_LITERAL = re.compile(r"(?<![\w.])(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?[hH]\Z")
_POINTER = re.compile(r"\w+[\s\\]*(?:(?:const|volatile|(?:__)?(?:global|local|constant|private))\s*)*\*")
_DECLARED_POINTER = re.compile(rf"{_POINTER.pattern}\s*(?:(?:const|(?:__)?restrict\w*)\s+)*(\w+)")
_CAST_AND_INDEXED = re.compile(rf"{_POINTER.pattern}\s*\)\s*(?:[\w&.>\s+-]+|\([^()]*\))\)\s*\[")
_DEREFERENCED_CAST = re.compile(r"(?:[=(,;{}+*/-]|return)\s*\*\s*\(+[\w\s]*\Z")
_TYPEDEF = re.compile(r"\w+\s+(\w+)\s*;")
_ANY_TYPEDEF = re.compile(r"typedef([\w\s]{1,100})\s(\w+)\s*;")
_WIDE_ATOMIC = re.compile(r"atom_(?:add|sub|xchg|inc|dec|cmpxchg|(min|max|and|or|xor))\s*\(([^,;]*)")
_WIDE_TYPE = re.compile(r"\b(?:u?long|u?int64_t|[us]64)\b")
_NARROW_TYPE = re.compile(r"\b(?:u?int|unsigned|u?int32_t|[us]32)\b")
_CALL = re.compile(r"\w+\s*\(")
_DEFINES_FUNCTION = re.compile(r"\w+\s*\([^(){};]*\)\s*\{")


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
            yield match.start(), f"#pragma {match[1]}", ((canonical(match[1]),),), ""
    for directive in unit.directives if "error" in words else ():
        if directive.keyword == "error":
            yield directive.start, "#error", ((),), ""
    yield from kernel_syntax.find(unit)
    yield from _vendor_built_ins(unit)
    yield from _wide_atomics(unit)
    for match in _HALF_FRACTION.finditer(code):
        if _HALF_LITERAL.search(code, max(0, match.start() - 20), match.end()):
            yield match.start(), "a half literal", _HALVES, ""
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


def _declaration(unit: Unit, name: str, offset: int) -> str:
    """What stands before the name in its last declaration above the offset."""
    start = offset
    while (start := unit.bare.rfind(name, max(0, offset - 20_000), start)) >= 0:
        before = re.split(r"[;,(){}=]", unit.bare[max(0, start - 120) : start])[-1]
        is_word = not re.match(r"\w", unit.bare[start + len(name) : start + len(name) + 1])
        if is_word and re.fullmatch(r"\s*(?!return|else)\w[\w\s*]*[\s*]", before):
            return before
    return ""


def _wide_atomics(unit: Unit) -> Iterator[Found]:
    """atom_add is one name for 32 and 64 bits, so the type of its first argument decides."""
    if "atom_" not in unit.bare:
        return
    aliases = {name: macros[-1].body for name, macros in unit.macros.items()}
    aliases |= {match[2]: match[1] for match in _ANY_TYPEDEF.finditer(unit.bare)}
    for match in _WIDE_ATOMIC.finditer(unit.bare):
        operand = re.sub(r"\[[^\]]*\]|[+].*", "", match[2], flags=re.DOTALL)
        names = re.findall(r"[A-Za-z_]\w*", operand)
        has_cast = _WIDE_TYPE.search(operand) or _NARROW_TYPE.search(operand)
        type_ = operand if has_cast or not names else _declaration(unit, names[-1], match.start())
        type_ += "".join(f" {aliases.get(word, '')}" for word in words_in(type_))
        is_wide = _WIDE_TYPE.search(type_)
        if (is_wide or not _NARROW_TYPE.search(type_)) and unit.is_code(match.start()):
            needs = (_EXTENDED_ATOMICS if match[1] else _BASE_ATOMICS,)
            name = match[0].partition("(")[0].strip()
            yield match.start(), name, needs, "" if is_wide else "the size of its operand is not known"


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
        if not _POINTER.match(code, offset):
            yield offset, type_name, _HALVES, ""
        elif _DEREFERENCED_CAST.search(before) or (_CAST_AND_INDEXED.match(code, offset) and "&(" not in before[-24:]):
            yield offset, f"a {type_name} in memory", _HALVES, ""
        elif (pointer := _DECLARED_POINTER.match(code, offset)) and (at := _first_access(unit, pointer)) is not None:
            yield at, f"a {type_name} in memory", _HALVES, ""


def _first_access(unit: Unit, pointer: re.Match[str]) -> int | None:
    """Where the code reads or writes through the pointer that is declared here."""
    name, code = pointer[1], unit.bare
    access = re.compile(rf"(?<![\w.>]){name}\s*\[|(?:[=(,;{{}}+*/-]|return)\s*\*\s*\(?\s*{name}\b")
    for match in access.finditer(code, pointer.end(), pointer.end() + 20_000):
        start = match.start() + match[0].rindex(name)
        if (
            pointer[0].split("*")[0].split()[0]
            not in _declaration(unit, name, start + len(name)).replace("*", " ").split()
        ):
            return None
        if not re.search(r"(?<!&)&[\s(]*\Z|sizeof[\s(]*\Z", unit.before(match.start(), 20)):
            return start
    return None
