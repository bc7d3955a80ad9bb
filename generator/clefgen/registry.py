"""What cl.xml says, as plain data. Nothing here is interpreted yet."""

import hashlib
from dataclasses import dataclass

import msgspec

from clefgen.c_syntax import CType, Variable


@dataclass(frozen=True)
class Enumerant:
    name: str
    expression: str
    block: str
    block_is_range: bool
    """Such a block only reserves numbers, so its name says nothing about an enumerant's type."""


@dataclass(frozen=True)
class Prototype:
    name: str
    returns: CType
    parameters: tuple[Variable, ...]


@dataclass(frozen=True)
class Requirement:
    comment: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Feature:
    """A core version or an extension."""

    name: str
    requirements: tuple[Requirement, ...]
    revision: str
    """A version's number, or an extension's revision."""
    depends: str = ""
    promoted_to: str = ""
    obsoleted_by: str = ""
    experimental: bool = False


@dataclass(frozen=True)
class Registry:
    typedefs: dict[str, CType]
    structs: dict[str, tuple[Variable, ...]]
    enumerants: dict[str, Enumerant]
    commands: dict[str, Prototype]
    versions: dict[str, Feature]
    extensions: dict[str, Feature]

    def fingerprint(self) -> str:
        """Identifies the content, whatever the file's encoding, line ends or indentation."""
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()
