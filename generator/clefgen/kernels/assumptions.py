"""What the header takes for granted, as conditions for the device's compiler."""

from collections.abc import Iterator
from dataclasses import dataclass

from clefgen.kernels.model import Alias, Enum, Field, Program, Record, Type, integer

_DEVICE_SIZED = ("bool", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t")


@dataclass(frozen=True)
class Assumption:
    words: str
    conditions: tuple[str, ...]


def assumptions(program: Program) -> list[Assumption]:
    return list(dict.fromkeys(_of_program(program)))


def _of_program(program: Program) -> Iterator[Assumption]:
    values = [parameter.value for kernel in program.kernels for parameter in kernel.parameters]
    for one in program.declarations:
        match one:
            case Alias(target=target) if target.plain_c:
                spelling = target.plain_c + target.brackets
                yield Assumption(f"{one.c} = {spelling}", (_same_type(one.c, spelling),))
                values.append(target)
            case Enum():
                if one.type:
                    yield _size(one.type.c, one.type.size)
                for each in one.enumerators:
                    yield Assumption(f"{each.c} = {each.value}", (f"{each.c} == {integer(each.value)}",))
            case Record():
                yield _size(one.type.c, one.type.size)
                yield from (_of_field(one.type, field) for field in one.body.fields)
    yield from (_size(value.plain_c, value.size) for value in values if value and value.plain_c in _DEVICE_SIZED)


def _size(c: str, size: int) -> Assumption:
    return Assumption(f"{c} of {size} bytes", (f"sizeof({c}) == {size}",))


def _same_type(one: str, other: str) -> str:
    return f"__builtin_types_compatible_p({one}, {other})"


def _of_field(record: Type, field: Field) -> Assumption:
    member, wanted = f"(({record.c}*)0)->{field.c}", field.type
    conditions = [f"__builtin_offsetof({record.c}, {field.c}) == {field.offset}"]
    # Arrays are compared by their elements, since compilers differ on whether an address space counts for an array.
    for extent in wanted.extents:
        conditions.append(f"sizeof({member}) == {extent} * sizeof({member}[0])")
        member += "[0]"
    if wanted.plain_c in ("", *_DEVICE_SIZED):
        conditions.append(f"sizeof({member}) == {wanted.size}")
    if wanted.plain_c:
        conditions.append(_same_type(f"__typeof__({member})", wanted.plain_c))
    words = f"{record.cpp}::{field.c} = {wanted.plain_c or 'an address'}{wanted.brackets} at offset {field.offset}"
    return Assumption(words, tuple(conditions))
