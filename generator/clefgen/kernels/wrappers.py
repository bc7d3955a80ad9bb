"""Takes OpenCL C out of the C++ quotes that let a host #include it. Every line keeps its number."""

import re
from collections.abc import Collection, Iterator

from clefgen.c_text import CText, Span, blanked

# What may stand before the quotes: nothing, or the start of a variable's definition.
_START = r"\s*(?:\w[\w\s:*&\[\]]*+[={]\s*)?"
_END = r"[\s};,]*"
_RAW_STRINGS = re.compile(rf'{_START}(?:"[ ]*"\s*)+{_END}')
_CALL = re.compile(r"\s*(\w+)\s*\(")


def unwrapped(text: str, macros: Collection[str]) -> tuple[str, str | None]:
    """The text of the kernels, and the name of the stringify macro if one wrapped them. None of `macros` is one."""
    scan = CText(text)
    code = blanked(scan.bare, ((one.start, one.end) for one in scan.directives))
    literals = [(start, end) for start, end in scan.literals if code[start] == '"']
    if all(text[start] == "R" for start, _ in literals) and _RAW_STRINGS.fullmatch(code):
        contents = ((text.index("(", start) + 1, text.rfind(")", start, end)) for start, end in literals)
        return _only(text, scan, [(span, text[slice(*span)]) for span in contents]), None
    calls = _calls(code)
    if not calls or calls[0][0] in macros or any(name != calls[0][0] for name, _ in calls):
        return text, None
    # The arguments of an ordinary macro are seldom whole declarations.
    if not any(re.search(r"[;{]|\\n", code[start:end]) for _, (start, end) in calls):
        return text, None
    pieces, line, done = [], 1, 0
    for _, (start, end) in calls:
        line, done = line + text.count("\n", done, start), start
        pieces.append(((start, end), _with_real_line_breaks(text[start:end], code[start:end], line)))
    return _only(text, scan, pieces), calls[0][0]


def _calls(code: str) -> list[tuple[str, Span]]:
    """The macro and the argument of each call, if the code has nothing else."""
    calls: list[tuple[str, Span]] = []
    start = re.match(_START, code)
    position = start.end() if start else 0
    while call := _CALL.match(code, position):
        depth = 1
        for bracket in re.compile(r"[()]").finditer(code, call.end()):
            depth += 1 if bracket[0] == "(" else -1
            if depth == 0:
                break
        else:
            return []
        calls.append((call[1], (call.end(), bracket.start())))
        position = bracket.end()
    return calls if re.fullmatch(_END, code[position:]) else []


def _only(text: str, scan: CText, pieces: list[tuple[Span, str]]) -> str:
    """The pieces, each in the place of its span, and the host's directives between them, which may choose one."""
    own = (one for one in scan.directives if not (one.keyword == "include" and "<" in one.argument))
    directives = [((one.start, one.end), text[one.start : one.end]) for one in own]
    parts: list[str] = []
    done = 0
    for (start, end), piece in sorted(pieces + directives):
        if start >= done:
            *lines, last = text[done:start].split("\n")
            parts += ("\n" * len(lines), " " * len(last), piece)
            done = end
    return "".join(parts) + "\n"


def _with_real_line_breaks(text: str, code: str, line: int) -> str:
    """Stringifying turns line breaks into blanks, and only a written \\n ends a directive. It starts in `line`."""
    without_comments = CText(text).code
    parts: list[str] = []
    has_code, is_directive = False, False
    for start, end in _between_escapes(code):
        bare = code[start:end]
        indent = bare[: len(bare) - len(bare.lstrip())]
        starts_directive = bare.startswith("#", len(indent))
        if has_code and bare.strip() and "\n" not in indent and (is_directive or starts_directive):
            parts.append(f"\n#line {line}\n")
        elif start:
            parts.append("  ")
        if starts_directive:
            body = slice(start + len(indent), start + len(bare.rstrip()))
            lines = (one.rstrip("\\") for one in without_comments[body].split("\n"))
            parts += (text[start : body.start], " \\\n".join(lines), text[body.stop : end])
        else:
            parts.append(text[start:end])
        line += text.count("\n", start, end)
        has_code = bool(bare.rpartition("\n")[2].strip()) or (has_code and "\n" not in bare)
        is_directive = starts_directive if bare.strip() else is_directive
    return "".join(parts)


def _between_escapes(bare: str) -> Iterator[Span]:
    start = 0
    for escape in re.finditer(r"\\n", bare):
        yield start, escape.start()
        start = escape.end()
    yield start, len(bare)
