"""A scratch checkout, and clefgen run in it as a user would."""

import contextlib
import hashlib
import io
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from clefgen.cli import main

ROOT = Path(__file__).resolve().parents[2]
SMALL = Path(__file__).with_name("small")


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


def run(folder: Path, *arguments: object) -> Outcome:
    out, err = io.StringIO(), io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Outcome(status, out.getvalue(), err.getvalue())


def files_in(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def copy_of_project(root: Path) -> Path:
    """A checkout with the real pin, overlay and model."""
    shutil.copytree(ROOT / "registry", root / "registry", ignore=shutil.ignore_patterns("cl.xml"))
    shutil.copytree(ROOT / "generated", root / "generated", ignore=shutil.ignore_patterns("clef"))
    return root


def compile_against(generated: Path, source: str) -> subprocess.CompletedProcess:
    """Checks C++ with warnings on. The handwritten headers are the repository's."""
    flags = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-I", generated, "-I", ROOT / "include", "-xc++", "-"]
    return subprocess.run([os.environ.get("CXX", "c++"), *flags], input=source, capture_output=True, text=True)


class Checkout:
    """Holds the small registry, pinned, and its overlay."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.xml = root / "registry" / "cl.xml"
        self.overlay = root / "registry" / "overlay.toml"
        self.generated = root / "generated"
        self.api_json = self.generated / "api.json"
        self.xml.parent.mkdir(parents=True)
        self.xml.write_bytes((SMALL / "small.xml").read_bytes())
        self.overlay.write_bytes((SMALL / "overlay.toml").read_bytes())
        self.pin("http://127.0.0.1/unused")

    def pin(self, url: str) -> None:
        digest = hashlib.sha256(self.xml.read_bytes()).hexdigest()
        self.xml.with_name("pin.toml").write_text(f'format = 1\ntag = "v1"\nurl = "{url}"\nsha256 = "{digest}"\n')

    def run(self, *arguments: object) -> Outcome:
        return run(self.root, *arguments)

    def generate(self) -> dict[str, bytes]:
        outcome = self.run("generate")
        assert outcome.status == 0, outcome.err
        return files_in(self.generated)

    def symbols(self) -> dict[str, dict]:
        return json.loads(self.generate()["api.json"])["symbols"]

    def refusal(self, *arguments: object) -> str:
        """The one line with which a command, by default `generate`, stops. It must change no file."""
        before = files_in(self.root)
        outcome = self.run(*(arguments or ["generate"]))
        assert outcome.status == 2, outcome
        assert len(outcome.err.splitlines()) == 1, outcome.err
        assert files_in(self.root) == before
        return outcome.err.strip()
