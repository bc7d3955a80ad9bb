"""The last check before rendering: a model's names must be usable in C++, and its references must lead somewhere."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from clefgen import model, naming
from clefgen.errors import InputError


def check_model(api: model.Api) -> None:
    try:
        # Constructing a record does not apply its patterns; converting does.
        msgspec.convert(msgspec.to_builtins(api), model.Api)
    except msgspec.ValidationError as error:
        raise InputError(f"a name or a type is not fit for C++: {error}") from error
    for c_name, cpp in _declared_names(api):
        if not naming.is_usable(cpp):
            raise InputError(f"{c_name} would be named {cpp!r}, which C++ cannot use")
    for owner, names in _scopes(api):
        for name, count in Counter(names).items():
            if count > 1:
                raise InputError(f"{owner} would have {name} twice")
    for fault in _broken_references(api):
        raise InputError(fault)


def _declared_names(api: model.Api) -> Iterator[tuple[str, str]]:
    for name, declared in api.types.items():
        if declared.cpp is not None:
            yield name, declared.cpp
    for name, extension in api.extensions.items():
        if extension.table:
            yield name, extension.table.cpp
    for name, symbol in api.bound():
        yield from ((name, cpp.rpartition("::")[2]) for cpp in symbol.cpp or ("",))


def _scopes(api: model.Api) -> Iterator[tuple[str, Iterable[str]]]:
    yield "the output", (extension.table.header for extension in api.extensions.values() if extension.table)
    for name, declared in api.types.items():
        if isinstance(declared, model.Structure):
            yield name, (f"the field {field.name}" for field in declared.fields)
    for name, symbol in api.symbols.items():
        if isinstance(symbol, model.Command):
            yield name, (f"the parameter {parameter.name}" for parameter in symbol.parameters)


def _broken_references(api: model.Api) -> Iterator[str]:
    commands = {name for name, symbol in api.symbols.items() if isinstance(symbol, model.Command)}
    queries = {name: symbol for name, symbol in api.symbols.items() if isinstance(symbol, model.Query)}
    for name, declared in api.types.items():
        if isinstance(declared, model.Info) and declared.command not in commands:
            yield f"{name} is answered by {declared.command}, which is not bound"
        if isinstance(declared, model.Handle) and declared.retain and {declared.retain, declared.release} - commands:
            yield f"{name} needs both its retain and its release command to be bound"
    spellings = {cpp for query in queries.values() for cpp in query.cpp}
    for name, query in queries.items():
        if query.sizes and query.sizes not in spellings:
            yield f"{name} is sized by {query.sizes}, which is not a query"
