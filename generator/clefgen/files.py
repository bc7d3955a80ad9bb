"""Bounded reads, decoding and atomic writes."""

import shutil
import uuid
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

import webencodings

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


def decode(data: bytes, errors: str = "replace") -> str:
    """UTF-8, or the UTF-16 that a byte order mark names. The mark is dropped."""
    return webencodings.decode(data, "utf-8", errors)[0]


def read_source(path: Path, limit: int) -> str:
    """A file of code, with "\\n" for every line ending. Bytes that are not UTF-8 are kept, as surrogates."""
    try:
        text = decode(read_limited(path, limit), "surrogateescape")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: its UTF-16 is cut off or damaged") from error
    if "\0" in text:
        raise InputError(f"{path}: it holds a zero byte, so it is not text; save it as UTF-8")
    return unix_lines(text)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_together(contents: Mapping[Path, bytes | None]) -> None:
    """Writes the files, and removes those whose content is None. A failure or an interruption changes none of them."""
    staged: dict[Path, Path] = {}
    try:
        with ExitStack() as undo:
            for path, data in contents.items():
                if path.is_dir():
                    raise InputError(f"{path}: cannot write it: it is a folder")
                if data is not None:
                    for folder in reversed([parent for parent in path.parents if not parent.exists()]):
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                    staged[path] = _beside(path)
                    undo.callback(staged[path].unlink, missing_ok=True)
                    staged[path].write_bytes(data)
            backups = {path: _beside(path) for path in contents if path.exists()}
            for path, backup in backups.items():
                undo.callback(backup.unlink, missing_ok=True)
                shutil.copy2(path, backup)
            for path in contents:
                if path in staged:
                    staged[path].replace(path)
                else:
                    path.unlink(missing_ok=True)
                if path in backups:
                    undo.callback(backups[path].replace, path)
                else:
                    undo.callback(path.unlink, missing_ok=True)
            undo.pop_all()
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from error
    for backup in backups.values():
        backup.unlink()


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex}")
