"""The tables that tests/generator/audit/audit_tables.py derives from C++ and OpenCL C headers."""

from functools import cache
from importlib.resources import files

import msgspec


class BuiltIns(msgspec.Struct, frozen=True):
    needs: tuple[tuple[str, ...], ...]
    names: str


class Wrapper(msgspec.Struct, frozen=True):
    """For each name of a C++ library, its overloads, and for each of those the C names that it uses."""

    classes: dict[str, list[list[str]]]
    functions: dict[str, dict[str, list[list[str]]]]
    """By name, and then by class. A free function's class is the empty string."""


def _read(name: str) -> bytes:
    return files("clefgen.audit.source").joinpath("derived", f"{name}.toml").read_bytes()


@cache
def built_ins() -> list[BuiltIns]:
    return msgspec.toml.decode(_read("built_ins"), type=dict[str, list[BuiltIns]])["group"]


@cache
def wrapper(name: str) -> Wrapper:
    return msgspec.toml.decode(_read(name), type=Wrapper)
