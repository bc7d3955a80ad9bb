"""What a kernel's atomic operations need by their operands: 64 bits, a scope or an order."""

import re
from collections.abc import Iterator
from functools import cache

from clefgen.audit import features
from clefgen.audit.source.kernel_names import Meanings, declarations, nearest_declaration
from clefgen.audit.source.text import Unit, words_in
from clefgen.audit.source.uses import Found

BASE_ATOMICS, EXTENDED_ATOMICS = ("cl_khr_int64_base_atomics",), ("cl_khr_int64_extended_atomics",)

_WIDE_ATOMIC = re.compile(r"atom_(?:add|sub|xchg|inc|dec|cmpxchg|(min|max|and|or|xor))\s*\(([^,;]*)")
_WIDE_TYPE = re.compile(r"\b(?:u?long|u?int64_t|[us]64)\b")
_NARROW_TYPE = re.compile(r"\b(?:u?int|unsigned|u?int32_t|[us]32)\b")
_EXPLICIT_ATOMIC = re.compile(r"atomic_(\w+)_explicit\b")
_PASTED_ATOMIC = re.compile(r"atomic_(?:fetch|compare_exchange|flag)_\s*##\s*\w+(\s*##\s*_explicit)?")
_LARGEST_SEARCH = 1 << 19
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


def find(unit: Unit, meanings: Meanings) -> Iterator[Found]:
    yield from _wide_atomics(unit, meanings)
    yield from _scopes_and_orders(unit)


def _wide_atomics(unit: Unit, meanings: Meanings) -> Iterator[Found]:
    """atom_add is one name for 32 and 64 bits, so the type of its first argument decides."""

    def is_wide(type_: str) -> bool | None:
        """None if the type names both sizes, or neither."""
        for text in (
            type_.replace("long int", "long"),
            " ".join(one for word in words_in(type_) for one in meanings.of(word)),
        ):
            wide = bool(_WIDE_TYPE.search(text))
            if wide != bool(_NARROW_TYPE.search(text.replace("unsigned", "") if wide else text)):
                return wide
        return None

    @cache
    def is_wide_everywhere(name: str) -> bool | None:
        is_searched = len(unit.bare) <= _LARGEST_SEARCH
        sizes = {is_wide(one) for one in declarations(unit, name, len(unit.bare))} if is_searched else set()
        return sizes.pop() if len(sizes) == 1 else None

    for match in _WIDE_ATOMIC.finditer(unit.bare) if "atom_" in unit.bare else ():
        operand = re.sub(r"\[[^\]]*\]|[+].*", "", match[2], flags=re.DOTALL)
        names = re.findall(r"[A-Za-z_]\w*", operand)
        wide = is_wide(operand)
        if wide is None and names:
            nearest = nearest_declaration(unit, names[-1], match.start())
            wide = is_wide(nearest) if nearest else is_wide_everywhere(names[-1])
        if wide is not False and unit.is_code(match.start()):
            needs = (EXTENDED_ATOMICS if match[1] else BASE_ATOMICS,)
            name = match[0].partition("(")[0].strip()
            yield match.start(), name, needs, "" if wide else "the size of its operand is not known"


def _scopes_and_orders(unit: Unit) -> Iterator[Found]:
    """Without a scope, an atomic operation has that of the device."""
    for match in _EXPLICIT_ATOMIC.finditer(unit.bare) if "_explicit" in unit.bare else ():
        macro = unit.macro_at(match.start())
        is_alias = macro and macro.body == match[0]
        for offset in unit.mentions(macro.name) if macro and is_alias else [match.start()]:
            arguments = _arguments(unit, offset) if unit.is_code(offset) else []
            if any("__VA_ARGS__" in one for one in arguments) and "memory_scope" not in arguments[-1]:
                yield offset, match[0], ((features.DEVICE_SCOPE,),), "the macro's arguments may name no scope"
            elif len(arguments) == _WITHOUT_SCOPE.get(match[1], 3):
                is_open = arguments[-1].strip().isupper()
                yield offset, match[0], ((features.DEVICE_SCOPE,),), "a macro may add a scope" if is_open else ""
    for match in _PASTED_ATOMIC.finditer(unit.bare) if "##" in unit.bare else ():
        if not match[1]:
            needs = ((features.DEVICE_SCOPE,), (features.SEQUENTIAL_ORDER,))
            yield match.start(), match[0], needs, "## may form the name of an atomic function"
    for name in sorted(unit.file.words & _PROMISES.keys()):
        for offset in unit.mentions(name):
            # Every device has these orders for a fence.
            if "order" not in name or "_fence" not in re.split(r"[;{}]", unit.before(offset))[-1]:
                yield offset, name, ((_PROMISES[name],),), f"{name} compiles anywhere, but may not work without it"


def _arguments(unit: Unit, offset: int) -> list[str]:
    """Those of the call that starts at the offset, after the unit's macros for orders and scopes are expanded."""
    call = re.match(r"\w+\s*\(", unit.bare[offset : offset + 200])
    start = offset + call.end() if call else len(unit.bare)
    depth, found = 0, []
    for match in _BRACKET_OR_COMMA.finditer(unit.bare, start, start + 2000):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if depth < 0 or (depth == 0 and match[0] == ","):
            argument, start = unit.bare[start : match.start()].strip(), match.end()
            bodies = [one.body for one in unit.macros.get(argument, ()) if "memory_" in one.body]
            found += bodies[0].split(",") if bodies else [argument]
        if depth < 0:
            break
    return found
