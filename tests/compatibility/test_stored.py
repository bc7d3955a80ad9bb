"""Whatever a release wrote still opens, whole."""

import contextlib
import json
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from release import HERE, RELEASED, RELEASES, ROOT

from clefgen.cli import main

# What `clefgen update` left of a made-up registry, with the pending and retired names that the pinned release lacks.
UPDATED = HERE / "stored/updated"
RETIRED = [
    "clef::api::ExtBrew is gone; write clef::api::KhrBrew from <clef/api/khr_brew.hpp>",
    "clef::KettleFlags is gone; write clef::KettleBits",
    "clef::KettleFlags::whistles is gone with no successor; remove its uses, or write its value, 0x1",
    "clef::api::ExtBrew::brew_ext is gone; write clef::api::KhrBrew::brew_ext",
]


@pytest.fixture
def clefgen(capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch):
    def run(folder: Path, *arguments: object, status: int = 0):
        monkeypatch.delenv("CLEF_REGISTRY", raising=False)
        with contextlib.chdir(folder):
            found = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert found == status, printed
        return printed

    return run


@pytest.fixture(params=["0.1.0", *(folder.name for folder in RELEASES)])
def checkout(request: pytest.FixtureRequest, tmp_path: Path) -> Path:
    """A release's pin, overlay and model."""
    if request.param != "0.1.0":
        return shutil.copytree(RELEASED / request.param, tmp_path / "checkout")
    folder = shutil.copytree(RELEASED / "0.2.0", tmp_path / "checkout")
    subprocess.run(["git", "apply", "--unidiff-zero", RELEASED / "0.1.0/from-0.2.0.patch"], cwd=folder, check=True)
    assert json.loads((folder / "generated/api.json").read_text())["checksum"].startswith("f793ae82")
    return folder


@pytest.fixture
def updated(tmp_path: Path) -> Path:
    return shutil.copytree(UPDATED, tmp_path / "updated")


@pytest.fixture
def tree(tmp_path: Path) -> Path:
    """An OpenCL-Docs tree whose registry lacks the retired names, as the one that `updated` was made from did."""
    xml = (ROOT / "tests/generator/small/small.xml").read_text()
    xml = xml.replace('<enum bitpos="0" name="CL_KETTLE_WHISTLES"/>', "")
    (tmp_path / "tree/xml").mkdir(parents=True)
    (tmp_path / "tree/xml/cl.xml").write_text(
        xml.replace("ext_brew", "khr_brew").replace("kettle_flags", "kettle_bits")
    )
    return tmp_path / "tree"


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


def assert_lists_the_retired_names(text: str) -> None:
    breaks = [line for line in text.splitlines() if "BREAKING" in line]
    assert [sum(line.endswith(advice) for line in breaks) for advice in RETIRED] == [1] * len(RETIRED), text


def assert_left_alone(folder: Path, *names: str) -> None:
    for name in names:
        assert (folder / name).read_bytes() == (UPDATED / name).read_bytes()


def test_the_model_and_the_overlay_open(clefgen, checkout: Path) -> None:
    """Without a cl.xml, `generate` reads the model, and goes on only with the overlay that it was made from."""
    stored = json.loads((checkout / "generated/api.json").read_text())
    assert stored["format"] == 1
    clefgen(checkout, "generate", "--out", "anew")
    assert_kept(stored, json.loads((checkout / "anew/api.json").read_text()))


def test_the_overlay_still_gives_every_name(clefgen, checkout: Path, registries: Path) -> None:
    tag = tomllib.loads((checkout / "registry/pin.toml").read_text())["tag"]
    clefgen(checkout, "generate", "--registry", registries / tag / "cl.xml", "--out", "anew")
    clefgen(checkout, "diff", "generated/api.json", "anew/api.json", "--check")


def test_a_model_with_pending_and_retired_names_opens_and_is_left_alone(clefgen, updated: Path) -> None:
    assert_lists_the_retired_names(clefgen(updated, "generate").err)
    clefgen(updated, "generate", "--check")
    assert_lists_the_retired_names(clefgen(updated, "generate", "--registry", "generated/api.json").err)
    assert_left_alone(updated, "generated/api.json", "registry/retired.toml")
    assert not (updated / "generated/clef/api/ext_brew.hpp").exists()

    clefgen(updated, "generate", "--out", "anew")
    current = json.loads((UPDATED / "generated/api.json").read_text())
    del current["former"], current["symbols"]["CL_KETTLE_WHISTLES"]
    del current["types"]["cl_kettle_flags"], current["extensions"]["cl_ext_brew"]
    assert_kept(current, json.loads((updated / "anew/api.json").read_text()))


def test_diff_lists_the_retired_names_of_either_model(clefgen, updated: Path) -> None:
    clefgen(updated, "generate", "--out", "anew")
    assert_lists_the_retired_names(
        clefgen(updated, "diff", "generated/api.json", "anew/api.json", "--check", status=1).out
    )
    assert_lists_the_retired_names(clefgen(updated, "diff", "anew/api.json", "generated/api.json", "--check").err)


def test_an_overlay_with_retired_names_opens_and_is_left_alone(clefgen, updated: Path, tree: Path) -> None:
    # The first update finds the names in api.json as well, and the second only in the overlay.
    for _ in range(2):
        assert_lists_the_retired_names(clefgen(updated, "update", "v3", "--from", tree).out)
    assert_lists_the_retired_names(clefgen(updated, "generate", "--check").err)
    assert_left_alone(updated, "registry/retired.toml")

    (updated / "registry/retired.toml").unlink()
    assert "BREAKING" not in clefgen(updated, "generate").err


def test_a_malformed_retired_name_is_refused_with_its_file(clefgen, updated: Path) -> None:
    file = updated / "registry/retired.toml"
    file.write_text(file.read_text().replace("value = 1", 'value = "one"'))
    assert "retired.toml: CL_KETTLE_WHISTLES: Expected `int`" in clefgen(updated, "generate", status=2).err


def test_a_report_of_clef_info_opens(clefgen) -> None:
    report = ROOT / "tests/info/format-1.json"
    [platform] = json.loads(report.read_text())["platforms"]
    [device] = platform["devices"]
    support = json.loads(clefgen(ROOT, "audit", "--report", report, "--format", "json").out)["support"]
    [read] = support["devices"]
    assert (read["name"], read["platform"], read["version"]) == ("AMD EPYC", "Intel(R) OpenCL", "3.1")
    listed = device["queries"]["CL_DEVICE_EXTENSIONS_WITH_VERSION"]["value"]
    assert read["extensions"] == {extension["name"]: extension["version"] for extension in listed}
