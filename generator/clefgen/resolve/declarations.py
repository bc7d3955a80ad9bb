"""The model's types: enums, flags, query families, property lists, structs and handles."""

import re
from dataclasses import replace

from clefgen import model, naming
from clefgen.c_syntax import CType, Variable
from clefgen.errors import InputError
from clefgen.resolve.facts import Facts
from clefgen.resolve.parameters import convert
from clefgen.resolve.type_system import Kind, TypeSystem, UnknownTypeError


def declare_types(facts: Facts, types: TypeSystem) -> dict[str, model.Type]:
    """In an order in which each type follows those that it mentions."""
    declared: dict[str, model.Type] = {}
    started: set[str] = set()

    def visit(name: str, within: tuple[str, ...] = ()) -> None:
        if name in within:
            raise InputError(f"the struct {name} contains itself")
        kind = types.kind_or_none(name)
        if kind is None or name in started:
            return
        started.add(name)
        visit(types.promoted(name))
        for field in facts.registry.structs.get(name, ()):
            if isinstance(field.type, CType):
                visit(field.type.base, () if field.type.pointers else (*within, name))
        try:
            if declaration := _declare(name, kind, facts, types):
                declared[name] = declaration
        except UnknownTypeError as unknown:
            types.unusable.add(name)
            facts.report(unknown.name, f"is a type that {name} needs", "foreign", '"<C++ type>"', "types.toml")

    for name in types.names():
        visit(name)
    return declared


def _declare(name: str, kind: Kind, facts: Facts, types: TypeSystem) -> model.Type | None:
    if kind in (Kind.NUMBER, Kind.BOOL, Kind.FOREIGN):
        return None
    if kind is Kind.HANDLE:
        return _handle(name, facts)
    cpp, origins = types.named(name), facts.origins(name)
    if kind is Kind.VERSION:
        return None if cpp == "Version" else model.Alias(cpp=cpp, origins=origins, target="Version")
    if (core := types.promoted(name)) != name:
        return model.Alias(cpp=cpp, origins=origins, target=types.named(core))
    if kind is Kind.STRUCT:
        fields = tuple(_field(field, types) for field in facts.registry.structs[name])
        return model.Structure(cpp=cpp, origins=origins, fields=fields)
    underlying = types.wire(CType(name))
    if kind is Kind.PROPERTIES:
        return model.Properties(cpp=cpp, origins=origins, underlying=underlying, key=naming.key_type_name(name))
    if kind is Kind.INFO:
        return _info(name, facts, types)
    return (model.Flags if kind is Kind.FLAGS else model.Enum)(cpp=cpp, origins=origins, underlying=underlying)


def _handle(name: str, facts: Facts) -> model.Handle:
    owner = facts.overlay.objects.get(name)
    return model.Handle(
        struct=f"_{name}",
        cpp=owner.cpp if owner else None,
        retain=facts.counter("Retain", name),
        release=facts.counter("Release", name),
    )


def _field(field: Variable, types: TypeSystem) -> model.Field:
    c_type = field.type
    if isinstance(c_type, CType) and c_type.length:
        element = types.cpp(replace(c_type, length=None))
        length = types.length(c_type)
        spelling = f"FixedString<{length}>" if element == "char" else f"std::array<{element}, {length}>"
    else:
        spelling = types.cpp(c_type)
    return model.Field(name=naming.variable_name(field.name), type=re.sub(r"\bbool\b", "Boolean", spelling))


def _info(name: str, facts: Facts, types: TypeSystem) -> model.Info:
    prototype = types.info_commands[name]
    names = [parameter.name for parameter in prototype.parameters]
    selector = names.index("param_name")
    has_class = any(name in owner.queries for owner in facts.overlay.objects.values())
    held = tuple(_held(parameter, name, facts, types) for parameter in prototype.parameters[:selector])
    return model.Info(
        cpp=types.named(name),
        origins=facts.origins(name) or facts.origins(prototype.name),
        underlying=types.wire(CType(name)),
        command=prototype.name,
        getters=naming.getters_name(name),
        takes_input=names[selector + 1] == "input_value_size",
        view=None if has_class else model.View(cpp=naming.view_name(name), held=held),
    )


def _held(parameter: Variable, family: str, facts: Facts, types: TypeSystem) -> model.Held:
    name = naming.held_name(parameter.name)
    member = f"{name.rstrip('_')}_"
    cpp, passes = convert(parameter.type, member, types)
    if facts.counter("Retain", str(parameter.type)):
        stored, retained = f"detail::Handle<{cpp}>", f"detail::retained({name})"
        passes = f"{member}.raw()"
        if family == "cl_profiling_info":
            # A launch that Clef has split has its times in two events.
            passes = f"detail::timed_event(attempt, {passes}, query)"
        return model.Held(name=name, type=cpp, stored=stored, initializer=retained, passes=passes)
    stored = cpp.removeprefix("const ").removesuffix("&") if cpp.endswith("&") else cpp
    return model.Held(name=name, type=cpp, stored=stored, initializer=name, passes=passes)
