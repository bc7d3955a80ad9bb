"""A program compiles in under half the time with Clef that it takes with opencl.hpp."""

import math
import os

from compiler import Compiler

LIMIT = 0.5
FEWEST_ROUNDS = 3
MOST_ROUNDS = 10


def test_saxpy_compiles_in_half_the_time_of_opencl_hpp(compiler: Compiler) -> None:
    # A busy machine only ever adds CPU time, so the best of several alternating rounds is the true cost.
    best = {"clef": math.inf, "opencl_hpp": math.inf}
    for rounds in range(1, MOST_ROUNDS + 1):
        for name in best:
            seconds = compiler.cpu_seconds("-O2", "-c", f"benchmarks/compile/saxpy_{name}.cpp", "-o", os.devnull)
            best[name] = min(best[name], seconds)
        ratio = best["clef"] / best["opencl_hpp"]
        if rounds >= FEWEST_ROUNDS and ratio < LIMIT:
            break
    report = f"{compiler.program}: Clef {best['clef']:.2f} s, opencl.hpp {best['opencl_hpp']:.2f} s, ratio {ratio:.2f}"
    print(report)
    assert ratio < LIMIT, report
