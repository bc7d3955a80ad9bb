"""Finds the types that an enumerant belongs to."""

import re

from clefgen.resolve.facts import Facts
from clefgen.resolve.type_system import Kind, TypeSystem

CONSTANT = "constant"
"""Stands in the overlay for "no type"."""

_GROUPS = (Kind.INFO, Kind.PROPERTIES, Kind.ENUM, Kind.FLAGS)
_VALUES = (Kind.ENUM, Kind.FLAGS)


def block_stem(block: str) -> str:
    """Related blocks share what stands before the dot: ErrorCodes.0, ErrorCodes.1000."""
    return block.partition(".")[0]


def comment_words(comment: str) -> list[str]:
    """What in a comment may name a type: the whole of it, or a word."""
    return [comment, *re.findall(r"\bcl\w+", comment)]


def groups_of(token: str, facts: Facts, types: TypeSystem) -> list[str] | None:
    """The token's types, queries first; none for a constant; None if nothing says what it is."""
    overlay = facts.overlay
    stated = facts.groups.get(token)
    if stated is None:
        enumerant = facts.registry.enumerants[token]
        words = [word for comment in facts.comments(token) for word in comment_words(comment)]
        if not enumerant.block_is_range or block_stem(enumerant.block) in overlay.spellings:
            words.insert(0, block_stem(enumerant.block))
        mentioned = [
            word if types.kind_or_none(word) in _GROUPS else overlay.spellings.get(word, word) for word in words
        ]
    else:
        mentioned = list(stated)
    if key := overlay.properties.get(token):
        mentioned += key.of

    kinds = {name: kind for name in mentioned if (kind := types.kind_or_none(name)) in _GROUPS}
    if CONSTANT in mentioned or "_LIST_END" in token:
        # The registry files sizes and terminators beside the queries and keys that they go with.
        return [name for name, kind in kinds.items() if kind in _VALUES]
    if key and token not in overlay.queries:
        # It also files some keys as queries.
        kinds = {name: kind for name, kind in kinds.items() if kind is not Kind.INFO}
    return sorted(kinds, key=lambda name: _GROUPS.index(kinds[name])) or None
