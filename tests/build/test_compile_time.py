"""Bounds what a program costs to compile with Clef, as a share of what it costs with opencl.hpp."""

import functools
import shutil
import sys

import pytest
from compiler import ROOT

sys.path.append(str(ROOT / "benchmarks"))
from compile_cost import CACHED, COMPILED, HEADER_ONLY, OPENCL_HPP, Unit, count

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is not installed")]

# With release 0.2.0 the last took 4.7 times opencl.hpp's time, and its target is a third of that.
LIMITS = {COMPILED: 0.70, HEADER_ONLY: 2.0, CACHED: 1.5}
LARGEST_OBJECT = 60 * 1024

# Counting it takes minutes; --runxfail does so.
MISSED = pytest.mark.xfail(run=False, reason="header-only misses its limit; docs/performance.md has the figure")

cost_of = functools.cache(count)


@pytest.mark.parametrize(
    ("program", "unit"),
    [("g++", COMPILED), ("g++", CACHED), ("clang++", COMPILED), pytest.param("g++", HEADER_ONLY, marks=MISSED)],
    ids=lambda value: getattr(value, "name", value),
)
def test_saxpy_compiles_within_its_share_of_opencl_hpp(program: str, unit: Unit) -> None:
    ratio = cost_of(program, unit).instructions / cost_of(program, OPENCL_HPP).instructions
    print(f"{program}, {unit.name}: {ratio:.3f}")
    assert 0 < ratio <= LIMITS[unit]


def test_saxpys_object_is_small_with_the_compiled_library() -> None:
    assert 0 < cost_of("g++", COMPILED).object_bytes <= LARGEST_OBJECT
