"""Reads the retired names of format 1: those that clefgen 0.2.0 kept, deprecated, after the registry had dropped them.

They are no longer generated. A stored overlay or api.json that has some still opens, and each is listed as a break.
"""

from typing import Any

import msgspec

from clefgen import model


class Retired(msgspec.Struct, frozen=True, rename=lambda field: f"retired_{field}"):
    """The names, in the tables that an overlay has for them."""

    symbols: dict[model.Name, tuple[model.Bound, ...]] = {}
    types: dict[model.Name, model.Type] = {}
    extensions: dict[model.Name, model.Extension] = {}


class _Marks(msgspec.Struct):
    """The part of an api.json that tells which names are retired: those whose entry has `retired_in`, and `former`."""

    symbols: dict[str, dict[str, Any]]
    types: dict[str, dict[str, Any]]
    extensions: dict[str, dict[str, Any]]
    former: dict[str, list[Any]] = {}


def take_retired(content: dict[str, Any]) -> tuple[dict[str, Any], Retired]:
    """Splits the content of an api.json into the registry's own names and the retired ones."""
    marks = msgspec.convert(content, _Marks)

    def take(table: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        return {name: table.pop(name) for name, entry in list(table.items()) if "retired_in" in entry}

    symbols, types, extensions = take(marks.symbols), take(marks.types), take(marks.extensions)
    # A handle has no mark of its own, and is of no use without the command that retains it.
    types |= {name: marks.types.pop(name) for name, t in list(marks.types.items()) if str(t.get("retain")) in symbols}
    spellings = {name: [symbol] for name, symbol in symbols.items()}
    for name, former in marks.former.items():
        spellings.setdefault(name, []).extend(former)
    tables = {"retired_symbols": spellings, "retired_types": types, "retired_extensions": extensions}
    current = content | {"symbols": marks.symbols, "types": marks.types, "extensions": marks.extensions}
    return current, msgspec.convert(tables, Retired)
