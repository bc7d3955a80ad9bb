"""The search for OpenCL on Android and macOS. Their branches are built for Linux, and search a folder of fakes."""

import functools
import shutil
import subprocess
from pathlib import Path

import pytest
from compiler import WARNINGS, Compiler

GCC = Compiler("g++")
ANDROID, MACOS = "__ANDROID__", "__APPLE__"
FRAMEWORK = "System/Library/Frameworks/OpenCL.framework/OpenCL"


@pytest.fixture(scope="module")
def build(tmp_path_factory: pytest.TempPathFactory):
    @functools.cache
    def build(source: str, macro: str, *link_flags: str) -> Path:
        output = tmp_path_factory.mktemp("search") / macro
        GCC.run(*WARNINGS, f"-D{macro}", "-fPIC", "-c", f"tests/build/{source}.cpp", "-o", f"{output}.o", cached=True)
        GCC.run(f"{output}.o", *link_flags, "-o", str(output))
        return output

    return build


@pytest.fixture
def search(build, tmp_path: Path):
    """Gives the path of the library that was taken, or else the error. `files` says which kind each library is."""

    def search(system: str, files: dict[str, str]) -> str:
        for name, kind in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(build("empty" if kind == "NOT_OPENCL" else "vendor_library", kind, "-shared"), path)
        program = build("library_search", system, "-Wl,--wrap=dlopen")
        return subprocess.check_output([program, tmp_path], env={}, text=True).strip().removeprefix(f"{tmp_path}/")

    return search


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("searched/libOpenCL.so", "DRIVER"),
        ("searched/libGLES_mali.so", "DRIVER"),
        ("searched/libOpenCL-pixel.so", "WRAPPER"),
        ("searched/libOpenCL-car.so", "WRAPPER"),
        ("vendor/lib64/libOpenCL.so", "DRIVER"),
        ("vendor/lib64/egl/libGLES_mali.so", "DRIVER"),
        ("system/vendor/lib64/libPVROCL.so", "DRIVER"),
    ],
)
def test_android_finds_each_vendors_library(search, path: str, kind: str) -> None:
    assert search(ANDROID, {path: kind}) == path


def test_android_takes_a_name_before_a_path(search) -> None:
    files = {"vendor/lib64/libOpenCL.so": "DRIVER", "searched/libPVROCL.so": "DRIVER"}
    assert search(ANDROID, files) == "searched/libPVROCL.so"


def test_android_passes_over_a_graphics_driver_without_opencl(search) -> None:
    files = {"searched/libGLES_mali.so": "NOT_OPENCL", "system/lib64/libOpenCL.so": "DRIVER"}
    assert search(ANDROID, files) == "system/lib64/libOpenCL.so"


def test_macos_falls_back_on_the_framework(search) -> None:
    assert search(MACOS, {FRAMEWORK: "DRIVER"}) == FRAMEWORK


@pytest.mark.parametrize(
    ("system", "files", "advice"),
    [
        (ANDROID, {"vendor/lib/libOpenCL.so": "DRIVER"}, 'android:name="libOpenCL.so" android:required="false"/>'),
        (ANDROID, {"searched/libOpenCL.so": "NO_PLATFORM"}, "the vendor's library"),
        (MACOS, {}, "Homebrew, opencl-icd-loader"),
        (MACOS, {"searched/libOpenCL.1.dylib": "NO_PLATFORM", FRAMEWORK: "DRIVER"}, f"LIBRARY=/{FRAMEWORK}"),
    ],
)
def test_the_advice_suits_the_system(search, system: str, files: dict[str, str], advice: str) -> None:
    message = search(system, files)
    assert advice in message
    assert "Debian" not in message
