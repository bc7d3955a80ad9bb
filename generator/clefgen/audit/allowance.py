"""--allow: does the code need more than these versions, extensions and features?"""

from collections.abc import Sequence

from msgspec import Struct

from clefgen.audit import capabilities, features
from clefgen.audit.capabilities import API, LANGUAGE, canonical, describe, implies, version_name, version_of
from clefgen.audit.device import Description, Device
from clefgen.audit.origins import known_extensions, numbers
from clefgen.audit.requirements import names_in, nearest
from clefgen.audit.source import kernel
from clefgen.audit.source.scan import Scan
from clefgen.audit.table import Cell, Table
from clefgen.audit.verdict import Shortfall, judge
from clefgen.errors import InputError
from clefgen.model import Api

_SHORT_NAMES = {title.removeprefix("the ").lower().replace(" ", "-"): name for name, title in features.TITLES.items()}


class Allowance(Struct):
    allowed: list[str]
    beyond: list[Shortfall]
    not_known: list[Shortfall]


def _known_names(api: Api, scan: Scan) -> set[str]:
    needs = [
        *(use.demand.any_of for use in scan.uses),
        *(one for needs in kernel.vocabulary().values() for one in needs),
    ]
    languages = (version_name(LANGUAGE, numbers(number)) for number in api.versions.values())
    return known_extensions(api).union(api.versions, features.TITLES, _SHORT_NAMES, languages, *needs)


def _least_device(names: set[str]) -> Device:
    """A device of the full profile that has these, and otherwise only what its version requires."""
    version = max(filter(None, (version_of(name, API) for name in names)), default=(1, 0))
    values = {"CL_DEVICE_PROFILE": "FULL_PROFILE", "CL_DEVICE_IMAGE_SUPPORT": str(features.IMAGES in names)}
    description = Description("", version, dict.fromkeys(names), values=values)
    return Device(description, description)


def check(api: Api, scan: Scan, arguments: Sequence[str]) -> Allowance:
    known, given = _known_names(api, scan), names_in(arguments, "--allow")
    for name in given:
        if canonical(name) not in known:
            raise InputError(f"--allow {name}: no version, extension or feature has this name{nearest(name, known)}")
    names = {canonical(_SHORT_NAMES.get(name, name)) for name in given}
    least = _least_device(names)

    def has(wanted: str) -> bool:
        return any(implies(name, wanted) for name in names) or bool(capabilities.has(api, least, wanted))

    verdict = judge(scan, "", has)
    return Allowance(given, verdict.lacks, verdict.not_known)


def failures(allowance: Allowance) -> list[str]:
    return [
        f"{one.file}:{one.line}: {one.name} needs {capabilities.describe_choice(one.any_of)}, which --allow leaves out"
        for one in allowance.beyond
    ]


def tables(allowance: Allowance, gaps: Sequence[str]) -> list[Table]:
    rows: list[list[Cell]] = [[f"lacks {one}", one.name] for one in allowance.beyond]
    rows += ([f"not known: may lack {one}", one.why_open] for one in allowance.not_known)
    rows += (["not known: some of the code was not seen", gap] for gap in gaps[:1])
    allowed = ", ".join(describe(canonical(name)) for name in allowance.allowed)
    notes = [] if rows else ["The code needs nothing else."]
    return [Table("allow", f"With only {allowed}", ["Verdict", "Why"], rows, notes=notes)]
