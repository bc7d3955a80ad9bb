"""The model to text: the checks that the device makes, and the header."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from clefgen.kernels.assumptions import assumptions, is_declarable_anywhere, presence
from clefgen.kernels.branches import Branches
from clefgen.kernels.instances import Entry, Instance, Template
from clefgen.kernels.model import EXTENSIONS, Body, Field, Program, digest, integer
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


@dataclass(frozen=True)
class Build:
    """An instance, with the text that goes before the files and after them."""

    instance: Instance
    before: str
    after: str


@dataclass(frozen=True)
class Header:
    name: str
    sources: Sources
    branches: Branches
    std: str | None
    template: Template | None
    builds: list[Build]
    entries: list[Entry]
    includes: list[str]
    """The headers that it takes types from."""


def definitions(defines: Mapping[str, str], fixed: Mapping[str, str]) -> str:
    """Each of `defines` yields to a build option of the same name."""
    return "".join(
        f"#ifdef {name}\n#error {name} is the template argument of these kernels, so no build option may define it\n"
        f"#endif\n#define {name} {value}\n"
        for name, value in fixed.items()
    ) + "".join(
        f"#ifndef {name.partition('(')[0]}\n#define {name} {value}\n#endif\n" for name, value in defines.items()
    )


def checks(name: str, program: Program) -> str:
    """OpenCL C that compiles only where the program has the types that the header gives it."""
    return _render(
        "checks.cl.j2",
        name=name,
        kernels=[kernel for kernel in program.kernels if kernel.signature],
        assumptions=assumptions(program),
        presence=presence,
        is_declarable_anywhere=is_declarable_anywhere,
        extensions=EXTENSIONS,
    )


def single_header(header: Header) -> str:
    embedded = _embedded(header)
    return _header(header, digest(embedded)[:8], embedded)


def header_and_source(header: Header, source_name: str) -> tuple[str, str]:
    """A header that a kernel's body has no part in, and a source file with all that it leaves out."""
    own = digest(source_name, _header(header, "", None))[:8]
    source = _render("source.cpp.j2", header=header, digest=own, embedded=_embedded(header, inline=""))
    return _header(header, own, None), source


def imported_types(header: str) -> dict[str, str]:
    """The C++ names of the structs, unions and enums of a generated header, by their identity."""
    return dict(re.findall(r"^// Type (\w+) is (\S+)$", header, re.MULTILINE))


def _header(header: Header, own_digest: str, embedded: str | None) -> str:
    programs = [build.instance.program for build in header.builds]
    # Hosts give their macros names in capitals, and may even share the kernels' own macros.
    capitals = {name for program in programs for name in program.names if name.isupper()}
    macros = sorted(capitals.union(constant.cpp for program in programs for constant in program.constants))
    types = {one.identity: one.cpp for program in programs for one in program.named_types}
    return _render(
        "header.hpp.j2",
        header=header,
        name=header.name,
        files=", ".join(file.name for file in header.sources.given),
        defaults=programs[0].defaults,
        T=max((program.template_parameter for program in programs), key=len),
        macros=macros,
        types=types,
        digest=own_digest,
        embedded=embedded,
    )


def _embedded(header: Header, inline: str = "inline ") -> str:
    def pieces(files: list[File]) -> list[Piece]:
        texts = (file.redirected(lambda other: f"<{other.name}>", header.branches.insertions(file)) for file in files)
        return [piece for file, text in zip(files, texts, strict=True) for piece in _pieces(file.name, text)]

    return _render(
        "embedded.j2",
        header=header,
        sources=pieces(header.sources.given),
        headers=pieces(header.sources.headers),
        pieces_of=lambda name, text: list(_pieces(name, text)) if text else [],
        inline=inline,
    )


def _render(template: str, **variables: object) -> str:
    return _environment().get_template(template).render(variables)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        literal=_literal, message=_message, comment_lines=_comment_lines, integer=integer, bits=_bits
    )
    environment.globals.update(member_type=_member_type)
    environment.tests.update(body=lambda member: isinstance(member, Body))
    return environment


def _bits(indices: Iterable[int]) -> str:
    return bin(sum(1 << index for index in indices if index < 64))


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


def _message(text: str) -> str:
    """A literal for a static assertion, in which Clang allows no numeric escape."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", "".join(c if c.isprintable() else " " for c in text)) + '"'


def _comment_lines(text: str) -> list[str]:
    """Lines that are safe after `//`. A backslash at the end of one, or its trigraph, would swallow the next."""
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in text.split("\n") if text)
    return [line.replace("??/", "?? /").rstrip("\\ ") for line in lines]


def _member_type(field: Field, siblings: list[Field], namespace: str) -> str:
    cpp = field.type.cpp
    if any(sibling.cpp == field.type.name for sibling in siblings):
        cpp = f"::{namespace}::{cpp}"
    if field.is_unaligned:
        return f"{f'alignas({field.align}) ' if field.align > 1 else ''}clef::Unaligned<{cpp}>"
    return cpp if field.align == field.type.align and field.type.host_aligns_it else f"alignas({field.align}) {cpp}"
