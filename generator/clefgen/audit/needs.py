"""Will my code run there?"""

from collections.abc import Sequence

from msgspec import Struct

from clefgen.audit.device import Device
from clefgen.audit.origins import known_extensions, numbers, title
from clefgen.audit.source import Scan
from clefgen.audit.table import NO, Cell, Table, counted
from clefgen.model import Api

_PLACES_SHOWN = 5


class Place(Struct, gc=False):
    name: str
    file: str
    line: int


class Need(Struct):
    any_of: tuple[str, ...]
    known: bool
    lacking: list[str]
    uses: list[Place]


class Needs(Struct):
    version: str | None
    """The newest version that some use has no alternative to."""
    files: int
    lines: int
    copies: list[str]
    unread: list[str]
    needs: list[Need]


def assess(api: Api, scan: Scan, devices: Sequence[Device]) -> Needs:
    places: dict[tuple[str, ...], list[Place]] = {}
    for use in scan.uses:
        places.setdefault(use.origins, []).append(Place(use.name, use.file, use.line))
    known = known_extensions(api).union(api.versions)
    needs = [
        Need(
            any_of,
            known.issuperset(any_of),
            [device.label for device in devices if not any(device.has(api, origin) for origin in any_of)],
            places[any_of],
        )
        for any_of in sorted(places)
    ]
    versions = [number for origin, number in api.versions.items() if (origin,) in places]
    return Needs(max(versions, key=numbers, default=None), scan.files, scan.lines, scan.copies, scan.unread, needs)


def _title(need: Need) -> str:
    return " or ".join(map(title, need.any_of)) + ("" if need.known else " (not in the registry)")


def _where(places: Sequence[Place]) -> str:
    lines = list(dict.fromkeys(f"{place.file}:{place.line}" for place in places))
    more = len(lines) - _PLACES_SHOWN
    return ", ".join(lines[:_PLACES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _notes(needs: Needs, devices: Sequence[Device]) -> list[str]:
    scanned = f"Scanned {counted(needs.lines, 'line')} in {counted(needs.files, 'file')}"
    if needs.copies:
        scanned += f"; passed over {counted(len(needs.copies), 'header')} of Khronos's or Clef's"
    if needs.unread:
        scanned += f"; could not read {counted(len(needs.unread), 'path')}"
    notes = [f"{scanned}."]
    if not needs.needs:
        return [*notes, "The code uses nothing of OpenCL."]
    if needs.version:
        notes[0] += f" The code needs OpenCL {needs.version}."
    for device in devices:
        lacked = [_title(need) for need in needs.needs if device.label in need.lacking]
        notes.append(f"Device {device.label} " + (f"lacks {'; '.join(lacked)}." if lacked else "meets every need."))
    uses_version_2 = any(need.any_of[0].startswith("CL_VERSION_2_") for need in needs.needs)
    if uses_version_2 and any((device.own.version or ()) >= (3, 0) for device in devices):
        notes.append("OpenCL 3.0 made most features of 2.x optional, such as pipes and SVM; ask the device for each.")
    return notes


def tables(needs: Needs, devices: Sequence[Device]) -> list[Table]:
    summary: list[list[Cell]] = []
    uses: list[list[Cell]] = []
    for need in needs.needs:
        cells = [NO if device.label in need.lacking else "yes" for device in devices]
        summary.append([_title(need), len(need.uses), _where(need.uses[:1]), *cells])
        by_name: dict[str, list[Place]] = {}
        # What OpenCL 1.0 brings is everywhere, and would bury the rest.
        for place in need.uses if need.any_of != ("CL_VERSION_1_0",) else ():
            by_name.setdefault(place.name, []).append(place)
        uses += ([name, _title(need), len(at), _where(at)] for name, at in sorted(by_name.items()))
    return [
        Table("uses", "Names beyond OpenCL 1.0", ["Name", "Needs", "Uses", "Where"], uses),
        Table(
            "needs",
            "What the code needs",
            ["Need", "Uses", "First use", *(device.label for device in devices)],
            summary,
            notes=_notes(needs, devices),
            devices=len(devices),
            is_main=True,
        ),
    ]
