"""Reads `clef-info --json` and `clinfo --json`."""

import json
import re
from dataclasses import replace
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from clefgen.audit.device import Answer, Description, Device, describe, unpack_revision
from clefgen.audit.labelled_text import LINE_START
from clefgen.errors import InputError

_CLEF_INFO_FORMAT = 1
_START = re.compile(rf'{LINE_START}(?=\{{\s*(?:"|\Z))', re.M)
_SIGN = re.compile(r'"platforms"\s*:|"tool"\s*:\s*"clef-info"')
_NEXT = re.compile(r'\s*(?=\{\s*")')


class _ClefDevice(Struct):
    queries: dict[str, Answer]


class _ClefPlatform(_ClefDevice):
    devices: list[_ClefDevice]
    functions: dict[str, dict[str, bool]] = {}


class _ClefInfo(Struct):
    platforms: list[_ClefPlatform]


class _NameVersion(Struct):
    name: str
    version: Annotated[str, Meta(pattern=r"^[0-9]{1,4}(\.[0-9]{1,4}){2}\Z")]


class _ClinfoDevices(Struct):
    online: list[dict[str, object]] = []


class _Clinfo(Struct):
    platforms: list[dict[str, object]]
    devices: list[_ClinfoDevices] = []


def _versioned(kind: str, values: dict[str, object]) -> object:
    query = f"CL_{kind}_EXTENSIONS_WITH_VERSION"
    return values.get(query) or values.get(f"{query}_KHR")


def _from_clef_info(kind: str, answers: dict[str, Answer]) -> Description:
    values = {name: answer.value for name, answer in answers.items()}
    listed = msgspec.convert(_versioned(kind, values) or [], list[_NameVersion])
    return replace(describe(kind, values, {entry.name: entry.version for entry in listed}), answers=answers)


def _from_clinfo(kind: str, values: dict[str, object]) -> Description:
    listed = _versioned(kind, values)
    revisions = {
        name: unpack_revision(entry["raw"])
        for name, entry in (listed.items() if isinstance(listed, dict) else ())
        if isinstance(entry, dict) and isinstance(entry.get("raw"), int)
    }
    return describe(kind, values, revisions)


def _clef_info_devices(document: dict[str, object]) -> list[Device]:
    if document.get("format") != _CLEF_INFO_FORMAT:
        found = f"{document.get('format')!r:.20}"
        raise InputError(f"clef-info's format {found} is not the one this clefgen reads, {_CLEF_INFO_FORMAT}")
    devices: list[Device] = []
    for entry in msgspec.convert(document, _ClefInfo).platforms:
        platform = replace(_from_clef_info("PLATFORM", entry.queries), functions=entry.functions)
        devices += (Device(_from_clef_info("DEVICE", device.queries), platform) for device in entry.devices)
    return devices


def _clinfo_devices(document: dict[str, object]) -> list[Device]:
    report = msgspec.convert(document, _Clinfo)
    # With -d, clinfo says nothing of the platform.
    if not all("CL_PLATFORM_NAME" in platform or not platform for platform in report.platforms):
        raise InputError("JSON, but its platforms are not those of `clef-info --json` or `clinfo --json`")
    if len(report.platforms) != len(report.devices):
        raise InputError(f"it has {len(report.platforms)} platform(s) but the devices of {len(report.devices)}")
    devices: list[Device] = []
    for values, listed in zip(report.platforms, report.devices, strict=True):
        platform = _from_clinfo("PLATFORM", values)
        devices += (Device(_from_clinfo("DEVICE", device), platform) for device in listed.online)
    return devices


def _devices(document: dict[str, object]) -> list[Device]:
    tool = "clef-info" if document.get("tool") == "clef-info" else "clinfo"
    try:
        return _clef_info_devices(document) if tool == "clef-info" else _clinfo_devices(document)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise InputError(f"not what `{tool} --json` writes: {error}") from error


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """clinfo gives every version of OpenCL C under the same key."""
    versions = [value for key, value in pairs if key == "OpenCL C"]
    return dict(pairs) | ({"OpenCL C": versions} if versions else {})


def _parse(text: str, start: int) -> tuple[dict[str, object], int]:
    try:
        # clinfo leaves a driver's control characters unescaped.
        return json.JSONDecoder(strict=False, object_pairs_hook=_object).raw_decode(text, start)
    except json.JSONDecodeError as error:
        if text.count("{", start) > text.count("}", start) and "}" not in text[error.pos :]:
            raise InputError(f"cut off: the JSON stops short at line {error.lineno}") from error
        raise InputError(f"damaged JSON at line {error.lineno}, column {error.colno}: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise InputError("damaged JSON: it is nested too deeply or has an endless number") from error


def read_json_reports(text: str) -> list[list[Device]]:
    """The devices of each report. Anything may stand before, between and after them, other JSON too."""
    reports: list[list[Device]] = []
    end = 0
    for sign in _SIGN.finditer(text):
        while end <= sign.start():
            start = _NEXT.match(text, end) or _START.search(text, end)
            if not start or start.end() > sign.start():
                raise InputError("the start of its JSON is cut off, or shares its line with other text")
            document, end = _parse(text, start.end())
            if end > sign.start():
                if "platforms" not in document:
                    raise InputError("its JSON holds a report inside something else; save the report alone")
                reports.append(_devices(document))
    return reports
