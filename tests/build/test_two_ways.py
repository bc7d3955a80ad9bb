"""One set of sources gives the compiled library and the headers alone, and a program may use both."""

import shutil
import subprocess
from pathlib import Path

import pytest
from compiler import COMPILED, ROOT, WARNINGS, Compiler, public_headers

GCC = Compiler("g++")


def facts_on_pocl(*command: object) -> dict[str, str]:
    done = subprocess.run([ROOT / "scripts/on-driver", "pocl", *command], capture_output=True, text=True, timeout=120)
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr
    return dict(line.split(": ") for line in done.stdout.splitlines())


def every_header(folder: Path) -> str:
    source = folder / "every_header.cpp"
    source.write_text("".join(f"#include <clef/{header}>\n" for header in public_headers()))
    return str(source)


def bodies_read(*arguments: str) -> set[Path]:
    return {ROOT / word for word in GCC.run("-MM", *arguments).split() if "clef/impl/" in word}


def test_both_ways_have_every_body_and_a_users_file_with_the_library_has_none(tmp_path: Path) -> None:
    bodies = set(ROOT.glob("include/clef/impl/**/*.hpp"))
    assert bodies
    assert bodies - bodies_read("src/clef.cpp") == set()
    assert bodies - bodies_read(every_header(tmp_path)) == set()
    assert bodies_read(COMPILED, every_header(tmp_path)) == set()


@pytest.mark.parametrize("way", [(), (COMPILED,)], ids=["included", "compiled"])
def test_two_files_that_include_every_header_link(library, tmp_path: Path, way: tuple[str, ...]) -> None:
    # A definition that lacks `inline` is in each copy of the object.
    unit = str(tmp_path / "unit.o")
    GCC.run(*WARNINGS, *way, "-fPIC", "-c", every_header(tmp_path), "-o", unit)
    whole_library = ("-Wl,--whole-archive", library(), "-Wl,--no-whole-archive") if way else ()
    copy = shutil.copy(unit, f"{unit}.copy.o")
    GCC.run(unit, copy, *whole_library, "-shared", "-Wl,--no-undefined", "-o", str(tmp_path / "both.so"))


def test_files_of_both_kinds_work_in_one_program(library, tmp_path: Path) -> None:
    objects = [str(tmp_path / "included.o"), str(tmp_path / "compiled.o")]
    for way, output in zip(((), (COMPILED,)), objects, strict=True):
        GCC.run(*WARNINGS, *way, "-c", "tests/build/two_kinds.cpp", "-o", output, cached=True)
    for order in (objects, objects[::-1]):
        GCC.run(*order, library(), "-o", str(tmp_path / "program"))
        expected = {"result": "4", "launches seen": "2", "late resolver": "refused", "error": "caught"}
        assert facts_on_pocl(tmp_path / "program") == expected


def test_plugins_share_the_processs_state_but_not_the_dispatch_table(
    compiler: Compiler, library, tmp_path: Path
) -> None:
    source, host, first = "tests/build/two_plugins.cpp", tmp_path / "host", tmp_path / "first.so"
    compiler.link(source, host)
    compiler.link(source, first, "-DPLUGIN", "-fPIC", library=library(compiler.program), link_flags=("-shared",))
    second = shutil.copy(first, tmp_path / "second.so")
    # Only GCC marks an inline variable as unique in the process, even among libraries that are loaded apart.
    for scope, state in (("global", "shared"), ("local", "shared" if compiler == GCC else "apart")):
        expected = {"OpenCL library": state, "profiler": state, "dispatch table": "apart"}
        assert facts_on_pocl(host, scope, first, second) == expected
