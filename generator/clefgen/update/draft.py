"""The overlay and the pin, edited in memory with their comments and layout kept."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from clefgen.files import decode, read_limited
from clefgen.overlay import (
    BY_SOURCE,
    FORMAT,
    OTHER_RELEASES_FILE,
    PIN_FILE,
    SIZE_LIMIT,
    Overlay,
    Pin,
    QueryFact,
    overlay_files,
    parse_overlay,
    read_overlay,
)
from clefgen.resolve.stale import Stale
from clefgen.update.learn import Lesson

_PENDING_FILE = "pending.toml"
_HEADINGS = {
    _PENDING_FILE: "Symbols that still need a line in the overlay. Each `clefgen update` writes this file anew.",
    OTHER_RELEASES_FILE: "Facts that only other releases of the registry need. They are never stale.",
}


class Draft:
    def __init__(self, folder: Path) -> None:
        read_overlay(folder)  # Only a valid overlay is edited.
        self._folder = folder
        paths = (folder / PIN_FILE, *overlay_files(folder))
        self._before = {path.name: decode(read_limited(path, SIZE_LIMIT)) for path in paths}
        self._documents: dict[str, Any] = {name: tomlkit.parse(text) for name, text in self._before.items()}

    def overlay(self, *, own: bool = False) -> Overlay:
        """With `own`, less the facts for other releases."""
        left_out = (PIN_FILE, OTHER_RELEASES_FILE) if own else (PIN_FILE,)
        names = sorted(name for name in self._documents if name not in left_out)
        return parse_overlay({self._folder / name: self._documents[name].as_string().encode() for name in names})

    def forget_pending(self) -> None:
        """What is pending is worked out again from the registry."""
        self._documents.pop(_PENDING_FILE, None)

    def add(self, lessons: Iterable[Lesson]) -> None:
        for lesson in lessons:
            self._add(lesson)

    def _add(self, lesson: Lesson) -> None:
        if isinstance(lesson.fact, tuple):
            entry = tomlkit.item(list(lesson.fact)).comment(lesson.source)
            self._table("groups.toml", "groups")[lesson.symbol] = entry
            return
        table = "queries" if isinstance(lesson.fact, QueryFact) else "properties"
        fields = {key: value for key, value in msgspec.to_builtins(lesson.fact).items() if value}
        fact = _inline(fields) if len(fields) > 1 else fields[BY_SOURCE[table]]
        self._table(f"{table}.toml", table, lesson.source)[lesson.symbol] = fact

    def record_pending(self, advice: dict[str, str], excluded: Iterable[str]) -> None:
        for name, text in advice.items():
            self._table(_PENDING_FILE, "pending")[name] = text
        for name in excluded:
            self._table(_PENDING_FILE, "exclusions")[name] = "pending: its name or its value cannot be used"

    def set_aside(self, entries: Iterable[Stale]) -> None:
        """Moves entries to the file for other releases, each with its source."""
        for table, key in dict.fromkeys((entry.table, entry.key) for entry in entries):
            for name, document in list(self._documents.items()):
                if name in (PIN_FILE, OTHER_RELEASES_FILE) or table not in document:
                    continue
                sources = list(document[table]) if table in BY_SOURCE else [None]
                for source in sources:
                    holder = document[table][source] if source else document[table]
                    if key in holder:
                        self._table(OTHER_RELEASES_FILE, table, source)[key] = holder[key]
                        del holder[key]

    def changes(self, pin: Pin) -> dict[Path, bytes | None]:
        """The files that differ from those on disk; None for one to remove."""
        for key, value in msgspec.to_builtins(pin).items():
            if value:
                self._documents[PIN_FILE][key] = value
        after = {name: document.as_string() for name, document in self._documents.items()}
        changed = (name for name in {**self._before, **after} if after.get(name) != self._before.get(name))
        return {self._folder / name: after[name].encode() if name in after else None for name in changed}

    def _table(self, file: str, table: str, source: str | None = None) -> Any:
        if file not in self._documents:
            heading = _HEADINGS.get(file, "Learned from the specification by `clefgen update`.")
            self._documents[file] = tomlkit.parse(f"# {heading}\nformat = {FORMAT}\n")
        document = self._documents[file]
        if table not in document:
            document[table] = tomlkit.table(is_super_table=source is not None)
        if source and source not in document[table]:
            document[table][source] = tomlkit.table()
        return document[table][source] if source else document[table]


def _inline(fields: dict[str, Any]) -> Any:
    """A table that takes one line."""
    table = tomlkit.inline_table()
    table.update(fields)
    return table
