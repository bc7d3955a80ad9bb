"""A C command to its function in clef::api, or in its extension's table."""

from typing import Literal

from clefgen import model, naming
from clefgen.c_syntax import CType, Variable
from clefgen.registry import Prototype
from clefgen.resolve.facts import Facts
from clefgen.resolve.parameters import resolve_parameters
from clefgen.resolve.type_system import TypeSystem, UnknownTypeError

_STATUS = Variable("errcode_ret", CType("cl_int", pointers=1))


def resolve_command(prototype: Prototype, facts: Facts, types: TypeSystem) -> model.Command | model.Excluded:
    name, origins = prototype.name, facts.origins(prototype.name)
    if reason := facts.exclusions.get(name):
        return model.Excluded(reason=reason, origins=origins)
    if not origins:
        facts.report(name, "belongs to no version or extension", "exclusions", '"<reason>"', "exclusions.toml")
        return model.Excluded(reason="pending: it belongs to no version or extension")

    status = _status(prototype, facts)
    function = facts.overlay.renames.get(name) or naming.function_name(name, facts.vendors(name))
    scopes = ["clef::api"] if facts.is_core(name) else [f"clef::api::{facts.table_name(origin)}" for origin in origins]
    try:
        return model.Command(
            cpp=tuple(f"{scope}::{function}" for scope in scopes),
            origins=origins,
            entry=naming.entry_name(name),
            returns=str(prototype.returns),
            wire=types.wire(prototype.returns),
            status=status,
            parameters=tuple(resolve_parameters(prototype.parameters, status == "parameter", types)),
            promoted_from=_promoted_from(prototype, facts, types),
            deprecated_in=facts.deprecated_in(name),
        )
    except UnknownTypeError as unknown:
        facts.report(unknown.name, f"is a type that {name} needs", "foreign", '"<C++ type>"', "types.toml")
        return model.Excluded(reason=f"pending: the type {unknown.name} is unknown", origins=origins)


def _promoted_from(core: Prototype, facts: Facts, types: TypeSystem) -> str | None:
    older = facts.registry.commands.get(f"{core.name}KHR")
    if (
        older is None
        or not facts.is_core(core.name)
        or not facts.origins(older.name)
        or facts.exclusions.get(older.name)
    ):
        return None
    signatures = {
        tuple(map(types.wire, (command.returns, *(parameter.type for parameter in command.parameters))))
        for command in (core, older)
    }
    return older.name if len(signatures) == 1 else None


def _status(prototype: Prototype, facts: Facts) -> Literal["returned", "parameter", "none"]:
    if prototype.returns == CType("cl_int"):
        return "returned"
    if prototype.parameters[-1:] == (_STATUS,) and prototype.name not in facts.overlay.keeps_status:
        return "parameter"
    return "none"
