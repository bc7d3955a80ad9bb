"""Generated kernels of every kind, and the layout of random structs, on each real driver."""

import os
import subprocess
from pathlib import Path

import pytest
from generated_headers import HERE, ROOT, SOURCES, compile_cpp, generate
from random_structs import Structs

SEED = int(os.environ.get("CLEF_LAYOUT_SEED", "1"))
STRUCTS = int(os.environ.get("CLEF_LAYOUT_STRUCTS", "30"))
# The optional parts that launches.cpp must report for each driver.
PARTS = {
    "pocl": {"doubles", "svm", "commands", "images"},
    "pocl7": {"svm", "commands", "images"},
    "intel": {"doubles", "svm", "usm", "commands", "images", "pipes"},
    "rusticl": {"images"},
    "oclgrind": {"images"},
}
CHOSEN = os.environ.get("CLEF_DRIVERS", "").split() or PARTS
DRIVERS = [driver for driver in CHOSEN if driver in (*PARTS, "system")]


def build(folder: Path, library: str) -> None:
    structs = Structs(SEED, STRUCTS)
    (folder / "random_structs.cl").write_text(structs.opencl())
    (folder / "random_structs.inc").write_text(structs.cpp())
    assert generate(folder / "random_structs.hpp", folder / "random_structs.cl") == 0
    assert generate(folder / "every.hpp", SOURCES / "every.cl") == 0
    assert generate(folder / "picture.hpp", SOURCES / "picture.cl") == 0
    assert generate(folder / "modern.hpp", SOURCES / "modern.cl", "--std", "CL2.0") == 0
    assert generate(folder / "twin.hpp", SOURCES / "twin.cl") == 0
    template = ("--template", "REAL=float,double")
    assert generate(folder / "common.hpp", SOURCES / "points.h", *template) == 0
    assert generate(folder / "own.hpp", SOURCES / "generic.cl", *template, "--out-source", folder / "own.cpp") == 0
    assert generate(folder / "taken.hpp", SOURCES / "generic.cl", *template, "--types-from", folder / "common.hpp") == 0
    done = compile_cpp(
        "g++", folder, HERE / "launches.cpp", folder / "own.cpp", library, "-o", folder / "launches", "-pthread", "-ldl"
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


@pytest.fixture(scope="session")
def built(build_once, library) -> Path:
    return build_once("typed-kernels", lambda folder: build(folder, library()))


@pytest.mark.parametrize("driver", DRIVERS)
def test_launches_and_layouts_are_right(built: Path, driver: str, tmp_path: Path) -> None:
    # Some builds fail on purpose, which Oclgrind would count as misuse.
    command = [ROOT / "scripts/on-driver", driver, "env", "OCLGRIND_CHECK_API=0", built / "launches", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr
    assert set(done.stdout.split()) >= PARTS.get(driver, set())


def test_the_assertions_build_on_intels_gpus(built: Path) -> None:
    command = [ROOT / "scripts/on-driver", "intel-gpu", built / "launches", "--build"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr


def test_oclgrind_quotes_the_line_of_a_fault(built: Path) -> None:
    command = [ROOT / "scripts/on-driver", "oclgrind", built / "launches", "--overrun"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert "this[get_global_id(0)] = scratch[0];" in done.stderr


def test_the_layouts_hold_with_clang_on_32_bits(built: Path) -> None:
    if "/32/" not in subprocess.check_output(["g++", "-m32", "-print-file-name=libstdc++.a"], text=True):
        pytest.skip("g++-multilib is not installed")
    done = compile_cpp("clang++", built, "-m32", "-fsyntax-only", HERE / "launches.cpp")
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
