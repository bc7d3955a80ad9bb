"""Types in OpenCL C that needs nothing of the user's files, so that other programs can use them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from clefgen.kernels.model import EXTENSIONS, Body, Enumerator, Field, Type, digest, integer


def with_enumerators(enum: Type, underlying: Type, enumerators: Iterable[Enumerator]) -> Type:
    """The enum as its underlying integer, with a constant for each enumerator."""
    constants = (_users_name(one.c, f"enum {{ {one.c} = {integer(one.value)} }};") for one in enumerators)
    return replace(enum, portable=underlying.portable, definitions=tuple(constants))


def with_body(record: Type, name: str, body: Body) -> Type:
    """The record under a name that only this layout has. `name` is the user's, and empty if there is none."""
    needed = dict.fromkeys(text for field in body.fields for text in _needs(field.type))
    text = _braces(body)
    unique = f"clef_{re.sub(r'[^A-Za-z0-9]', '', name)}_{digest(name, text)[:8]}"
    own = [_guarded(f"CLEF_HAS_{unique}", f"typedef {text} {unique};")]
    if name:
        own.append(_users_name(name, f"typedef {unique} {name};"))
    return replace(record, portable=unique, definitions=(*needed, *own))


def _needs(member: Type) -> Iterator[str]:
    if extension := EXTENSIONS.get(member.portable.rstrip("0123456789")):
        yield f"#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n"
    yield from member.definitions


def _braces(body: Body) -> str:
    members = " ".join(f"{_braces(one) if isinstance(one, Body) else _member(one)};" for one in body.members)
    return f"{body.keyword} __attribute__((aligned({body.align}))) {{ {members} }}"


def _member(field: Field) -> str:
    text = f"{field.type.portable} {field.c}{field.type.brackets}"
    if field.align == field.type.align:
        return text
    return f"{text} __attribute__(({'packed, ' * field.is_unaligned}aligned({field.align})))"


def _users_name(name: str, definition: str) -> str:
    return _guarded(f"CLEF_HAS_NAME_{name}", definition)


def _guarded(guard: str, definition: str) -> str:
    return f"#ifndef {guard}\n#define {guard}\n{definition}\n#endif\n"
