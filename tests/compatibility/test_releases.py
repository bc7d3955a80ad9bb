"""Whatever a release made public is still there, unless the changelog names the break."""

import json
import tomllib
from pathlib import Path

import pytest
from changelog import breaks_since
from release import HERE, PROGRAMS, RELEASES, ROOT, digest, interface

from clefgen.cli import main

each_release = pytest.mark.parametrize("release", RELEASES, ids=[folder.name for folder in RELEASES])


@pytest.fixture
def named(release: Path) -> set[str]:
    return breaks_since(release.name, (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"))


def unnamed_losses(recorded: set[str], present: set[str], named: set[str]) -> set[str]:
    """Naming a command covers its flags, and naming a flag its values."""
    lost = {line.removeprefix("#include ") for line in recorded - present}
    return {line for line in lost if not any(f"{line} ".startswith(f"{name} ") for name in named - {"clefgen"})}


def unexcused_edits(recorded: dict[str, str], upgraded: dict[str, dict], named: set[str]) -> list[str]:
    """A program may follow an upgrade step. A stored file may never change."""

    def allowed(name: str) -> set[str]:
        upgrade = upgraded.get(name)
        is_program = any(Path(name).match(pattern) for pattern in PROGRAMS)
        is_excused = is_program and upgrade and not named.isdisjoint(upgrade["breaks"])
        return {recorded[name], upgrade["sha256"]} if is_excused else {recorded[name]}

    return [name for name in recorded if digest(ROOT / name) not in allowed(name)]


def test_a_release_is_recorded() -> None:
    assert RELEASES


@each_release
def test_no_generated_name_is_gone_or_changed(release: Path, named: set[str], capsys) -> None:
    assert main(["diff", str(release / "generated/api.json"), str(ROOT / "generated/api.json"), "--format=json"]) == 0
    changes = json.loads(capsys.readouterr().out)["changes"]
    assert [change for change in changes if change["breaking"] and change["name"] not in named] == []


@each_release
def test_no_header_command_or_flag_is_gone(release: Path, named: set[str]) -> None:
    recorded = set((release / "interface.txt").read_text().splitlines())
    assert {"#include <clef/clef.hpp>", "clefgen diff --format json"} <= recorded
    assert unnamed_losses(recorded, set(interface()), named) == set()


@each_release
def test_no_frozen_file_is_edited(release: Path, named: set[str]) -> None:
    lines = map(str.split, (release / "frozen.txt").read_text().splitlines())
    recorded = {name: was for was, name in lines}
    assert recorded
    assert unexcused_edits(recorded, tomllib.loads((HERE / "upgraded.toml").read_text()), named) == []


def test_only_the_breaks_of_later_releases_count() -> None:
    changelog = """
## 0.4.0 (unreleased)
### Breaks and upgrade steps
- `newest` is gone.
## 0.3.0
### Added
- `added`
### Breaks and upgrade steps
| If your program | Then |
|---|---|
| Calls `older` | Don't |
## 0.2.0
### Breaks and upgrade steps
- `oldest`
"""
    assert breaks_since("0.2.0", changelog) == {"newest", "older"}
    assert breaks_since("0.3.0", changelog) == {"newest"}
    with pytest.raises(LookupError):
        breaks_since("0.1.0", changelog)


def test_a_name_excuses_only_its_own_loss() -> None:
    recorded = {"#include <clef/a.hpp>", "#include <clef/b.hpp>", "clefgen diff --out", "clefgen fetch --out"}
    named = {"<clef/a.hpp>", "clefgen", "clefgen diff"}
    assert unnamed_losses(recorded, set(), named) == {"<clef/b.hpp>", "clefgen fetch --out"}


def test_a_named_break_excuses_one_edit_of_a_program_and_none_of_a_stored_file() -> None:
    program, stored = "tests/compatibility/program/memory.cpp", "tests/compatibility/stored/kernels/every_kind.h"
    recorded = dict.fromkeys([program, stored], "another digest")
    upgraded = {name: {"sha256": digest(ROOT / name), "breaks": ["wrap"]} for name in recorded}
    assert unexcused_edits(recorded, upgraded, {"wrap"}) == [stored]
    assert unexcused_edits(recorded, upgraded, {"other"}) == [program, stored]
    upgraded[program]["sha256"] = "a third digest"
    assert unexcused_edits(recorded, upgraded, {"wrap"}) == [program, stored]
