"""The conditions under which code is compiled or run, each as alternatives that are sets of facts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from zlib import crc32

_MOST_WAYS = 24
_MOST_FACTS = 32


class About(IntEnum):
    DEVICE = auto()
    """The device has the version, extension or feature."""
    SWITCH = auto()
    """An `#if` that the source doesn't decide."""
    VENDOR = auto()
    """A switch that stands for a vendor. It guards that vendor's extensions, and leaves others in doubt."""
    OPTION = auto()
    """A macro that the host passes to a build of kernels. It holds for that build; there may be others."""
    HINT = auto()
    """A run-time test that can't be read, but whose words are about devices."""
    ANSWER = auto()
    """A run-time choice that can't be read, and may follow from what the device answered."""
    DOUBT = auto()
    """Another reason why the audit can't tell."""
    FLOW = auto()
    """Ordinary control flow, of which every branch may run."""


@dataclass(frozen=True, order=True, slots=True)
class Fact:
    about: About
    text: str
    holds: bool = True
    topics: tuple[str, ...] = ()
    """For an answer, what the device was asked about: capabilities, or how their names start."""
    place: str = field(default="", compare=False)
    """The file and the line of the test."""
    macro: str = field(default="", compare=False)
    """The macro whose value would settle it, or else the flags that would."""

    def opposite(self) -> "Fact":
        return Fact(self.about, self.text, not self.holds, self.topics, self.place, self.macro)


Way = frozenset[Fact]
"""All of them hold."""
Condition = frozenset[Way]
"""Any one of them is enough."""

ALWAYS: Condition = frozenset({frozenset()})
NEVER: Condition = frozenset()


def fact(about: About, text: str, place: str = "", macro: str = "", topics: tuple[str, ...] = ()) -> Condition:
    return frozenset({frozenset({Fact(about, " ".join(text.split()), True, topics, place, macro)})})


def facts_of(condition: Condition) -> Iterator[Fact]:
    return (one for way in condition for one in way)


def is_about(condition: Condition, about: About) -> bool:
    return any(one.about == about for one in facts_of(condition))


def _summary(ways: list[Way]) -> Fact:
    """One fact for more alternatives than are worth keeping apart."""
    telling = [sorted(one for one in way if one.about != About.FLOW) for way in ways]
    if not all(telling):
        return Fact(About.FLOW, "many conditions")
    unread = [way for way in telling if all(one.about in (About.HINT, About.ANSWER) for one in way)]
    if not unread:
        return Fact(
            About.DOUBT, "it depends on many conditions", place=min(one.place for way in telling for one in way)
        )
    first = min(unread)
    topics = tuple(sorted({topic for one in first for topic in one.topics}))
    return Fact(About.ANSWER, " and ".join(one.text for one in first), topics=topics, place=first[0].place)


def _shortened(way: Way) -> Way:
    """Past a limit, one fact stands for the less telling half, so that a step costs the same in a longer function."""
    if len(way) <= _MOST_FACTS:
        return way
    ordered = sorted(way)
    kept, rest = ordered[: _MOST_FACTS // 2], ordered[_MOST_FACTS // 2 :]
    # The mark keeps it from cancelling the opposite of one that stands for other facts.
    mark = (str(crc32(repr([(one.text, one.holds, one.topics) for one in rest]).encode())),)
    if rest[0].about == About.FLOW:
        return frozenset({*kept, Fact(About.FLOW, "many conditions", topics=mark)})
    place = max(one.place for one in rest)
    return frozenset({*kept, Fact(About.DOUBT, "it depends on many conditions", topics=mark, place=place)})


def _simplified(ways: set[Way]) -> Condition:
    if len(ways) < 2:
        return frozenset(ways)
    if len(ways) > _MOST_WAYS:
        shared = frozenset.intersection(*ways)
        return frozenset({shared | {_summary([way - shared for way in ways])}})
    ways = {way for way in ways if not any(other < way for other in ways)}
    # "a, or b and not a" is "a or b".
    ordered = sorted(ways, key=sorted)
    for way in ordered:
        for other in ordered:
            if len(rest := way - other) == 1 and (opposite := min(rest).opposite()) in other:
                return _simplified(ways - {other} | {other - {opposite}})
    return frozenset(ways)


def any_of(conditions: Iterable[Condition]) -> Condition:
    """Stops reading `conditions` once the answer is certain."""
    result = NEVER
    for condition in conditions:
        if not condition <= result:
            result = _simplified({*result, *condition})
        if result == ALWAYS:
            break
    return result


def all_of(conditions: Iterable[Condition]) -> Condition:
    result = ALWAYS
    for condition in conditions:
        if result == ALWAYS:
            result = condition
        elif condition != ALWAYS:
            pairs = ((one, other) for one in result for other in condition)
            joined = (one | other for one, other in pairs if not any(f.opposite() in one for f in other))
            result = _simplified(set(map(_shortened, joined)))
        if result == NEVER:
            break
    return result


def both(*conditions: Condition) -> Condition:
    return all_of(conditions)


def either(*conditions: Condition) -> Condition:
    return any_of(conditions)


def negated(condition: Condition) -> Condition:
    return all_of(frozenset(frozenset({one.opposite()}) for one in way) for way in sorted(condition, key=sorted))


def rewritten(condition: Condition, change: Callable[[Fact], Fact | None]) -> Condition:
    """Replaces each fact, and takes those that `change` gives None for as true."""
    return _simplified({frozenset(filter(None, map(change, way))) for way in condition})


def without_flow(condition: Condition) -> Condition:
    return rewritten(condition, lambda one: None if one.about == About.FLOW else one)
