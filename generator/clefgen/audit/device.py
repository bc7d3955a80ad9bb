"""A device, as any of the report formats describes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from clefgen.audit.origins import Version, advertised_name, numbers
from clefgen.errors import InputError
from clefgen.model import Api

Revisions = dict[str, str | None]
"""The extensions listed, each with its revision if the report gives one."""


class Answer(Struct, frozen=True):
    """What clef-info says of one query."""

    value: object = None
    error: str | None = None
    size: int | None = None
    expected_size: int | None = None


@dataclass(frozen=True)
class Description:
    """What a platform or a device says of itself. Only clef-info gives `answers` and `functions`."""

    name: str
    version: Version | None
    extensions: Revisions
    driver: str = ""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    functions: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)


@dataclass(frozen=True)
class Device:
    own: Description
    platform: Description
    report: str = ""
    label: str = ""
    """Its name, made unique among the devices of one audit."""

    @property
    def extensions(self) -> Revisions:
        """What a platform lists holds for each of its devices."""
        listed = self.platform.extensions | self.own.extensions
        return {name: revision or self.platform.extensions.get(name) for name, revision in listed.items()}

    def has(self, api: Api, origin: str) -> bool:
        if origin in api.versions:
            return (self.own.version or ()) >= numbers(api.versions[origin])
        name = advertised_name(api, origin)
        return name is None or name in self.own.extensions or name in self.platform.extensions

    def has_in_core(self, api: Api, name: str) -> bool:
        extension = api.extensions.get(name)
        return bool(extension and extension.promoted_to in api.versions and self.has(api, extension.promoted_to or ""))


def unpack_revision(packed: int) -> str:
    return f"{packed >> 22}.{packed >> 12 & 0x3FF}.{packed & 0xFFF}"


def describe(kind: str, values: Mapping[str, object], revisions: Mapping[str, str]) -> Description:
    """`kind` is PLATFORM or DEVICE; `values` holds the answers to its queries, by C name."""

    def text(query: str) -> str | None:
        value = values.get(query)
        return value.strip() if isinstance(value, str) else None

    name = text(f"CL_{kind}_NAME") or f"(unnamed {kind.lower()})"
    listed = text(f"CL_{kind}_EXTENSIONS")
    # clinfo prints a failed query as <function:line: what : error N>.
    if listed is None or listed.startswith("<"):
        if kind == "DEVICE" and not revisions:
            raise InputError(f"the device {name} has no list of extensions: the report is partial or the query failed")
        listed = ""
    version = re.match(r"OpenCL\s+([0-9]{1,4}\.[0-9]{1,4})", text(f"CL_{kind}_VERSION") or "")
    extensions: Revisions = dict.fromkeys(word for word in listed.split() if word != "(n/a)")
    extensions.update(revisions)
    return Description(name, numbers(version[1]) if version else None, extensions, text("CL_DRIVER_VERSION") or "")
