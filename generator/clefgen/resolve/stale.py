"""Finds overlay entries that a registry has no use for. For the pinned registry, each is a mistake."""

import fnmatch
from collections.abc import Iterable, Iterator

from clefgen import model
from clefgen.c_syntax import CType
from clefgen.overlay import Overlay
from clefgen.registry import Registry
from clefgen.resolve.groups import CONSTANT, block_stem, comment_words


def stale_entries(registry: Registry, overlay: Overlay, api: model.Api) -> Iterator[str]:
    types = {*registry.typedefs, *registry.structs, *overlay.added_types}
    everything = {*types, *registry.enumerants, *registry.commands}
    queries = {name for name, symbol in api.symbols.items() if isinstance(symbol, model.Query)}
    keys = {name for name, symbol in api.symbols.items() if isinstance(symbol, model.Token) and symbol.setter}
    mentioned_types = [name for groups in overlay.groups.values() for name in groups]
    mentioned_types += [name for key in overlay.properties.values() for name in key.of]
    mentioned_types += overlay.spellings.values()

    tables: list[tuple[str, Iterable[str], set[str], str]] = [
        ("queries", overlay.queries, queries, "query"),
        ("properties", overlay.properties, keys, "property"),
        ("groups", overlay.groups, set(registry.enumerants), "enumerant"),
        ("groups, spellings or properties", mentioned_types, {*types, CONSTANT}, "type"),
        ("spellings", overlay.spellings, _group_words(registry), "comment or block"),
        ("kinds", overlay.kinds, types, "type"),
        ("foreign", overlay.foreign, _used_types(registry, overlay), "use of"),
        ("objects", overlay.objects, types, "type"),
        ("prefixes", overlay.prefixes, types, "type"),
        ("renames", overlay.renames, {*everything, *registry.extensions}, "name"),
        ("advertised_as", overlay.advertised_as, set(registry.extensions), "extension"),
        ("keeps_status", overlay.keeps_status, set(registry.commands), "command"),
        ("exclusions", overlay.exclusions, everything, "name"),
    ]
    for table, entries, known, what in tables:
        for entry in entries:
            if entry not in known and not fnmatch.filter(known, entry):
                yield f"the pinned registry has no {what} {entry}; mend or remove it in the overlay's [{table}]"


def _group_words(registry: Registry) -> set[str]:
    features = (*registry.versions.values(), *registry.extensions.values())
    comments = (requirement.comment for feature in features for requirement in feature.requirements)
    words = {word for comment in comments for word in comment_words(comment)}
    return {*words, *(block_stem(enumerant.block) for enumerant in registry.enumerants.values())}


def _used_types(registry: Registry, overlay: Overlay) -> set[str]:
    lists = (*registry.structs.values(), *(command.parameters for command in registry.commands.values()))
    used = {variable.type.base for variables in lists for variable in variables if isinstance(variable.type, CType)}
    return used | {query.returns.rstrip("*[]") for query in overlay.queries.values()}
