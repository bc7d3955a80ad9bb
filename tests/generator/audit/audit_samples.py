"""Writes made-up machines in each report format, laid out as the tools do."""

import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Card:
    name: str
    extensions: dict[str, str]
    version: str = "3.0"
    queries: dict = field(default_factory=dict)

    @property
    def has_revisions(self):
        return self.version >= "3.0"


GPU = Card("Big GPU", {"cl_khr_fp64": "1.0.0", "cl_khr_command_buffer": "0.9.0", "cl_acme_magic": "1.2.3"})
CPU = Card("Old CPU", {"cl_khr_fp64": "1.0.0", "cl_khr_gl_event": "1.0.0"}, version="1.2")
MACHINE = [[GPU], [], [CPU]]


def _packed(revision):
    major, minor, patch = map(int, revision.split("."))
    return major << 22 | minor << 12 | patch


def _platform(number):
    return {
        "CL_PLATFORM_NAME": f"Platform {number}",
        "CL_PLATFORM_VERSION": "OpenCL 3.0 Acme",
        "CL_PLATFORM_EXTENSIONS": "cl_khr_icd",
    }


def _device(card, versioned):
    return {
        "CL_DEVICE_NAME": card.name,
        "CL_DEVICE_VERSION": f"OpenCL {card.version} Acme",
        "CL_DRIVER_VERSION": "7.1",
        "CL_DEVICE_MAX_COMPUTE_UNITS": 4,
        "CL_DEVICE_EXTENSIONS": " ".join(card.extensions),
        **({"CL_DEVICE_EXTENSIONS_WITH_VERSION": versioned(card.extensions.items())} if card.has_revisions else {}),
    }


def _lines(machine, label, versioned):
    def block(values, prefix="  "):
        return [f"{prefix}{label(key):48}{value}" for key, value in values.items()]

    lines = block({"#PLATFORMS": len(machine)}, "")
    for number in range(len(machine)):
        lines += [*block(_platform(number)), ""]
    for number, cards in enumerate(machine):
        prefix = "[ACME/0]    " if label is str else "  "
        lines += block({"CL_PLATFORM_NAME": f"Platform {number}", "#DEVICES": len(cards)}, prefix)
        for card in cards:
            lines += [*block(_device(card, versioned), prefix), ""]
    return "\n".join(lines) + "\n"


def clinfo_raw(machine):
    return _lines(machine, str, lambda items: " ".join(f"{name}:{_packed(at):#x}" for name, at in items))


def clinfo_plain(machine):
    def label(key):
        counts = {"#PLATFORMS": "Number of platforms", "#DEVICES": "Number of devices"}
        counts["CL_DEVICE_MAX_COMPUTE_UNITS"] = "Max compute units"
        return counts.get(key) or key[3:].replace("_", " ").title().replace("With", "with")

    def versioned(items):
        return f"\n{'':50}".join(f"{name:64} {_packed(at):#8x} ({at})" for name, at in items)

    ending = "NULL platform behavior\n    Platform Name      Platform 0\n    Device Name        Big GPU\n"
    return _lines(machine, label, versioned) + ending


def clinfo_json(machine):
    def versioned(items):
        return {name: {"raw": _packed(at), "version": at} for name, at in items}

    devices = [{"online": [_device(card, versioned) for card in cards]} for cards in machine]
    return json.dumps({"platforms": list(map(_platform, range(len(machine)))), "devices": devices}, ensure_ascii=False)


def clef_info(machine, functions=None):
    def answers(values):
        return {name: {"value": value, "size": 1} for name, value in values.items()}

    def device(card):
        values = _device(card, lambda items: [{"name": name, "version": at} for name, at in items])
        return {"queries": answers(values) | card.queries}

    platforms = [
        {"queries": answers(_platform(number)), "functions": functions or {}, "devices": list(map(device, cards))}
        for number, cards in enumerate(machine)
    ]
    return json.dumps({"format": 1, "tool": "clef-info", "platforms": platforms}, indent=1)


def amd_clinfo(machine):
    """Like AMD's program, it stops at the first platform that has no device."""
    lines = [f"Number of platforms:\t\t {len(machine)}"]
    for number in range(len(machine)):
        lines += ["  Platform Profile:\t FULL_PROFILE", "  Platform Version:\t OpenCL 2.1 Acme"]
        lines += [f"  Platform Name:\t Platform {number}", "  Platform Extensions:\t cl_khr_icd "]
    for number, cards in enumerate(machine):
        lines += ["", "", f"  Platform Name:\t Platform {number}"]
        if not cards:
            lines += ["ERROR: clGetDeviceIDs(-1)"]
            break
        lines += [f"Number of devices:\t {len(cards)}"]
        for card in cards:
            lines += ["  Device Type:\t CL_DEVICE_TYPE_GPU", "  Board name:\t Board", "  Max compute units:\t 4"]
            lines += [f"  Name:\t {card.name}", "  Driver version:\t 7.1", f"  Version:\t OpenCL {card.version} "]
            lines += [f"  Extensions:\t {' '.join(card.extensions)} ", "", ""]
    return "\n".join(lines)


WRITERS = [clinfo_plain, clinfo_raw, clinfo_json, clef_info]
