"""What does my code need?"""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from clefgen.audit import vendors
from clefgen.audit.capabilities import (
    API,
    FIRST_VERSION,
    LANGUAGE,
    Choice,
    describe_choice,
    has,
    is_feature,
    version_of,
)
from clefgen.audit.device import Device
from clefgen.audit.origins import dotted, known_extensions
from clefgen.audit.source import kernel
from clefgen.audit.source.scan import Scan
from clefgen.audit.source.uses import Kind, Use
from clefgen.audit.table import NO, NOT_KNOWN, Cell, Table, counted
from clefgen.model import Api

_SHOWN = 5
_FIRMNESS = list(Kind)


class Place(Struct, gc=False):
    name: str
    file: str
    line: int
    kind: Kind
    reason: str


class Need(Struct):
    any_of: Choice
    kind: Kind
    """That of its firmest use."""
    known: bool
    lacking: list[str]
    not_known: list[str]
    uses: list[Place]

    @property
    def first_use(self) -> Place:
        return next(place for place in self.uses if place.kind == self.kind)


class Needs(Struct):
    version: str | None
    """The newest version that some use has no alternative to."""
    files: int
    lines: int
    copies: list[str]
    unread: list[str]
    skipped_folders: list[str]
    skipped_suffixes: dict[str, int]
    gaps: list[str]
    unchecked: list[str]
    needs: list[Need]


def _places(uses: Sequence[Use]) -> dict[Choice, list[Place]]:
    firm = {use.demand.any_of for use in uses if use.demand.kind.is_firm}
    alternatives: dict[tuple[str, Choice], Choice] = {}
    for use in uses:
        if use.demand.kind == Kind.ONE_OF_SEVERAL and use.own_need not in firm and use.name.startswith("#pragma"):
            alternatives.update({(use.file, (name,)): use.demand.any_of for name in use.demand.any_of})
    places: dict[Choice, list[Place]] = {}
    for name, own_need, file, line, (any_of, kind, reason, when) in uses:
        if own_need != any_of and own_need in firm:
            # "a or b" says nothing new where "a" is needed anyway.
            any_of, kind, reason = (
                own_need,
                Kind.GUARDED,
                f"or {describe_choice(tuple(sorted({*any_of} - {*own_need})))}",
            )
        elif when is None and any_of not in firm and (file, any_of) in alternatives:
            # In `#ifdef a ... #else ... b`, both uses are of the one need "a or b".
            any_of, kind = alternatives[file, any_of], Kind.ONE_OF_SEVERAL
        places.setdefault(any_of, []).append(Place(name, file, line, kind, reason))
    return places


def assess(api: Api, scan: Scan, devices: Sequence[Device]) -> Needs:
    built_in = (choice for needs in kernel.vocabulary().values() for choice in needs)
    known = known_extensions(api).union(api.versions, *built_in)
    needs = []
    for any_of, places in sorted(_places(scan.uses).items()):
        answers = {device.label: {has(api, device, name) for name in any_of} for device in devices}
        needs.append(
            Need(
                any_of,
                min((place.kind for place in places), key=_FIRMNESS.index),
                all(
                    name in known or is_feature(name) or name.startswith((LANGUAGE, vendors.PREFIX)) for name in any_of
                ),
                [label for label, answer in answers.items() if answer == {False}],
                [label for label, answer in answers.items() if None in answer and True not in answer],
                places,
            )
        )
    required = (version_of(need.any_of[0], API) for need in needs if need.kind == Kind.REQUIRED)
    version = max(filter(None, required), default=None)
    left_out = scan.left_out
    suffixes = Counter(path.suffix or "no suffix" for path in left_out.other_files)
    return Needs(
        dotted(version) if version else None,
        scan.files,
        scan.lines,
        left_out.copies,
        left_out.unread,
        left_out.folders,
        dict(suffixes.most_common()),
        scan.gaps,
        scan.unchecked,
        needs,
    )


def _title(need: Need) -> str:
    return describe_choice(need.any_of) + ("" if need.known else " (not in the registry)")


def _some(items: Sequence[str]) -> str:
    more = len(items) - _SHOWN
    return ", ".join(items[:_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _where(places: Sequence[Place]) -> str:
    return _some(list(dict.fromkeys(f"{place.file}:{place.line}" for place in places)))


def _notes(needs: Needs) -> Iterator[str]:
    scanned = f"Scanned {counted(needs.lines, 'line')} in {counted(needs.files, 'file')}."
    if needs.version:
        yield f"{scanned} The code needs OpenCL {needs.version}."
    else:
        yield scanned if needs.needs else f"{scanned} Found no use of OpenCL that a device could lack."
    if needs.copies:
        yield f"Skipped as Khronos's or Clef's: {_some(needs.copies)}."
    if needs.skipped_suffixes:
        yield f"Skipped for their suffix: {_some([f'{one} ({n:,})' for one, n in needs.skipped_suffixes.items()])}."
    if needs.skipped_folders:
        yield f"Skipped as hidden or linked: {_some(needs.skipped_folders)}."
    if needs.gaps:
        yield f"Not seen: {_some(needs.gaps)}."
    if needs.unchecked:
        yield f"Not checked: {_some(needs.unchecked)}."


def _cell(need: Need, device: Device) -> str:
    return NO if device.label in need.lacking else NOT_KNOWN if device.label in need.not_known else "yes"


def tables(needs: Needs, devices: Sequence[Device]) -> list[Table]:
    summary: list[list[Cell]] = []
    uses: list[list[Cell]] = []
    for need in sorted(needs.needs, key=lambda need: _FIRMNESS.index(need.kind)):
        cells = [_cell(need, device) for device in devices]
        summary.append([_title(need), len(need.uses), _where([need.first_use]), need.kind.value, *cells])
        groups: dict[tuple[str, Kind], list[Place]] = {}
        # What OpenCL 1.0 brings is everywhere, and would bury the rest.
        for place in need.uses if need.any_of != (FIRST_VERSION,) else ():
            groups.setdefault((place.name, place.kind), []).append(place)
        for (name, kind), at in sorted(groups.items()):
            uses.append([name, _title(need), len(at), _where(at), kind.value, at[0].reason])
    return [
        Table(
            "needs",
            "What the code needs",
            ["Need", "Uses", "First use", "Kind", *(device.label for device in devices)],
            summary,
            notes=list(_notes(needs)),
            devices=len(devices),
            is_main=True,
        ),
        Table("uses", "Names beyond OpenCL 1.0", ["Name", "Needs", "Uses", "Where", "Kind", "Why"], uses),
    ]
