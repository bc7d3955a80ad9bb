"""Look-ups over the registry and the overlay that every step of resolving shares."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase
from typing import Generic, TypeVar

from clefgen import c_syntax, naming
from clefgen.errors import InputError, Problem
from clefgen.overlay import Overlay
from clefgen.registry import Registry

T = TypeVar("T")

_DEEPEST_REFERENCE = 16


class Patterns(Generic[T]):
    """An overlay table whose keys may hold wildcards. An exact key wins, then the first that matches."""

    def __init__(self, table: dict[str, T]) -> None:
        self._table = table
        # By what precedes the first wildcard, so that a name is not tried against every pattern.
        self._wildcards: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for rank, key in enumerate(table):
            if wildcard := re.search(r"[*?[]", key):
                self._wildcards[key[: wildcard.start()]].append((rank, key))
        self._lengths = {len(prefix) for prefix in self._wildcards}
        self._found: dict[str, T | None] = {}

    def matching(self, name: str) -> list[str]:
        near = [entry for length in self._lengths for entry in self._wildcards.get(name[:length], ())]
        return [name] * (name in self._table) + [key for _, key in sorted(near) if fnmatchcase(name, key)]

    def get(self, name: str) -> T | None:
        if name not in self._found:
            keys = self.matching(name)
            self._found[name] = self._table[keys[0]] if keys else None
        return self._found[name]


class Facts:
    def __init__(self, registry: Registry, overlay: Overlay) -> None:
        self.registry = registry
        self.overlay = overlay
        self.groups = Patterns(overlay.groups)
        self.exclusions = Patterns(overlay.exclusions)
        self.problems: list[Problem] = []
        self._origins: dict[str, dict[str, None]] = defaultdict(dict)
        self._comments: dict[str, list[str]] = defaultdict(list)
        self._values: dict[str, c_syntax.Integer] = {}
        for feature in (*registry.versions.values(), *registry.extensions.values()):
            for requirement in feature.requirements:
                for name in requirement.names:
                    self._origins[name][feature.name] = None
                    self._comments[name].append(requirement.comment)
        self._unary_commands: dict[str, list[str]] = defaultdict(list)
        for name, prototype in registry.commands.items():
            if len(prototype.parameters) == 1 and self.is_core(name):
                self._unary_commands[str(prototype.parameters[0].type)].append(name)

    def origins(self, name: str) -> tuple[str, ...]:
        return tuple(self._origins.get(name, ()))

    def vendors(self, *names: str) -> set[str]:
        """Only those whose extensions bring these names, so that a new vendor renames nothing of another's."""
        origins = (origin for name in names for origin in self.origins(name))
        return naming.vendors_of(origin for origin in origins if origin in self.registry.extensions)

    def is_core(self, name: str) -> bool:
        return any(origin in self.registry.versions for origin in self.origins(name))

    def counter(self, verb: str, handle: str) -> str | None:
        """The core command that retains or releases a handle."""
        return next((name for name in self._unary_commands.get(handle, ()) if name.startswith(f"cl{verb}")), None)

    def table_name(self, extension: str) -> str:
        return self.overlay.renames.get(extension) or naming.type_name(extension)

    def comments(self, name: str) -> list[str]:
        return self._comments.get(name, [])

    def deprecated_in(self, name: str) -> str | None:
        found = re.search(r"deprecated in OpenCL ([0-9]+\.[0-9]+)", " ".join(self.comments(name)))
        return found[1] if found else None

    def value(self, name: str, through: tuple[str, ...] = ()) -> c_syntax.Integer:
        if name not in self._values:
            if name not in self.registry.enumerants:
                raise InputError(f"{name} is not in the registry")
            if name in through or len(through) > _DEEPEST_REFERENCE:
                raise InputError(f"{name} is defined in a circle, or through too many others")
            try:
                self._values[name] = c_syntax.evaluate(
                    self.registry.enumerants[name].expression, lambda other: self.value(other, (*through, name)).value
                )
            except InputError as error:
                raise InputError(f"the value of {name}: {error}") from error
        return self._values[name]

    def report(self, symbol: str, cause: str, table: str, value: str, file: str) -> None:
        self.problems.append(Problem(symbol, cause, file, table, f"{symbol} = {value}"))
