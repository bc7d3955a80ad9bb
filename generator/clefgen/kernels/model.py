"""What a program offers its host. `c` is a spelling in OpenCL C, and `cpp` one in C++."""

from dataclasses import dataclass, field
from typing import Literal

EXTENSIONS = {"half": "cl_khr_fp16", "double": "cl_khr_fp64"}
"""What a device needs for these scalars and their vectors."""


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


@dataclass(frozen=True)
class Enumerator:
    c: str
    cpp: str
    value: int
    comment: str


@dataclass(frozen=True)
class Enum:
    type: Type | None
    """None if it has no name."""
    underlying: Type
    enumerators: list[Enumerator]
    comment: str
    kind: Literal["enum"] = "enum"


@dataclass(frozen=True)
class Alias:
    c: str
    cpp: str
    target: Type
    comment: str
    kind: Literal["alias"] = "alias"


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
class Kernel:
    c: str
    cpp: str
    signature: str | None
    """The name of the C++ class that checks its arguments. None if it can't be typed."""
    parameters: list[Parameter]
    has_required_size: bool
    comment: str


@dataclass
class Program:
    declarations: list[Record | Enum | Alias] = field(default_factory=list)
    """Each comes after those that it uses."""
    kernels: list[Kernel] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
