"""Whatever each release made public is still there, and whatever it wrote still opens."""

import contextlib
import json
import shutil
import tarfile
import tomllib
from pathlib import Path

import pytest
from release import HERE, RELEASED, ROOT, digest, interface

from clefgen.cli import main

RELEASES = sorted(RELEASED.iterdir())
STORED = HERE / "stored"
each_release = pytest.mark.parametrize("release", RELEASES, ids=[folder.name for folder in RELEASES])


@pytest.fixture
def clefgen(capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch):
    def run(folder: Path, *arguments: object) -> str:
        monkeypatch.delenv("CLEF_REGISTRY", raising=False)
        with contextlib.chdir(folder):
            status = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert status == 0, out + err
        return out

    return run


@pytest.fixture
def checkout(release: Path, tmp_path: Path) -> Path:
    """The release's pin, overlay and model."""
    with tarfile.open(release / "model.tar.xz") as archive:
        for member in archive:
            (tmp_path / member.name).parent.mkdir(exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    return tmp_path


def assert_kept(old: object, new: object, path: str = "") -> None:
    """A later release may add keys, and nothing else."""
    if isinstance(old, dict):
        for key in old.keys() - {"checksum"}:
            assert key in new, f"{path}/{key} is lost"
            assert_kept(old[key], new[key], f"{path}/{key}")
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_kept(*pair, path)
    else:
        assert old == new, path


def assert_opens_whole(clefgen, folder: Path) -> None:
    """Without a cl.xml, `generate` reads the model, and goes on only with the overlay that it was made from."""
    model = folder / "generated/api.json"
    stored = json.loads(model.read_text())
    assert stored["format"] == 1
    clefgen(folder, "generate")
    assert_kept(stored, json.loads(model.read_text()))


def test_a_release_is_recorded() -> None:
    assert RELEASES


@each_release
def test_no_generated_name_is_gone_or_changed(clefgen, checkout: Path) -> None:
    clefgen(ROOT, "diff", checkout / "generated/api.json", ROOT / "generated/api.json", "--check")


@each_release
def test_no_header_command_or_flag_is_gone(release: Path) -> None:
    recorded = set((release / "interface.txt").read_text().splitlines())
    assert {"#include <clef/clef.hpp>", "clefgen diff --format json"} <= recorded
    assert recorded - set(interface()) == set()


@each_release
def test_no_frozen_file_is_edited(release: Path) -> None:
    recorded = [line.split(maxsplit=1) for line in (release / "frozen.txt").read_text().splitlines()]
    assert recorded
    assert [name for was, name in recorded if digest(ROOT / name) != was] == []


@each_release
def test_the_model_and_the_overlay_open(clefgen, checkout: Path) -> None:
    assert_opens_whole(clefgen, checkout)


@each_release
def test_the_overlay_still_gives_every_name(clefgen, checkout: Path, registries: Path) -> None:
    tag = tomllib.loads((checkout / "registry/pin.toml").read_text())["tag"]
    clefgen(checkout, "generate", "--registry", registries / tag / "cl.xml", "--out", "anew")
    clefgen(checkout, "diff", "generated/api.json", "anew/api.json", "--check")


def test_pending_and_retired_names_open(clefgen, tmp_path: Path) -> None:
    """The pinned release has none, so this is what `clefgen update` left of a made-up registry."""
    assert_opens_whole(clefgen, shutil.copytree(STORED / "updated", tmp_path / "updated"))


def test_a_report_of_clef_info_opens(clefgen) -> None:
    report = ROOT / "tests/info/format-1.json"
    [platform] = json.loads(report.read_text())["platforms"]
    [device] = platform["devices"]
    support = json.loads(clefgen(ROOT, "audit", "--report", report, "--format", "json"))["support"]
    [read] = support["devices"]
    assert (read["name"], read["platform"], read["version"]) == ("AMD EPYC", "Intel(R) OpenCL", "3.1")
    listed = device["queries"]["CL_DEVICE_EXTENSIONS_WITH_VERSION"]["value"]
    assert read["extensions"] == {extension["name"]: extension["version"] for extension in listed}
