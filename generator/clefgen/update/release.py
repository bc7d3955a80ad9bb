"""Reads a release of OpenCL-Docs from a folder or an archive. Neither is trusted, and nothing is extracted."""

import gzip
import io
import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from clefgen.errors import InputError
from clefgen.fetch import download
from clefgen.files import MIB, decode, read_limited
from clefgen.overlay import PIN_FILE, Pin
from clefgen.registry_xml import SIZE_LIMIT

ARCHIVE_LIMIT = 128 * MIB
UNPACKED_LIMIT = 256 * MIB
TEXTS_LIMIT = 64 * MIB
ENTRY_LIMIT = 20_000

_REGISTRY = "xml/cl.xml"
# Releases before v3.0.16 keep the Khronos extensions in ext/.
_FOLDERS = ("api", "ext", "extensions")
_TEXT = re.compile(rf"(?:{'|'.join(_FOLDERS)})/[A-Za-z0-9_-]+\.(?:asciidoc|adoc)")


@dataclass(frozen=True)
class Release:
    source: str
    registry: bytes
    texts: dict[str, str]
    """The specification, by each file's path in the tree."""


def retagged(url: str, old: str, new: str) -> str:
    return re.sub(rf"(?<=[^/]/){re.escape(old)}(?=/|\.tar\.gz$)", new, url)


def from_folder(folder: Path) -> Release:
    if not (folder / _REGISTRY).is_file():
        raise InputError(f"{folder}: not an OpenCL-Docs tree: it has no {_REGISTRY}")
    paths = (path for name in _FOLDERS for path in (folder / name).glob("*") if path.is_file())
    names = filter(_TEXT.fullmatch, (path.relative_to(folder).as_posix() for path in paths))
    return _gather(str(folder), ((name, read_limited(folder / name, SIZE_LIMIT)) for name in (_REGISTRY, *names)))


def from_download(pin: Pin, tag: str) -> Release:
    url = retagged(pin.archive or "", pin.tag, tag)
    if not url or (url == pin.archive and tag != pin.tag):
        raise InputError(f"{PIN_FILE} needs `archive`, the URL of a .tar.gz named for {pin.tag}; or use --from DIR")
    packed = download(url, ARCHIVE_LIMIT)
    try:
        # Unpacked first: tarfile would read a header of any size.
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(UNPACKED_LIMIT + 1)
        if len(unpacked) > UNPACKED_LIMIT:
            raise InputError(f"{url}: it unpacks to more than the limit of {UNPACKED_LIMIT // MIB} MiB")
        with tarfile.open(fileobj=io.BytesIO(unpacked), mode="r:") as archive:
            return _gather(url, _members(archive, url))
    except (OSError, EOFError, ValueError, OverflowError, RecursionError, zlib.error, tarfile.TarError) as error:
        raise InputError(f"{url}: cut off, or not a .tar.gz archive: {error}") from error


def _members(archive: tarfile.TarFile, url: str) -> Iterator[tuple[str, bytes]]:
    for count, member in enumerate(archive):
        if count >= ENTRY_LIMIT:
            raise InputError(f"{url}: it has more than the limit of {ENTRY_LIMIT} entries")
        name = member.name.partition("/")[2]
        is_wanted = member.isfile() and (name == _REGISTRY or _TEXT.fullmatch(name))
        if is_wanted and (file := archive.extractfile(member)):
            if member.size > SIZE_LIMIT:
                raise InputError(f"{url}: {name} is larger than the limit of {SIZE_LIMIT // MIB} MiB")
            yield name, file.read()


def _gather(source: str, files: Iterable[tuple[str, bytes]]) -> Release:
    contents: dict[str, bytes] = {}
    total = 0
    for name, data in files:
        contents[name] = data
        total += len(data)
        if total > TEXTS_LIMIT:
            raise InputError(f"{source}: its texts are larger than the limit of {TEXTS_LIMIT // MIB} MiB")
    if _REGISTRY not in contents:
        raise InputError(f"{source}: not an OpenCL-Docs tree: it has no {_REGISTRY}")
    registry = contents.pop(_REGISTRY)
    texts = {name: decode(data) for name, data in sorted(contents.items())}
    return Release(f"{source}/{_REGISTRY}", registry, texts)
