"""Merges the programs that one source gives for the values of a TEMPLATE macro into one list of declarations."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from clefgen.errors import InputError
from clefgen.kernels.model import Alias, Constant, Declaration, Enum, Program, Record, Type
from clefgen.kernels.read_types import SCALARS


@dataclass(frozen=True)
class Template:
    """A macro, and the C++ template argument for each of its values."""

    macro: str
    arguments: dict[str, str]
    kind: str
    """`class` or `int`."""


@dataclass(frozen=True)
class Instance:
    program: Program
    argument: str | None
    """None if there is no template."""
    suffix: str
    """What sets its internal names apart."""


@dataclass(frozen=True)
class Entry:
    """A declaration as the header makes it."""

    declaration: Declaration
    argument: str | None = None
    """The template argument that it is a specialization for."""
    is_first: bool = False
    """Whether the template itself is yet to be declared."""
    home: str | None = None
    """The internal namespace that holds a type which can't be a specialization. An alias then names it."""


def template_of(option: str) -> Template:
    found = re.fullmatch(r"([A-Za-z_]\w*)=(.+)", option)
    if not found:
        raise InputError(f"--template {option!r}: expected NAME=VALUE,VALUE")
    values = [" ".join(value.split()) for value in found[2].split(",")]
    if all(re.fullmatch(r"0|-?[1-9]\d{0,8}", value) for value in values):
        arguments, kind = values, "int"
    else:
        arguments, kind = [_cpp_type(value, option) for value in values], "class"
    # The Khronos headers give these pairs one type.
    same = [re.sub(r"(?<=[a-z])3$", "4", one).replace("cl_half", "std::uint16_t") for one in arguments]
    if len(set(same)) < len(same):
        raise InputError(f"--template {option!r}: two of its values are the same to C++")
    return Template(found[1], dict(zip(values, arguments, strict=True)), kind)


def _cpp_type(value: str, option: str) -> str:
    scalars = SCALARS | {one.c: one for one in SCALARS.values()}
    vector = re.fullmatch(r"(u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)", value)
    if not vector and value not in scalars:
        raise InputError(f"--template {option!r}: the values must all be integers, or all scalar and vector types")
    return f"cl_{value}" if vector else scalars[value].cpp


def dependent_names(programs: Sequence[Program]) -> set[str]:
    """The C++ names of the declarations that the programs don't all have alike."""
    return _varying((program.declarations for program in programs), len(programs))


def entries(instances: Sequence[Instance], dependent: set[str], imported: Mapping[str, str]) -> list[Entry]:
    """`imported` gives another header's name for a type, by the type's identity."""
    kinds = defaultdict(set)
    for one in (one for instance in instances for one in instance.program.declarations):
        is_class = isinstance(one, Record) and one.type.identity not in imported
        kinds[one.name].add(one.body.keyword if isinstance(one, Record) and is_class else "other")
    types: list[Entry] = []
    constants: list[list[Constant]] = []
    for instance in instances:
        constants.append([])
        for one in instance.program.declarations:
            argument = instance.argument if one.name in dependent else None
            is_class = kinds[one.name] in ({"struct"}, {"union"})
            if isinstance(one, Alias) or is_class or not (argument or _identity(one) in imported):
                types.append(Entry(one, argument))
            else:
                types += _by_alias(one, argument, instance.suffix, imported)
                constants[-1] += _enumerators(one) if isinstance(one, Enum) else ()
        constants[-1] += instance.program.constants
    varying = _varying(constants, len(instances))
    values = [
        Entry(one, instance.argument if one.name in varying else None)
        for instance, own in zip(instances, constants, strict=True)
        for one in own
    ]
    values.sort(key=lambda entry: isinstance(entry.declaration, Constant) and entry.declaration.is_default)
    return list(_once_each([*types, *values]))


def _identity(declaration: Record | Enum) -> str | None:
    return declaration.type.identity if declaration.type else None


def _by_alias(one: Record | Enum, argument: str | None, suffix: str, imported: Mapping[str, str]) -> Iterator[Entry]:
    if one.type:
        target = imported.get(one.type.identity)
        if not target:
            home = f"{one.name.rstrip('_')}_for{suffix}"
            target = f"detail::{home}::{one.name}"
            yield Entry(one, home=home)
        yield Entry(Alias(one.type.c, one.type.cpp, replace(one.type, cpp=target), one.comment), argument)


def _enumerators(enum: Enum) -> Iterator[Constant]:
    cpp = (enum.type or enum.underlying).cpp
    return (Constant(one.c, one.cpp, cpp, one.value, one.comment, is_enum=bool(enum.type)) for one in enum.enumerators)


def _varying(programs: Iterable[Iterable[Declaration]], count: int) -> set[str]:
    meanings = defaultdict(list)
    for one in (one for declarations in programs for one in declarations):
        meanings[one.name].append(_meaning(one))
    return {name for name, all in meanings.items() if len(all) < count or len(set(all)) > 1}


def _meaning(declaration: Declaration) -> Hashable:
    match declaration:
        case Constant():
            return declaration.type, declaration.literal, declaration.is_default
        case Alias(target=target):
            return target.portable, target.definitions, target.extents
        case Enum(type=None):
            return tuple((one.cpp, one.value) for one in declaration.enumerators)
    return _identity(declaration)


def _once_each(all: Iterable[Entry]) -> Iterator[Entry]:
    declared = set()
    for entry in all:
        one = entry.declaration
        key = one.name, entry.home, isinstance(one, Constant) and one.is_default
        if entry.argument or key not in declared:
            yield replace(entry, is_first=key not in declared)
        declared.add(key)


def speller(dependent: set[str], argument: str | None) -> Callable[[str], str]:
    """How one instance spells the name of a type."""
    return lambda name: f"{name}<{argument}>" if name in dependent else name


def refuse_rivals(types: Iterable[Type], imported: Mapping[str, str]) -> None:
    names = {spelling.partition("<")[0].rpartition("::")[2]: spelling for spelling in imported.values()}
    for one in types:
        if one.identity not in imported and one.name in names:
            raise InputError(
                f"{one.c} is not the same type as {names[one.name].removeprefix('::')}, which has its name"
            )
