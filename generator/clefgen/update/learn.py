"""Finds in the specification's tables the facts that the overlay lacks for a registry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import msgspec

from clefgen import model
from clefgen.c_syntax import CType
from clefgen.errors import InputError
from clefgen.overlay import Overlay, PropertyFact, QueryFact
from clefgen.registry import Registry
from clefgen.resolve.facts import Facts
from clefgen.resolve.groups import groups_of
from clefgen.resolve.type_system import Kind, TypeSystem, UnknownTypeError, queried_type
from clefgen.update.specification import Row, Table


@dataclass(frozen=True)
class Lesson:
    symbol: str
    fact: QueryFact | PropertyFact | tuple[str, ...]
    """What a query returns, what a key takes, or the types that a token belongs to."""
    source: str


def learn(registry: Registry, overlay: Overlay, tables: list[Table]) -> list[Lesson]:
    """Never overrides an entry. Where two tables disagree, it learns nothing."""
    rows: dict[str, list[tuple[Table, Row]]] = {}
    for table in tables:
        for row in table.rows:
            for token in row.tokens:
                rows.setdefault(token, []).append((table, row))

    grouped = list(_Reader(registry, overlay).groups(tables))
    groups = overlay.groups | {lesson.symbol: lesson.fact for lesson in grouped if isinstance(lesson.fact, tuple)}
    # A property key counts as a query too only if it has an entry as one.
    tabled = {token: QueryFact("void") for token, found in rows.items() if any(t.lists_queries for t, _ in found)}
    reader = _Reader(registry, msgspec.structs.replace(overlay, groups=groups, queries=tabled | overlay.queries))
    typed = (reader.types(token, rows[token], overlay) for token in registry.enumerants if token in rows)
    return [*grouped, *chain.from_iterable(typed)]


def inherit(old: model.Api, new: model.Api, overlay: Overlay) -> Iterator[Lesson]:
    """Types each untyped query that has the family and the value of a released one: it was renamed or promoted."""
    released = {
        query.slot: name for name, query in old.bound() if isinstance(query, model.Query) and name in overlay.queries
    }
    for name, query in new.bound():
        if isinstance(query, model.Query) and name not in overlay.queries and query.slot in released:
            earlier = released[query.slot]
            yield Lesson(name, overlay.queries[earlier], f"the earlier name {earlier}")


class _Reader:
    def __init__(self, registry: Registry, overlay: Overlay) -> None:
        self._facts = Facts(registry, overlay)
        self._types = TypeSystem(self._facts)

    def _groups(self, token: str) -> list[str] | None:
        if token not in self._facts.registry.enumerants or self._facts.exclusions.get(token):
            return []
        return groups_of(token, self._facts, self._types)

    def groups(self, tables: list[Table]) -> Iterator[Lesson]:
        """A token of no type gets the one that its table's caption or heading names, or that its other rows have."""
        found: dict[str, tuple[str, set[str]]] = {}
        for table in tables:
            kind = Kind.INFO if table.lists_queries else Kind.PROPERTIES
            groups = {token: self._groups(token) for row in table.rows for token in row.tokens}
            # The caption's command first: a heading is sometimes copied from another family's table.
            commands = filter(None, map(self._facts.registry.commands.get, re.findall(r"clGet\w+", table.caption)))
            named = set(filter(None, map(queried_type, commands)))
            named = named or set(re.findall(r"\bcl_[a-z0-9_]*[a-z0-9]", table.heading))
            known = [set(names) for names in groups.values() if names]
            candidates = named or (set.intersection(*known) if known else set())
            family = {name for name in candidates if self._types.kind_or_none(name) is kind}
            for token, names in groups.items():
                if names is None and len(family) == 1 and self._facts.groups.get(token) is None:
                    found.setdefault(token, (table.file, set()))[1].update(family)
        return (Lesson(token, tuple(sorted(names)), file) for token, (file, names) in found.items())

    def types(self, token: str, rows: list[tuple[Table, Row]], known: Overlay) -> Iterator[Lesson]:
        kinds = {self._types.kind(group) for group in self._groups(token) or ()}
        if Kind.INFO in kinds and token not in known.queries:
            yield from _agreed(token, [(t.file, self._query(token, row)) for t, row in rows if t.lists_queries])
        if Kind.PROPERTIES in kinds and token not in known.properties:
            yield from _agreed(token, [(t.file, self._key(token, row)) for t, row in rows if not t.lists_queries])

    def _query(self, token: str, row: Row) -> QueryFact | None:
        returns = self._choose(token, row)
        # The caller allocates what an array of pointers points to, and only prose says how much.
        if returns is None or (returns.pointers and returns.length is not None and not returns.const):
            return None
        given = None if row.input == CType("ignored") else row.input
        if given and given.pointers == 1:
            given = CType(given.base, length="")
        if given and not self._is_usable(given):
            return None
        optional = str(returns) in self._facts.overlay.objects and "null" in row.description.lower()
        return QueryFact(str(returns), optional=optional, input=str(given) if given else None)

    def _key(self, token: str, row: Row) -> PropertyFact | None:
        takes = self._choose(token, row)
        if takes is None or takes.length is None:
            return PropertyFact(str(takes)) if takes else None
        mentioned = {word.removesuffix("_anchor") for word in re.findall(r"CL_\w+", row.description)}
        ends = [name for name in mentioned if "_LIST_END" in name and name in self._facts.registry.enumerants]
        return PropertyFact(str(takes), end=ends[0]) if len(ends) == 1 else None

    def _choose(self, token: str, row: Row) -> CType | None:
        """Of "cl_version or cl_version_khr", the one that goes with the token."""
        suffix = token[token.rindex("_") :]
        matching = [c_type for c_type in row.types if suffix.upper() in f"{c_type.base}[{c_type.length}]".upper()]
        return next(filter(self._is_usable, (*matching, *row.types)), None)

    def _is_usable(self, c_type: CType) -> bool:
        try:
            self._types.cpp(replace(c_type, length=None))
            if c_type.length:
                self._types.length(c_type)
        except (UnknownTypeError, InputError):
            return False
        return c_type.base != "void" or c_type.pointers > 0


def _agreed(token: str, found: list[tuple[str, QueryFact | PropertyFact | None]]) -> Iterator[Lesson]:
    lessons = [Lesson(token, fact, file) for file, fact in found if fact]
    if len({lesson.fact.returns if isinstance(lesson.fact, QueryFact) else lesson.fact for lesson in lessons}) == 1:
        yield lessons[0]
