"""What do my devices support?"""

from collections.abc import Sequence

from msgspec import Struct

from clefgen.audit.common import Common, c_versions_of, common_table, feature_table, features_of, find_common
from clefgen.audit.device import Device
from clefgen.audit.findings import NO_REVISION, UNKNOWN_EXTENSION, Oddity, oddities
from clefgen.audit.origins import dotted, known_extensions, title
from clefgen.audit.table import NO, Cell, Table, counted
from clefgen.model import Api


class Reported(Struct):
    label: str
    name: str
    platform: str
    version: str | None
    driver: str
    report: str
    extensions: dict[str, str | None]
    features: dict[str, bool | None]
    c_versions: dict[str, bool | None]


class Row(Struct):
    name: str
    known: bool
    devices: list[str]
    core_on: list[str]
    """The devices whose OpenCL version took the extension in."""
    revision: str | None = None
    promoted_to: str | None = None
    obsoleted_by: str | None = None
    experimental: bool = False


class Finding(Struct):
    kind: str
    subject: str
    detail: str
    devices: list[str]


class Support(Struct):
    devices: list[Reported]
    extensions: list[Row]
    findings: list[Finding]
    common: Common


def _reported(api: Api, device: Device) -> Reported:
    own = device.own
    return Reported(
        device.label,
        own.name,
        device.platform.name,
        dotted(own.version) if own.version else None,
        own.driver,
        device.report,
        dict(sorted(device.extensions.items())),
        features_of(device),
        c_versions_of(api, device),
    )


def _row(api: Api, name: str, devices: Sequence[Device], *, is_known: bool) -> Row:
    row = Row(
        name,
        is_known,
        devices=[
            device.label for device in devices if name in device.own.extensions or name in device.platform.extensions
        ],
        core_on=[device.label for device in devices if device.has_in_core(api, name)],
    )
    if extension := api.extensions.get(name):
        row.revision = None if extension.revision == NO_REVISION else extension.revision
        row.promoted_to, row.obsoleted_by = extension.promoted_to, extension.obsoleted_by
        row.experimental = extension.experimental
    return row


def survey(api: Api, devices: Sequence[Device]) -> Support:
    known = known_extensions(api)
    names = sorted({name for device in devices for name in device.extensions})
    affected: dict[Oddity, list[str]] = {}
    for device in devices:
        for oddity in set(oddities(api, device)):
            affected.setdefault(oddity, []).append(device.label)
    return Support(
        [_reported(api, device) for device in devices],
        [_row(api, name, devices, is_known=name in known) for name in names],
        [Finding(*oddity, labels) for oddity, labels in sorted(affected.items())],
        find_common(api, devices),
    )


def _standing(row: Row) -> str:
    remarks = [
        (row.revision or "known") if row.known else "unknown",
        row.experimental and "experimental",
        row.promoted_to and f"promoted to {title(row.promoted_to)}",
        row.obsoleted_by and f"obsoleted by {title(row.obsoleted_by)}",
    ]
    return ", ".join(remark for remark in remarks if isinstance(remark, str))


def _cell(row: Row, device: Reported) -> str:
    if row.name in device.extensions:
        return device.extensions[row.name] or "yes"
    return f"{NO} (core)" if device.label in row.core_on else NO


def _finding_rows(support: Support) -> list[list[Cell]]:
    """A device's unknown extensions come last and share a row, or they would bury what is wrong with it."""
    rows: list[list[Cell]] = []
    unknown: dict[str, list[str]] = {device.label: [] for device in support.devices}
    for found in support.findings:
        if found.kind == UNKNOWN_EXTENSION:
            for label in found.devices:
                unknown[label].append(found.subject)
        else:
            rows.append([found.subject, found.kind, found.detail, "; ".join(found.devices)])
    for label, names in unknown.items():
        if names:
            detail = f"the registry does not have {' '.join(names)}"
            rows.append([counted(len(names), "extension"), UNKNOWN_EXTENSION, detail, label])
    return rows


def tables(support: Support) -> list[Table]:
    devices = support.devices
    legend = (
        'A number is the revision that the device lists. "no (core)": the device does not list the extension, '
        "but its OpenCL version took it in, perhaps as an optional feature."
    )
    return [
        common_table(support.common, len(devices)),
        Table(
            "devices",
            "Devices",
            ["Device", "Platform", "OpenCL", "Driver", "Extensions", "Report"],
            [[d.label, d.platform, d.version or "unknown", d.driver, len(d.extensions), d.report] for d in devices],
        ),
        feature_table([d.label for d in devices], [d.features for d in devices], [d.c_versions for d in devices]),
        Table(
            "matrix",
            "Extensions by device",
            ["Extension", "In the registry", *(device.label for device in devices)],
            [[row.name, _standing(row), *(_cell(row, device) for device in devices)] for row in support.extensions],
            notes=[legend] if support.extensions else [],
            devices=len(devices),
            is_main=True,
        ),
        Table("findings", "Findings", ["Subject", "Finding", "Detail", "Devices"], _finding_rows(support)),
    ]
