"""Turns saved reports into devices, whichever tool wrote them."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clefgen.audit import clinfo_text, json_reports
from clefgen.audit.c_text import decode
from clefgen.audit.device import Device
from clefgen.errors import InputError
from clefgen.files import MIB, read_limited
from clefgen.sources import Notify

SIZE_LIMIT = 16 * MIB

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_ADVICE = "save the whole output of `clef-info --json`, `clinfo`, `clinfo --raw` or `clinfo --json`"
_OTHER_FILES = (
    (r"\A\s*\Z", "it is empty"),
    (r"\A%PDF|\APK\x03\x04|\A\{\\rtf|\x00", "it is not plain text"),
    (r"(?i)\A\s*<(?:!doctype|html|\?xml)", "it is HTML or XML"),
    (r"Number of platforms:", "it is from AMD's program called clinfo, which has another format"),
    (r"Platform #0: ", "it is from `clinfo --list`, which gives no extensions"),
    (r"(?i)command not found|is not recognized as", "it holds a shell's error message"),
    (r"Device Name|Device Extensions", "it lacks clinfo's first line, so its start is cut off"),
    (r"Platform 0: ", "it is clef-info's text, not its JSON"),
    (r"CL_(?:DEVICE|PLATFORM)_[A-Z]", "its start is cut off"),
)


def parse_report(data: bytes) -> list[Device]:
    # Terminals add colours, and web pages turn spaces into unbreakable ones.
    text = _COLOUR.sub("", decode(data)).replace("\N{NO-BREAK SPACE}", " ")
    has_text, has_json = clinfo_text.START.search(text), json_reports.START.search(text)
    if not has_text and not has_json:
        cause = next((cause for sign, cause in _OTHER_FILES if re.search(sign, text)), "it is in no known format")
        raise InputError(f"not a device report: {cause}; {_ADVICE}")
    if has_text and has_json and '"platforms"' in text:
        raise InputError("it holds both a text report and a JSON one; give each a file of its own")
    return clinfo_text.read_clinfo_text(text) if has_text else json_reports.read_json_reports(text)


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


def read_reports(files: Sequence[str], notify: Notify) -> list[Device]:
    devices: list[Device] = []
    for file in dict.fromkeys(files):
        name = "standard input" if file == "-" else file
        data = _read_standard_input() if file == "-" else read_limited(Path(file), SIZE_LIMIT)
        try:
            found = parse_report(data)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        if not found:
            notify(f"{name} reports no device")
        devices += (replace(device, report=name) for device in found)
    return _labelled(devices)
