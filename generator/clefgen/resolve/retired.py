"""Keeps the C++ names that upstream has dropped or renamed. The overlay records them as entries of the model."""

import re
from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from clefgen import model
from clefgen.overlay import Overlay

Retirable = TypeVar("Retirable", bound=model.Bound | model.NamedType | model.Extension)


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

    def add(self, symbol: model.Bound) -> None:
        self._names.update(map(self.canonical, symbol.cpp))


def find_retired(old: model.Api, new: model.Api, tag: str) -> Overlay:
    """The overlay tables that keep all of `old`'s names alive in `new`, which holds no retired name yet."""

    def mark(item: Retirable) -> Retirable:
        return replace(item, retired_in=item.retired_in or tag)

    live = {declared.cpp for declared in new.types.values()}
    types: dict[str, model.Type] = {
        name: mark(_successor(declared, old, new) or declared) if isinstance(declared, model.NamedType) else declared
        for name, declared in old.types.items()
        if name not in new.types and not (declared.cpp and declared.cpp in live)
    }
    keys = {declared.cpp: declared.key for declared in new.types.values() if isinstance(declared, model.Properties)}
    for name, declared in old.types.items():
        # A property list that becomes an alias of the core's has no key type of its own any more.
        heir = new.types.get(name)
        if isinstance(declared, model.Properties) and isinstance(heir, model.Alias) and heir.target in keys:
            types[f"{name}_key"] = mark(model.Alias(cpp=declared.key, target=keys[heir.target]))
    targets = {alias.cpp: alias.target for alias in (new.types | types).values() if isinstance(alias, model.Alias)}
    for name, alias in types.items():
        if isinstance(alias, model.Alias):
            types[name] = replace(alias, target=targets.get(alias.target, alias.target))
    spellings = Spellings(replace(new, types=new.types | types))
    symbols: dict[str, tuple[model.Bound, ...]] = {}
    for name, symbol in old.bound():
        if missing := spellings.missing(symbol):
            symbols[name] = (*symbols.get(name, ()), mark(replace(symbol, cpp=missing)))
    origins = {origin for kept in symbols.values() for symbol in kept for origin in symbol.origins}
    extensions = {
        name: mark(extension)
        for name, extension in old.extensions.items()
        if name not in new.extensions or (name in origins and extension.table and not new.extensions[name].table)
    }
    return Overlay(
        retired_symbols=symbols,
        retired_types=types,
        retired_extensions=extensions,
        retired_structs=dict.fromkeys(sorted({*old.structs} - {*new.structs}), tag),
    )


def _successor(dropped: model.NamedType, old: model.Api, new: model.Api) -> model.Alias | None:
    """An enum whose members have all moved to one new enum was renamed. As an alias, it still fits every function."""
    if not isinstance(dropped, model.Enum) or isinstance(dropped, model.Info):
        return None
    scope = f"clef::{dropped.cpp}::"
    moved = [new.symbols.get(name) for name, symbol in old.bound() if symbol.cpp[0].startswith(scope)]
    owners = {symbol.cpp[0].split("::")[1] for symbol in moved if isinstance(symbol, model.Enumerator)}
    for name, heir in new.types.items():
        if {heir.cpp} == owners and heir.cpp and type(heir) is type(dropped) and name not in old.types:
            return model.Alias(cpp=dropped.cpp, origins=dropped.origins, retired_in=dropped.retired_in, target=heir.cpp)
    return None


def keep_retired(api: model.Api, overlay: Overlay) -> model.Api:
    """Adds the retired names to a model. Where the registry has a name, that one wins."""
    live = {declared.cpp for declared in api.types.values()} - {None}
    types = {name: t for name, t in overlay.retired_types.items() if name not in api.types and t.cpp not in live}
    extensions = dict(api.extensions)
    for name, extension in overlay.retired_extensions.items():
        current = extensions.get(name, extension)
        extensions[name] = replace(current, table=current.table or extension.table)
    api = replace(
        api,
        extensions=dict(sorted(extensions.items())),
        structs=tuple(sorted({*api.structs, *overlay.retired_structs})),
        types=api.types | types,
    )

    symbols, former = dict(api.symbols), dict(api.former)
    for name, symbol in _kept_symbols(api, overlay):
        if name not in symbols or isinstance(symbols[name], model.Excluded):
            symbols[name] = symbol
            continue
        if isinstance(symbol, model.Command):
            # The command has moved to another table, whose header declares the entry of that name.
            symbol = replace(symbol, entry=f"{name.removeprefix('cl')}Former{len(former.get(name, ()))}")
        former[name] = (*former.get(name, ()), symbol)
    return replace(api, symbols=symbols, former=former)


def _kept_symbols(api: model.Api, overlay: Overlay) -> Iterator[tuple[str, model.Bound]]:
    spellings = Spellings(api)
    answers = {query.slot: query for _, query in api.bound() if isinstance(query, model.Query)}
    tables = {f"clef::api::{e.table.cpp}": name for name, e in api.extensions.items() if e.table}
    for name, recorded in overlay.retired_symbols.items():
        for symbol in recorded:
            if not (missing := spellings.missing(symbol)):
                continue
            symbol = replace(symbol, cpp=missing)
            spellings.add(symbol)
            if isinstance(symbol, model.Query):
                # One value has one answer.
                heir = answers.setdefault(symbol.slot, symbol)
                symbol = replace(symbol, type=heir.type, input=heir.input, sizes=heir.sizes)
            elif isinstance(symbol, model.Command):
                scopes = (cpp.rpartition("::")[0] for cpp in missing)
                origins = tuple(tables[scope] for scope in scopes if scope in tables)
                symbol = replace(symbol, origins=origins or symbol.origins)
            yield name, symbol
