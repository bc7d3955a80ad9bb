"""What the two programs called clinfo have in common: lines of a label and a value, and lists that run over lines."""

import re
from collections.abc import Mapping
from functools import cache

from clefgen.audit.device import Description, describe, unpack_revision
from clefgen.errors import InputError

Record = tuple[str, list[str]]
Fields = dict[str, list[str]]

LINE_START = r"^(?:[^\S\n]|[>`]){0,40}"
"""Matches the indentation, quotation marks or code fence before a line's first word."""
RAW_TAG = r"(?:\[[^\]\n]{0,40}\][^\S\n]*)?"
"""Matches the [POCL/0] that `clinfo --raw` puts before a label."""

_QUOTING = re.compile(r"[\s>]*")
_LISTS = re.compile(r"_EXTENSIONS|_C_FEATURES|_C_ALL_VERSIONS")
_MORE_NAMES = re.compile(r"cl(?:es)?_\w+(?:\s+\w+_\w+)*|(?:\w+_\w+|OpenCL C)[:\s]+0(?:x.*|\s.*|)")
_REST_OF_A_NAME = re.compile(r"[a-z0-9_]+(?:\s+cl(?:es)?_|:0x)|[a-z0-9]*_[a-z0-9_]*\Z")
_REVISION = re.compile(r"(?<!\S)(\w+)[:\s]+(0x[0-9a-fA-F]{1,8}|0)(?!\S)")


@cache
def _labelled_line(labels: tuple[str, ...]) -> re.Pattern[str]:
    """Pasting may squeeze the columns together, so a label is known by its words and not by its width."""
    longest_first = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    return re.compile(rf"{RAW_TAG}({longest_first}|CL_[A-Z0-9_]+|#[A-Z]+)(?:\s+(.*))?")


def records(text: str, labels: Mapping[str, str]) -> list[Record]:
    """Each line that has one of the labels or a C name, by its C name, with its value's lines."""
    labelled = _labelled_line(tuple(labels))
    found: list[Record] = []
    open_list: list[str] | None = None
    for line in text.split("\n"):
        quoting = _QUOTING.match(line)
        line = line[quoting.end() if quoting else 0 :].rstrip().removesuffix("```").rstrip()
        if match := labelled.fullmatch(line):
            key = labels.get(match[1], match[1]).replace("_WITH_VERSION_KHR", "_WITH_VERSION")
            found.append((key, [match[2] or ""]))
            open_list = found[-1][1] if _LISTS.search(key) else None
        elif open_list is not None and _MORE_NAMES.fullmatch(line):
            open_list.append(line)
        elif open_list is not None and _REST_OF_A_NAME.match(line):
            if not text.endswith(line):
                raise InputError(
                    f"a list of extensions is wrapped inside a name, at {line[:30]!r}; use `clinfo > FILE`"
                )
        elif line:
            open_list = None
    return found


def device_count(lines: list[str]) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", lines[0]):
        raise InputError(f"cut off or damaged: {lines[0][:60]!r} stands where the number of devices should")
    return int(lines[0])


def revisions(kind: str, fields: Fields) -> dict[str, str]:
    listed = " ".join(fields.get(f"CL_{kind}_EXTENSIONS_WITH_VERSION", ()))
    if listed.startswith("<"):
        return {}
    return {name: unpack_revision(int(packed, 16)) for name, packed in _REVISION.findall(listed)}


def describe_fields(kind: str, fields: Fields) -> Description:
    return describe(kind, {key: " ".join(lines) for key, lines in fields.items()}, revisions(kind, fields))
