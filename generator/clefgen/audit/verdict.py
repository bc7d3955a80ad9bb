"""Will my code run there? Judges each device by what it has."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from clefgen.audit.capabilities import Choice, describe, describe_choice
from clefgen.audit.source.logic import About, Fact
from clefgen.audit.source.scan import Scan
from clefgen.audit.source.uses import PRAGMA, Demand, Kind, Use, spelt
from clefgen.audit.table import Cell, Table

Has = Callable[[str], bool | None]
"""Whether a device has a capability. None means that it is not known."""


class Shortfall(Struct):
    """A need that a device doesn't meet, or may not, at its first use."""

    any_of: Choice
    name: str
    file: str
    line: int
    reason: str
    decided_at: list[str] = []
    """The file and the line of each test that leaves it open."""
    flags: list[str] = []
    """Those that would settle it."""

    def __str__(self) -> str:
        return f"{describe_choice(self.any_of)}, needed at {self.file}:{self.line}"

    @property
    def why_open(self) -> str:
        places = f" (see {', '.join(self.decided_at)})" if self.decided_at else ""
        return self.reason + places + (f"; settle it with {', and '.join(self.flags)}" if self.flags else "")


class Verdict(Struct):
    device: str
    verdict: Literal["runs", "lacks", "not known"]
    lacks: list[Shortfall]
    not_known: list[Shortfall]
    without: list[Choice]
    """The options that the code does without on this device."""


def _open_questions(demand: Demand, has: Has) -> list[str] | None:
    """None if the demand is met or doesn't apply. Otherwise why it may not fail, which is nothing if it surely does."""
    answers = {name: has(name) for name in demand.any_of}
    if demand.when is None or any(answers.values()):
        return None
    tested = [one for one in demand.when if one.about == About.DEVICE]
    if any(has(one.text) is (not one.holds) for one in tested):
        return None
    silent = [name for name in (*answers, *sorted(one.text for one in tested)) if has(name) is None]
    questions = [f"the report doesn't say whether it has {' or '.join(map(describe, silent))}"] if silent else []
    return questions + [spelt(one) for one in sorted(demand.when) if one.about != About.DEVICE]


def _flag(one: Fact) -> str:
    if not one.macro or one.macro.startswith("__"):
        return ""
    if one.macro.startswith("--"):
        return one.macro
    return f"-D {one.macro} or -U {one.macro}" if one.text == one.macro else f"-D {one.macro}=VALUE"


def _least(shortfalls: dict[Choice, Shortfall], others: Sequence[Choice] = ()) -> list[Shortfall]:
    """Leaves out "a or b" where "a" is missed too."""
    return [
        shortfall
        for choice, shortfall in shortfalls.items()
        if not any(set(one) < set(choice) for one in shortfalls) and not any(set(one) <= set(choice) for one in others)
    ]


def _as_evidence(use: Use) -> Demand:
    """Drivers only warn of a pragma for an extension that they lack. It is the types and built-ins that they refuse."""
    demand = use.demand
    if not use.name.startswith(PRAGMA) or demand.when is None:
        return demand
    doubt = Fact(About.DOUBT, "only a pragma asks for it, which a driver may ignore", place=f"{use.file}:{use.line}")
    return demand._replace(when=demand.when | {doubt} if demand.kind.is_firm else None)


def judge(scan: Scan, label: str, has: Has) -> Verdict:
    has = cache(has)
    first_uses: dict[Demand, Use] = {}
    for use in scan.clang.corrected(scan.uses, has) if scan.clang else scan.uses:
        first_uses.setdefault(_as_evidence(use), use)
    lacks: dict[Choice, Shortfall] = {}
    not_known: dict[Choice, Shortfall] = {}
    for demand, use in first_uses.items():
        if (questions := _open_questions(demand, has)) is not None:
            reason, undecided = "; ".join(questions) or demand.reason, sorted(demand.when or ())
            places = list(dict.fromkeys(one.place for one in undecided if one.place)) or [
                f"{use.file}:{use.line}"
            ] * bool(questions)
            flags = list(dict.fromkeys(filter(None, map(_flag, undecided))))
            shortfall = Shortfall(demand.any_of, use.name, use.file, use.line, reason, places, flags)
            (not_known if questions else lacks).setdefault(demand.any_of, shortfall)
    options = dict.fromkeys(demand.any_of for demand in first_uses if demand.kind == Kind.GUARDED)
    without = [one for one in options if one not in lacks | not_known and all(has(name) is False for name in one)]
    verdict: Literal["runs", "lacks", "not known"] = (
        "lacks" if lacks else "not known" if not_known or scan.gaps else "runs"
    )
    return Verdict(label, verdict, _least(lacks), _least(not_known, list(lacks)), without)


def failures(verdicts: Sequence[Verdict]) -> list[str]:
    # A machine that lost its driver must not pass the gate.
    if not verdicts:
        return ["no device is reported"]
    return [f"{verdict.device} lacks {shortfall}" for verdict in verdicts for shortfall in verdict.lacks]


def _rows(verdict: Verdict, gaps: Sequence[str]) -> Iterator[tuple[str, str]]:
    for one in verdict.lacks:
        yield f"lacks {one}", ", ".join(filter(None, (one.name, one.reason)))
    if verdict.verdict == "not known":
        for one in verdict.not_known:
            is_report_silent = one.reason.startswith("the report doesn't say")
            yield (
                (f"not known: {one.reason}", str(one))
                if is_report_silent
                else (f"not known: may lack {one}", one.why_open)
            )
        if gaps:
            yield "not known: some of the code was not seen", gaps[0]
    if verdict.verdict == "runs":
        yield "runs", f"without {'; '.join(map(describe_choice, verdict.without))}" if verdict.without else ""


def tables(verdicts: Sequence[Verdict], gaps: Sequence[str]) -> list[Table]:
    rows: list[list[Cell]] = [[verdict.device, *row] for verdict in verdicts for row in _rows(verdict, gaps)]
    notes = [] if rows else ["No device is reported."]
    return [Table("verdict", "Will the code run?", ["Device", "Verdict", "Why"], rows, notes=notes)]
