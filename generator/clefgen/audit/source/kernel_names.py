"""Says what a name in a kernel stands for: how it is declared, and what macros and typedefs make of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache

from clefgen.audit.source.text import Unit, words_in

BUILT_IN_TYPE = re.compile(
    r"(?:u?(?:char|short|int|long)|float|double|half)[0-9]*|bool|(?:un)?signed|size_t|atomic_\w+"
)
_TYPEDEF = re.compile(r"typedef\b([\w\s*]{1,100})[\s*](\w+)\s*;")
_DECLARES = re.compile(r"\s*(?!return|else)\w[\w\s*]*[\s*]")
_DEEPEST_MACRO = 4
_NEARBY = 20_000


class Meanings:
    def __init__(self, units_with: Callable[[str], list[Unit]]) -> None:
        self._units_with = units_with
        self.of = cache(self._of)
        self._typedefs = cache(_typedefs)

    def _of(self, word: str, depth: int = 0) -> frozenset[str]:
        """All the words that a macro or a typedef of any kernel may stand for. An empty macro stands for ""."""
        found: set[str] = set()
        for unit in self._units_with(word) if depth < _DEEPEST_MACRO and not BUILT_IN_TYPE.fullmatch(word) else ():
            found.update(one for macro in unit.macros.get(word, ()) for one in words_in(macro.body) or [""])
            found.update(self._typedefs(unit).get(word, ()))
        return frozenset(found).union(*(self.of(one, depth + 1) for one in found - {word}))


def _typedefs(unit: Unit) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for match in _TYPEDEF.finditer(unit.bare) if "typedef" in unit.file.words else ():
        found.setdefault(match[2], []).extend(words_in(match[1]))
    return found


def declarations(unit: Unit, name: str, end: int, start: int = 0) -> Iterator[str]:
    """What stands before the name in each of its declarations, from `end` backwards."""
    found = unit.occurrences(name)
    for offset in reversed(found[bisect_left(found, start) : bisect_right(found, end - len(name))]):
        before = re.split(r"[;,(){}=]", unit.bare[max(0, offset - 120) : offset].replace("\\", " "))[-1]
        if _DECLARES.fullmatch(before):
            yield before


def nearest_declaration(unit: Unit, name: str, offset: int) -> str:
    return next(declarations(unit, name, offset, max(0, offset - _NEARBY)), "")
