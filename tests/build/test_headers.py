"""Each header stands alone, and <clef/clef.hpp> suits every configuration that Clef promises."""

from pathlib import Path

import pytest
from compiler import INCLUDE_FOLDERS, ROOT, Compiler

EMPTY = "tests/build/empty.cpp"
SAXPY = "benchmarks/compile/saxpy_clef.cpp"
HEADERS = sorted(
    path.relative_to(ROOT).as_posix() for folder in INCLUDE_FOLDERS for path in (ROOT / folder).glob("clef/**/*.hpp")
)
SLOW_STANDARD_HEADERS = {"chrono", "filesystem", "functional", "iostream", "memory", "mutex", "ranges"}


@pytest.mark.parametrize("header", HEADERS)
def test_header_compiles_alone(compiler: Compiler, header: str) -> None:
    # Twice, to find a missing include guard. Nothing is precompiled, as that would hide a missing include.
    compiler.check_syntax(EMPTY, "-include", header, "-include", header)


def test_main_header_avoids_the_slow_standard_headers(compiler: Compiler) -> None:
    included = {Path(word).name for word in compiler.run("-M", "-include", "clef/clef.hpp", EMPTY).split()}
    assert "vector" in included
    assert not included & SLOW_STANDARD_HEADERS


@pytest.mark.parametrize("version", [100, 110, 120, 200, 210, 220, 300])
def test_program_compiles_for_every_target_version(compiler: Compiler, version: int) -> None:
    compiler.check_syntax(SAXPY, f"-DCL_TARGET_OPENCL_VERSION={version}")


def test_program_compiles_without_exceptions(compiler: Compiler) -> None:
    compiler.check_syntax(SAXPY, "-fno-exceptions")
