"""Which features does each device have, and what can code rely on, whichever of them it meets?"""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from clefgen.audit.device import Device
from clefgen.audit.features import TITLES
from clefgen.audit.origins import dotted, numbers
from clefgen.audit.table import NO, NOT_KNOWN, Cell, Table
from clefgen.model import Api

Answers = Mapping[str, bool | None]
"""None means that the report doesn't say."""


class Common(Struct):
    """What every device has. With no device it is empty."""

    version: str | None
    c_versions: list[str]
    features: list[str]
    extensions: list[str]
    not_known: list[str]
    """The features that no device is known to lack, but some report doesn't mention."""


def features_of(device: Device) -> dict[str, bool | None]:
    """Those that have a title, then the other macros that the device lists."""
    return {name: device.supports(name) for name in (*TITLES, *device.feature_macros)}


def c_versions_of(api: Api, device: Device) -> dict[str, bool | None]:
    # OpenCL 2.1 and 2.2 brought no new version of the language.
    return {
        number: device.compiles(numbers(number)) for number in api.versions.values() if number not in ("2.1", "2.2")
    }


def _in_all(answers: Sequence[Answers]) -> list[str]:
    return [name for name in answers[0] if all(one.get(name) for one in answers)]


def find_common(api: Api, devices: Sequence[Device]) -> Common:
    if not devices:
        return Common(None, [], [], [], [])
    oldest = min(device.own.version or () for device in devices)
    features = [features_of(device) for device in devices]
    return Common(
        dotted(oldest) or None,
        _in_all([c_versions_of(api, device) for device in devices]),
        _in_all(features),
        sorted(_in_all([dict.fromkeys(device.extensions, True) for device in devices])),
        [name for name in TITLES if {one[name] for one in features} in ({None}, {None, True})],
    )


def common_table(common: Common, devices: int) -> Table:
    rows: list[list[Cell]] = [
        ["OpenCL", common.version or NOT_KNOWN],
        ["OpenCL C", ", ".join(common.c_versions) or "none"],
        ["Features", ", ".join(TITLES.get(name, name) for name in common.features) or "none"],
        ["Extensions", " ".join(common.extensions) or "none"],
    ]
    unsure = ", ".join(TITLES[name] for name in common.not_known)
    return Table(
        "common",
        "What the device has" if devices == 1 else f"What all {devices} devices have",
        ["Kind", "In common"],
        rows if devices else [],
        notes=[f"Not known, since some report doesn't say: {unsure}."] if unsure else [],
    )


def feature_table(labels: Sequence[str], features: Sequence[Answers], c_versions: Sequence[Answers]) -> Table:
    """Each argument has an element for each device."""
    words = {True: "yes", False: NO, None: NOT_KNOWN}
    rows = [[title, *(words[one[name]] for one in features)] for name, title in TITLES.items() if labels]
    for number in c_versions[0] if labels else ():
        rows.append([f"OpenCL C {number}", *(words[one[number]] for one in c_versions)])
    return Table("features", "Features by device", ["Feature", *labels], rows, devices=len(labels))
