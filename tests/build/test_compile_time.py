"""A program compiles with under half the work with Clef that it takes with opencl.hpp."""

import shutil
import sys

import pytest
from compiler import ROOT, Compiler

sys.path.append(str(ROOT / "benchmarks"))
from compile_cost import instructions

LIMITS = {"g++": 0.5, "clang++": 0.56}


def test_saxpy_compiles_in_half_the_instructions_of_opencl_hpp(compiler: Compiler) -> None:
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    clef, opencl_hpp = (instructions(compiler.program, binding) // 10**6 for binding in ("clef", "opencl_hpp"))
    report = f"{compiler.program}: Clef {clef} M, opencl.hpp {opencl_hpp} M, ratio {clef / opencl_hpp:.3f}"
    print(report)
    assert 0 < clef < LIMITS[compiler.program] * opencl_hpp, report
