"""The C++ type of a query's answer and of a property's value, from the C type that the overlay gives."""

from dataclasses import dataclass, replace

from clefgen import model, naming
from clefgen.c_syntax import CType, parse_type
from clefgen.errors import InputError
from clefgen.overlay import QueryFact
from clefgen.resolve.facts import Facts
from clefgen.resolve.type_system import Kind, TypeSystem, UnknownTypeError

_BYTES = "std::vector<std::byte>"
_SOURCE = '"<document>"'


@dataclass(frozen=True)
class Answer:
    returns: str
    type: str
    input: str | None = None
    sizes: str | None = None


def answer_of(token: str, facts: Facts, types: TypeSystem) -> Answer:
    """A query of unknown type is still safe to ask: its answer is bytes."""
    fact = facts.overlay.queries.get(token)
    cause = "has no return type"
    if fact:
        try:
            given = _argument_type(parse_type(fact.input), facts, types) if fact.input else None
            return Answer(str(parse_type(fact.returns)), _answer_type(fact, facts, types), given, fact.sizes)
        except UnknownTypeError as unknown:
            cause = f"returns the unknown type {unknown.name}"
        except InputError as error:
            raise InputError(f"the overlay's query {token}: {error}") from error
    facts.report(token, cause, f"queries.{_SOURCE}", '"<the C type that it returns>"', "queries.toml")
    return Answer("void", _BYTES)


def setter_of(token: str, facts: Facts, types: TypeSystem) -> model.Setter:
    """A key of unknown type takes one plain word."""
    fact = facts.overlay.properties.get(token)
    cause = "has no value type"
    if fact:
        try:
            takes = parse_type(fact.takes)
            if (takes.length is None) != (fact.end is None):
                raise InputError("an array needs `end`, the token that closes it, and nothing else may have one")
            end = facts.value(fact.end).value if fact.end else None
            return model.Setter(takes=str(takes), type=_argument_type(takes, facts, types), end=end)
        except UnknownTypeError as unknown:
            cause = f"takes the unknown type {unknown.name}"
        except InputError as error:
            raise InputError(f"the overlay's property {token}: {error}") from error
    facts.report(token, cause, f"properties.{_SOURCE}", '"<the C type of its value>"', "properties.toml")
    return model.Setter(takes="void", type="cl_ulong")


def _argument_type(c_type: CType, facts: Facts, types: TypeSystem) -> str:
    if c_type.length is not None:
        return f"List<{types.cpp(replace(c_type, length=None))}>"
    if str(c_type) in facts.overlay.objects:
        return f"detail::Borrowed<{c_type}>"
    return types.cpp(c_type)


def _answer_type(fact: QueryFact, facts: Facts, types: TypeSystem) -> str:
    spelling = fact.read_as or fact.returns
    if fact.sizes:
        return f"std::vector<{_BYTES}>"
    if spelling in ("bytes", "void"):
        return _BYTES
    c_type = parse_type(spelling)
    element = replace(c_type, length=None)
    owner = facts.overlay.objects.get(str(element))
    cpp = owner.cpp if owner else types.cpp(element)
    if c_type.length is None:
        return f"std::optional<{cpp}>" if fact.optional else cpp
    if element == CType("char"):
        return "std::string"
    if element == CType("char", const=True, pointers=1):
        return "std::vector<std::string>"
    if types.kind(element.base) is Kind.PROPERTIES:
        properties = types.promoted(element.base)
        return f"std::vector<{naming.key_type_name(properties)}>" if fact.keys else types.named(properties)
    cpp = "Boolean" if cpp == "bool" else cpp
    return f"std::array<{cpp}, {types.length(c_type)}>" if c_type.length else f"std::vector<{cpp}>"
