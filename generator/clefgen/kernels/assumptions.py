"""What the header takes for granted, as conditions for the device's compiler."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clefgen.kernels.model import Alias, Constant, Enum, Field, Kernel, Program, Record, Type, integer

_DEVICE_SIZED = ("bool", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t")
_HAS_DOUBLE = "defined(cl_khr_fp64) || defined(cl_amd_fp64) || defined(__opencl_c_fp64)"


@dataclass(frozen=True)
class Assumption:
    words: str
    conditions: tuple[str, ...]


def assumptions(program: Program) -> dict[str, list[Assumption]]:
    """By the #if expression under which the device needs them, which is "" for all devices."""
    grouped = defaultdict(list)
    conditions: dict[Assumption, dict[str, None]] = defaultdict(dict)
    for one, when in _of_program(program):
        conditions[one].update(dict.fromkeys(when))
    for one, all in conditions.items():
        if all:
            grouped[_any_of(all)].append(one)
    return grouped


def presence(kernel: Kernel) -> str:
    """An #if expression that holds wherever the kernel can be as the header says."""
    values = (parameter.value for parameter in kernel.parameters if parameter.value)
    if not any("double" in one.portable or "cl_khr_fp64" in "".join(one.definitions) for one in values):
        return kernel.condition
    return f"({kernel.condition}) && ({_HAS_DOUBLE})" if kernel.condition else _HAS_DOUBLE


def is_declarable_anywhere(kernel: Kernel) -> bool:
    """Whether every device has the types of its parameters."""
    return all(
        one.value and not one.value.definitions and not any(word in one.plain_c for word in ("half", "double", "pipe"))
        for one in kernel.parameters
    )


def _any_of(conditions: Iterable[str]) -> str:
    all = list(conditions)
    return "" if "" in all else all[0] if len(all) == 1 else " || ".join(f"({one})" for one in all)


def _of_program(program: Program) -> Iterator[tuple[Assumption, Iterable[str]]]:
    users: dict[str, dict[str, None]] = defaultdict(dict)
    for kernel in program.kernels:
        values, when = [parameter.value for parameter in kernel.parameters if parameter.value], presence(kernel)
        yield from ((_size(one.plain_c, one.size), [when]) for one in values if one.plain_c in _DEVICE_SIZED)
        for name in kernel.casts.union(*(value.uses for value in values)):
            users[name][when] = None
    for one in program.declarations:
        match one:
            case Alias(target=target) if target.plain_c:
                spelling = target.plain_c + target.brackets
                yield Assumption(f"{one.c} = {spelling}", (_same_type(one.c, spelling),)), users[one.c]
            case Enum():
                used = users[one.type.c] if one.type else {}
                if one.type:
                    yield _size(one.type.c, one.type.size), used
                # The host may use an enumerator that no parameter's type has.
                for each in one.enumerators:
                    same = Assumption(f"{each.c} = {each.value}", (f"{each.c} == {integer(each.value)}",))
                    yield same, [*used, each.condition]
            case Record():
                yield _size(one.type.c, one.type.size), users[one.type.c]
                yield from ((_of_field(one.type, field), users[one.type.c]) for field in one.body.fields)
    for constant in program.constants:
        if constant.is_derived and math.isfinite(constant.value):
            yield _of_constant(constant), [_HAS_DOUBLE if constant.type == "double" else ""]


def _size(c: str, size: int) -> Assumption:
    return Assumption(f"{c} of {size} bytes", (f"sizeof({c}) == {size}",))


def _same_type(one: str, other: str) -> str:
    return f"__builtin_types_compatible_p({one}, {other})"


def _of_constant(constant: Constant) -> Assumption:
    # In this form Clang takes any value that it can work out, though C allows only integer expressions.
    condition = f"__builtin_constant_p(({constant.c})) ? ({constant.c}) == {constant.literal} : 0"
    return Assumption(f"{constant.c} = {constant.literal}", (condition,))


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
    words = f"{record.name}::{field.c} = {wanted.plain_c or 'an address'}{wanted.brackets} at offset {field.offset}"
    return Assumption(words, tuple(conditions))
