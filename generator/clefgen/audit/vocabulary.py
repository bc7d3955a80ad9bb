"""The names by which source code uses OpenCL, each with the versions and extensions that bring it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from clefgen.audit.origins import numbers, type_origins
from clefgen.handwritten import handwritten
from clefgen.model import Api, Bound, Command, Handle, Query

Origins = tuple[str, ...]
"""Any one of them is enough."""


@dataclass
class Vocabulary:
    c: dict[str, Origins] = field(default_factory=dict)
    scoped: dict[str, Origins] = field(default_factory=dict)
    """The last two parts of a Clef name: DeviceInfo::uuid, api::finish, clef::Pipe."""
    members: dict[str, Origins] = field(default_factory=dict)
    """Getters, setters and the functions of extension tables, which follow a dot or an arrow."""
    headers: dict[str, Origins] = field(default_factory=dict)

    @cached_property
    def last_parts(self) -> set[str]:
        return {name.partition("::")[2] for name in self.scoped}


def _simplest(api: Api, origins: Iterable[str]) -> Origins:
    """Keeps the oldest of the versions. Nothing can be less than the first version, so that stands alone."""
    choices = set(origins)
    versions = sorted(choices & api.versions.keys(), key=lambda version: numbers(api.versions[version]))
    if versions and versions[0] == next(iter(api.versions)):
        return (versions[0],)
    return (*versions[:1], *sorted(choices - api.versions.keys()))


def _is_telling_member(symbol: Bound, scope: str, name: str) -> bool:
    """Whether a call like x.name() points to the symbol. Any class may have a size() or an offset()."""
    if isinstance(symbol, Command):
        return scope != "api"
    if "_" not in name.rstrip("_") and scope not in ("DeviceInfo", "PlatformInfo"):
        return False
    return isinstance(symbol, Query) or getattr(symbol, "setter", None) is not None


def build_vocabulary(api: Api) -> Vocabulary:
    words = Vocabulary()
    classes = handwritten()

    def add(table: dict[str, Origins], name: str, origins: Origins) -> None:
        if origins:
            table[name] = _simplest(api, (*table.get(name, ()), *origins))

    for name, symbol in api.bound():
        # Code that names an error only prepares for it, and runs where the error cannot occur.
        if any("::ErrorCode::" in cpp for cpp in symbol.cpp):
            continue
        add(words.c, name, symbol.origins)
        for cpp in symbol.cpp:
            *_, scope, last = cpp.split("::")
            add(words.scoped, f"{scope}::{last}", symbol.origins)
            if _is_telling_member(symbol, scope, last) and last not in classes.functions:
                add(words.members, last, symbol.origins)
    for name, origins in type_origins(api).items():
        add(words.c, name, origins)
        if not isinstance(type_ := api.types[name], Handle):
            add(words.scoped, f"clef::{type_.cpp}", origins)
    for name, extension in api.extensions.items():
        if extension.table:
            add(words.scoped, f"api::{extension.table.cpp}", (name,))
            add(words.headers, extension.table.header, (name,))
    # An older registry lacks some of the versions and extensions that the classes are written for.
    known = {*api.versions, *api.extensions}
    for header, origins in classes.headers.items():
        add(words.headers, header, tuple(known.intersection(origins)))
    for name, origins in classes.names.items():
        add(words.scoped, f"clef::{name}", tuple(known.intersection(origins)))
    return words
