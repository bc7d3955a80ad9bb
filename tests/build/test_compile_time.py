"""Bounds what a program costs to compile with Clef, as a share of what it costs with opencl.hpp."""

import shutil
import sys

import pytest
from compiler import ROOT, Compiler

sys.path.append(str(ROOT / "benchmarks"))
from compile_cost import instructions

LIMIT = 1.17


def test_saxpy_compiles_within_its_share_of_opencl_hpp(compiler: Compiler) -> None:
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    clef, opencl_hpp = (instructions(compiler.program, binding) // 10**6 for binding in ("clef", "opencl_hpp"))
    report = f"{compiler.program}: Clef {clef} M, opencl.hpp {opencl_hpp} M, ratio {clef / opencl_hpp:.3f}"
    print(report)
    assert 0 < clef < LIMIT * opencl_hpp, report
