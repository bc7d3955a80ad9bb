"""The model to text: the checks that the device makes, and the header."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from clefgen.kernels.assumptions import assumptions
from clefgen.kernels.model import Body, Field, Program, integer
from clefgen.kernels.sources import File, Sources

# MSVC takes 16,380 bytes in one literal, and 65,535 in a run of them. A character may take four bytes.
_LITERAL_LENGTH = 1000
_PIECE_LENGTH = 14000
_ESCAPES = {"\n": r"\n", "\t": r"\t", '"': r"\"", "\\": r"\\", "?": r"\?"}


@dataclass(frozen=True)
class Piece:
    """A part of an embedded file, which is short enough for any compiler."""

    name: str
    literals: list[str]


def definitions(defines: Mapping[str, str]) -> str:
    """Each yields to a build option of the same name."""
    return "".join(
        f"#ifndef {name.partition('(')[0]}\n#define {name} {value}\n#endif\n" for name, value in defines.items()
    )


def checks(name: str, program: Program) -> str:
    """OpenCL C that compiles only where the program has the types that the header gives it."""
    return _render("checks.cl.j2", name=name, program=program, assumptions=assumptions(program))


def header(name: str, program: Program, sources: Sources, start: str, ending: str, std: str | None) -> str:
    def embedded(file: File) -> tuple[str, str]:
        return file.name, file.redirected(lambda other: f"<{other.name}>")

    given = [(f"what {name} defines", start)] if start else []
    given += [*map(embedded, sources.given), (f"what clefgen kernels assumed of {name}", ending)]
    headers = [embedded(file) for file in sources.headers]
    return _render(
        "header.hpp.j2",
        name=name,
        program=program,
        files=[file.name for file in sources.given],
        sources=[piece for file in given for piece in _pieces(*file)],
        headers=[piece for file in headers for piece in _pieces(*file)],
        std=std,
        digest=hashlib.sha256(ascii((given, headers, std)).encode()).hexdigest()[:8],
    )


def _render(template: str, **variables: object) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(literal=_literal, comment_lines=_comment_lines, integer=integer)
    environment.globals.update(member_type=_member_type)
    environment.tests.update(body=lambda member: isinstance(member, Body))
    return environment.get_template(template).render(variables)


def _pieces(name: str, text: str) -> Iterator[Piece]:
    literals: list[str] = []
    length = 0
    for part in re.findall(rf"[^\n]{{0,{_LITERAL_LENGTH}}}\n|[^\n]{{1,{_LITERAL_LENGTH}}}", text):
        if length > _PIECE_LENGTH:
            yield Piece(name, literals)
            literals, length = [], 0
        literals.append(part)
        length += len(part)
    yield Piece(name, literals)


def _literal(text: str) -> str:
    """Plain ASCII, so that no compiler's character set changes it. Two question marks could start a trigraph."""
    octets = text.encode(errors="surrogateescape").decode("latin-1")
    escaped = re.sub(r'[^ -~]|["\\]|(?<=\?)\?', lambda c: _ESCAPES.get(c[0], f"\\{ord(c[0]):03o}"), octets)
    return f'"{escaped}"'


def _comment_lines(text: str) -> list[str]:
    """Lines that are safe after `//`. A backslash at the end of one, or its trigraph, would swallow the next."""
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in text.split("\n") if text)
    return [line.replace("??/", "?? /").rstrip("\\ ") for line in lines]


def _member_type(field: Field, siblings: list[Field], namespace: str) -> str:
    cpp = field.type.cpp
    if any(sibling.cpp == cpp for sibling in siblings):
        cpp = f"::{namespace}::{cpp}"
    if field.is_unaligned:
        return f"{f'alignas({field.align}) ' if field.align > 1 else ''}clef::Unaligned<{cpp}>"
    return cpp if field.align == field.type.align and field.type.host_aligns_it else f"alignas({field.align}) {cpp}"
