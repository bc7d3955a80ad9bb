"""Reads `clinfo` and `clinfo --raw`, which differ only in their labels, with or without `-d`."""

import re
from dataclasses import dataclass, field

from clefgen.audit import features
from clefgen.audit.device import Device
from clefgen.audit.labelled_text import LINE_START, RAW_TAG, Fields, describe_fields, device_count, records, revisions
from clefgen.errors import InputError

# `clinfo -d` counts nothing: a device directly follows its platform's name. So it does under "NULL platform behavior",
# but there nothing more is said of the device.
_ONE_DEVICE = rf"[^\n]*\n[\s>]*{RAW_TAG}".join(
    [
        rf"{RAW_TAG}(?:Platform Name|CL_PLATFORM_NAME)[^\S\n]",
        r"(?:Device Name|CL_DEVICE_NAME)",
        r"(?:Device V|CL_DEVICE_V)",
    ]
)
START = re.compile(
    rf"{LINE_START}(?:(?:Number of platforms|#PLATFORMS)[^\S\n]+(?P<count>[0-9]{{1,6}})[^\S\n]*$|(?={_ONE_DEVICE}))",
    re.M,
)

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
    "Device OpenCL C Version": "CL_DEVICE_OPENCL_C_VERSION",
    "Device OpenCL C all versions": "CL_DEVICE_OPENCL_C_ALL_VERSIONS",
    "Device OpenCL C features": "CL_DEVICE_OPENCL_C_FEATURES",
    "Device Profile": "CL_DEVICE_PROFILE",
    "Compiler Available": features.COMPILER,
    "Max sub-groups per work group": "CL_DEVICE_MAX_NUM_SUB_GROUPS",
    "Coarse-grained buffer sharing": features.SVM,
    "Fine-grained buffer sharing": features.SVM_FINE_BUFFER,
    "Fine-grained system sharing": features.SVM_FINE_SYSTEM,
    "Atomics": features.SVM_ATOMICS,
    "Max size for global variable": "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE",
    "Image support": "CL_DEVICE_IMAGE_SUPPORT",
    "Max number of read/write image args": "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS",
    "Pipe support": "CL_DEVICE_PIPE_SUPPORT",
    "Max number of pipe args": "CL_DEVICE_MAX_PIPE_ARGS",
    "Generic address space support": "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT",
    "Max queues on device": "CL_DEVICE_MAX_ON_DEVICE_QUEUES",
    "Non-uniform work-groups": features.NON_UNIFORM,
    "Work-group collective functions": "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT",
    "IL version": features.IL,
    "Device Extensions with Version": "CL_DEVICE_EXTENSIONS_WITH_VERSION",
    "Device Extensions": "CL_DEVICE_EXTENSIONS",
    "NULL platform behavior": "#END",
    "ICD loader properties": "#END",
}
# A shorter number at the very end of a file may be the first digits of a longer one.
_WHOLE_REVISION = re.compile(r"(?::0x[0-9a-fA-F]{6,8}|\))\Z")


@dataclass
class _Section:
    """The devices of one platform."""

    announced: int
    devices: list[Fields] = field(default_factory=list)


@dataclass
class _Outline:
    announced: int
    platforms: list[Fields] = field(default_factory=list)
    sections: list[_Section] = field(default_factory=list)
    is_closed: bool = False
    """Whether the text goes on to what clinfo prints after the last device."""


def _outline(announced: int | None, text: str) -> _Outline:
    """`announced` is the number of platforms, or None for `clinfo -d`."""
    found = records(text, _LABELS)
    if announced is None:
        found.insert(1, ("#DEVICES", ["1"]))
        announced = 1
    outline = _Outline(announced)
    current: Fields = {}
    is_offline = False
    for key, lines in found:
        if key == "#END" or key.startswith("CL_ICDL_"):
            outline.is_closed = True
            break
        if key == "#DEVICES":
            outline.sections.append(_Section(device_count(lines)))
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


def _ends_inside_list(last: Fields, platform: Fields, text: str) -> bool:
    """Extensions are the last thing that clinfo says of a device, so no count shows a cut there."""
    names = " ".join(last.get("CL_DEVICE_EXTENSIONS", ())).split()
    versioned = last.get("CL_DEVICE_EXTENSIONS_WITH_VERSION")
    last_line = text.rpartition("\n")[2].strip()
    if "CL_DEVICE_EXTENSIONS" not in last:
        return True
    if versioned is None:
        # A clinfo that gives a platform's revisions also gives those of a device from OpenCL 3.0 on.
        # So does any that has -d, which says nothing of the platform.
        is_recent = "CL_PLATFORM_EXTENSIONS_WITH_VERSION" in platform or "CL_PLATFORM_VERSION" not in platform
        is_due = is_recent and "CL_DEVICE_NUMERIC_VERSION" in last
        return is_due or last_line.lower().endswith(names[-1].lower() if names else "extensions")
    if versioned[0].startswith("<"):
        return False
    is_open = bool(last_line) and last_line.endswith(versioned[-1])
    if is_open and not _WHOLE_REVISION.search(last_line):
        return True
    # A driver's two lists may disagree, so a whole line of --raw is believed.
    is_whole_raw_line = ":" in versioned[0] and not is_open
    return not is_whole_raw_line and not set(names) <= revisions("DEVICE", last).keys()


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


def read_clinfo_text(start: re.Match[str], text: str) -> list[Device]:
    """`text` is what follows `start`, up to the next report."""
    outline = _outline(int(start["count"]) if start["count"] else None, text)
    _check_whole(outline, text)
    devices: list[Device] = []
    for fields, section in zip(outline.platforms, outline.sections, strict=True):
        platform = describe_fields("PLATFORM", fields)
        devices += (Device(describe_fields("DEVICE", device), platform) for device in section.devices)
    return devices
