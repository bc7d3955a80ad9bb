"""Works out which definitions of a macro are in force after a series of #define and #undef."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from clefgen.audit.source.logic import About, Condition, any_of, both, fact, negated
from clefgen.audit.source.text import Macro, Unit

MOST_SETTINGS = 64
"""How many of a file's #define and #undef of one name are read, from the last."""
_MOST_OVERRIDES = 8


class Definition(NamedTuple):
    value: str
    """Empty if it is not known."""
    condition: Condition


class Setting(NamedTuple):
    macro: Macro
    condition: Condition
    is_default: bool


def unread_setting(unit: Unit, first: Macro) -> Setting:
    """Stands for those that are not read, which may have left the macro with any value."""
    doubt = fact(About.DOUBT, f"{first.name} is defined many times", unit.file.place(first.directive.start))
    return Setting(
        first._replace(directive=first.directive._replace(keyword="define"), body=""), doubt, is_default=False
    )


def in_force(settings: Iterable[Setting], outside: list[Definition], is_open: Callable[[], bool]) -> list[Definition]:
    """`is_open` tells whether a build may override a default."""
    found = list(outside)
    for macro, condition, is_default in settings:
        if macro.directive.keyword == "undef":
            found = _live([Definition(one.value, both(one.condition, negated(condition))) for one in found])
        elif is_default:
            unset = negated(any_of(one.condition for one in found[:_MOST_OVERRIDES]))
            found.append(Definition("" if is_open() else macro.body, both(condition, unset)))
        else:
            found.append(Definition(macro.body, condition))
    return _live(found)


def _live(definitions: list[Definition]) -> list[Definition]:
    """Where none is left, one that never holds shows that the source decides the macro."""
    return [one for one in definitions if one.condition] or definitions[:1]
