"""Finds C++ names that two things would share."""

from collections.abc import Iterator

from clefgen import model
from clefgen.errors import Problem
from clefgen.handwritten import handwritten

# What the templates declare in namespace clef, whatever the registry.
_FIXED = ("Version", "api", "detail")
_RESERVED_MEMBERS: dict[type, str] = {
    model.Info: "adopt ask get get_raw raw retain try_get try_get_raw",
    model.Properties: "begin data empty end find set with words",
}
_TABLE_MEMBERS = "advertised_as depends experimental find_entry has load name revision"


def find_collisions(api: model.Api) -> Iterator[Problem]:
    aliases = {f"clef::{t.cpp}": f"clef::{t.target}" for t in api.types.values() if isinstance(t, model.Alias)}
    taken: dict[str, tuple[str, object]] = {}
    owners = {declared.cpp for declared in api.types.values() if isinstance(declared, model.Handle)}
    for name in {*handwritten().names, *_FIXED} - owners:
        taken[f"clef::{name}"] = ("a handwritten name", None)
    for declared in api.types.values():
        for member in _RESERVED_MEMBERS.get(type(declared), "").split():
            taken[f"clef::{declared.cpp}::{member}"] = ("a handwritten member", None)
        if isinstance(declared, model.Properties):
            taken[f"clef::{declared.key}"] = (f"the key type of {declared.cpp}", None)
        if isinstance(declared, model.Info) and declared.view:
            taken[f"clef::{declared.view.cpp}"] = (f"the view of {declared.cpp}", None)
    for table in filter(None, (extension.table for extension in api.extensions.values())):
        for member in _TABLE_MEMBERS.split():
            taken[f"clef::api::{table.cpp}::{member}"] = ("a member of every table", None)

    for c_name, cpp, meaning in _names(api):
        scope, _, member = cpp.rpartition("::")
        cpp = f"{aliases.get(scope, scope)}::{member}"
        other, other_meaning = taken.setdefault(cpp, (c_name, meaning))
        if other_meaning != meaning:
            cause = f"would be {cpp}, as is {other}"
            yield Problem(c_name, cause, "names.toml", "renames", f'{c_name} = "<name>"', rival=other)
    yield from _aliased_queries(api)


def _names(api: model.Api) -> Iterator[tuple[str, str, object]]:
    """Each C name, its C++ name and its meaning. Tokens of one type and one value may share a name."""
    for name, declared in api.types.items():
        if declared.cpp:
            yield name, f"clef::{declared.cpp}", name
    for name, extension in api.extensions.items():
        if extension.table:
            yield name, f"clef::api::{extension.table.cpp}", name
    for name, symbol in api.symbols.items():
        if isinstance(symbol, model.Command | model.Constant):
            yield from ((name, cpp, name) for cpp in symbol.cpp)
        elif isinstance(symbol, model.Token):
            yield from ((name, cpp, symbol.value) for cpp in symbol.cpp)


def _aliased_queries(api: model.Api) -> Iterator[Problem]:
    """Queries that share a value are one C++ enumerator value, so they must agree on the answer."""
    first: dict[tuple[str, int], tuple[str, model.Query]] = {}
    for name, query in api.symbols.items():
        if isinstance(query, model.Query):
            other, known = first.setdefault(query.slot, (name, query))
            if known.type != query.type and "void" not in (known.returns, query.returns):
                line = f'{name} = {{ returns = "{query.returns}", as = "{known.returns}" }}'
                cause = f"has the value of {other} but another type"
                yield Problem(name, cause, "queries.toml", 'queries."<document>"', line, rival=other)
