"""The resolved model, which generated/api.json stores and the templates render.

The patterns guard the way back in: a damaged api.json cannot put arbitrary text into a header or a file name.
"""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = 1

Name = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*\Z")]
Cpp = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_:<>,*&().\[\] +-]*\Z")]
Number = Annotated[str, Meta(pattern=r"^[0-9]+(\.[0-9]+){1,2}\Z")]
Tag = Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}\Z")]
Header = Annotated[str, Meta(pattern=r"^clef/api/[a-z0-9_]+\.hpp\Z")]


class Record(Struct, frozen=True, omit_defaults=True, kw_only=True):
    pass


class Tagged(Record, frozen=True, tag_field="kind", tag=str.lower):
    pass


# Symbols: the registry's enumerants and commands.


class Setter(Record, frozen=True, kw_only=True):
    """What follows a key in a property list."""

    takes: Cpp
    type: Cpp
    end: int | None = None
    """The word that closes the value, where that is itself a list."""


class Token(Tagged, frozen=True, kw_only=True):
    cpp: tuple[Cpp, ...]
    value: int
    origins: tuple[Name, ...] = ()
    """The versions and extensions that bring it."""
    deprecated_in: Number | None = None
    setter: Setter | None = None


class Query(Token, frozen=True, kw_only=True):
    returns: Cpp
    """The C type, as the specification spells it."""
    type: Cpp
    input: Cpp | None = None
    sizes: Cpp | None = None
    """The query that gives the size of each element."""

    @property
    def slot(self) -> tuple[str, int]:
        """Its family and value. Queries that share both have one answer."""
        return self.cpp[0].rpartition("::")[0], self.value


class Enumerator(Token, frozen=True):
    pass


class Property(Token, frozen=True):
    pass


class Constant(Token, frozen=True, kw_only=True):
    type: Cpp


class Parameter(Record, frozen=True, kw_only=True):
    name: Name
    c: Cpp
    """The type as the registry spells it."""
    wire: Cpp
    """The same type, spelt without the typedefs that only some Khronos headers have."""
    passes: Cpp
    """The expression that clef::api hands to the driver."""
    type: Cpp | None = None
    """The type in clef::api, or None where clef::api supplies the argument itself."""


class Command(Tagged, frozen=True, kw_only=True):
    cpp: tuple[Cpp, ...]
    origins: tuple[Name, ...]
    entry: Name
    returns: Cpp
    wire: Cpp
    status: Literal["returned", "parameter", "none"]
    """Where the C function reports failure."""
    parameters: tuple[Parameter, ...]
    promoted_from: Name | None = None
    """For a core command, the extension's command that has the same parameters and can stand in for it."""
    deprecated_in: Number | None = None


class Excluded(Tagged, frozen=True, kw_only=True):
    reason: str
    origins: tuple[Name, ...] = ()


Bound = Query | Enumerator | Property | Constant | Command
Symbol = Bound | Excluded


# Types.


class NamedType(Tagged, frozen=True, kw_only=True):
    cpp: Name
    origins: tuple[Name, ...] = ()


class Enum(NamedType, frozen=True, kw_only=True):
    underlying: Cpp


class Flags(Enum, frozen=True):
    pass


class Held(Record, frozen=True, kw_only=True):
    """An argument that a view keeps between queries."""

    name: Name
    type: Cpp
    stored: Cpp
    initializer: Cpp
    passes: Cpp


class View(Record, frozen=True, kw_only=True):
    cpp: Name
    held: tuple[Held, ...]


class Info(Enum, frozen=True, kw_only=True):
    """A family of queries, and the command that answers them."""

    command: Name
    getters: Name
    takes_input: bool = False
    view: View | None = None
    """None where a handwritten class answers these queries."""


class Properties(NamedType, frozen=True, kw_only=True):
    underlying: Cpp
    key: Name


class Field(Record, frozen=True, kw_only=True):
    name: Name
    type: Cpp


class Structure(NamedType, frozen=True, kw_only=True, tag="struct"):
    fields: tuple[Field, ...]


class Alias(NamedType, frozen=True, kw_only=True):
    """An extension's name for a type that was promoted to the core."""

    target: Name


class Handle(Tagged, frozen=True, kw_only=True):
    struct: Name
    cpp: Name | None = None
    """The handwritten class that owns it."""
    retain: Name | None = None
    release: Name | None = None


Type = Enum | Flags | Info | Properties | Structure | Alias | Handle


class Table(Record, frozen=True, kw_only=True):
    cpp: Name
    header: Header
    advertised_as: Name | None = None
    """The name that a platform must list; None for an extension of the loader's, which no platform lists."""


class Extension(Record, frozen=True, kw_only=True):
    revision: Number
    depends: Cpp = ""
    """The registry's notation: + is "and", a comma is "or"."""
    promoted_to: Name | None = None
    obsoleted_by: Name | None = None
    experimental: bool = False
    table: Table | None = None


class Inputs(Record, frozen=True, kw_only=True):
    registry: str
    overlay: str


class Api(Record, frozen=True, kw_only=True):
    format: int
    inputs: Inputs
    versions: dict[Name, Number]
    extensions: dict[Name, Extension]
    structs: tuple[Name, ...]
    """C structs that the headers declare without defining."""
    types: dict[Name, Type]
    symbols: dict[Name, Symbol]

    def bound(self) -> Iterator[tuple[str, Bound]]:
        """Everything that has a C++ name, with its C name."""
        yield from ((name, symbol) for name, symbol in self.symbols.items() if not isinstance(symbol, Excluded))
