"""What a kernel needs by its form and not by a name: its literals, attributes, assertions and assembly."""

import re
from collections.abc import Iterator

from clefgen.audit import features, vendors
from clefgen.audit.source.text import Unit, words_in
from clefgen.audit.source.uses import Found, Needs

_WIDE_LITERAL = re.compile(r"(?<![\w.])(?:0[xX]([0-9a-fA-F]+)|(0[bB][01]+|[0-9]+))([uU]?[lL][lL]?[uU]?|[uU]?)(?![\w.])")
_MAY_BE_WIDE = re.compile(r"(?:0[xXbB][0-9a-fA-F]{9,}|[0-9]{10,})\w*|[0-9]\w*[lL][uU]?")
_PASTED_SUFFIX = re.compile(r"##\s*(?:[uU][lL][lL]?|[lL][lL]?[uU])\b")
_TO_LONG = re.compile(r"(?:as|convert)_u?long[0-9]*(?:_sat)?(?:_rt[ezpn])?")
_ASSEMBLY = re.compile(r"(?:__)?asm(?:__)?\s*(?:(?:__)?(?:volatile|inline|goto)(?:__)?\s*)*\(")
_SUB_GROUP_SIZES = {
    "intel_reqd_sub_group_size": "cl_intel_required_subgroup_size",
    "qcom_reqd_sub_group_size": "cl_qcom_reqd_sub_group_size",
}
_FAILED_ASSERTION = re.compile(r"typedef[\w\s]{1,100}\[\s*-1\s*\]|tatic_assert\s*\(\s*(?:0|false)\s*[,)]")


def find(unit: Unit) -> Iterator[Found]:
    yield from _wide_literals(unit)
    yield from _wide_results(unit)
    yield from _sub_group_sizes(unit)
    yield from _failed_assertions(unit)
    yield from _assembly(unit)
    yield from _assembly_by_another_name(unit)


def needs_of_literal(text: str) -> Needs:
    """One that has the suffix L, or doesn't fit 32 bits, makes its expression a 64-bit one."""
    match = _WIDE_LITERAL.fullmatch(text)
    is_wide = match and (_value_of(match) >> 32 or "l" in match[3].lower())
    return ((features.INT64,),) if is_wide else ()


def _value_of(literal: re.Match[str]) -> int:
    if literal[1]:
        return int(literal[1], 16)
    digits = literal[2][:70]
    return int(digits, 2 if "b" in digits.lower() else 8 if re.fullmatch(r"0[0-7]+", digits) else 10)


def _wide_literals(unit: Unit) -> Iterator[Found]:
    if not any(word[0] <= "9" and _MAY_BE_WIDE.fullmatch(word) for word in unit.file.words):
        return
    for match in _WIDE_LITERAL.finditer(unit.bare):
        is_signed_long = match[0][0] != "0" and not match[3] and _value_of(match) >> 31 == 1
        if (is_signed_long or needs_of_literal(match[0])) and unit.is_code(match.start()):
            doubt = "without the suffix u, this number is a long" if is_signed_long else ""
            yield match.start(), match[0], ((features.INT64,),), doubt


def _wide_results(unit: Unit) -> Iterator[Found]:
    for match in _PASTED_SUFFIX.finditer(unit.bare):
        yield match.start(), match[0], ((features.INT64,),), ""
    for name in sorted(word for word in unit.file.words if "long" in word and _TO_LONG.fullmatch(word)):
        yield from ((offset, name, ((features.INT64,),), "") for offset in unit.mentions(name))
    for offset in unit.mentions("upsample") if "upsample" in unit.file.words else ():
        if not re.search(r"char|short", unit.bare[offset : offset + 200].partition(";")[0]):
            yield offset, "upsample", ((features.INT64,),), "it gives a long if its operands have 32 bits"


def _sub_group_sizes(unit: Unit) -> Iterator[Found]:
    doubt = "a driver may ignore the attribute, and the kernel then has sub-groups of another size"
    for name, extension in _SUB_GROUP_SIZES.items():
        for spelling in sorted(unit.file.words & {name, f"__{name}__"}):
            yield from ((offset, name, ((extension,),), doubt) for offset in unit.mentions(spelling))


def _failed_assertions(unit: Unit) -> Iterator[Found]:
    """They refuse a device as #error does."""
    if "[-1]" in unit.bare or "tatic_assert" in unit.bare:
        yield from ((one.start(), "an assertion", ((),), "") for one in _FAILED_ASSERTION.finditer(unit.bare))


def _assembly(unit: Unit) -> Iterator[Found]:
    for match in _ASSEMBLY.finditer(unit.bare) if not unit.file.words.isdisjoint(("asm", "__asm", "__asm__")) else ():
        if not re.match(r"\w", unit.bare[match.start() - 1 : match.start()]) and unit.is_code(match.start()):
            length = len(re.split(r"[:)]", unit.bare[match.end() : match.end() + 2000])[0])
            # Without instructions it is only a barrier to the optimizer, which any compiler takes.
            if template := unit.code[match.end() : match.end() + length].strip('" \t\n\\'):
                # The instructions may stand in a macro.
                macros = (one.body for word in words_in(template) for one in unit.macros.get(word, ()))
                yield match.start(), "assembly", ((vendors.for_assembly(" ".join([template, *macros])),),), ""


def _assembly_by_another_name(unit: Unit) -> Iterator[Found]:
    for keyword in sorted(unit.file.words & {"asm", "__asm", "__asm__"}):
        for offset in unit.mentions(keyword):
            if unit.macro_at(offset) and not _ASSEMBLY.match(unit.bare, offset):
                yield offset, "assembly", ((vendors.UNKNOWN,),), ""
