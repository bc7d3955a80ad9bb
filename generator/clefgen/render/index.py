"""The model, regrouped the way that headers list it: members under their type, commands under their table."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import TypeVar

from clefgen import model

T = TypeVar("T")
# The parameters that say how much memory a command covers: their C type, and a pattern for their name.
_SIZE_ROLES = {"bytes": ("size_t", "size"), "region": ("const size_t*", "region"), "image": ("cl_mem", r"\w*image")}
# The queued commands, less the hints: a migration or advice has a size, but may move nothing.
_QUEUED_WORK = re.compile(r"clEnqueue(?!Migrate|MemAdvise)")


@dataclass(frozen=True)
class Member:
    name: str
    c_name: str
    token: model.Token


def _size_places(command: model.Command) -> dict[str, int]:
    places: dict[str, int] = {}
    for role, (c_type, name) in _SIZE_ROLES.items():
        for place, parameter in enumerate(command.parameters):
            if parameter.c == c_type and re.fullmatch(name, parameter.name):
                places.setdefault(role, place)
    return places


class Index:
    def __init__(self, api: model.Api) -> None:
        self._api = api
        aliases = {alias.cpp: alias.target for alias in self._types(model.Alias).values()}
        self._members: dict[str, dict[str, Member]] = defaultdict(dict)
        self._commands: dict[str, dict[str, model.Command]] = defaultdict(dict)
        self.constants: list[tuple[str, model.Constant]] = []
        # Core names first: of two names for one value, the first is the one to print.
        ranked = sorted(api.bound(), key=lambda item: not self._is_core(item[1].origins))
        for c_name, symbol in ranked:
            if isinstance(symbol, model.Constant):
                self.constants.append((c_name, symbol))
            elif isinstance(symbol, model.Command):
                for origin in [""] if self._is_core(symbol.origins) else symbol.origins:
                    self._commands[origin][c_name] = symbol
            elif isinstance(symbol, model.Token):
                for cpp in symbol.cpp:
                    owner, _, name = cpp.removeprefix("clef::").rpartition("::")
                    self._members[aliases.get(owner, owner)].setdefault(name, Member(name, c_name, symbol))

        self.enums = self._types(model.Enum)
        self.flags = self._types(model.Flags)
        self.infos = self._types(model.Info)
        self.properties = self._types(model.Properties)
        self.structs = self._types(model.Structure)
        self.handles = self._types(model.Handle)
        self._classes = {handle.cpp for handle in self.handles.values()}
        self._aliases: dict[str, dict[str, model.Alias]] = defaultdict(dict)
        for name, alias in self._types(model.Alias).items():
            self._aliases[alias.target][name] = alias
        self._families: dict[str, list[model.Info]] = defaultdict(list)
        for info in self.infos.values():
            origins = api.symbols[info.command].origins
            for origin in [""] if self._is_core(origins) else origins:
                self._families[origin].append(info)

    def _types(self, kind: type[T]) -> dict[str, T]:
        return {name: t for name, t in self._api.types.items() if isinstance(t, kind) and type(t) is kind}

    def _is_core(self, origins: tuple[str, ...]) -> bool:
        return any(origin in self._api.versions for origin in origins)

    def members(self, owner: str) -> list[Member]:
        return list(self._members[owner].values())

    def named_types(self) -> list[str]:
        """The C++ types whose values have names in C."""
        types = [*self.enums.values(), *self.flags.values(), *self.infos.values()]
        return [named.cpp for named in types] + [properties.key for properties in self.properties.values()]

    def distinct_members(self, owner: str) -> list[Member]:
        """One member for each value."""
        by_value: dict[int, Member] = {}
        for member in self.members(owner):
            by_value.setdefault(member.token.value, member)
        return list(by_value.values())

    def digest_of_names(self) -> str:
        """Tells apart models whose tables of names differ. Those tables are compiled into the library."""
        rows = [(m.c_name, m.token.value) for name in self.named_types() for m in self.distinct_members(name)]
        return hashlib.sha256(repr(rows).encode()).hexdigest()[:8]

    def list_keys(self) -> list[Member]:
        """The property keys whose value is itself a list."""
        members = (member for declared in self.properties.values() for member in self.members(declared.cpp))
        return list({m.c_name: m for m in members if m.token.setter and m.token.setter.end is not None}.values())

    def aliases(self, target: str) -> dict[str, model.Alias]:
        return self._aliases[target]

    def commands(self, extension: str = "") -> dict[str, model.Command]:
        """An extension's commands, or else the core's."""
        return self._commands[extension]

    def size_arguments(self) -> dict[str, dict[str, int]]:
        """For each queued command that has a size or a region, the place of the first parameter in each role."""
        commands = ((name, symbol) for name, symbol in self._api.bound() if isinstance(symbol, model.Command))
        found = {name: _size_places(command) for name, command in commands if _QUEUED_WORK.match(name)}
        return {name: places for name, places in found.items() if "bytes" in places or "region" in places}

    def families(self, extension: str = "") -> list[model.Info]:
        return self._families[extension]

    def is_costly(self, cpp_type: str) -> bool:
        """Whether naming the type as a result would instantiate a template, or need a class that comes later."""
        return "<" in cpp_type or cpp_type in self._classes

    def since(self, command: model.Command) -> list[str]:
        """The major and minor number of the first version that has a core command."""
        return next(self._api.versions[o] for o in command.origins if o in self._api.versions).split(".")

    def describe(self, c_name: str, item: model.Token | model.Command | model.NamedType) -> str:
        """A name's one-line comment."""
        versions = self._api.versions
        origins = ", ".join(f"OpenCL {versions[o]}" if o in versions else o for o in item.origins[:2])
        if not isinstance(item, model.NamedType) and item.deprecated_in:
            origins += f", deprecated in {item.deprecated_in}"
        return f"{c_name} ({origins})" if origins else c_name
