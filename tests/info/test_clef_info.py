"""clef-info, on each real driver against clinfo, and on a library that answers badly."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from clinfo_raw import SYMBOLS, agrees, read_clinfo

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DRIVERS = os.environ.get("CLEF_DRIVERS", "").split() or ["pocl", "pocl7", "intel", "rusticl", "clover", "oclgrind"]
# PoCL derives these from the memory that is free at the moment.
UNSTEADY = {"CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"}


def build(build_once, source: Path, *flags: str) -> Path:
    command = [os.environ.get("CXX", "c++"), "-std=c++20", source, *flags, "-o"]
    name = f"clef-info-{source.stem}"
    return build_once(name, lambda folder: subprocess.run([*command, folder / name], cwd=ROOT, check=True)) / name


@pytest.fixture(scope="session")
def tool(build_once, library) -> Path:
    flags = ["-Iinclude", "-Igenerated", "-DCLEF_COMPILED", library()]
    return build(build_once, ROOT / "tools/clef-info/main.cpp", *flags)


@pytest.fixture(scope="session")
def on_odd_library(tool: Path, build_once):
    library = build(build_once, HERE / "odd_library.cpp", "-shared", "-fPIC")

    def run(*arguments: str, name: bytes = b"odd") -> str:
        environment = {b"CLEF_OPENCL_LIBRARY": bytes(library), b"ODD_NAME": name}
        return subprocess.run([tool, *arguments], env=environment, capture_output=True, check=True).stdout.decode()

    return run


def on_driver(driver: str, *command: str | Path) -> str:
    # Both programs ask for what a device may lack, which Oclgrind would count as misuse.
    wrapped = [ROOT / "scripts/on-driver", driver, "env", "OCLGRIND_CHECK_API=0", *command]
    result = subprocess.run(wrapped, capture_output=True, text=True, check=False)
    if result.returncode == 77:
        pytest.skip(result.stderr)
    assert result.returncode == 0, result.stderr
    return result.stdout


def queries_of(family: str) -> set[str]:
    prefix = f"clef::{family}::"
    return {name for name, s in SYMBOLS.items() if s["kind"] == "query" and any(c.startswith(prefix) for c in s["cpp"])}


@pytest.mark.parametrize("driver", [driver for driver in DRIVERS if driver != "system"])
def test_values_match_clinfo(tool: Path, driver: str) -> None:
    if not shutil.which("clinfo"):
        pytest.skip("clinfo is not installed")
    [platform] = json.loads(on_driver(driver, tool, "--json"))["platforms"]
    theirs = read_clinfo(on_driver(driver, "clinfo", "--raw"))
    for subject, expected in zip([platform, *platform["devices"]], theirs, strict=True):
        ours = subject["queries"]
        known = queries_of("PlatformInfo" if subject is platform else "DeviceInfo")
        assert ours.keys() == known
        compared = (expected.keys() & known) - (UNSTEADY if driver.startswith("pocl") else set())
        if expected.get("CL_DEVICE_LUID_VALID_KHR") == "CL_FALSE":
            # The driver may then write nothing, and clinfo prints what was in its memory.
            compared -= {"CL_DEVICE_LUID_KHR"}
        assert len(compared) >= (6 if subject is platform else 60)
        wrong = {
            name: (ours[name], expected[name])
            for name in compared
            if "value" not in ours[name] or not agrees(name, ours[name]["value"], expected[name])
        }
        assert wrong == {}


def shape(node: object) -> object:
    if isinstance(node, dict):
        return {key: shape(child) for key, child in node.items()}
    if isinstance(node, list):
        return [shape(child) for child in node[:1]]
    return type(node)


def test_report_keeps_the_shape_of_format_1(tool: Path) -> None:
    def assert_kept(old: object, new: object) -> None:
        if isinstance(old, dict):
            assert old.keys() <= new.keys()
            for key, child in old.items():
                assert_kept(child, new[key])
        elif isinstance(old, list):
            for pair in zip(old, new, strict=True):
                assert_kept(*pair)
        else:
            assert old == new

    kept = json.loads((HERE / "format-1.json").read_text())
    fresh = json.loads(on_driver("intel", tool, "--json"))
    assert (fresh["format"], fresh["tool"]) == (kept["format"], kept["tool"]) == (1, "clef-info")
    assert_kept(shape(kept), shape(fresh))


def test_failures_are_reported_and_the_rest_go_on(on_odd_library) -> None:
    broken, odd = json.loads(on_odd_library("--json"))["platforms"]
    assert broken["queries"]["CL_PLATFORM_NAME"] == broken["functions_error"] == {"error": "-9999", "code": -9999}
    assert (broken["devices"], broken["functions"]) == ([], {})
    assert broken["devices_error"] == {"error": "CL_OUT_OF_RESOURCES", "code": -5}
    assert odd["queries"]["CL_PLATFORM_NAME"] == {"value": "odd", "size": 4}


def test_answers_have_the_size_that_the_driver_gave(on_odd_library) -> None:
    answers = json.loads(on_odd_library("--json"))["platforms"][1]["devices"][0]["queries"]
    invalid = {"error": "CL_INVALID_VALUE", "code": -30}
    assert answers["CL_DEVICE_GLOBAL_MEM_SIZE"] == {"value": 7, "size": 4, "expected_size": 8}
    assert answers["CL_DEVICE_VENDOR_ID"] == {**invalid, "size": 8, "expected_size": 4}
    assert answers["CL_DEVICE_MAX_WORK_ITEM_SIZES"] == {**invalid, "size": 9}
    assert answers["CL_DEVICE_IMAGE_SUPPORT"] == {**invalid, "expected_size": 4}
    assert answers["CL_DEVICE_VENDOR"] == invalid


def test_functions_are_those_of_advertised_extensions(on_odd_library) -> None:
    commands = [name for name, s in SYMBOLS.items() if s["kind"] == "command" and "cl_khr_semaphore" in s["origins"]]
    functions = json.loads(on_odd_library("--json"))["platforms"][1]["functions"]
    assert functions == {"cl_khr_semaphore": {name: name == "clRetainSemaphoreKHR" for name in commands}}


def test_text_hides_only_what_is_not_claimed(on_odd_library) -> None:
    brief, full = (re.sub(" +", " ", on_odd_library(*flags)) for flags in ([], ["--all"]))
    for line in (
        "CL_PLATFORM_NAME error: -9999 (-9999)",
        "Devices error: CL_OUT_OF_RESOURCES (-5)",
        "clCreateSemaphoreWithPropertiesKHR missing (cl_khr_semaphore)",
        "CL_DEVICE_GLOBAL_MEM_SIZE 7 (answered with 4 bytes, not 8)",
        "CL_DEVICE_LINKER_AVAILABLE error: CL_INVALID_VALUE (-30)",
        "CL_DEVICE_HALF_FP_CONFIG error: CL_INVALID_VALUE (-30)",
    ):
        assert f" {line}\n" in brief
    for name in ("CL_DEVICE_WARP_SIZE_NV", "CL_DEVICE_SVM_CAPABILITIES", "clRetainSemaphoreKHR"):
        assert name not in brief
        assert name in full


EDGE_BYTES = b'"\\\n\x1b\x7fa\x80\x8f\x90\x9b\x9f\xa0\xbf\xc0\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff'
NAMES = {
    "empty": b"",
    "every byte": bytes(range(1, 256)),
    "text": "Gerät 图形 🚀".encode(),
    "cut off": "🚀".encode()[:3],
    "edges of UTF-8": bytes(random.Random(1).choices(EDGE_BYTES, k=50_000)),
}


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_any_name_is_valid_json_and_safe_on_a_terminal(on_odd_library, name: bytes) -> None:
    device = json.loads(on_odd_library("--json", name=name))["platforms"][1]["devices"][0]
    assert device["queries"]["CL_DEVICE_NAME"]["value"] == name.decode(errors="replace")
    text = on_odd_library(name=name)
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)
    assert text.count("\n") == on_odd_library().count("\n")


def test_no_library_is_an_empty_report_that_says_why(tool: Path, tmp_path: Path) -> None:
    environment = {"CLEF_OPENCL_LIBRARY": str(tmp_path / "absent.so")}
    result = subprocess.run([tool, "--json"], env=environment, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout) == {"format": 1, "tool": "clef-info", "platforms": []}
    assert "absent.so" in result.stderr


def test_unknown_argument_is_named(tool: Path) -> None:
    result = subprocess.run([tool, "--jsno"], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert "unknown argument '--jsno'" in result.stderr


def test_failed_write_is_an_error(tool: Path) -> None:
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run([tool, "--help"], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode == 1
    assert "can't write" in result.stderr
