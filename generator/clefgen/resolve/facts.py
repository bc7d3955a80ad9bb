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
    """An overlay table whose keys may hold wildcards. An exact key wins."""

    def __init__(self, table: dict[str, T]) -> None:
        self._table = table
        self._wildcards = [key for key in table if re.search(r"[*?[]", key)]

    def get(self, name: str) -> T | None:
        if name in self._table:
            return self._table[name]
        return next((self._table[key] for key in self._wildcards if fnmatchcase(name, key)), None)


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

    def origins(self, name: str) -> tuple[str, ...]:
        return tuple(self._origins.get(name, ()))

    def is_core(self, name: str) -> bool:
        return any(origin in self.registry.versions for origin in self.origins(name))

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
