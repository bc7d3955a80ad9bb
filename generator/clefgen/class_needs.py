"""Finds the generated names that the handwritten headers use and another registry doesn't bring.

The headers compile against the project's own model, so only a name that has gone from that model can be missing. That
leaves few enough names to look for as words, with no C++ parser.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from clefgen import api_json, model
from clefgen.c_text import CText
from clefgen.errors import InputError
from clefgen.project import Project
from clefgen.single_header import MAIN_HEADER, public_headers, read_headers
from clefgen.sources import Notify

_NAMES_IN_A_WARNING = 5


@dataclass(frozen=True)
class _Need:
    c_name: str
    words: frozenset[str]
    """Code that has all of these uses the name."""


def _words(header: str) -> set[str]:
    """Each `name`, `name(` and `Scope::name` in the code. A scope that is an alias counts as its target too."""
    code = CText(header).bare
    scoped = re.findall(r"\b(\w+)::(?=(\w+))", code)
    aliases = re.findall(r"\busing (\w+) = (\w+);", code)
    scoped += [(target, member) for alias, target in aliases for scope, member in scoped if scope == alias]
    return {*re.findall(r"\w+", code), *re.findall(r"\w+\(", code), *map("::".join, scoped)}


def _type_names(declared: model.Type) -> list[str]:
    """The C++ names by which code reaches a type."""
    if isinstance(declared, model.Info):
        return [declared.cpp, declared.getters, *([declared.view.cpp] if declared.view else [])]
    if isinstance(declared, model.Properties):
        return [declared.cpp, declared.key]
    return [] if isinstance(declared, model.Handle) else [declared.cpp]


def _spellings(api: model.Api) -> Iterator[_Need]:
    """Every way in which code can use a generated name."""
    reached_by = {declared.cpp: _type_names(declared) for declared in api.types.values()}
    for c_name, declared in api.types.items():
        yield from (_Need(c_name, frozenset([name])) for name in _type_names(declared))
    for c_name, extension in api.extensions.items():
        if extension.table:
            yield _Need(c_name, frozenset([extension.table.cpp]))
    for c_name, symbol in api.bound():
        if isinstance(symbol, model.Command):
            yield _Need(c_name, frozenset([f"c::{symbol.entry}"]))
        for cpp in symbol.cpp:
            scope, member = cpp.split("::")[-2:]
            yield _Need(c_name, frozenset([member if scope == "clef" else f"{scope}::{member}"]))
            # A getter, a setter or a table's function is called on an object, with no scope before it.
            if isinstance(symbol, model.Query | model.Property | model.Command) and scope != "api":
                yield from (_Need(c_name, frozenset([name, f"{member}("])) for name in reached_by.get(scope, [scope]))


def _included_by(header: str, headers: Mapping[str, str]) -> list[str]:
    """The header, and every handwritten one that it includes, directly or not."""
    found = [header]
    for name in found:
        found += (headers.keys() & re.findall(r"#\s*include <([^>]+)>", headers[name])).difference(found)
    return found


def missing_names(own: model.Api, other: model.Api, headers: Mapping[str, str]) -> dict[str, list[str]]:
    """For each public one of the handwritten `headers` that `other` can't serve, the C names that it lacks."""
    kept = {need.words for need in _spellings(other)}
    gone = [need for need in _spellings(own) if need.words not in kept]
    if not gone:
        return {}
    words = {name: _words(text) for name, text in headers.items()}

    def lacking(reached: Iterable[str]) -> list[str]:
        used = {word for name in reached for word in words[name]}
        return sorted({need.c_name for need in gone if need.words <= used})

    found = {header: lacking(_included_by(header, headers)) for header in public_headers(headers)}
    return {header: names for header, names in found.items() if names}


def _own_model_and_headers(project: Project) -> tuple[model.Api, Mapping[str, str]] | None:
    """A lost or damaged api.json leaves nothing to compare with, and `generate` is the way to get it back."""
    with suppress(InputError):
        return api_json.read_api(project.model_file), read_headers(project.root / "include")
    return None


def with_later_names(project: Project, api: model.Api, notify: Notify) -> model.Api:
    """Adds the commands and enumerators that <clef/clef.hpp> needs of versions and extensions that the registry lacks.

    Such a registry is only older than the classes, as a vendor's copy often is. Whether a driver has these names is
    found at run time, so declaring them does no harm.
    """
    if not (found := _own_model_and_headers(project)):
        return api
    own, headers = found
    known = api.versions.keys() | api.extensions.keys()
    types = {declared.cpp for declared in api.types.values()}
    symbols: dict[str, model.Symbol] = {}
    for name in missing_names(own, api, headers).get(MAIN_HEADER, ()):
        symbol = own.symbols.get(name)
        if name in api.symbols or not symbol or not symbol.origins or not known.isdisjoint(symbol.origins):
            continue
        if isinstance(symbol, model.Enumerator) and symbol.cpp[0].split("::")[1] in types:
            symbols[name] = symbol
        elif isinstance(symbol, model.Command) and symbol.origins[0] in own.versions:
            fallback = symbol.promoted_from if symbol.promoted_from in api.symbols else None
            symbols[name] = replace(symbol, promoted_from=fallback)
    if not symbols:
        return api
    notify(f"the registry is older than the classes; taking {', '.join(symbols)} from {project.pin.tag}")
    origins = {origin for symbol in symbols.values() for origin in symbol.origins}
    return replace(
        api,
        versions=api.versions | {name: number for name, number in own.versions.items() if name in origins},
        extensions=api.extensions
        | {name: model.Extension(revision=one.revision) for name, one in own.extensions.items() if name in origins},
        symbols=api.symbols | symbols,
    )


def require_classes(project: Project, api: model.Api, notify: Notify, extras: Iterable[str] | None = None) -> None:
    """Refuses a model with which <clef/clef.hpp> or one of `extras` wouldn't compile.

    Without `extras`, the user has yet to choose among the opt-in headers, and is warned of each that wouldn't.
    """
    found = _own_model_and_headers(project)
    missing = missing_names(found[0], api, found[1]) if found else {}
    refused = [header for header in dict.fromkeys([MAIN_HEADER, *(extras or ())]) if header in missing]
    if refused:
        names = sorted({name for header in refused for name in missing[header]})
        raise InputError(
            f"the registry lacks, or the overlay excludes or renames, what <{'>, <'.join(refused)}> needs: "
            f"{', '.join(names)}\ntake these from {project.pin.tag}, or do without the classes: "
            "`clefgen generate --api-only`"
        )
    if extras is None:
        _warn(missing, notify)


def warn_of_losses(project: Project, old: model.Api, new: model.Api, notify: Notify) -> None:
    """Names each handwritten header that uses what an update has dropped."""
    if found := _own_model_and_headers(project):
        _warn(missing_names(old, new, found[1]), notify)


def _warn(missing: Mapping[str, list[str]], notify: Notify) -> None:
    for header, names in missing.items():
        more = f" and {len(names) - _NAMES_IN_A_WARNING} more" if len(names) > _NAMES_IN_A_WARNING else ""
        notify(f"<{header}> will not compile: it needs {', '.join(names[:_NAMES_IN_A_WARNING])}{more}")
