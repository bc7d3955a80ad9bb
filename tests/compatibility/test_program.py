"""The frozen program still builds, and uses everything that the handwritten headers make public."""

import shutil
import subprocess
from pathlib import Path

import pytest
from clang.cindex import Config, Cursor, TranslationUnit
from frozen_program import FLAGS, PROGRAM, ROOT, write_unit
from public_names import Uses, public_names
from release import public_headers

NO_EXCEPTIONS = ["-fno-exceptions", "-fno-rtti"]
# The generator copies Version from a template, so api.json has none of its members.
HANDWRITTEN = (ROOT / "include", ROOT / "generated/clef/version.hpp")
# Within a user's reach only because Clef's own code needs them. docs/compatibility.md lists the same.
NOT_PUBLIC = {"added_to", "find_entry", "is_bare_handle"}
NOT_PUBLIC_CONSTRUCTORS = {"Answer", "Async", "BuildError", "Pending", "PendingMapping"}


def run(compiler: str, *arguments: object) -> str:
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    done = subprocess.run([compiler, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def is_exempt(name: Cursor) -> bool:
    owner = name.semantic_parent.spelling
    return name.spelling in NOT_PUBLIC or (owner in NOT_PUBLIC_CONSTRUCTORS and name.spelling.split("<")[0] == owner)


def test_it_links(tmp_path: Path) -> None:
    run("clang++", *FLAGS, write_unit(tmp_path / "all.cpp"), "-o", tmp_path / "program")


def test_it_compiles_without_exceptions(tmp_path: Path) -> None:
    run("g++", *FLAGS, *NO_EXCEPTIONS, "-fsyntax-only", write_unit(tmp_path / "all.cpp"))


def test_it_uses_every_public_name(tmp_path: Path) -> None:
    source = write_unit(tmp_path / "all.cpp", *public_headers("include"))
    Config.libcxx_dir = None  # Reads the system's C++ library, not the libc++ that comes with libclang-ng.
    # This Clang warns of what GCC 12's own std::stable_sort calls.
    unit = TranslationUnit.from_source(str(source), [*FLAGS, *NO_EXCEPTIONS, "-Wno-deprecated-declarations"])
    assert [str(diagnostic) for diagnostic in unit.diagnostics] == []

    names = public_names(unit, *HANDWRITTEN)
    # One of each way to be public: a class, a function, a mixin's member and a hidden friend.
    assert {"Staging", "default_device", "launch", "operator<=>"} <= {name.spelling for name in names}
    uses = Uses(unit, PROGRAM)
    lacking = [
        f"{name.location.file}:{name.location.line}: {name.displayname} {lack}"
        for name in names
        if (lack := uses.lack(name)) and not is_exempt(name)
    ]
    assert not lacking, "\n".join([f"make these private, or use them in a new file under {PROGRAM}", *lacking])
