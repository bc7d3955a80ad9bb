"""Reads `clinfo` and `clinfo --raw`, which differ only in their labels."""

import re
from dataclasses import dataclass, field

from clefgen.audit.device import Description, Device, describe, unpack_revision
from clefgen.errors import InputError

START = re.compile(r"^(?:[^\S\n]|[>`]){0,40}(?:Number of platforms|#PLATFORMS)[^\S\n]+([0-9]{1,6})[^\S\n]*$", re.M)

_LABELS = {
    "Platform Name": "CL_PLATFORM_NAME",
    "Platform Version": "CL_PLATFORM_VERSION",
    "Platform Extensions function suffix": "CL_PLATFORM_ICD_SUFFIX_KHR",
    "Platform Extensions with Version": "CL_PLATFORM_EXTENSIONS_WITH_VERSION",
    "Platform Extensions": "CL_PLATFORM_EXTENSIONS",
    "Number of devices": "#DEVICES",
    "Number of offline devices (AMD)": "#OFFDEVICES",
    "Device Name": "CL_DEVICE_NAME",
    "Device Version": "CL_DEVICE_VERSION",
    "Device Numeric Version": "CL_DEVICE_NUMERIC_VERSION",
    "Driver Version": "CL_DRIVER_VERSION",
    "Device Extensions with Version": "CL_DEVICE_EXTENSIONS_WITH_VERSION",
    "Device Extensions": "CL_DEVICE_EXTENSIONS",
    "NULL platform behavior": "#END",
    "ICD loader properties": "#END",
}
_QUOTING = re.compile(r"[\s>]*")
# Pasting may squeeze the columns together, so a label is known by its words and not by its width.
_FIELD = re.compile(
    rf"(?:\[[^\]]{{0,40}}\]\s*)?({'|'.join(map(re.escape, _LABELS))}|CL_[A-Z0-9_]+|#[A-Z]+)(?:\s+(.*))?"
)
_MORE_NAMES = re.compile(r"cl_\w+(?:\s+cl_\w+)*|cl_\w+[:\s]+0x.*")
_REVISION = re.compile(r"(?<!\S)(\w+)[:\s]+(0x[0-9a-fA-F]{1,8}|0)(?!\S)")
# A shorter number at the very end of a file may be the first digits of a longer one.
_WHOLE_REVISION = re.compile(r"(?::0x[0-9a-fA-F]{6,8}|\))\Z")

_Fields = dict[str, list[str]]


@dataclass
class _Section:
    """The devices of one platform."""

    announced: int
    devices: list[_Fields] = field(default_factory=list)


@dataclass
class _Outline:
    announced: int
    platforms: list[_Fields] = field(default_factory=list)
    sections: list[_Section] = field(default_factory=list)
    is_closed: bool = False
    """Whether the text goes on to what clinfo prints after the last device."""


def _records(text: str) -> list[tuple[str, list[str]]]:
    """Each known label, by its C name, with its value's lines."""
    records: list[tuple[str, list[str]]] = []
    open_list: list[str] | None = None
    for line in text.split("\n"):
        quoting = _QUOTING.match(line)
        line = line[quoting.end() if quoting else 0 :].rstrip()
        if match := _FIELD.fullmatch(line):
            key = _LABELS.get(match[1], match[1]).replace("_WITH_VERSION_KHR", "_WITH_VERSION")
            records.append((key, [match[2] or ""]))
            open_list = records[-1][1] if "_EXTENSIONS" in key else None
        elif open_list is not None and _MORE_NAMES.fullmatch(line):
            open_list.append(line)
        elif open_list is not None and re.match(r"[a-z0-9_]+(?:\s+cl_|:0x)|[a-z0-9]*_[a-z0-9_]*\Z", line):
            if line != text[-len(line) :]:
                raise InputError(
                    f"a list of extensions is wrapped inside a name, at {line[:30]!r}; use `clinfo > FILE`"
                )
        elif line:
            open_list = None
    return records


def _outline(announced: int, text: str) -> _Outline:
    outline = _Outline(announced)
    current: _Fields = {}
    is_offline = False
    for key, lines in _records(text):
        if key == "#END" or key.startswith("CL_ICDL_"):
            outline.is_closed = True
            break
        if key == "#DEVICES":
            if not re.fullmatch(r"[0-9]{1,6}", lines[0]):
                raise InputError(f"cut off or damaged: {lines[0][:60]!r} stands where the number of devices should")
            outline.sections.append(_Section(int(lines[0])))
            is_offline = False
        elif key == "#OFFDEVICES":
            is_offline = True
        elif key == "CL_PLATFORM_NAME":
            current = {}
            # The name comes again above each platform's devices.
            if len(outline.platforms) < announced and not outline.sections:
                outline.platforms.append(current)
        elif key == "CL_DEVICE_NAME":
            current = {}
            if outline.sections and not is_offline:
                outline.sections[-1].devices.append(current)
        current.setdefault(key, lines)
    return outline


def _revisions(kind: str, fields: _Fields) -> dict[str, str]:
    listed = " ".join(fields.get(f"CL_{kind}_EXTENSIONS_WITH_VERSION", ()))
    if listed.startswith("<"):
        return {}
    return {name: unpack_revision(int(packed, 16)) for name, packed in _REVISION.findall(listed)}


def _describe(kind: str, fields: _Fields) -> Description:
    return describe(kind, {key: " ".join(lines) for key, lines in fields.items()}, _revisions(kind, fields))


def _ends_inside_list(last: _Fields, platform: _Fields, text: str) -> bool:
    """Extensions are the last thing that clinfo says of a device, so no count shows a cut there."""
    names = " ".join(last.get("CL_DEVICE_EXTENSIONS", ())).split()
    versioned = last.get("CL_DEVICE_EXTENSIONS_WITH_VERSION")
    last_line = text.rpartition("\n")[2].strip()
    if "CL_DEVICE_EXTENSIONS" not in last:
        return True
    if versioned is None:
        # A clinfo that gives a platform's revisions also gives those of a device from OpenCL 3.0 on.
        is_due = "CL_PLATFORM_EXTENSIONS_WITH_VERSION" in platform and "CL_DEVICE_NUMERIC_VERSION" in last
        return is_due or last_line.lower().endswith(names[-1].lower() if names else "extensions")
    if versioned[0].startswith("<"):
        return False
    is_open = bool(last_line) and last_line.endswith(versioned[-1])
    if is_open and not _WHOLE_REVISION.search(last_line):
        return True
    # A driver's two lists may disagree, so a whole line of --raw is believed.
    is_whole_raw_line = ":" in versioned[0] and not is_open
    return not is_whole_raw_line and not set(names) <= _revisions("DEVICE", last).keys()


def _check_whole(outline: _Outline, text: str) -> None:
    if len(outline.platforms) != outline.announced or len(outline.sections) != outline.announced:
        found = min(len(outline.platforms), len(outline.sections))
        raise InputError(f"cut off: it announces {outline.announced} platform(s) and has the devices of {found}")
    for number, section in enumerate(outline.sections, 1):
        if len(section.devices) != section.announced:
            raise InputError(
                f"cut off: platform {number} announces {section.announced} device(s) and has {len(section.devices)}"
            )
    if not outline.is_closed and outline.sections and outline.sections[-1].devices:
        last = outline.sections[-1].devices[-1]
        if _ends_inside_list(last, outline.platforms[-1], text):
            raise InputError(f"cut off: it ends before the last of the extensions of {last['CL_DEVICE_NAME'][0]}")


def read_clinfo_text(text: str) -> list[Device]:
    """Several reports may follow one another."""
    devices: list[Device] = []
    _, *parts = START.split(text)
    for announced, body in zip(parts[::2], parts[1::2], strict=True):
        outline = _outline(int(announced), body)
        _check_whole(outline, body)
        for fields, section in zip(outline.platforms, outline.sections, strict=True):
            platform = _describe("PLATFORM", fields)
            devices += (Device(_describe("DEVICE", device), platform) for device in section.devices)
    return devices
