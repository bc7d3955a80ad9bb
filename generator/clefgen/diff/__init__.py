"""Compares two models, and says which differences would break code written for the older one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from clefgen import model
from clefgen.diff.successors import Spellings, Successor, Successors
from clefgen.retired import Retired

Verb = Literal["added", "removed", "renamed", "changed"]
_Item = model.Symbol | model.Type | model.Extension


@dataclass(frozen=True)
class Change:
    name: str
    kind: str
    change: Verb
    detail: str = ""
    breaking: bool = False


def compare(old: model.Api, new: model.Api, *retired: Retired) -> list[Change]:
    """Breaking changes come first. Code written for `old` may also use the `retired` names."""
    changes = [
        *(Change(name, "version", "added") for name in new.versions if name not in old.versions),
        *(Change(name, "version", "removed") for name in old.versions if name not in new.versions),
        *_Comparison(old, new).changes(),
        *(change for names in retired for change in retired_breaks(names, new)),
    ]
    return sorted(dict.fromkeys(changes), key=lambda change: not change.breaking)


def retired_breaks(retired: Retired, api: model.Api) -> list[Change]:
    """A break for each retired name that `api` lacks."""
    if retired == Retired():
        return []
    first = {name: symbols[0] for name, symbols in retired.symbols.items() if symbols}
    comparison = _Comparison(replace(api, symbols=api.symbols | first, types=api.types | retired.types), api)
    items: list[tuple[str, _Item]] = [*retired.extensions.items(), *retired.types.items()]
    items += [(name, symbol) for name, symbols in retired.symbols.items() for symbol in symbols]
    return [change for name, item in items for change in comparison.lost_names(name, item)]


def _kind(item: _Item) -> str:
    return "extension" if isinstance(item, model.Extension) else str(item.__struct_config__.tag)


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


def _loss(name: str, item: _Item, cpp: str, successor: Successor | None) -> Change:
    """The break for one C++ name that is gone, with what to write now."""
    if successor is None:
        advice = "remove its uses"
        if isinstance(item, model.Token):
            advice += f", or write its value, {item.value:#x}"
        elif isinstance(item, model.Command):
            advice += f", or call {name} through the C API"
        return Change(name, _kind(item), "removed", f"{cpp} is gone with no successor; {advice}", breaking=True)
    detail = f"{cpp} is gone; write {successor.cpp}"
    if successor.c_name == name:
        return Change(name, _kind(item), "changed", detail, breaking=True)
    # Khronos has given a dropped token's value to one with another meaning, so that inference needs a reader's check.
    heir = (
        f"{successor.c_name}, if it shares more than the value" if isinstance(item, model.Token) else successor.c_name
    )
    return Change(name, _kind(item), "renamed", f"now {heir}: {detail}", breaking=True)


class _Comparison:
    def __init__(self, old: model.Api, new: model.Api) -> None:
        self._old, self._new = old, new
        self._spellings = Spellings(new)
        self._successors = Successors(old, new)
        self._types = {declared.cpp: declared for declared in new.types.values()}
        self._tables = {extension.table.cpp for extension in new.extensions.values() if extension.table}

    def changes(self) -> Iterator[Change]:
        yield from self._section(self._old.extensions, self._new.extensions)
        yield from self._section(self._old.types, self._new.types)
        yield from self._section(self._old.symbols, self._new.symbols)

    def lost_names(self, name: str, item: _Item) -> Iterator[Change]:
        """A break for each of the item's C++ names that the new model lacks."""
        match item:
            case model.Extension(table=model.Table() as table) if table.cpp not in self._tables:
                yield _loss(name, item, f"clef::api::{table.cpp}", self._successors.of_table(table))
            case model.Handle(cpp=None) if name not in self._new.types:
                yield _loss(name, item, name, None)
            case model.Handle() | model.NamedType() if item.cpp and item.cpp not in self._types:
                yield _loss(name, item, f"clef::{item.cpp}", self._successors.of_type(item))
            case model.Token() | model.Command():
                for cpp in self._spellings.missing(item):
                    yield _loss(name, item, cpp, self._successors.of_symbol(name, item, cpp))

    def _section(self, old: Mapping[str, _Item], new: Mapping[str, _Item]) -> Iterator[Change]:
        for name, before in old.items():
            lost = list(self.lost_names(name, before))
            yield from lost
            if name in new:
                for detail, breaking in self._differences(before, new[name]):
                    yield Change(name, _kind(new[name]), "changed", detail, breaking)
            elif not lost:
                yield Change(name, _kind(before), "removed", _summary(before))
        yield from (Change(name, _kind(item), "added", _summary(item)) for name, item in new.items() if name not in old)

    def _differences(self, before: _Item, after: _Item) -> Iterator[tuple[str, bool]]:
        """All but the loss of a name, each with whether it breaks callers."""
        if isinstance(before, model.Excluded) or isinstance(after, model.Excluded):
            if type(before) is not type(after):
                yield f"now {'excluded' if isinstance(after, model.Excluded) else 'bound'}: {_summary(after)}", False
            return
        if isinstance(before, model.Token | model.Command) and isinstance(after, model.Token | model.Command):
            known = set(map(self._spellings.canonical, before.cpp))
            for cpp in after.cpp:
                if self._spellings.canonical(cpp) not in known:
                    yield f"gains the name {cpp}", False
        if isinstance(after, model.Alias) and before != after:
            if not isinstance(before, model.Alias) or before.target != after.target:
                yield f"now an alias of {after.target}", False
            after = self._types.get(after.target, after)
        old_facts, new_facts = self._facts(before), self._facts(after)
        for label, (was, breaking) in old_facts.items():
            if label in new_facts and was != (now := new_facts[label][0]):
                yield f"{label}: {was or 'none'} -> {now or 'none'}", breaking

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
                noted = {"revision": item.revision, "depends": item.depends, "promoted to": item.promoted_to}
                noted |= {"obsoleted by": item.obsoleted_by, "experimental": "yes" if item.experimental else "no"}
        facts = {label: (value, True) for label, value in relied_on.items()}
        return facts | {label: (value or "", False) for label, value in noted.items()}
