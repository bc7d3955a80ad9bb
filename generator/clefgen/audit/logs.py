"""Takes reports out of a log, which puts a time or a machine's name before each line.

No log's format is known here. Whatever stands before a line that every report has is the prefix of its other lines too.
"""

import re
from collections import Counter

from clefgen.errors import InputError

PREFIX_LIMIT = 1000

_SURE_LINE = re.compile(
    r"""^([^\n"{}]{0,200}?)(?:
        (?:Number\ of\ platforms:?|\#PLATFORMS)[^\S\n]+[0-9]
      | (?:Device\ Version|(?:\[[^\]\n/]{0,40}/[0-9]+\][^\S\n]*)?CL_DEVICE_VERSION)[^\S\n]+OpenCL
      | (?:\{[^\S\n]*)?"(?:platforms|format)"[^\S\n]*:
    )""",
    re.M | re.VERBOSE,
)
# What changes from line to line of one machine: a time, a date, or seconds elapsed. Quotation marks name no machine.
_NO_NAME = re.compile(r"\d+:\d[\d:.,]*|\d{4}[-/]\d\d[-/]\d\d|(?<![\d.])\d+\.\d+(?![\d.])|\d{6,}|[\s>`]")
# A prefix that comes less often is a line's number, or a prompt, and names no machine either.
_FEWEST_LINES = 3


def _pattern(prefix: str) -> str:
    """Matches the prefix with any other numbers and spacing."""
    words = re.findall(r"\d+|[^\d\s]+", prefix)
    return r"[^\S\n]*".join(r"\d+(?!\d)" if word.isdecimal() else re.escape(word) for word in words)


def without_prefixes(text: str) -> list[str]:
    """A text for each machine, since a log may interleave their lines."""
    patterns = set(map(_pattern, set(_SURE_LINE.findall(text)))) - {""}
    if not patterns:
        return [text]
    if len(patterns) > PREFIX_LIMIT:
        raise InputError(f"its lines have more than the limit of {PREFIX_LIMIT:,} different prefixes")
    prefix = re.compile(rf"[^\S\n]*(?:{'|'.join(sorted(patterns, key=len, reverse=True))})|")
    lines: list[tuple[str, str]] = []
    for line in re.findall(r".*\n|.+", text):
        length = found.end() if (found := prefix.match(line)) else 0
        lines.append((_NO_NAME.sub("", line[:length]), line[length:]))
    counts = Counter(machine for machine, _ in lines)
    texts: dict[str, list[str]] = {}
    for machine, line in lines:
        texts.setdefault(machine if counts[machine] >= _FEWEST_LINES else "", []).append(line)
    return list(map("".join, texts.values()))
