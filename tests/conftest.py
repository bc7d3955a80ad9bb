"""The registries that tests read, and the rule for when a test may be skipped."""

import os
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
