"""Records what this version makes public, under released/<version>. Run it last before a release."""

import argparse
import contextlib
import hashlib
import io
import re
import shutil
import tomllib
from pathlib import Path

from clefgen.cli import main as clefgen

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RELEASED = HERE / "released"
# 0.1.0 has only its stored files: the promise to programs starts with 0.2.0.
RELEASES = sorted(path.parent for path in RELEASED.glob("*/interface.txt"))
PROGRAMS = ("tests/compatibility/program/*", "tests/compatibility/examples/*.cpp")
STORED = ("tests/compatibility/stored/**/*", "tests/compatibility/released/*/*/*", "tests/info/format-*.json")
PRIVATE_FOLDERS = {"detail", "impl"}


def public_headers(*folders: str) -> list[str]:
    paths = (path.relative_to(ROOT / folder) for folder in folders for path in (ROOT / folder).glob("clef/**/*.hpp"))
    return sorted(path.as_posix() for path in paths if PRIVATE_FOLDERS.isdisjoint(path.parts))


def _help(*command: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        clefgen([*command, "--help"])
    return text.getvalue()


def command_lines() -> list[str]:
    """Each command of clefgen, each of its flags, and each value of a flag that has a fixed set of them."""
    lines = set()
    for command in re.findall(r"^    ([a-z][\w-]*)", _help(), re.MULTILINE):
        for flag, choices in re.findall(r"^  (?:-\w, )?(--[\w-]+)(?: \{(.*?)\})?", _help(command), re.MULTILINE):
            lines |= {f"clefgen {command} {flag} {choice}".strip() for choice in ["", *choices.split(",")]}
    return sorted(lines)


def interface() -> list[str]:
    return [*(f"#include <{name}>" for name in public_headers("include", "generated")), *command_lines()]


def digest(path: Path) -> str:
    # Git may have checked a text file out with CRLF.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def copy_model(folder: Path) -> None:
    """The pin, the overlay and the model."""
    for file in [*ROOT.glob("registry/*.toml"), ROOT / "generated/api.json"]:
        copy = folder / file.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="record a version again, if it is not yet published")
    replace = parser.parse_args().replace
    folder = RELEASED / tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if folder.exists() and not replace:
        parser.error(f"{folder.name} is already recorded; raise the version, or pass --replace if it is not published")

    shutil.rmtree(folder, ignore_errors=True)
    copy_model(folder)
    (folder / "interface.txt").write_text("".join(f"{line}\n" for line in interface()))
    frozen = sorted(path for pattern in (*PROGRAMS, *STORED) for path in ROOT.glob(pattern) if path.is_file())
    (folder / "frozen.txt").write_text("".join(f"{digest(path)}  {path.relative_to(ROOT)}\n" for path in frozen))
    print(f"recorded {folder.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
