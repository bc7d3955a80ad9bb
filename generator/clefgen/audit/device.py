"""A device, as any of the report formats describes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from clefgen.audit.features import Features
from clefgen.audit.origins import Version, advertised_name, numbers
from clefgen.errors import InputError
from clefgen.model import Api

Revisions = dict[str, str | None]
"""The extensions listed, each with its revision if the report gives one."""

_FAILURE = re.compile(r"<.*(?:error -?[0-9]+|size mismatch.*)>|<error: .*>")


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
    values: Mapping[str, str] = field(default_factory=dict)
    """The text of each query that succeeded, by its C name."""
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

    def supports(self, feature: str) -> bool | None:
        """Takes any __opencl_c_ macro, or a name from features.py. None means that the report doesn't say."""
        return self._features.supports(feature)

    def compiles(self, version: Version) -> bool | None:
        """Whether it takes this version of OpenCL C. None means that the report doesn't say."""
        return self._features.compiles(version)

    @property
    def feature_macros(self) -> list[str]:
        return sorted(self._features.macros or ())

    @cached_property
    def _features(self) -> Features:
        # Only the device's own list counts here: a platform's may hold what just one of its devices has.
        return Features(self.own.version, self.own.extensions, self.own.values)

    def has(self, api: Api, origin: str) -> bool:
        """Whether it lists the extension, or has the version's API. A version's optional features may be absent."""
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
    texts = {query: str(value).strip() for query, value in values.items() if value is not None}
    # clinfo prints a failed query as <function:line: what : error N>, and an empty answer as (n/a).
    texts = {query: text.replace("(n/a)", "") for query, text in texts.items() if not _FAILURE.fullmatch(text)}

    def string(query: str) -> str | None:
        return texts.get(query) if isinstance(values.get(query), str) else None

    name = string(f"CL_{kind}_NAME") or f"(unnamed {kind.lower()})"
    listed = string(f"CL_{kind}_EXTENSIONS")
    if listed is None or listed.startswith("<"):
        if kind == "DEVICE" and not revisions:
            raise InputError(f"the device {name} has no list of extensions: the report is partial or the query failed")
        listed = ""
    stated = re.match(r"OpenCL\s+([0-9]{1,4}\.[0-9]{1,4})", string(f"CL_{kind}_VERSION") or "")
    extensions: Revisions = dict.fromkeys(listed.split())
    extensions.update(revisions)
    version = numbers(stated[1]) if stated else None
    return Description(name, version, extensions, string("CL_DRIVER_VERSION") or "", texts)
