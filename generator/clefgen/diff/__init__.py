"""Compares two models, and says which differences would break code written for the older one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from clefgen import model
from clefgen.resolve.retired import Spellings

Verb = Literal["added", "removed", "renamed", "deprecated", "changed"]
_Item = model.Symbol | model.Type | model.Extension


@dataclass(frozen=True)
class Change:
    name: str
    kind: str
    change: Verb
    detail: str = ""
    breaking: bool = False


def compare(old: model.Api, new: model.Api) -> list[Change]:
    """Breaking changes come first."""
    changes = [
        *(Change(name, "version", "added") for name in new.versions if name not in old.versions),
        *(Change(name, "version", "removed") for name in old.versions if name not in new.versions),
        *_Comparison(old, new).changes(),
    ]
    return sorted(changes, key=lambda change: not change.breaking)


def _kind(item: _Item) -> str:
    return "extension" if isinstance(item, model.Extension) else str(item.__struct_config__.tag)


def _retired_in(item: _Item) -> str | None:
    return None if isinstance(item, model.Excluded | model.Handle) else item.retired_in


def _summary(item: _Item) -> str:
    match item:
        case model.Excluded():
            return item.reason
        case model.Extension():
            return f"revision {item.revision}"
        case model.Query():
            return f"{item.cpp[0]}, returns {item.returns}"
        case model.Token() | model.Command():
            return item.cpp[0]
    return f"clef::{item.cpp}" if item.cpp else ""


class _Comparison:
    def __init__(self, old: model.Api, new: model.Api) -> None:
        self._old, self._new = old, new
        self._spellings = Spellings(new)
        self._types = {declared.cpp: declared for declared in new.types.values()}
        self._newcomers: dict[tuple[str, int], list[str]] = {}
        for name, symbol in new.symbols.items():
            if name not in old.symbols and isinstance(symbol, model.Token):
                self._newcomers.setdefault(self._identity(symbol), []).append(name)

    def changes(self) -> Iterator[Change]:
        yield from self._section(self._old.extensions, self._new.extensions)
        yield from self._section(self._old.types, self._new.types)
        yield from self._section(self._old.symbols, self._new.symbols)
        for name, retired in self._old.former.items():
            for symbol in retired:
                for cpp in self._spellings.missing(symbol):
                    yield Change(name, _kind(symbol), "changed", f"{cpp} is gone", breaking=True)

    def _section(self, old: Mapping[str, _Item], new: Mapping[str, _Item]) -> Iterator[Change]:
        for name, before in old.items():
            after = new.get(name)
            if after is None:
                yield self._gone(name, before, "removed", self._loses_a_name(before))
                continue
            if _retired_in(after) and not _retired_in(before):
                yield self._gone(name, before, "deprecated", breaking=False)
            for detail, breaking in self._differences(name, before, after):
                yield Change(name, _kind(after), "changed", detail, breaking)
        yield from (Change(name, _kind(item), "added", _summary(item)) for name, item in new.items() if name not in old)

    def _identity(self, token: model.Token) -> tuple[str, int]:
        return self._spellings.canonical(token.cpp[0]).rpartition("::")[0], token.value

    def _gone(self, name: str, item: _Item, verb: Verb, breaking: bool) -> Change:
        """A new token of the same type and value is taken for the new name. Constants share values by chance."""
        is_typed = isinstance(item, model.Query | model.Enumerator | model.Property)
        heirs = self._newcomers.get(self._identity(item), []) if is_typed and isinstance(item, model.Token) else []
        if len(heirs) == 1:
            kept = "; the old name stays, deprecated" if verb == "deprecated" else ""
            return Change(name, _kind(item), "renamed", f"now {heirs[0]}{kept}", breaking)
        return Change(name, _kind(item), verb, _summary(item), breaking)

    def _loses_a_name(self, item: _Item) -> bool:
        match item:
            case model.Excluded():
                return False
            case model.Extension():
                return item.table is not None
            case model.Handle() | model.NamedType():
                return item.cpp is None or item.cpp not in self._types
        return bool(self._spellings.missing(item))

    def _differences(self, name: str, before: _Item, after: _Item) -> Iterator[tuple[str, bool]]:
        if isinstance(before, model.Excluded) or isinstance(after, model.Excluded):
            if type(before) is not type(after):
                state = "excluded" if isinstance(after, model.Excluded) else "bound"
                yield f"now {state}: {_summary(after)}", self._loses_a_name(before)
            return
        if isinstance(before, model.Token | model.Command) and isinstance(after, model.Token | model.Command):
            yield from self._names(name, before, after)
        elif isinstance(before, model.NamedType) and self._loses_a_name(before):
            yield f"clef::{before.cpp} is gone", True
        if isinstance(after, model.Alias) and before != after:
            if not isinstance(before, model.Alias) or before.target != after.target:
                yield f"now an alias of {after.target}", False
            after = self._types.get(after.target, after)
        old_facts, new_facts = self._facts(before), self._facts(after)
        for label, (was, breaking) in old_facts.items():
            if label in new_facts and was != (now := new_facts[label][0]):
                yield f"{label}: {was or 'none'} -> {now or 'none'}", breaking

    def _names(self, name: str, before: model.Bound, after: model.Bound) -> Iterator[tuple[str, bool]]:
        for cpp in self._spellings.missing(before):
            yield f"{cpp} is gone", True
        kept = {cpp for symbol in self._new.former.get(name, ()) for cpp in symbol.cpp}
        for cpp in before.cpp:
            if cpp in kept:
                yield f"{cpp} stays, deprecated", False
        known = set(map(self._spellings.canonical, before.cpp))
        for cpp in after.cpp:
            if self._spellings.canonical(cpp) not in known:
                yield f"gains the name {cpp}", False

    def _facts(self, item: _Item) -> dict[str, tuple[str, bool]]:
        """What is compared, each with whether callers depend on it. Types are spelt without aliases."""
        spelt = self._spellings.without_aliases
        relied_on: dict[str, str] = {}
        noted: dict[str, str | None] = {}
        if isinstance(item, model.Token | model.Command):
            noted = {"brought by": ", ".join(sorted(item.origins)), "deprecated in": item.deprecated_in}
        if isinstance(item, model.Token):
            relied_on["value"] = hex(item.value)
            relied_on |= {"takes": spelt(item.setter.type)} if item.setter else {}
        if isinstance(item, model.Info):
            relied_on["view"] = item.view.cpp if item.view else ""
        if isinstance(item, model.Properties):
            relied_on["key"] = spelt(item.key)
        match item:
            case model.Query():
                relied_on |= {"answer": spelt(item.type), "input": spelt(item.input or "")}
            case model.Constant():
                relied_on["type"] = item.type
            case model.Command():
                parameters = ", ".join(spelt(p.type) for p in item.parameters if p.type)
                relied_on["signature"] = f"{item.wire}({parameters})"
            case model.Structure():
                relied_on["form"] = "{" + "; ".join(f"{spelt(f.type)} {f.name}" for f in item.fields) + "}"
            case model.Enum() | model.Properties():
                relied_on["form"] = f"{_kind(item)} of {item.underlying}"
            case model.Extension():
                relied_on |= {"table": item.table.cpp} if item.table else {}
                noted = {"revision": item.revision, "depends": item.depends, "promoted to": item.promoted_to}
                noted |= {"obsoleted by": item.obsoleted_by, "experimental": "yes" if item.experimental else "no"}
        facts = {label: (value, True) for label, value in relied_on.items()}
        return facts | {label: (value or "", False) for label, value in noted.items()}
