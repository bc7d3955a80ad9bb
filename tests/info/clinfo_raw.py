"""Reads `clinfo --raw`, and compares its spelling of a value with clef-info's."""

import json
import re
from pathlib import Path

SYMBOLS = json.loads((Path(__file__).resolve().parents[2] / "generated/api.json").read_text())["symbols"]
# clinfo still names a bit that the registry has dropped.
VALUES = {name: symbol.get("value") for name, symbol in SYMBOLS.items()} | {
    "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR": 1 << 3
}


def read_clinfo(output: str) -> list[dict[str, str]]:
    """The values of the only platform, then of each of its devices."""
    subjects: list[dict[str, str]] = [{}]
    for device, name, text in re.findall(r"^(?:\[[^/\n]*/(\d+)\])? +(CL_\w+) *(.*)$", output, re.MULTILINE):
        place = int(device) + 1 if device else 0
        if place == len(subjects):
            subjects.append({})
        subjects[place][name] = text.strip()
    return subjects


def packed(version: str) -> int:
    major, minor, patch = map(int, version.split("."))
    return major << 22 | minor << 12 | patch


def numbers(names: list[str]) -> list[int]:
    """By value, since the two programs may choose different aliases."""
    return sorted(VALUES[name] if name in VALUES else int(name, 0) for name in names)


def bits(flags: str) -> int:
    return sum(numbers([name for name in flags.split(" | ") if name]))


def agrees(name: str, value: object, text: str) -> bool:
    cpp_type = SYMBOLS[name]["type"]
    if cpp_type == "std::string":
        return value.strip() == text
    if cpp_type == "bool":
        return text == ("CL_TRUE" if value is True else "CL_FALSE")
    if cpp_type == "Version":
        return packed(value) == int(text, 0)
    if cpp_type == "std::vector<NameVersion>":
        return text == " ".join(f"{item['name']}:{packed(item['version']):#x}" for item in value)
    if cpp_type.startswith("std::array<cl_uchar"):
        return value == text.replace("-", "")
    if cpp_type == "std::vector<QueueFamilyPropertiesIntel>":
        # clinfo 3.0.23 prints the bits of the properties in the place of the capabilities, so those can't be compared.
        families = re.findall(r"(\w+):(\d+):([^:]*):", text)
        return [(item["name"], item["count"], bits(item["properties"])) for item in value] == [
            (family, int(count), bits(properties)) for family, count, properties in families
        ]
    if isinstance(value, list):
        return numbers([str(item) for item in value]) == numbers(re.findall(r"\w+", text.replace("CL_NONE", "")))
    if isinstance(value, int):
        return value == int(text, 0)
    if name == "CL_DEVICE_DOUBLE_FP_CONFIG":
        # clinfo leaves out this bit, which PoCL 7 sets for doubles too.
        return bits(value) & ~VALUES["CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"] == bits(text)
    return bits(value) == bits(text)
