"""Reads and writes the model, one entry a line so that it diffs and greps well."""

import hashlib
import json
from pathlib import Path

import msgspec

from clefgen.consistency import check_model
from clefgen.errors import InputError
from clefgen.files import MIB, decode, read_limited
from clefgen.model import FORMAT, Api
from clefgen.retired import Retired, take_retired

FILE_NAME = "api.json"
SIZE_LIMIT = 64 * MIB


def _checksum(content: object) -> str:
    """Of the data and its order, not of the layout. A changed value is well-typed, so nothing else would catch it."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def dump_api(api: Api) -> str:
    content = msgspec.to_builtins(api)
    sections = []
    for key, value in {**content, "checksum": _checksum(content)}.items():
        if isinstance(value, dict):
            entries = ",\n".join(f"    {json.dumps(name)}: {json.dumps(entry)}" for name, entry in value.items())
            sections.append(f'  "{key}": {{\n{entries}\n  }}')
        else:
            sections.append(f'  "{key}": {json.dumps(value)}')
    return "{\n" + ",\n".join(sections) + "\n}\n"


def read_api(path: Path) -> Api:
    return read_with_retired(path)[0]


def read_with_retired(path: Path) -> tuple[Api, Retired]:
    try:
        content = json.loads(decode(read_limited(path, SIZE_LIMIT)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: cut off, or not JSON: {error}") from error
    if not isinstance(content, dict) or not {"format", "symbols"} <= content.keys():
        raise InputError(f"{path}: not a model written by clefgen")
    if content["format"] != FORMAT:
        raise InputError(
            f"{path}: it has format {content['format']!r}, and this clefgen reads format {FORMAT}; upgrade clefgen"
        )
    try:
        if content.pop("checksum", None) != _checksum(content):
            raise InputError("its checksum does not match")
        current, retired = take_retired(content)
        api = msgspec.convert(current, Api)
        check_model(api)
    except (InputError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: damaged: {error}; restore it, or run `clefgen fetch` and generate again") from error
    return api, retired
