"""Finds the text of kernels: in files of their own, in the headers that those include, and inside host code."""

import re
from bisect import bisect
from collections.abc import Iterator
from copy import copy
from functools import cached_property, lru_cache

from clefgen.audit.source.byte_arrays import byte_arrays, is_mostly_escapes, plain, unescaped
from clefgen.audit.source.files import CodeBase, is_kernel_file
from clefgen.audit.source.text import File, Unit, bracket_balance
from clefgen.c_text import Span, blanked, replaced

ENTRY_POINT = re.compile(r"kernel\s+(?:void|__attribute__)\b")
_PRAGMA = re.compile(r"#[ \t]*pragma[ \t]+OPENCL\b")
_SURELY_OPENCL = re.compile(
    rf"{ENTRY_POINT.pattern}|OPENCL\s+EXTENSION|get_(?:global|local)_id\s*\(|__(?:global|constant|kernel)\s"
)
_LIKE_CODE = re.compile(r"[;{}][ \t]*$|^[ \t]*#[ \t]*(?:if|el|endif|define|undef|include|pragma|error)", re.MULTILINE)
_OTHER_LANGUAGE = re.compile(r"__(?:global|device|shared)__|#version\s|metal_stdlib")
_ESCAPE = re.compile(r"\\\\\\n|\\.", re.DOTALL)
_ESCAPED = {"\\\\\\n": "  \\\n", "\\n": " \n", '\\"': ' "', "\\'": " '", "\\\\": " \\"}
_OF_AN_INSTANCE = re.compile(r"SourcePiece>? before_")
_USERS_PIECES = re.compile(r"SourcePiece (?:sources|headers)\[\][^;]*")
_LONGEST_GAP = 200
_PARENTHESIS = re.compile(r"[()]")
_MACRO_CALLED = re.compile(r"\b[A-Z_][A-Z0-9_]*\Z")


def _content(literal: str) -> str:
    """What the literal stands for, with each character where it is written."""
    if literal.startswith("R"):
        opening = literal.find("(") + 1
        return (" " * opening + literal[opening : 1 - opening]).ljust(len(literal))
    inside = literal[1:].removesuffix('"')
    return f" {_ESCAPE.sub(lambda escape: _ESCAPED.get(escape[0], '  '), inside)}".ljust(len(literal))


def _runs(unit: Unit) -> Iterator[list[Span]]:
    """The literals that stand side by side."""
    run: list[Span] = []
    for first, last in unit.literals:
        if run and unit.code[run[-1][1] : first].strip(" \t\n\\"):
            yield run
            run = []
        run.append((first, last))
    if run:
        yield run


def strings(unit: Unit) -> Iterator[tuple[int, str]]:
    """Each run of adjacent literals as one text that ends a line, with its offset."""
    for run in _runs(unit):
        start, end = run[0][0], run[-1][1]
        if unit.code[start] == '"' and is_mostly_escapes(unit.code[start:end]):
            text = plain("".join(unescaped(unit.code[first + 1 : last - 1]) for first, last in run))
            unit.file.add_words(text)
            yield start, f" {text}"[: end - start - 1] + "\n"
        else:
            pieces = ((first - start, _content(unit.code[first:last])) for first, last in run)
            yield start, replaced(" " * (end - start), pieces)[:-1] + "\n"


def _in_bytes(file: File) -> list[tuple[int, str]]:
    """The arrays of bytes that spell code."""
    arrays = ((start, f" {text}\n") for start, text in byte_arrays(file) if not _OTHER_LANGUAGE.search(text))
    found = [
        (start, text)
        for start, text in arrays
        if _is_text(text) and (_LIKE_CODE.search(text) or _SURELY_OPENCL.search(text))
    ]
    for _, text in found:
        file.add_words(text)
    return found


def _is_text(text: str) -> bool:
    return "".join(text.split()).isprintable() and text.count("?") * 10 < len(text)


@lru_cache(maxsize=64)
def stringified(unit: Unit) -> list[Span]:
    """The arguments of each macro that is anywhere given a kernel, as in STRINGIFY(kernel void f() {})."""
    entry_points = [match.start() for match in ENTRY_POINT.finditer(unit.bare) if not unit.directive_at(match.start())]
    if not entry_points:
        return []
    calls: list[tuple[Span, str]] = []
    opened: list[int] = []
    for match in _PARENTHESIS.finditer(unit.bare):
        if match[0] == "(":
            opened.append(match.start())
        elif opened and (name := _MACRO_CALLED.search(unit.before(start := opened.pop(), 60))):
            calls.append(((start, match.end()), name[0]))
    names = {name for (start, end), name in calls if bisect(entry_points, start) < bisect(entry_points, end - 1)}
    return sorted(span for span, name in calls if name in names and not unit.directive_at(span[0]))


class Kernels:
    """What a device's compiler may see of each file."""

    def __init__(self, base: CodeBase) -> None:
        self.units: dict[File, Unit] = {}
        self.doubtful: set[Unit] = set()
        """Strings that look like code, in a file where nothing shows that they are OpenCL C."""
        self.only_included: set[Unit] = set()
        for file in base.files:
            if unit := self._own_text(file):
                self.units[file] = unit
        for unit in [one for one in self.units.values() if one not in self.doubtful]:
            for file in base.included_by(unit):
                if file not in self.units:
                    self.units[file] = _whole(file)
                    self.only_included.add(self.units[file])

    @cached_property
    def sure(self) -> list[Unit]:
        return [unit for unit in self.units.values() if unit not in self.doubtful]

    def _own_text(self, file: File) -> Unit | None:
        if is_kernel_file(file):
            if file.words.isdisjoint(("kernel", "__kernel", "void")) and (arrays := _in_bytes(file)):
                return _embedded(file, arrays, is_whole_file=False)
            # A file that is one literal is written to be included in the host's code.
            is_quoted = file.host.literals and not file.host.code[: file.host.literals[0][0]].strip()
            return _embedded(file, list(strings(file.host)), is_whole_file=True) if is_quoted else _whole(file)
        if file.is_typed_kernels and _OF_AN_INSTANCE.search(file.host.bare):
            return _embedded(file, list(_users_text(file.host)), is_whole_file=False)
        arrays = _in_bytes(file)
        if not arrays and '"' not in file.text and file.words.isdisjoint(("kernel", "__kernel", "OPENCL")):
            return None
        host = file.host
        arguments = stringified(host)
        if not arguments and _is_kernel_code(host):
            return _whole(file)
        pieces = [*arrays, *_code_strings(host)]
        code = blanked(host.code, ((one.start, one.end) for one in host.directives)) if arguments else ""
        code = _with_line_breaks(code, host)
        pieces += ((start, f"\n{code[start + 1 : end - 1]}\n") for start, end in arguments)
        if not pieces:
            return None
        unit = _embedded(file, sorted(pieces), is_whole_file=False)
        if not _SURELY_OPENCL.search(unit.code):
            self.doubtful.add(unit)
        return unit


def _users_text(host: Unit) -> Iterator[tuple[int, str]]:
    """That of typed kernels, without what is added for each argument of a template: the C++ chooses among those."""
    arrays = [match.span() for match in _USERS_PIECES.finditer(host.bare)]
    return (piece for piece in _code_strings(host) if any(start < piece[0] < end for start, end in arrays))


def _code_strings(host: Unit) -> Iterator[tuple[int, str]]:
    """The strings that look like code, and those that follow while a bracket of that code is open."""
    depth = end = 0
    for start, text in strings(host):
        is_next_line = end > 0 and start - end < _LONGEST_GAP and host.bare[end:start].strip() == "," and "{" in text
        goes_on = is_next_line or (depth > 0 and start - end < _LONGEST_GAP)
        if (goes_on or _LIKE_CODE.search(text) or _SURELY_OPENCL.search(text)) and not _OTHER_LANGUAGE.search(text):
            depth, end = (depth if goes_on else 0) + bracket_balance(text), start + len(text)
            yield start, text


def _is_kernel_code(host: Unit) -> bool:
    entry_points = (match.start() for match in ENTRY_POINT.finditer(host.bare))
    return _PRAGMA.search(host.bare) is not None or any(not host.directive_at(at) for at in entry_points)


def _with_line_breaks(code: str, host: Unit) -> str:
    """Stringified code spells out the line break before a directive, as the preprocessor drops the real ones."""
    return replaced(code, ((match.start(), " \n") for match in re.finditer(r"\\n", host.bare))) if code else code


def _whole(file: File) -> Unit:
    if "\\n" in file.host.bare:
        return Unit(file, _with_line_breaks(file.host.code, file.host), is_kernel=True)
    unit = copy(file.host)
    unit.is_kernel = True
    return unit


def _embedded(file: File, pieces: list[tuple[int, str]], *, is_whole_file: bool) -> Unit:
    # Each string starts a line, so that a directive may stand first in it.
    lines = ((start, f"\n{text[1:]}") for start, text in pieces)
    unit = Unit(file, replaced(" " * len(file.text), lines), is_kernel=True, is_embedded=not is_whole_file)
    unit.pieces = [(start, start + len(text)) for start, text in pieces] if unit.is_embedded else []
    return unit
