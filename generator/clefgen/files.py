"""Bounded reads and atomic writes."""

import os
import uuid
from pathlib import Path

from clefgen.errors import InputError

MIB = 1 << 20


def read_limited(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // MIB} MiB")
    return data


def write_together(contents: dict[Path, bytes]) -> None:
    """Writes every file beside its target first, so that a full disk or a missing right changes none of them."""
    staged: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            if path.is_dir():
                raise InputError(f"{path}: cannot write it: it is a folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
            staged[path].write_bytes(data)
        for path, temporary in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from error
    finally:
        for temporary in filter(os.path.exists, staged.values()):
            temporary.unlink()
