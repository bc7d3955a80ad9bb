"""Each header stands alone, and <clef/clef.hpp> suits every configuration that Clef promises."""

import functools
from pathlib import Path

import pytest
from compiler import INCLUDE_FOLDERS, ROOT, WARNINGS, Compiler

EMPTY = "tests/build/empty.cpp"
SAXPY = "benchmarks/compile/saxpy_clef.cpp"
PUBLIC_HEADERS = sorted(
    path.relative_to(ROOT).as_posix()
    for folder in INCLUDE_FOLDERS
    for path in (ROOT / folder).glob("clef/**/*.hpp")
    if "detail" not in path.relative_to(ROOT).parts
)
TABLES = [header for header in PUBLIC_HEADERS if header.startswith("generated/clef/api/")]
SLOW_STANDARD_HEADERS = {
    "atomic",
    "chrono",
    "filesystem",
    "functional",
    "iostream",
    "memory",
    "mutex",
    "ranges",
    "span",
}


@pytest.fixture(scope="session")
def precompile(tmp_path_factory: pytest.TempPathFactory):
    @functools.cache
    def make(compiler: Compiler, *includes: str) -> str:
        header = tmp_path_factory.mktemp("precompiled") / "common.hpp"
        header.write_text("".join(f"#include <{name}>\n" for name in includes))
        compiler.run(*WARNINGS, "-x", "c++-header", str(header), "-o", f"{header}.gch")
        return str(header)

    return make


@pytest.mark.parametrize("header", PUBLIC_HEADERS)
def test_header_compiles_alone(compiler: Compiler, precompile, header: str) -> None:
    # The tables come from one template, so the first of them proves that they include what they share.
    shared = ["clef/detail/extension_table.hpp"] if header in TABLES[1:] else ["string", "vector"]
    # Twice, to find a missing include guard.
    includes = ("-include", precompile(compiler, *shared), "-include", header, "-include", header)
    compiler.run(*WARNINGS, *includes, "-fsyntax-only", "-c", EMPTY)


def test_main_header_avoids_the_slow_standard_headers(compiler: Compiler) -> None:
    included = {Path(word).name for word in compiler.run("-M", "-include", "clef/clef.hpp", EMPTY).split()}
    assert "vector" in included
    assert not included & SLOW_STANDARD_HEADERS


@pytest.mark.parametrize("version", [100, 120, 220, 300])
def test_program_compiles_for_old_and_new_target_versions(compiler: Compiler, version: int) -> None:
    compiler.check_syntax(SAXPY, f"-DCL_TARGET_OPENCL_VERSION={version}")


def test_program_compiles_without_exceptions(compiler: Compiler) -> None:
    compiler.check_syntax(SAXPY, "-fno-exceptions")
