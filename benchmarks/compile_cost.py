"""What the saxpy program costs to compile at -O2, with opencl.hpp and with each way to use Clef."""

import os
import re
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from callgrind import table

ROOT = Path(__file__).resolve().parents[1]
_ROUNDS = 3


@dataclass(frozen=True)
class Unit:
    name: str
    source: str
    flags: tuple[str, ...] = ()

    def command(self, compiler: str, output: str) -> list[str]:
        includes = [f"-I{ROOT / folder}" for folder in ("include", "generated")]
        return [compiler, "-std=c++20", "-O2", *includes, *self.flags, "-c", str(ROOT / self.source), "-o", output]


OPENCL_HPP = Unit("opencl.hpp", "benchmarks/compile/saxpy_opencl_hpp.cpp")
COMPILED = Unit("Clef, compiled", "benchmarks/compile/saxpy_clef.cpp", ("-DCLEF_COMPILED",))
HEADER_ONLY = Unit("Clef, header-only", "benchmarks/compile/saxpy_clef.cpp")
CACHED = Unit(
    "Clef, compiled, with ProgramCache and load_source", "benchmarks/compile/saxpy_cached.cpp", COMPILED.flags
)
# The flags are those of cmake/ClefLibrary.cmake.
LIBRARY = Unit("Clef's library", "src/clef.cpp", ("-fPIC", "-fvisibility=hidden", "-fvisibility-inlines-hidden"))


@dataclass(frozen=True)
class Cost:
    instructions: int
    """What the compiler and its assembler execute. Unlike their time, it is the same on a busy machine."""
    object_bytes: int


def count(compiler: str, unit: Unit) -> Cost:
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "unit.o")
        command = [*counter, "--trace-children=yes", *unit.command(compiler, str(output))]
        run = subprocess.run(command, capture_output=True, check=True)
        counts = re.findall(rb"I +refs: +([\d,]+)", run.stderr)
        return Cost(sum(int(each.replace(b",", b"")) for each in counts), output.stat().st_size)


def cpu_seconds(compiler: str, unit: Unit) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(unit.command(compiler, os.devnull), check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(compilers: list[str]) -> str:
    rows = []
    for compiler in compilers:
        costs = {unit: count(compiler, unit) for unit in (OPENCL_HPP, COMPILED, HEADER_ONLY, CACHED)}
        for unit, cost in costs.items():
            ratio = cost.instructions / costs[OPENCL_HPP].instructions
            seconds = min(cpu_seconds(compiler, unit) for _ in range(_ROUNDS))
            figures = [f"{cost.instructions // 10**6:,}", f"{ratio:.2f}", f"{cost.object_bytes / 1024:.0f}"]
            rows.append([compiler, unit.name, *figures, f"{seconds:.2f}"])
        # Counting its instructions would take minutes.
        rows.append([compiler, LIBRARY.name, "", "", "", f"{cpu_seconds(compiler, LIBRARY):.1f}"])
    return table(["Compiler", "File", "Million instructions", "Ratio", "Object, KiB", "CPU seconds"], rows)
