"""Versions and extensions, as the things that bring a name and that a device may have."""

import re

from clefgen.model import Api, Handle

Version = tuple[int, ...]


def numbers(dotted: str) -> Version:
    return tuple(map(int, dotted.split(".")))


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def title(origin: str) -> str:
    """CL_VERSION_1_2 is "OpenCL 1.2", wherever it stands in the text."""
    return re.sub(r"CL_VERSION_(\d+)_(\d+)", r"OpenCL \1.\2", origin)


def advertised_name(api: Api, origin: str) -> str | None:
    """What a driver lists if it has the extension; None for one of the loader's."""
    extension = api.extensions.get(origin)
    return extension.table.advertised_as if extension and extension.table else origin


def known_extensions(api: Api) -> set[str]:
    return {name for origin in api.extensions for name in (origin, advertised_name(api, origin)) if name}


def type_origins(api: Api) -> dict[str, tuple[str, ...]]:
    return {name: () if isinstance(type_, Handle) else type_.origins for name, type_ in api.types.items()}
