"""Reads the text of a declaration: its signature and its comment, as the header spells them."""

import functools
import itertools
import re
from pathlib import Path

from clang.cindex import Cursor, CursorKind

CLASSES = {
    CursorKind.CLASS_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}
TEMPLATE_PARAMETERS = {
    CursorKind.TEMPLATE_TYPE_PARAMETER,
    CursorKind.TEMPLATE_NON_TYPE_PARAMETER,
    CursorKind.TEMPLATE_TEMPLATE_PARAMETER,
}

# What a caller needn't know: Clef's macros, most attributes, comments and namespaces.
_CLUTTER = re.compile(
    r"\bCLEF_[A-Z_]+\b|\[\[(?!deprecated).*?\]\]|\binline\b|\b(?:clef::)?detail::|(?<!/)//(?!/).*", re.MULTILINE
)


@functools.cache
def _content(path: str) -> bytes:
    return Path(path).read_bytes()


def _between(cursor: Cursor, start: int, end: int) -> str:
    return _content(cursor.location.file.name)[start:end].decode()


def text(cursor: Cursor) -> str:
    return _between(cursor, cursor.extent.start.offset, cursor.extent.end.offset)


def is_constructor(cursor: Cursor) -> bool:
    is_template = cursor.kind == CursorKind.FUNCTION_TEMPLATE
    has_class_name = is_template and cursor.spelling.split("<")[0] == cursor.semantic_parent.spelling
    return bool(cursor.kind == CursorKind.CONSTRUCTOR or has_class_name)


def is_deleted(cursor: Cursor) -> bool:
    """libclang tells this only of members that are no templates."""
    # The extent of a deleted function may or may not take in the `= delete`.
    rest = _content(cursor.location.file.name)[cursor.extent.end.offset :]
    return bool(re.search(r"=\s*delete$", text(cursor)) or re.match(rb"\s*=\s*delete\b", rest))


def is_defaulted(cursor: Cursor) -> bool:
    """libclang tells this only of members."""
    rest = _content(cursor.location.file.name)[cursor.extent.end.offset :]
    return bool(re.search(r"=\s*default$", text(cursor)) or re.match(rb"\s*=\s*default\b", rest))


def parameters(function: Cursor) -> list[Cursor]:
    return [child for child in function.get_children() if child.kind == CursorKind.PARM_DECL]


def head_end(cursor: Cursor) -> int:
    """The offset at which a function's body or initializers start, or a class's bases or members."""
    bodies = [child for child in cursor.get_children() if child.kind == CursorKind.COMPOUND_STMT]
    # Once a defaulted function is used, Clang gives it a body, which it places within the word `default`.
    is_written = bodies and text(bodies[0]).startswith("{")
    end: int = bodies[0].extent.start.offset if is_written else cursor.extent.end.offset
    if cursor.kind in CLASSES or is_constructor(cursor):
        start: int = max(one.extent.end.offset for one in parameters(cursor)) if parameters(cursor) else 0
        start = max(start, cursor.location.offset)
        opener = rb"\s:\s|\{" if cursor.kind in CLASSES else rb"\s:\s"
        if found := re.compile(opener).search(_content(cursor.location.file.name), start, end):
            return found.start()
    return end


def tidy(code: str) -> str:
    """Without clutter. Only an enum keeps its lines, for the comments of its enumerators."""
    code = re.sub(r"std::type_identity_t<(\w+)>", r"\1", _CLUTTER.sub("", code))
    code = re.sub(r" ?/\*(\w+)\*/(?=[,)])", r" \1", code)
    return code.strip() if code.startswith("enum") else " ".join(code.split())


def signature(cursor: Cursor) -> str:
    head = tidy(_between(cursor, cursor.extent.start.offset, head_end(cursor)))
    head = re.sub(r" = (?:default|delete)$", "", head)
    return head + (" = delete;" if is_deleted(cursor) else ";")


def comment(cursor: Cursor) -> str:
    """The `///` lines before the declaration, or the `///<` after it."""
    lines = (line.strip() for line in (cursor.raw_comment or "").splitlines())
    return "\n".join(re.sub(r"^///<? ?", "", line) for line in lines if line.startswith("///"))


def _lines_above(cursor: Cursor) -> list[str]:
    """The nearest first."""
    return _between(cursor, 0, cursor.extent.start.offset).split("\n")[-2::-1]


def comment_above(cursor: Cursor) -> str:
    """For a using-declaration, to which Clang attaches no comment."""
    lines = itertools.takewhile(lambda line: line.startswith("///"), map(str.strip, _lines_above(cursor)))
    return "\n".join(line[4:] for line in reversed(list(lines)))


def follows_directly(cursor: Cursor) -> bool:
    """Whether no blank line parts it from the code above."""
    code = (line.strip() for line in _lines_above(cursor) if not line.lstrip().startswith("//"))
    return bool(next(code, ""))


def file_comment(header: Path) -> str:
    """The `//` lines that open a header."""
    lines = itertools.takewhile(lambda line: line.startswith("//"), header.read_text(encoding="utf-8-sig").splitlines())
    return "\n".join(line[3:] for line in lines)
