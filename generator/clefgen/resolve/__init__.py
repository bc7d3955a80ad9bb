"""Registry plus overlay to model. Every decision about the generated code is made in this package."""

from dataclasses import dataclass

from clefgen import model, naming
from clefgen.errors import InputError, Problem, SymbolError
from clefgen.overlay import Overlay, Pin
from clefgen.registry import Feature, Registry
from clefgen.resolve.collisions import find_collisions
from clefgen.resolve.commands import resolve_command
from clefgen.resolve.declarations import declare_types
from clefgen.resolve.facts import Facts
from clefgen.resolve.tokens import resolve_token
from clefgen.resolve.type_system import TypeSystem


@dataclass(frozen=True)
class Resolution:
    api: model.Api
    problems: list[Problem]
    """Each names a symbol that is bound untyped, excluded as pending, or in collision with another."""


def resolve(registry: Registry, overlay: Overlay, pin: Pin) -> Resolution:
    facts = Facts(registry, overlay)
    types = TypeSystem(facts)
    declared = declare_types(facts, types)
    symbols: dict[str, model.Symbol] = {}
    for name in registry.enumerants:
        try:
            symbols[name] = resolve_token(name, facts, types)
        except InputError as error:
            raise SymbolError(name, str(error)) from error
    symbols |= {name: resolve_command(prototype, facts, types) for name, prototype in registry.commands.items()}
    api = model.Api(
        format=model.FORMAT,
        inputs=model.Inputs(registry=registry.fingerprint(), overlay=overlay.digest(pin)),
        versions={name: version.revision for name, version in registry.versions.items()},
        extensions={name: _extension(feature, symbols, facts) for name, feature in sorted(registry.extensions.items())},
        structs=tuple(sorted(types.declared_structs)),
        types=declared,
        symbols=symbols,
    )
    return Resolution(api, [*facts.problems, *find_collisions(api)])


def _extension(feature: Feature, symbols: dict[str, model.Symbol], facts: Facts) -> model.Extension:
    names = (name for requirement in feature.requirements for name in requirement.names)
    has_commands = any(isinstance(symbols.get(name), model.Command) for name in names)
    listed = facts.overlay.advertised_as.get(feature.name, feature.name)
    table = model.Table(
        cpp=facts.table_name(feature.name),
        header=naming.header_name(feature.name),
        advertised_as=None if listed == "loader" else listed,
    )
    return model.Extension(
        revision=feature.revision,
        depends=feature.depends,
        promoted_to=feature.promoted_to or None,
        obsoleted_by=feature.obsoleted_by or None,
        experimental=feature.experimental,
        table=table if has_commands else None,
    )
