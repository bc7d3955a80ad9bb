"""Lays out C++ text. Formatting here, not with clang-format, keeps the output the same on every machine."""

import re
from collections.abc import Iterable

WIDTH = 120
_INDENT = 4


def wrap(head: str, items: Iterable[str], tail: str, depth: int = 0) -> str:
    """A comma-separated list that starts `depth` levels in: on one line if it fits, else packed below its head."""
    items = list(items)
    line = f"{head}{', '.join(items)}{tail}"
    if depth * _INDENT + len(line) <= WIDTH or not items:
        return line
    margin = " " * (depth + 1) * _INDENT
    lines = [head, margin]
    for piece in [*(f"{item}," for item in items[:-1]), items[-1] + tail]:
        if lines[-1] != margin and len(lines[-1]) + len(piece) > WIDTH:
            lines.append(margin)
        lines[-1] += f"{piece} "
    return "\n".join(line.rstrip() for line in lines)


def literal(value: int, c_type: str) -> str:
    if value < 0:
        is_signed = c_type in ("int", "cl_int", "cl_long", "std::intptr_t")
        return str(value) if is_signed else f"static_cast<{c_type}>({value})"
    if c_type == "cl_long" and value >= 1 << 63:
        return f"static_cast<cl_long>(0x{value:X})"
    return f"0x{value:X}"


def last_name(qualified: str) -> str:
    return qualified.rpartition("::")[2]


def tidy(text: str) -> str:
    """Lets a template end each item with a blank line, without caring which item is the last."""
    text = re.sub(r"\n{3,}", "\n\n", text)
    return re.sub(r"\n\n( *\};?\n)", r"\n\1", text).rstrip("\n") + "\n"
