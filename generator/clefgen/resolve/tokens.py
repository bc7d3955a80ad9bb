"""An enumerant to a query, a property, an enumerator or a constant."""

from contextlib import suppress

from clefgen import model, naming
from clefgen.c_syntax import CType, Integer
from clefgen.errors import InputError
from clefgen.resolve.facts import Facts
from clefgen.resolve.groups import groups_of
from clefgen.resolve.type_system import Kind, TypeSystem, UnknownTypeError
from clefgen.resolve.values import answer_of, setter_of

# A pointer-sized type gets the range that it has everywhere. -1 may stand for "all bits set" in any type.
_RANGES = {
    **{name: range(1 << 7) for name in ("char", "cl_char")},
    **{name: range(1 << 8) for name in ("unsigned char", "cl_uchar")},
    "cl_short": range(-(1 << 15), 1 << 15),
    "cl_ushort": range(1 << 16),
    "int": range(-(1 << 31), 1 << 31),
    "unsigned int": range(-1, 1 << 32),
    "cl_long": range(-(1 << 63), 1 << 63),
    "cl_int": range(-(1 << 31), 1 << 31),
    "cl_uint": range(-1, 1 << 32),
    "cl_ulong": range(-1, 1 << 64),
    "std::intptr_t": range(-(1 << 31), 1 << 31),
    "std::size_t": range(-1, 1 << 32),
}


def resolve_token(name: str, facts: Facts, types: TypeSystem) -> model.Symbol:
    origins = facts.origins(name)
    if reason := facts.exclusions.get(name):
        return model.Excluded(reason=reason, origins=origins)
    groups = groups_of(name, facts, types)
    if groups is None:
        facts.report(name, "has no type", "groups", '["<its C type, or constant>"]', "groups.toml")
        return model.Excluded(reason="pending: its type is unknown", origins=origins)

    number = facts.value(name)
    deprecated_in = facts.deprecated_in(name)
    if not groups:
        constant = facts.overlay.renames.get(name) or naming.constant_name(name)
        cpp_type = _constant_type(number, types)
        _check_range(name, number.value, cpp_type)
        return model.Constant(cpp=(f"clef::{constant}",), value=number.value, origins=origins, type=cpp_type)

    for group in groups:
        _check_range(name, number.value, types.wire(CType(group)))
    kinds = [types.kind(group) for group in groups]
    cpp = tuple(spelling for group in groups for spelling in _spellings(name, group, facts, types))
    setter = setter_of(name, facts, types) if Kind.PROPERTIES in kinds else None
    if kinds[0] is Kind.INFO:
        answer = answer_of(name, facts, types)
        return model.Query(
            cpp=cpp,
            value=number.value,
            origins=origins,
            deprecated_in=deprecated_in,
            setter=setter,
            returns=answer.returns,
            type=answer.type,
            input=answer.input,
            sizes=_spellings(answer.sizes, groups[0], facts, types)[0] if answer.sizes else None,
        )
    symbol = model.Enumerator if setter is None else model.Property
    return symbol(cpp=cpp, value=number.value, origins=origins, deprecated_in=deprecated_in, setter=setter)


def _spellings(token: str, group: str, facts: Facts, types: TypeSystem) -> list[str]:
    overlay = facts.overlay
    vendors = facts.vendors(token, group)
    member = overlay.renames.get(token) or naming.member_name(token, group, vendors, overlay.prefixes.get(group))
    owners = [types.named(group)]
    if types.kind(group) is Kind.PROPERTIES:
        owners.append(naming.key_type_name(types.promoted(group)))
    return [f"clef::{owner}::{member}" for owner in owners]


def _constant_type(number: Integer, types: TypeSystem) -> str:
    if number.cast and types.kind_or_none(number.cast):
        with suppress(UnknownTypeError):
            return types.wire(CType(number.cast))
    if number.value < 0:
        return "cl_int"
    return "cl_uint" if number.value in _RANGES["cl_uint"] else "cl_ulong"


def _check_range(name: str, value: int, underlying: str) -> None:
    if value not in _RANGES.get(underlying, ()):
        raise InputError(f"the value of {name}, {value:#x}, does not fit its type, {underlying}")
