"""The registries and the compiled library that tests share, and the rule for when a test may be skipped."""

import fcntl
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent


@pytest.fixture(scope="session")
def registry() -> Path:
    """The pinned cl.xml."""
    path = Path(os.environ.get("CLEF_REGISTRY") or TESTS.parent / "registry" / "cl.xml")
    if not path.is_file():
        pytest.skip(f"no registry at {path}: run `clefgen fetch` or set CLEF_REGISTRY")
    return path.resolve()


@pytest.fixture(scope="session")
def registries() -> Path:
    """A folder with a <tag>/cl.xml for each of several releases."""
    folder = os.environ.get("CLEF_REGISTRIES")
    if not folder or not any(Path(folder).glob("*/cl.xml")):
        pytest.skip("no other releases of the registry: set CLEF_REGISTRIES to a folder of <tag>/cl.xml")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def build_once(tmp_path_factory: pytest.TempPathFactory):
    """Has `build` fill a folder, and gives that folder. It does so once, however many pytest-xdist workers ask."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def build_once(name: str, build: Callable[[Path], object]) -> Path:
        folder, done = base / name, base / f"{name}.done"
        with (base / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                done.touch()
        return folder

    return build_once


@pytest.fixture(scope="session")
def library(build_once):
    """Gives the path of Clef's static library, unoptimized. A program that links it needs -DCLEF_COMPILED."""

    def library(compiler: str = "g++") -> str:
        def build(folder: Path) -> None:
            launcher = ["ccache"] if shutil.which("ccache") else []
            flags = ["-std=c++20", "-Iinclude", "-Igenerated", "-fPIC", "-fvisibility=hidden"]
            command = [*launcher, compiler, *flags, "-c", "src/clef.cpp", "-o", folder / "clef.o"]
            subprocess.run(command, cwd=TESTS.parent, check=True)
            subprocess.run(["ar", "rcs", "libclef.a", "clef.o"], cwd=folder, check=True)

        return str(build_once(f"library-{Path(compiler).name}", build) / "libclef.a")

    return library


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    # pytest passes over any folder called "build" unless told otherwise.
    return False if collection_path == TESTS / "build" else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_forbidden_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_forbidden_skip((yield))


def fail_forbidden_skip(report):
    """With CLEF_REQUIRE_ALL=1, only a device's lack of an optional feature excuses a test."""
    if os.environ.get("CLEF_REQUIRE_ALL") == "1" and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not reason.startswith("unsupported:"):
            report.outcome = "failed"
            report.longrepr = f"CLEF_REQUIRE_ALL=1 forbids skipping: {reason}"
    return report
