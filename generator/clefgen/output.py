"""Compares rendered files with a folder, and brings the folder up to date."""

from dataclasses import dataclass
from pathlib import Path

from clefgen.errors import InputError
from clefgen.files import write_together
from clefgen.render import BANNER


@dataclass(frozen=True)
class Drift:
    outdated: dict[Path, bytes]
    obsolete: list[Path]
    """Headers that clefgen once wrote and no longer does. Other files in the folder are not its business."""

    def __bool__(self) -> bool:
        return bool(self.outdated or self.obsolete)

    def changes(self) -> dict[Path, bytes | None]:
        return {**self.outdated, **dict.fromkeys(self.obsolete)}

    def mend(self) -> None:
        write_together(self.changes())


def find_drift(files: dict[str, str], folder: Path) -> Drift:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: not a folder")
    wanted = {folder / name: text.encode() for name, text in files.items()}
    present = sorted((folder / "clef").rglob("*.hpp"))
    return Drift(
        outdated={path: data for path, data in wanted.items() if _content(path) != data},
        obsolete=[path for path in present if path not in wanted and _content(path).startswith(BANNER.encode())],
    )


def _content(path: Path) -> bytes:
    # Git may have checked the files out with CRLF.
    return path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
