"""Reads C, C++ and OpenCL C files as far as the audit needs: it tells code from comments and strings."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from clefgen.files import MIB, read_limited

SIZE_LIMIT = 64 * MIB

# Every branch that starts also matches, even if the file ends inside it, so the scan stays linear.
NOT_CODE = re.compile(
    r"""
      //[^\n\\]*(?:\\.?[^\n\\]*)*
    | /\*.*?(?:\*/|\Z)
    | "(?<=R")(?P<delimiter>[^\s()\\"]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)
    | "[^"\\\n]*(?:\\.[^"\\\n]*)*"?
    | '(?:[^'\\\n]|\\.)'
    """,
    re.VERBOSE | re.DOTALL,
)


def decode(data: bytes) -> str:
    """UTF-8, -16 or -32, with or without a byte order mark, and any line ending."""
    return data.decode(json.detect_encoding(data), errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_limited(path, SIZE_LIMIT))


def blank(text: str) -> str:
    return " " + "\n" * text.count("\n")


def code_of(text: str, string: Callable[[str], str] = blank) -> str:
    """Blanks the comments and passes each string literal through `string`. Lines keep their numbers."""
    return NOT_CODE.sub(lambda match: string(match[0]) if match[0][0] == '"' else blank(match[0]), text)
