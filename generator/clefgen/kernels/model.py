"""What a program offers its host. `c` is a spelling in OpenCL C, and `cpp` one in C++."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

EXTENSIONS = {"half": "cl_khr_fp16", "double": "cl_khr_fp64"}
"""What a device needs for these scalars and their vectors."""


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def integer(value: int) -> str:
    """A literal that C and C++ both take without a warning."""
    if value == -(1 << 63):
        return f"({value + 1} - 1)"
    return f"{value}u" if value >= 1 << 63 else str(value)


@dataclass(frozen=True)
class Type:
    """A value, or an array of them. All but `extents` describes one element."""

    c: str
    plain_c: str
    """The same with none of the program's typedefs. It is empty for an address."""
    cpp: str
    size: int
    align: int
    host_aligns_it: bool = True
    """Whether every host compiler gives `cpp` the device's alignment."""
    extents: tuple[int, ...] = ()
    holds_unaligned: bool = False
    portable: str = ""
    """A spelling in OpenCL C that needs only `definitions`, and has one size on every device."""
    definitions: tuple[str, ...] = ()
    uses: frozenset[str] = frozenset()
    """The `c` of each of the program's declarations that it is made of."""

    @property
    def name(self) -> str:
        """`cpp` without template arguments."""
        return self.cpp.partition("<")[0]

    @property
    def identity(self) -> str:
        """What a struct, union or enum has in common with just those of other programs that are declared alike."""
        return digest(self.name, self.portable, self.definitions)

    @property
    def brackets(self) -> str:
        return "".join(f"[{extent}]" for extent in self.extents)


@dataclass(frozen=True)
class Field:
    c: str
    cpp: str
    type: Type
    offset: int
    """From the start of the nearest record that has a name."""
    align: int
    comment: str

    @property
    def is_unaligned(self) -> bool:
        return self.align < self.type.align


@dataclass(frozen=True)
class Body:
    """The braces of a struct or a union. Within another body, it is an anonymous member."""

    keyword: Literal["struct", "union"]
    align: int
    members: list["Field | Body"]

    @property
    def fields(self) -> list[Field]:
        return [one for member in self.members for one in (member.fields if isinstance(member, Body) else [member])]

    @property
    def holds_unaligned(self) -> bool:
        return any(field.is_unaligned or field.type.holds_unaligned for field in self.fields)


@dataclass(frozen=True)
class Record:
    type: Type
    body: Body
    comment: str
    kind: Literal["record"] = "record"

    @property
    def name(self) -> str:
        return self.type.name


@dataclass(frozen=True)
class Enumerator:
    c: str
    cpp: str
    value: int
    comment: str
    condition: str
    """An #if expression for the devices that have it. It is empty if all do."""


@dataclass(frozen=True)
class Enum:
    type: Type | None
    """None if it has no name."""
    underlying: Type
    enumerators: list[Enumerator]
    comment: str
    kind: Literal["enum"] = "enum"

    @property
    def name(self) -> str:
        """That of its first enumerator, if it has none."""
        return self.type.name if self.type else self.enumerators[0].cpp


@dataclass(frozen=True)
class Alias:
    c: str
    cpp: str
    target: Type
    comment: str
    kind: Literal["alias"] = "alias"

    @property
    def name(self) -> str:
        return self.cpp.partition("<")[0]


@dataclass(frozen=True)
class Constant:
    c: str
    cpp: str
    type: str
    """In C++."""
    value: int | float
    comment: str
    is_default: bool = False
    """Whether a build option or the device may give it another value."""
    is_derived: bool = False
    """Whether it follows from a type or an enumerator, so that the device must confirm it."""
    is_enum: bool = False
    kind: Literal["constant"] = "constant"

    @property
    def name(self) -> str:
        return self.cpp

    @property
    def literal(self) -> str:
        """For C++, and for OpenCL C too if the value is finite."""
        if isinstance(self.value, int):
            return str(bool(self.value)).lower() if self.type == "bool" else integer(self.value)
        if not math.isfinite(self.value):
            special = "quiet_NaN" if math.isnan(self.value) else "infinity"
            return f"{'-' * (self.value < 0)}std::numeric_limits<{self.type}>::{special}()"
        # Nine digits tell every float from its neighbours.
        return f"{float(f'{self.value:.9g}')!r}f" if self.type == "float" else repr(self.value)


Declaration = Record | Enum | Alias | Constant


@dataclass(frozen=True)
class Parameter:
    declaration: str
    plain_c: str
    """Its type, with none of the program's typedefs."""
    cpp: str
    """Its class in clef::detail::takes."""
    takes: str
    """The arguments that fit it, in words."""
    value: Type | None = None
    """The value itself, or the element."""


@dataclass(frozen=True)
class Traits:
    """As in clef::detail::KernelTraits. Parameters go by their index."""

    written: frozenset[int]
    only_read: frozenset[int]
    sees_groups: bool
    private_bytes: int


@dataclass(frozen=True)
class Kernel:
    c: str
    cpp: str
    signature: str | None
    """The name of the C++ class that checks its arguments. None if it can't be typed."""
    parameters: list[Parameter]
    has_required_size: bool
    comment: str
    condition: str
    """An #if expression for the devices that have it. It is empty if all do."""
    casts: frozenset[str]
    """Like Type.uses, for the structs as which its body reads a buffer."""
    traits: Traits


@dataclass
class Program:
    declarations: list[Record | Enum | Alias] = field(default_factory=list)
    """Each comes after those that it uses."""
    kernels: list[Kernel] = field(default_factory=list)
    constants: list[Constant] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    defaults: str = ""
    """The name of the namespace for the constants that a build may change."""
    template_parameter: str = ""

    @property
    def named_types(self) -> list[Type]:
        """Its structs, unions and enums."""
        return [one.type for one in self.declarations if not isinstance(one, Alias) and one.type]

    @property
    def names(self) -> Iterator[str]:
        """Those of its kernels, types, members and enumerators in C++."""
        yield from (one.cpp for one in self.kernels)
        for one in self.declarations:
            yield one.name
            if isinstance(one, Enum):
                yield from (each.cpp for each in one.enumerators)
            elif isinstance(one, Record):
                yield from (each.cpp for each in one.body.fields)
