"""What do my devices support?"""

from collections.abc import Sequence

from msgspec import Struct

from clefgen.audit.device import Device
from clefgen.audit.findings import NO_REVISION, Oddity, oddities
from clefgen.audit.origins import dotted, known_extensions, title
from clefgen.audit.table import NO, Table
from clefgen.model import Api


class Reported(Struct):
    label: str
    name: str
    platform: str
    version: str | None
    driver: str
    report: str
    extensions: dict[str, str | None]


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


def _reported(device: Device) -> Reported:
    own = device.own
    version = dotted(own.version) if own.version else None
    extensions = dict(sorted(device.extensions.items()))
    return Reported(device.label, own.name, device.platform.name, version, own.driver, device.report, extensions)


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
        [_reported(device) for device in devices],
        [_row(api, name, devices, is_known=name in known) for name in names],
        [Finding(*oddity, labels) for oddity, labels in sorted(affected.items())],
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


def tables(support: Support) -> list[Table]:
    devices = support.devices
    legend = (
        'A number is the revision that the device lists. "no (core)": the device does not list the extension, '
        "but its OpenCL version took it in, perhaps as an optional feature."
    )
    return [
        Table(
            "devices",
            "Devices",
            ["Device", "Platform", "OpenCL", "Driver", "Extensions", "Report"],
            [[d.label, d.platform, d.version or "unknown", d.driver, len(d.extensions), d.report] for d in devices],
        ),
        Table(
            "matrix",
            "Extensions by device",
            ["Extension", "In the registry", *(device.label for device in devices)],
            [[row.name, _standing(row), *(_cell(row, device) for device in devices)] for row in support.extensions],
            notes=[legend] if support.extensions else [],
            devices=len(devices),
            is_main=True,
        ),
        Table(
            "findings",
            "Findings",
            ["Subject", "Finding", "Detail", "Devices"],
            [[found.subject, found.kind, found.detail, "; ".join(found.devices)] for found in support.findings],
        ),
    ]
