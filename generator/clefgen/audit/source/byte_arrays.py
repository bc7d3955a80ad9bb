"""Reads texts that a build has embedded as numbers: `0x6b, 0x65, ...`, `'k', 'e', ...` or "\\x6b\\x65"."""

import codecs
import re
import warnings
from collections.abc import Iterator

from clefgen.audit.source.text import File
from clefgen.files import decode, unix_lines

_CAST = r"(?:\([a-z_8 :]{4,20}\)\s*+|[a-z][a-z_8 :<>]{3,30}+[({]\s*+)?"
_BYTE = r"-?(?:0[xX][0-9a-fA-F]{1,2}|[0-9]{1,4})(?=[uU]?\b)[uU]?|'(?:\\.[0-9a-fA-F]{0,2}|[^'\\])'"
_END = r"(?:[)}](?=\s*+[,}]))?[\s\\]*+(?:,[\s\\]*+|(?=\})|\Z|(?<=\n))"
_ARRAY = re.compile(rf"(?:\{{|\A|define \w+)[\s\\]*+((?:{_CAST}(?:{_BYTE}){_END}){{16,}}+)")
_ELEMENT = re.compile(rf"{_CAST}({_BYTE})")
_NUMERIC_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]|[0-7]{2})")
# Any text has a space.
_SPACES = ("0x20", "0X20", "32", "040", "0040", "0x20u", "0x20U", "32u")


def unescaped(literal: str) -> str:
    with warnings.catch_warnings(action="ignore"):
        return codecs.decode(literal.encode(), "unicode_escape", "replace")


def is_mostly_escapes(literals: str) -> bool:
    return "\\" in literals and len(_NUMERIC_ESCAPE.findall(literals)) * 16 > len(literals)


def plain(text: str) -> str:
    """In ASCII, with "\\n" for every line ending."""
    return unix_lines(text.replace("\0", "\n")).encode("ascii", "replace").decode()


def byte_arrays(file: File) -> Iterator[tuple[int, str]]:
    """The offset and the text of each array of bytes. A text is always shorter than the numbers that spell it."""
    if file.words.isdisjoint(_SPACES) and "' '," not in file.text and "'\\x20'" not in file.text:
        return
    code = file.host.code
    for array in _ARRAY.finditer(code):
        # The scanner blanks characters, so they are read from the file's own text.
        spellings = (
            _ELEMENT.match(file.text, one.start(1)) if one[1][0] == "'" else one
            for one in _ELEMENT.finditer(code, *array.span(1))
        )
        data = bytes(_value(one[1]) & 0xFF for one in spellings if one)
        yield array.start(1), plain(decode(data))


def _value(spelling: str) -> int:
    if spelling[0] == "'":
        return ord(unescaped(spelling[1:-1])[0])
    digits = spelling.rstrip("uU")
    return int(digits, 16 if "x" in digits.lower() else 8 if re.fullmatch(r"0[0-7]+", digits) else 10)
