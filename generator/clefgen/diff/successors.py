"""Finds what to write in place of a C++ name that a newer model lacks."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from clefgen import model


@dataclass(frozen=True)
class Successor:
    c_name: str
    cpp: str


def _scope(cpp: str) -> str:
    return cpp.rpartition("::")[0]


def _only(names: Iterable[str]) -> str | None:
    distinct = set(names)
    return distinct.pop() if len(distinct) == 1 else None


class Spellings:
    """The C++ names of a model's symbols. A name counts under every alias of its type."""

    def __init__(self, api: model.Api) -> None:
        self._aliases = {t.cpp: t.target for t in api.types.values() if isinstance(t, model.Alias)}
        self._names = {self.canonical(cpp) for _, symbol in api.bound() for cpp in symbol.cpp}

    def canonical(self, cpp: str) -> str:
        scope, _, member = cpp.rpartition("::")
        return f"{self.without_aliases(scope)}::{member}"

    def without_aliases(self, cpp_type: str) -> str:
        return re.sub(r"\w+", lambda word: self._aliases.get(word[0], word[0]), cpp_type)

    def missing(self, symbol: model.Bound) -> tuple[str, ...]:
        return tuple(cpp for cpp in symbol.cpp if self.canonical(cpp) not in self._names)


class Successors:
    """The registry doesn't record renames, so they are inferred. Where several names fit, none is the successor."""

    def __init__(self, old: model.Api, new: model.Api) -> None:
        self._old, self._new = old, new
        self._spellings = Spellings(new)
        self._type_names = {declared.cpp: name for name, declared in new.types.items() if declared.cpp}
        self._alike: dict[Hashable, list[str]] = defaultdict(list)
        for name, symbol in new.bound():
            self._alike[self._identity(symbol)].append(name)
            if isinstance(symbol, model.Command) and symbol.promoted_from:
                self._alike[symbol.promoted_from].append(name)
        self._members: dict[str, list[tuple[str, model.Bound]]] = defaultdict(list)
        for name, symbol in old.bound():
            self._members[_scope(symbol.cpp[0])].append((name, symbol))

    def of_symbol(self, name: str, symbol: model.Bound, cpp: str) -> Successor | None:
        """For `cpp`, one of the symbol's names: the same symbol elsewhere, or the one that is like it."""
        heir = self._heir(name, symbol)
        found = self._new.symbols.get(heir or "")
        if heir is None or found is None or isinstance(found, model.Excluded):
            return None
        # Of several names, take the one in the same scope. A property's last name is its key, as the old one's was.
        scope = self._spellings.without_aliases(_scope(cpp))
        in_place = found.cpp[min(symbol.cpp.index(cpp), len(found.cpp) - 1)]
        return Successor(heir, next((one for one in found.cpp if _scope(one) == scope), in_place))

    def of_type(self, declared: model.Type) -> Successor | None:
        """An alias's target, the new struct with the same fields, or the type to which all members have moved."""
        if isinstance(declared, model.Alias):
            cpp: str | None = declared.target
        elif isinstance(declared, model.Structure):
            added = (t for name, t in self._new.types.items() if name not in self._old.types)
            cpp = _only(t.cpp for t in added if isinstance(t, model.Structure) and t.fields == declared.fields)
        else:
            cpp = (self._new_scope(f"clef::{declared.cpp}") or "").removeprefix("clef::")
        return Successor(self._type_names[cpp], f"clef::{cpp}") if cpp in self._type_names else None

    def of_table(self, table: model.Table) -> Successor | None:
        """The table to which all commands have moved."""
        scope = self._new_scope(f"clef::api::{table.cpp}")
        for name, extension in self._new.extensions.items():
            if extension.table and scope == f"clef::api::{extension.table.cpp}":
                return Successor(name, f"{scope} from <{extension.table.header}>")
        return None

    def _new_scope(self, scope: str) -> str | None:
        moved = (self.of_symbol(name, symbol, symbol.cpp[0]) for name, symbol in self._members[scope])
        return _only(_scope(successor.cpp) for successor in moved if successor)

    def _heir(self, name: str, symbol: model.Bound) -> str | None:
        if name in self._new.symbols:
            return name
        if promoted := self._alike.get(name):
            return promoted[0]
        if isinstance(symbol, model.Constant):  # Constants share values by chance.
            return None
        alike = self._alike.get(self._identity(symbol), [])
        added = [other for other in alike if other not in self._old.symbols]
        # Two tokens of one type and value mean the same, but two commands with one signature don't.
        return _only(added if added or isinstance(symbol, model.Command) else alike)

    def _identity(self, symbol: model.Bound) -> Hashable:
        """What a rename leaves as it was: a command's signature, or a token's type and value."""
        if isinstance(symbol, model.Command):
            return symbol.wire, tuple((parameter.name, parameter.wire) for parameter in symbol.parameters)
        return self._spellings.without_aliases(_scope(symbol.cpp[0])), symbol.value
