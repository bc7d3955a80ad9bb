"""What the handwritten headers declare and wrap. handwritten.toml holds the facts, and explains each table."""

from functools import cache
from importlib.resources import files

import msgspec


class Handwritten(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    commands: frozenset[str]
    functions: frozenset[str]
    headers: dict[str, tuple[str, ...]]
    names: dict[str, tuple[str, ...]]


@cache
def handwritten() -> Handwritten:
    return msgspec.toml.decode(files("clefgen").joinpath("handwritten.toml").read_bytes(), type=Handwritten)
