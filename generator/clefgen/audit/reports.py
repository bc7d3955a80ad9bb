"""Turns saved reports into devices, whichever tool wrote them."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from clefgen.audit import amd_clinfo, clinfo_text, json_reports
from clefgen.audit.device import Device
from clefgen.audit.labelled_text import LINE_START, RAW_TAG
from clefgen.audit.logs import without_prefixes
from clefgen.errors import InputError
from clefgen.files import MIB, decode, read_limited, unix_lines
from clefgen.sources import Notify

SIZE_LIMIT = 16 * MIB

# Terminals add colours, and `cat` leaves each later file's byte order mark inside the text.
_NOISE = re.compile(r"\x1b\[[0-9;]*[mK]|\ufeff")
# `cat` joins two reports in one line if the first has no line break at its end, as that of `clinfo --json` has not.
_JOINT = re.compile(
    r"(?<=[\w})])(?=Number of platforms|#PLATFORMS)|(?<=\})(?=  Platform Name|\[\w*/\*\])"
    r'|(?<=[\w)])(?=\{\s*"(?:platforms|format)")'
)
# Every text format has both of these lines for each device.
_DEVICE_LINES = [
    re.compile(rf"{LINE_START}{RAW_TAG}(?:{labels})\s", re.M)
    for labels in (
        "Max compute units:?|CL_DEVICE_MAX_COMPUTE_UNITS",
        "Device Extensions(?! with)|Extensions:|CL_DEVICE_EXTENSIONS",
    )
]
_ADVICE = "save the whole output of `clef-info --json`, `clinfo`, `clinfo --raw` or `clinfo --json`"
_OTHER_FILES = (
    (r"\A\s*\Z", "it is empty"),
    (r"\A%PDF|\APK\x03\x04|\A\{\\rtf|\x00", "it is not plain text, in UTF-8 or in UTF-16 with a byte order mark"),
    (r"(?i)\A\s*<(?:!doctype|html|\?xml)", "it is HTML or XML"),
    (r'\A\s*\{\s*"', 'it is JSON, but has no "platforms", or is cut off'),
    (r"Platform #0: ", "it is from `clinfo --list`, which gives no extensions"),
    (r"(?i)command not found|is not recognized as", "it holds a shell's error message"),
    (r"Device Name|Device Extensions|Device Type:", "it lacks clinfo's first line, so its start is cut off"),
    (r"Platform 0: ", "it is clef-info's text, not its JSON"),
    (r"CL_(?:DEVICE|PLATFORM)_[A-Z]", "its start is cut off"),
)


def _has_more_devices(text: str, found: int) -> bool:
    if re.search("Number of offline devices|#OFFDEVICES", text):
        return False
    return all(len(line.findall(text)) > found for line in _DEVICE_LINES)


def _parts(text: str) -> Iterator[tuple[re.Match[str] | None, str]]:
    """What precedes the first text report, and then the start and the rest of each."""
    starts = sorted([*clinfo_text.START.finditer(text), *amd_clinfo.START.finditer(text)], key=re.Match.start)
    ends = [*(start.start() for start in starts), len(text)]
    for start, end in zip([None, *starts], ends, strict=True):
        yield start, text[start.end() if start else 0 : end]


def parse_report(data: bytes, notify: Notify = lambda _: None) -> list[Device]:
    """The devices of every report in one file, whatever their formats."""
    # Web pages turn spaces into unbreakable ones.
    text = _NOISE.sub("", unix_lines(decode(data))).replace("\N{NO-BREAK SPACE}", " ")
    reports: list[list[Device]] = []
    has_stray_device = False
    for machine in without_prefixes(_JOINT.sub("\n", text)):
        for start, part in _parts(machine):
            if start and start.re is amd_clinfo.START:
                reports.append(amd_clinfo.read_amd_clinfo(start, part, notify))
            elif start:
                reports.append(clinfo_text.read_clinfo_text(start, part))
            has_stray_device |= _has_more_devices(part, len(reports[-1]) if start else 0)
            reports += json_reports.read_json_reports(part)
    if not reports:
        cause = next((cause for sign, cause in _OTHER_FILES if re.search(sign, text)), "it is in no known format")
        raise InputError(f"not a device report: {cause}; {_ADVICE}")
    if has_stray_device:
        raise InputError(f"it describes a device outside its reports, so the start of one is cut off; {_ADVICE}")
    return [device for report in reports for device in report]


def _read_standard_input() -> bytes:
    data = sys.stdin.buffer.read(SIZE_LIMIT + 1)
    if len(data) > SIZE_LIMIT:
        raise InputError(f"standard input: larger than the limit of {SIZE_LIMIT // MIB} MiB")
    return data


def _labelled(devices: list[Device]) -> list[Device]:
    """Devices of one name are told apart by their place in the list."""
    counts = Counter(device.own.name for device in devices)
    taken = set(counts)
    labelled = []
    for number, device in enumerate(devices, 1):
        label = device.own.name
        while counts[device.own.name] > 1 and label in taken:
            label += f" #{number}"
        taken.add(label)
        labelled.append(replace(device, label=label))
    return labelled


def _read_report(file: str, notify: Notify) -> list[Device]:
    name = "standard input" if file == "-" else file
    data = _read_standard_input() if file == "-" else read_limited(Path(file), SIZE_LIMIT)
    try:
        found = parse_report(data, lambda message: notify(f"{name}: {message}"))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    if not found:
        notify(f"{name} reports no device")
    return [replace(device, report=name) for device in found]


def read_reports(files: Sequence[str], notify: Notify) -> list[Device]:
    devices: list[Device] = []
    errors: list[InputError] = []
    for file in dict.fromkeys(files):
        try:
            devices += _read_report(file, notify)
        except InputError as error:
            errors.append(error)
    if errors:
        raise InputError("\n".join(map(str, errors)))
    return _labelled(devices)
