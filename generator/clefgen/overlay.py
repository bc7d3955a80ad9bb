"""The pin, and the facts that cl.xml leaves out. Each file in registry/ explains its own tables."""

import hashlib
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from clefgen import model
from clefgen.c_syntax import IDENTIFIER
from clefgen.errors import InputError
from clefgen.files import MIB, decode, read_limited
from clefgen.retired import Retired

FORMAT = 1
SIZE_LIMIT = 4 * MIB
PIN_FILE = "pin.toml"
OTHER_RELEASES_FILE = "other_releases.toml"

T = TypeVar("T")
Identifier = Annotated[str, Meta(pattern=rf"^{IDENTIFIER}\Z")]
_BUILT_IN = r"void(?=\*)|float|double|(unsigned )?(char|short|int|long)|cl_u?(char|short|int|long)"
Spelling = Annotated[str, Meta(pattern=rf"^(struct {IDENTIFIER}|{_BUILT_IN})\*?\Z")]
Prefix = Annotated[str, Meta(pattern=r"^CL_([A-Za-z0-9]+_)*\Z")]
Url = Annotated[str, Meta(pattern=r"^https?://\S+\Z")]
Reason = Annotated[str, Meta(min_length=1)]


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key must not pass as a missing one."""


class Pin(Strict, frozen=True):
    tag: model.Tag
    url: Url
    sha256: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
    archive: Url | None = None
    """The release's whole tree, as a .tar.gz."""


class QueryFact(Strict, frozen=True):
    returns: str
    read_as: str | None = msgspec.field(default=None, name="as")
    optional: bool = False
    keys: bool = False
    input: str | None = None
    sizes: Identifier | None = None


class PropertyFact(Strict, frozen=True):
    takes: str
    of: tuple[Identifier, ...] = ()
    end: Identifier | None = None


class ObjectFact(Strict, frozen=True):
    cpp: Identifier
    queries: tuple[Identifier, ...]


class Overlay(Strict, frozen=True):
    queries: dict[Identifier, QueryFact] = {}
    properties: dict[Identifier, PropertyFact] = {}
    groups: dict[str, tuple[Identifier, ...]] = {}
    spellings: dict[str, Identifier] = {}
    added_types: dict[Identifier, Identifier] = {}
    kinds: dict[Identifier, Literal["number", "bool", "version"]] = {}
    foreign: dict[Identifier, Spelling] = {}
    objects: dict[Identifier, ObjectFact] = {}
    prefixes: dict[Identifier, Prefix] = {}
    renames: dict[Identifier, Identifier] = {}
    advertised_as: dict[Identifier, Identifier] = {}
    keeps_status: dict[Identifier, Reason] = {}
    exclusions: dict[str, Reason] = {}
    pending: dict[Identifier, Reason] = {}
    # Format 1 has these tables, and the digest covers them. Nothing is generated from them.
    retired_symbols: dict[Identifier, Any] = {}
    retired_types: dict[Identifier, Any] = {}
    retired_extensions: dict[Identifier, Any] = {}
    retired_structs: dict[Identifier, model.Tag] = {}

    def retired(self) -> Retired:
        return msgspec.convert(self._retired_tables(), Retired)

    def digest(self, pin: Pin) -> str:
        """Changes with the facts and the pin, not with comments or layout."""
        # Stored digests have the keys of a retired entry in their written order, which sorting would change.
        unsorted = {
            table: {name: msgspec.Raw(msgspec.json.encode(entry)) for name, entry in entries.items()}
            for table, entries in self._retired_tables().items()
        }
        content = msgspec.structs.replace(self, **unsorted)
        return hashlib.sha256(msgspec.json.encode((pin.sha256, content), order="deterministic")).hexdigest()

    def _retired_tables(self) -> dict[str, dict[str, Any]]:
        return {table: getattr(self, table) for table in Retired.__struct_encode_fields__}


# These tables are split by the document that their facts come from, and allow a bare string for the main field.
BY_SOURCE = {"queries": "returns", "properties": "takes"}


def read_pin(folder: Path) -> Pin:
    path = folder / PIN_FILE
    return _convert(_parse_toml(path, read_limited(path, SIZE_LIMIT)), Pin, path)


def overlay_files(folder: Path) -> list[Path]:
    paths = sorted(folder.glob("*.[tT][oO][mM][lL]"))
    return [path for path in paths if path.name.lower() != PIN_FILE and not path.name.startswith(".")]


def read_overlay(folder: Path, without: str = "") -> Overlay:
    paths = (path for path in overlay_files(folder) if path.name != without)
    return parse_overlay({path: read_limited(path, SIZE_LIMIT) for path in paths})


def read_user_overlay(folder: Path) -> dict[Path, Overlay]:
    """What each file in the folder holds."""
    if not folder.is_dir():
        raise InputError(f"--overlay {folder}: not a folder")
    files = {path: read_limited(path, SIZE_LIMIT) for path in overlay_files(folder)}
    return {path: parse_overlay({path: data}) for path, data in files.items()}


def extended(overlay: Overlay, additions: dict[Path, Overlay]) -> Overlay:
    """An addition may repeat an entry, as it will once Clef has caught up with it, but not change one."""
    tables = {table: dict(entries) for table, entries in msgspec.structs.asdict(overlay).items()}
    sources: dict[tuple[str, str], Path] = {}
    for path, addition in additions.items():
        for table, entries in msgspec.structs.asdict(addition).items():
            for name, entry in entries.items():
                if tables[table].setdefault(name, entry) != entry:
                    source = sources.get((table, name), "the built-in overlay")
                    raise InputError(f"{path}: {name} has another entry in [{table}] of {source}")
                sources[table, name] = path
    return Overlay(**tables)


def parse_overlay(files: dict[Path, bytes]) -> Overlay:
    merged: dict[str, dict[str, Any]] = {}
    for path, data in files.items():
        for table, content in _parse_toml(path, data).items():
            for name, entry in _entries(table, content, path):
                if not f"{table}{name}".isprintable():
                    raise InputError(f"{path}: {name!r} in {table!r} is not a name")
                if name in merged.setdefault(table, {}):
                    raise InputError(f"{path}: {name} stands twice in the overlay's [{table}]")
                for schema in (Overlay, Retired):
                    _convert({table: {name: entry}}, schema, f"{path}: {name}")
                merged[table][name] = entry
    return _convert(merged, Overlay, "the overlay")


def _entries(table: str, content: object, path: Path) -> list[tuple[str, object]]:
    if not isinstance(content, dict):
        raise InputError(f"{path}: {table!r} must stand in a table")
    if table not in BY_SOURCE:
        return list(content.items())
    entries: list[tuple[str, object]] = []
    for source, facts in content.items():
        if not isinstance(facts, dict) or source.startswith("CL_"):
            raise InputError(f'{path}: {source!r} must stand in a table named for its source: [{table}."<document>"]')
        entries += [(name, {BY_SOURCE[table]: fact} if isinstance(fact, str) else fact) for name, fact in facts.items()]
    return entries


def _parse_toml(path: Path, data: bytes) -> dict[str, Any]:
    try:
        content = tomllib.loads(decode(data, "strict"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: TOML must be saved as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error
    found = content.pop("format", None)
    if type(found) is not int:
        raise InputError(f"{path}: it must begin with `format = {FORMAT}`")
    if found != FORMAT:
        raise InputError(f"{path}: it has format {found!r}, and this clefgen reads format {FORMAT}; upgrade clefgen")
    return content


def _convert(content: object, schema: type[T], where: object) -> T:
    try:
        return msgspec.convert(content, schema)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {error}") from error
