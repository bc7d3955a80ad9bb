"""What a kernel needs by its form and not by a name: its variables, its literals, its assembly and its atomics."""

import re
from collections.abc import Iterator

from clefgen.audit import features, vendors
from clefgen.audit.capabilities import language_from
from clefgen.audit.source.text import Unit, bracket_balance, words_in
from clefgen.audit.source.uses import Found, Needs

_LANGUAGE_2 = language_from((2, 0))
_GLOBAL_VARIABLES: Needs = (_LANGUAGE_2, (features.GLOBAL_VARIABLES,))

_DECLARATOR = r"[\w\s*]{1,200}+(?=[\[=;,])"
_QUALIFIED_VARIABLE = re.compile(rf"(?:global|static)\s{_DECLARATOR}")
_SCALAR = r"(?:u?(?:char|short|int|long)|float|double|bool|atomic_\w+)[0-9]*"
_PLAIN_VARIABLE = re.compile(rf"^(?=(?:const |volatile |unsigned )*{_SCALAR} ){_DECLARATOR}", re.MULTILINE)
_STARTS_DECLARATION = re.compile(r"(?:\A|[;{}]|#.*|static|extern|volatile|const)\s*(?:__)?\Z")
_ELSEWHERE = frozenset({"constant", "__constant", "local", "__local", "sampler_t", "typedef", "inline"})
_TYPE_MACRO = re.compile(r"[A-Z_][A-Z0-9_]*")

_WIDE_LITERAL = re.compile(r"(?<![\w.])(?:0[xX]([0-9a-fA-F]+)|([0-9]+))([uU]?[lL][lL]?[uU]?|[uU]?)(?![\w.])")
_MAY_BE_WIDE = re.compile(r"(?:0[xX][0-9a-fA-F]{9,}|[0-9]{10,})\w*|[0-9]\w*[lL][uU]?")
_TO_LONG = re.compile(r"(?:as|convert)_u?long[0-9]*(?:_sat)?(?:_rt[ezpn])?")
_ASSEMBLY = re.compile(r"(?:__)?asm(?:__)?\s*(?:(?:__)?volatile(?:__)?\s*)?\(")
_EXPLICIT_ATOMIC = re.compile(r"atomic_(\w+)_explicit\s*\(")
_BRACKET_OR_COMMA = re.compile(r"[(),\[\]{}]")
# How many arguments an _explicit function has without its scope. The others have three.
_WITHOUT_SCOPE = {
    "load": 2,
    "flag_test_and_set": 2,
    "flag_clear": 2,
    "compare_exchange_strong": 5,
    "compare_exchange_weak": 5,
}
# A compiler takes these names on any device, and only the specification ties them to a feature.
_PROMISES = {
    "memory_scope_device": features.DEVICE_SCOPE,
    "memory_order_acquire": features.ACQUIRE_RELEASE,
    "memory_order_release": features.ACQUIRE_RELEASE,
    "memory_order_acq_rel": features.ACQUIRE_RELEASE,
}


def find(unit: Unit) -> Iterator[Found]:
    yield from _global_variables(unit)
    yield from _wide_literals(unit)
    yield from _wide_results(unit)
    yield from _assembly(unit)
    yield from _assembly_by_another_name(unit)
    yield from _atomics(unit)


def _global_variables(unit: Unit) -> Iterator[Found]:
    """A variable outside any function, or a static one inside, that is not in the constant address space."""
    code = unit.bare
    has_kernel = not unit.file.words.isdisjoint(("kernel", "__kernel"))
    candidates = [*_QUALIFIED_VARIABLE.finditer(code), *(_PLAIN_VARIABLE.finditer(code) if has_kernel else ())]
    depth = counted = 0
    for match in sorted(candidates, key=re.Match.start):
        start = match.start()
        depth, counted = depth + bracket_balance(code[counted:start]), start
        before, words = unit.before(start, 40), words_in(match[0])
        is_static = words[0] == "static"
        if len(words) < 2 + is_static or not (depth == 0 or is_static) or unit.directive_at(start):
            continue
        if not _STARTS_DECLARATION.search(before) or not _ELSEWHERE.isdisjoint(
            words + words_in(re.split(r"[;{}\n]", before)[-1])
        ):
            continue
        names_space = not {"global", "__global"}.isdisjoint(words_in(match[0].rpartition("*")[2]))
        if words[0] == "global" and not names_space:
            continue
        # A macro may stand for `constant`, and a string may be a part of some function.
        if not names_space and (any(map(_TYPE_MACRO.fullmatch, words[:-1])) or not _is_whole(unit, start)):
            continue
        yield start, "a global variable", _GLOBAL_VARIABLES, ""


def _is_whole(unit: Unit, offset: int) -> bool:
    if not unit.is_embedded:
        return True
    start, end = unit.pieces[unit.piece_at(offset) - 1]
    return re.search(r"kernel\s+void", unit.bare[start:end]) is not None and bracket_balance(unit.bare[start:end]) == 0


def needs_of_literal(text: str) -> Needs:
    """One that has the suffix L, or doesn't fit 32 bits, makes its expression a 64-bit one."""
    match = _WIDE_LITERAL.fullmatch(text)
    is_wide = match and (_value_of(match) >> 32 or "l" in match[3].lower())
    return ((features.INT64,),) if is_wide else ()


def _value_of(literal: re.Match[str]) -> int:
    return int(literal[1], 16) if literal[1] else int(literal[2][:20])


def _wide_literals(unit: Unit) -> Iterator[Found]:
    if not any(word[0] <= "9" and _MAY_BE_WIDE.fullmatch(word) for word in unit.file.words):
        return
    for match in _WIDE_LITERAL.finditer(unit.bare):
        is_signed_long = match[2] and not match[3] and _value_of(match) >> 31 == 1
        if (is_signed_long or needs_of_literal(match[0])) and unit.is_code(match.start()):
            doubt = "without the suffix u, this number is a long" if is_signed_long else ""
            yield match.start(), match[0], ((features.INT64,),), doubt


def _wide_results(unit: Unit) -> Iterator[Found]:
    for name in sorted(word for word in unit.file.words if "long" in word and _TO_LONG.fullmatch(word)):
        yield from ((offset, name, ((features.INT64,),), "") for offset in unit.mentions(name))
    for offset in unit.mentions("upsample") if "upsample" in unit.file.words else ():
        if not re.search(r"char|short", unit.bare[offset : offset + 200].partition(";")[0]):
            yield offset, "upsample", ((features.INT64,),), "it gives a long if its operands have 32 bits"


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


def _atomics(unit: Unit) -> Iterator[Found]:
    """Without a scope, an atomic operation has that of the device."""
    for match in _EXPLICIT_ATOMIC.finditer(unit.bare) if "_explicit" in unit.bare else ():
        if _count_arguments(unit.bare, match.end()) == _WITHOUT_SCOPE.get(match[1], 3) and unit.is_code(match.start()):
            yield match.start(), f"atomic_{match[1]}_explicit", ((features.DEVICE_SCOPE,),), ""
    for name in sorted(unit.file.words & _PROMISES.keys()):
        for offset in unit.mentions(name):
            # Every device has these orders for a fence.
            if "order" not in name or "_fence" not in re.split(r"[;{}]", unit.before(offset))[-1]:
                yield offset, name, ((_PROMISES[name],),), f"{name} compiles anywhere, but may not work without it"


def _count_arguments(code: str, start: int) -> int:
    depth, count = 0, 1
    for match in _BRACKET_OR_COMMA.finditer(code, start, start + 2000):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        count += match[0] == "," and depth == 0
        if depth < 0:
            break
    return count
