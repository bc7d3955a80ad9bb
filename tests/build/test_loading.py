"""How a program finds OpenCL and its default device. A process decides once, so each case is a run of its own."""

import functools
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from compiler import ROOT, WARNINGS, Compiler

GCC = Compiler("g++")
SOURCE = "tests/build/loading.cpp"
POCL = Path("/etc/OpenCL/vendors/pocl.icd")

pytestmark = pytest.mark.skipif(not (shutil.which("g++") and POCL.exists()), reason="g++ or PoCL is not installed")


@pytest.fixture(scope="module")
def program(library, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return GCC.link(SOURCE, tmp_path_factory.mktemp("loading") / "loading", library=library())


@pytest.fixture(scope="module", params=["included", "compiled"])
def build_plugin_host(request: pytest.FixtureRequest, library, tmp_path_factory: pytest.TempPathFactory):
    """Gives the host and its plugin. GCC would keep the plugin loaded, for its unique symbols."""

    @functools.cache
    def build(source: str) -> list[Path]:
        clang, folder = Compiler("clang++"), tmp_path_factory.mktemp("plugin")
        archive = library("clang++") if request.param == "compiled" else ""
        return [
            clang.link(source, folder / "host", library=archive, link_flags=("-rdynamic",)),
            clang.link(source, folder / "plugin.so", "-DPLUGIN", "-fPIC", library=archive, link_flags=("-shared",)),
        ]

    return build


@pytest.fixture
def run(tmp_path: Path):
    """Runs a program that sees PoCL alone, or no driver."""

    def run(*command, driver: bool = True, **variables: str) -> subprocess.CompletedProcess[str]:
        vendors = tmp_path / ("pocl" if driver else "empty")
        vendors.mkdir(exist_ok=True)
        if driver:
            shutil.copy(POCL, vendors)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("CLEF_", "OCL_ICD_"))}
        return subprocess.run(
            command,
            env={**inherited, "OCL_ICD_VENDORS": f"{vendors}/", **variables},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    return run


def facts(result: subprocess.CompletedProcess[str]) -> dict[str, str]:
    assert result.returncode == 0, result.stderr
    return dict(line.split(": ", 1) for line in result.stdout.splitlines())


def test_loader_is_opened_without_being_linked(run, program: Path) -> None:
    assert "libOpenCL" not in run("ldd", program).stdout
    assert facts(run(program))["platform"] == "Portable Computing Language"


def test_no_driver_means_no_platforms_and_advice(run, program: Path) -> None:
    result = run(program, driver=False)
    assert (result.returncode, result.stdout) == (1, "platforms: 0\n")
    assert "found no driver" in result.stderr
    assert "pocl-opencl-icd" in result.stderr


@pytest.mark.parametrize(("name", "cause"), [("libabsent.so", "cannot open"), ("libm.so.6", "not an OpenCL library")])
def test_unusable_library_is_named_and_not_replaced(run, program: Path, name: str, cause: str) -> None:
    result = run(program, CLEF_OPENCL_LIBRARY=name)
    assert (result.returncode, result.stdout) == (1, "platforms: 0\n")
    assert f"CLEF_OPENCL_LIBRARY names {name}" in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize("name", ["libOpenCL.so.1", ""])
def test_good_or_empty_library_name_works(run, program: Path, name: str) -> None:
    assert facts(run(program, CLEF_OPENCL_LIBRARY=name))["platforms"] == "1"


def test_resolver_comes_before_the_environment(run, program: Path) -> None:
    found = facts(run(program, "nothing", CLEF_OPENCL_LIBRARY="libabsent.so"))
    assert (found["resolver"], found["platforms"]) == ("taken", "1")


def test_resolver_is_refused_after_the_first_call(run, program: Path) -> None:
    assert facts(run(program))["late resolver"] == "refused"


@pytest.mark.parametrize("function", ["clGetPlatformIDs", "clGetDeviceIDs", "clCreateContext", "clFinish"])
def test_missing_entry_point_is_named(run, program: Path, function: str) -> None:
    result = run(program, function)
    assert result.returncode == 1
    assert function in result.stderr


def test_clef_device_takes_a_type_or_part_of_a_name(run, program: Path) -> None:
    # The default is the first of these two, so only a match by name gives the second.
    devices = {"POCL_DEVICES": "basic pthread"}
    first = facts(run(program, **devices))["device"]
    for wanted in ("cpu", "CPU", "portable COMPUTING", ""):
        assert facts(run(program, CLEF_DEVICE=wanted, **devices))["device"] == first

    listing = run(program, CLEF_DEVICE="gpu", **devices)
    assert listing.returncode == 1
    assert "no device matches CLEF_DEVICE=gpu" in listing.stderr
    names = [line.split(": ", 1)[1] for line in listing.stderr.splitlines()[1:]]
    assert len(set(names)) == 2
    for name in names:
        assert facts(run(program, CLEF_DEVICE=name[:-1].upper(), **devices))["device"] == name


def test_clef_device_takes_a_number_as_an_index(run, program: Path) -> None:
    devices = {"POCL_DEVICES": "basic pthread"}
    listing = run(program, CLEF_DEVICE="2", **devices)
    assert "no device matches CLEF_DEVICE=2" in listing.stderr
    first, second = (facts(run(program, CLEF_DEVICE=index, **devices))["device"] for index in "01")
    assert first != second
    assert listing.stderr.splitlines()[1:] == [
        f"  [0] Portable Computing Language: {first}",
        f"  [1] Portable Computing Language: {second}",
    ]


def test_threads_may_make_the_first_call_together(run, library, tmp_path: Path) -> None:
    GCC.link("tests/build/first_call.cpp", tmp_path / "program", library=library(), link_flags=("-pthread",))
    for route in ("default_device", "devices", "context") * 3:
        assert facts(run(tmp_path / "program", route))["contexts"] == "4"


@pytest.mark.parametrize("compiler_name", ["g++", "clang++"])
def test_a_file_without_exceptions_leaves_the_others_their_catch(run, tmp_path: Path, compiler_name: str) -> None:
    compiler = Compiler(compiler_name)
    objects = [str(tmp_path / "without.o"), str(tmp_path / "with.o")]
    for flag, output in zip(("-fno-exceptions", "-fexceptions"), objects, strict=True):
        compiler.run(*WARNINGS, flag, "-c", "tests/build/both_modes.cpp", "-o", output, cached=True)
    for order in (objects, objects[::-1]):
        compiler.run(*order, "-o", str(tmp_path / "program"))
        result = run(tmp_path / "program")
        assert result.returncode == -signal.SIGABRT
        assert result.stdout == "caught\n"
        assert "the queue is empty" in result.stderr


def test_a_plugin_whose_resolver_is_taken_stays_loaded(run, build_plugin_host) -> None:
    command = build_plugin_host("tests/build/resolver_plugin.cpp")
    assert facts(run(*command)) == {"resolver": "taken", "platforms": "1"}


@pytest.mark.parametrize("driver", ["pocl", "intel"])
def test_an_unloaded_plugin_leaves_no_pointer_into_its_code(build_plugin_host, driver: str) -> None:
    plugin_host = build_plugin_host("tests/build/unloaded_plugin.cpp")
    done = subprocess.run([ROOT / "scripts/on-driver", driver, *plugin_host], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert facts(done) == {"in the plugin": "7", "plugin": "unloaded", "in the host": "7"}


def test_program_linked_with_the_loader_works(run, program: Path, library, tmp_path: Path) -> None:
    linked = tmp_path / "linked"
    GCC.run(f"{program}.o", library(), "-Wl,--no-as-needed", "-lOpenCL", "-o", str(linked))
    assert "libOpenCL" in run("ldd", linked).stdout
    assert facts(run(linked))["platforms"] == "1"


@pytest.mark.parametrize("way", ["included", "compiled"])
def test_without_exceptions_an_error_is_printed_before_aborting(run, library, tmp_path: Path, way: str) -> None:
    program = GCC.link(SOURCE, tmp_path / "loading", "-fno-exceptions", library=library() if way == "compiled" else "")
    assert facts(run(program))["unknown query"] == "refused"
    result = run(program, driver=False)
    assert result.returncode == -signal.SIGABRT
    assert "found no driver" in result.stderr
