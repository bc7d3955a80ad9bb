"""A use of OpenCL, and the step from its condition to whether it is a need or an option."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from clefgen.audit.capabilities import FIRST_VERSION, Choice, describe, implies, simplest
from clefgen.audit.source.logic import About, Condition, Fact, Way, rewritten
from clefgen.audit.source.text import File
from clefgen.audit.source.topics import may_be_about, names_vendor_of, tells_of

_UNCLEAR = frozenset({About.HINT, About.ANSWER, About.DOUBT})

PRAGMA = "#pragma "
"""How the name of a use starts if it only enables an extension."""

Needs = tuple[Choice, ...]
"""All of them."""
Found = tuple[int, str, Needs, str]
"""In a kernel: the offset, the name, what it needs, and any doubt of that."""


class Kind(StrEnum):
    """From the firmest need to the loosest."""

    REQUIRED = "required"
    ONE_OF_SEVERAL = "one of several"
    UNCLEAR = "unclear"
    GUARDED = "guarded"

    @property
    def is_firm(self) -> bool:
        return self in (Kind.REQUIRED, Kind.ONE_OF_SEVERAL)


class Hit(NamedTuple):
    file: File
    offset: int
    name: str
    needs: Needs
    """An empty choice stands for a refusal to run, whose condition says what it wants."""
    condition: Condition
    harmless: str = ""
    """Why it can't fail on a device that lacks what it names."""


class Demand(NamedTuple):
    any_of: Choice
    kind: Kind
    reason: str
    """Its guard, or why the audit can't tell."""
    when: Way | None
    """What must hold for it to be needed. None if it never is on a device that lacks it."""


class Use(NamedTuple):
    name: str
    own_need: Choice
    """What the name itself needs. The demand adds whatever would spare a device this code."""
    file: str
    line: int
    demand: Demand


def spelt(one: Fact) -> str:
    if one.about == About.DEVICE:
        return f"{'with' if one.holds else 'without'} {describe(one.text)}"
    if one.about == About.DOUBT:
        return one.text
    if one.about == About.HINT:
        return f"`{one.text}` may be a test for it"
    if one.about == About.ANSWER:
        return f"`{one.text}` may follow from a test for it"
    return f"{'if' if one.holds else 'unless'} {one.text}"


def _protects(one: Fact, choice: Choice) -> bool:
    if one.about == About.DEVICE:
        return one.holds and any(implies(one.text, name) for name in choice)
    return (
        one.about in (About.HINT, About.VENDOR)
        and one.holds
        and any(names_vendor_of(one.text, name) for name in choice)
    )


def _demand(choice: Choice, way: Way) -> Demand:
    if guard := min((one for one in way if _protects(one, choice)), default=None):
        return Demand(choice, Kind.GUARDED, spelt(guard) if guard.about == About.DEVICE else f"if {guard.text}", None)
    # Code that runs where the device lacks something needs that, or else what it uses.
    instead = {one for one in way if one.about == About.DEVICE and not one.holds}
    rest = way - instead
    if not rest:
        any_of = simplest([*choice, *(one.text for one in instead)])
        return Demand(any_of, Kind.REQUIRED if len(any_of) == 1 else Kind.ONE_OF_SEVERAL, "", rest)
    if not choice:
        choice, way = simplest(one.text for one in instead), rest
    subjects = {one.about for one in rest}
    is_unclear = subjects & _UNCLEAR and not subjects & {About.SWITCH, About.VENDOR, About.OPTION}
    return Demand(choice, Kind.UNCLEAR if is_unclear else Kind.GUARDED, ", ".join(map(spelt, sorted(way))), way)


def demands(choice: Choice, condition: Condition) -> list[Demand]:
    def if_relevant(one: Fact) -> Fact | None:
        if one.about == About.HINT:
            return one if _protects(one, choice) or any(may_be_about(one.text, name) for name in choice) else None
        if one.about == About.ANSWER:
            is_told = any(tells_of(topic, name) for topic in one.topics for name in choice)
            return one if is_told or any(may_be_about(one.text, name) for name in choice) else None
        return None if one.about == About.FLOW else one

    found = [_demand(choice, way) for way in sorted(rewritten(condition, if_relevant), key=sorted)]
    found = [demand for demand in found if demand.any_of]
    return [demand for demand in found if demand.when is not None] or found[:1]


def uses_of(hits: Iterable[Hit]) -> Iterator[Use]:
    known: dict[tuple[Choice, Condition], list[Demand]] = {}
    for hit in hits:
        line = hit.file.line(hit.offset)
        for choice in hit.needs if hit.condition else ():
            if choice == (FIRST_VERSION,):
                found = [Demand(choice, Kind.REQUIRED, "", None)]
            elif hit.harmless:
                found = [Demand(choice, Kind.GUARDED, hit.harmless, None)]
            else:
                key = choice, hit.condition
                found = known[key] = known.get(key) or demands(*key)
            yield from (Use(hit.name, choice, hit.file.name, line, demand) for demand in found)
