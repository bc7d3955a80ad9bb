"""All C++ in the manual compiles, and its whole programs run."""

import json
import os
import re
import subprocess
from pathlib import Path

import fragments
import pytest
import reference_checks
from pages import ROOT, WRITTEN, Code, blocks, rows

from clefgen.cli import main

LANGUAGES = {"c", "cmake", "cpp", "diff", "json", "python", "sh", "text", "toml", "yaml"}
LOOKS_LIKE_CPP = re.compile(r"^#include <clef/|\b(?:clef|cl|std)::.*;|^ *\w+\.\w+\(.*\);", re.MULTILINE)
BLOCKS = [code for page in WRITTEN for code in blocks(page)]


def compile_source(source: str, *flags: object) -> None:
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-unused-variable", "-Wno-unused-but-set-variable"]
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-Iinclude", "-Igenerated", *warnings, "-xc++", "-", *flags]
    done = subprocess.run(command, input=source, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != 0 or done.stderr:
        pytest.fail(done.stderr, pytrace=False)


def test_no_block_escapes_the_compiler() -> None:
    assert [f"{code} needs one of {sorted(LANGUAGES)}" for code in BLOCKS if code.language not in LANGUAGES] == []
    others = (code for code in BLOCKS if code.language != "cpp")
    assert [f"{code} must be marked cpp" for code in others if LOOKS_LIKE_CPP.search(code.text)] == []


def test_the_fragments_and_the_reference_compile(tmp_path: Path) -> None:
    kernels = [str(path) for path in sorted(ROOT.glob("examples/typed_kernels/*.cl"))]
    assert main(["kernels", "--name", "sim", "--out", str(tmp_path / "sim.hpp"), "-DREAL=float", *kernels]) == 0
    generic = ["--template", "REAL=float,double", str(ROOT / "examples/generic_kernels/series.cl")]
    assert main(["kernels", "--name", "series", "--out", str(tmp_path / "series.hpp"), *generic]) == 0
    flags = ["-DCLEF_COMPILED", "-Itests", f"-I{tmp_path}", "-fsyntax-only"]
    compile_source(fragments.unit() + reference_checks.unit(), *flags)


@pytest.mark.parametrize("program", [code for code in BLOCKS if fragments.is_program(code)], ids=str)
def test_a_whole_program_runs(program: Code, library, tmp_path: Path) -> None:
    # Clef itself links to nothing.
    libraries = ["-lOpenCL"] if "<CL/opencl.hpp>" in program.text else []
    # The README's are built as a newcomer would first try them, with no library.
    if program.page.name != "README.md":
        libraries += ["-DCLEF_COMPILED", "-xnone", library()]
    compile_source(program.located(program.text), "-o", tmp_path / "program", *libraries)
    command = [ROOT / "scripts/on-driver", "pocl", tmp_path / "program"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False, timeout=120)
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr


def test_both_columns_of_the_way_from_opencl_hpp_are_compiled() -> None:
    compared = [row.cells for row in rows(ROOT / "docs/from-opencl-hpp.md") if "To" in row.cells]
    assert compared
    assert all(
        cells.keys() - {"To"} == {"With opencl.hpp", "With Clef"} <= fragments.CODE_COLUMNS.keys() for cells in compared
    )


def test_the_reference_has_every_query_and_extension() -> None:
    api = json.loads((ROOT / "generated/api.json").read_text())
    queries = {name for name, symbol in api["symbols"].items() if symbol["kind"] == "query"}
    assert queries <= {row.cells["C name"][0] for row in rows(reference_checks.QUERIES)}
    listed = {(row.section, row.cells["C name"][0]) for row in rows(reference_checks.EXTENSIONS)}
    bound = (item for item in api["symbols"].items() if item[1]["kind"] != "excluded")
    brought = {(origin, name) for name, symbol in bound for origin in symbol.get("origins", ())}
    assert {pair for pair in brought if pair[0] in api["extensions"]} <= listed


def test_the_reference_has_each_class_that_is_built_on_a_table() -> None:
    texts = {f"clef/ext/{path.name}": path.read_text() for path in ROOT.glob("include/clef/ext/*.hpp")}
    with_a_class = {name for name, text in texts.items() if "<clef/api/" in text and "\nclass " in text}
    assert with_a_class
    assert with_a_class <= {header for _, header in reference_checks.classes()}
