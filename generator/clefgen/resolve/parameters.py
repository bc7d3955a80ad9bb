"""Gives each parameter of a command its role: a value, a list with its count, or the status."""

from collections.abc import Iterator
from dataclasses import replace

from clefgen import model, naming
from clefgen.c_syntax import Callback, CType, Variable
from clefgen.resolve.type_system import Kind, TypeSystem


def convert(c_type: CType | Callback, name: str, types: TypeSystem) -> tuple[str, str]:
    """The type that clef::api takes for a parameter, and the expression that gives the C argument."""
    wire, cpp = types.wire(c_type), types.cpp(c_type)
    if isinstance(c_type, Callback):
        return f"detail::Callback<{', '.join(map(types.wire, c_type.parameters))}>", name
    kind = types.kind(c_type.base)
    if kind is Kind.PROPERTIES and c_type.pointers == 1:
        words = f"{name}.data()" if c_type.const else f"const_cast<{wire}>({name}.data())"
        return f"const {types.named(types.promoted(c_type.base))}&", words
    if cpp == wire:
        return cpp, name
    if kind is Kind.VERSION and c_type.is_scalar:
        return cpp, f"{name}.raw()"
    return cpp, f"{'static' if c_type.is_scalar else 'reinterpret'}_cast<{wire}>({name})"


def _list_element(count: Variable, items: Variable, reports_count: bool) -> CType | None:
    """If the two parameters are a count and the input array that it counts, the array's element type."""
    if count.type != CType("cl_uint") or not (count.name.startswith("num_") or count.name == "count"):
        return None
    array = items.type
    if isinstance(array, Callback) or array.is_scalar or (reports_count and not array.const):
        return None
    element = replace(array, length=None) if array.length is not None else replace(array, pointers=array.pointers - 1)
    element = replace(element, const=element.const and element.pointers > 0)
    return None if element == CType("void") else element


def resolve_parameters(
    parameters: tuple[Variable, ...], hides_status: bool, types: TypeSystem
) -> Iterator[model.Parameter]:
    def describe(parameter: Variable, passes: str, cpp: str | None = None) -> model.Parameter:
        name = naming.parameter_name(parameter.name)
        return model.Parameter(
            name=name, c=str(parameter.type), wire=types.wire(parameter.type), passes=passes, type=cpp
        )

    # A command that reports a count fills its array, so that array is no input list.
    reports_count = any(p.name.startswith("num_") and p.type == CType("cl_uint", pointers=1) for p in parameters)
    remaining = list(parameters)
    while remaining:
        parameter = remaining.pop(0)
        if not remaining and hides_status:
            yield describe(parameter, "&status")
        elif remaining and (element := _list_element(parameter, remaining[0], reports_count)):
            items = remaining.pop(0)
            name = naming.parameter_name(items.name)
            yield describe(parameter, f"{name}.count()")
            yield describe(items, _list_data(name, element, items, types), f"List<{types.cpp(element)}>")
        else:
            cpp, passes = convert(parameter.type, naming.parameter_name(parameter.name), types)
            yield describe(parameter, passes, cpp)


def _list_data(name: str, element: CType, items: Variable, types: TypeSystem) -> str:
    wire, data = types.wire(items.type), f"{name}.data()"
    if types.cpp(element) != types.wire(element):
        data = f"reinterpret_cast<const {types.wire(element)}*>({data})"
    is_const = wire.startswith("const ") and element.pointers == 0
    return data if is_const else f"const_cast<{wire}>({data})"
