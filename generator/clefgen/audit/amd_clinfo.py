"""Reads the `clinfo` that comes with ROCm and AMD's drivers: another program, whose labels end in a colon."""

import re
from dataclasses import dataclass, field

from clefgen.audit import features
from clefgen.audit.device import Device
from clefgen.audit.labelled_text import LINE_START, Fields, describe_fields, device_count, records
from clefgen.errors import InputError
from clefgen.sources import Notify

START = re.compile(rf"{LINE_START}Number of platforms:[^\S\n]*(?P<count>[0-9]{{1,6}})[^\S\n]*$", re.M)

_LABELS = {
    "Platform Profile:": "CL_PLATFORM_PROFILE",
    "Platform Name:": "CL_PLATFORM_NAME",
    "Platform Version:": "CL_PLATFORM_VERSION",
    "Platform Extensions:": "CL_PLATFORM_EXTENSIONS",
    "Number of devices:": "#DEVICES",
    "Device Type:": "CL_DEVICE_TYPE",
    "Image support:": "CL_DEVICE_IMAGE_SUPPORT",
    "Max pipe arguments:": "CL_DEVICE_MAX_PIPE_ARGS",
    "Max global variable size:": "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE",
    "Max read/write image args:": "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS",
    "Max on device queues:": "CL_DEVICE_MAX_ON_DEVICE_QUEUES",
    "Coarse grain buffer:": features.SVM,
    "Fine grain buffer:": features.SVM_FINE_BUFFER,
    "Fine grain system:": features.SVM_FINE_SYSTEM,
    "Atomics:": features.SVM_ATOMICS,
    "Compiler available:": features.COMPILER,
    "Name:": "CL_DEVICE_NAME",
    "Device OpenCL C version:": "CL_DEVICE_OPENCL_C_VERSION",
    "Driver version:": "CL_DRIVER_VERSION",
    "Profile:": "CL_DEVICE_PROFILE",
    "Version:": "CL_DEVICE_VERSION",
    "Extensions:": "CL_DEVICE_EXTENSIONS",
}


@dataclass
class _Section:
    """The devices of one platform."""

    announced: int
    devices: list[Fields] = field(default_factory=list)


def _outline(text: str) -> tuple[list[Fields], list[_Section]]:
    platforms: list[Fields] = []
    sections: list[_Section] = []
    current: Fields = {}
    for key, lines in records(text, _LABELS):
        if key == "CL_PLATFORM_PROFILE" and not sections:
            platforms.append(current := {})
        elif key == "#DEVICES":
            sections.append(_Section(device_count(lines)))
        elif key == "CL_DEVICE_TYPE" and sections:
            sections[-1].devices.append(current := {})
        current.setdefault(key, lines)
    return platforms, sections


def read_amd_clinfo(start: re.Match[str], text: str, notify: Notify) -> list[Device]:
    """`text` is what follows `start`, up to the next report."""
    announced = int(start["count"])
    platforms, sections = _outline(text)
    if len(platforms) != announced or len(sections) > announced:
        raise InputError(f"cut off: it announces {announced} platform(s) and has {max(len(platforms), len(sections))}")
    devices: list[Device] = []
    for number, (fields, section) in enumerate(zip(platforms, sections, strict=False), 1):
        whole = [device for device in section.devices if "CL_DEVICE_EXTENSIONS" in device]
        if not len(whole) == len(section.devices) == section.announced:
            raise InputError(f"cut off: platform {number} announces {section.announced} device(s) and has {len(whole)}")
        platform = describe_fields("PLATFORM", fields)
        devices += (Device(describe_fields("DEVICE", device), platform) for device in whole)
    # The program gives up at the first platform that has no device, so a whole report may lack the later ones.
    if missing := [describe_fields("PLATFORM", fields).name for fields in platforms[len(sections) :]]:
        notify(f"it ends before the devices, if any, of {'; '.join(missing)}")
    if devices and re.search(r"(?:Extensions:|\bcl(?:es)?_).*\Z", text[-200:]):
        notify(f"its last line has no line break; if it is cut off, {devices[-1].own.name} has more extensions")
    return devices
