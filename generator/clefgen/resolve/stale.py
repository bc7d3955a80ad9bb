"""Finds overlay entries that a registry has no use for. For the pinned registry, each is a mistake."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clefgen import model
from clefgen.c_syntax import CType
from clefgen.overlay import Overlay
from clefgen.registry import Registry
from clefgen.resolve.facts import Patterns
from clefgen.resolve.groups import CONSTANT, block_stem, comment_words


@dataclass(frozen=True)
class Stale:
    table: str
    key: str
    lacking: str

    def __str__(self) -> str:
        return f"the pinned registry has no {self.lacking}; mend or remove it in the overlay's [{self.table}]"


def stale_entries(registry: Registry, overlay: Overlay, api: model.Api) -> Iterator[Stale]:
    types = {*registry.typedefs, *registry.structs, *overlay.added_types}
    everything = {*types, *registry.enumerants, *registry.commands}
    queries = {name for name, symbol in api.symbols.items() if isinstance(symbol, model.Query)}
    keys = {name for name, symbol in api.symbols.items() if isinstance(symbol, model.Token) and symbol.setter}

    tables: list[tuple[str, Iterable[str], set[str], str]] = [
        ("queries", overlay.queries, queries, "query"),
        ("properties", overlay.properties, keys, "property"),
        ("groups", overlay.groups, set(registry.enumerants), "enumerant"),
        ("spellings", overlay.spellings, _group_words(registry), "comment or block"),
        ("kinds", overlay.kinds, types, "type"),
        ("foreign", overlay.foreign, _used_types(registry, overlay, queries), "use of"),
        ("objects", overlay.objects, types, "type"),
        ("prefixes", overlay.prefixes, types, "type"),
        ("renames", overlay.renames, {*everything, *registry.extensions}, "name"),
        ("advertised_as", overlay.advertised_as, set(registry.extensions), "extension"),
        ("keeps_status", overlay.keeps_status, set(registry.commands), "command"),
        ("exclusions", overlay.exclusions, everything, "name"),
    ]
    for table, entries, known, what in tables:
        patterns = Patterns(dict.fromkeys(entries))
        used = {key for name in known for key in patterns.matching(name)}
        yield from (Stale(table, entry, f"{what} {entry}") for entry in entries if entry not in used)

    mentions = [("groups", key, name) for key, groups in overlay.groups.items() for name in groups]
    mentions += [("properties", key, name) for key, fact in overlay.properties.items() for name in fact.of]
    mentions += [("spellings", key, name) for key, name in overlay.spellings.items()]
    for table, key, name in mentions:
        if name not in types and name != CONSTANT:
            yield Stale(table, key, f"type {name}")


def _group_words(registry: Registry) -> set[str]:
    features = (*registry.versions.values(), *registry.extensions.values())
    comments = (requirement.comment for feature in features for requirement in feature.requirements)
    words = {word for comment in comments for word in comment_words(comment)}
    return {*words, *(block_stem(enumerant.block) for enumerant in registry.enumerants.values())}


def _used_types(registry: Registry, overlay: Overlay, queries: set[str]) -> set[str]:
    lists = (*registry.structs.values(), *(command.parameters for command in registry.commands.values()))
    used = {variable.type.base for variables in lists for variable in variables if isinstance(variable.type, CType)}
    return used | {query.returns.rstrip("*[]") for name, query in overlay.queries.items() if name in queries}
