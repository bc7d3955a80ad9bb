"""What the saxpy program costs to compile with each binding."""

import os
import re
import resource
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_ROUNDS = 5


def command(compiler: str, binding: str, output: str = os.devnull) -> list[str]:
    includes = [f"-I{ROOT / folder}" for folder in ("include", "generated")]
    return [
        compiler,
        "-std=c++20",
        "-O2",
        *includes,
        "-c",
        f"{ROOT}/benchmarks/compile/saxpy_{binding}.cpp",
        "-o",
        output,
    ]


def instructions(compiler: str, binding: str) -> int:
    """What the compiler and its assembler execute. Unlike their time, it is the same on a busy machine."""
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]
    run = subprocess.run(
        [*counter, "--trace-children=yes", *command(compiler, binding)], capture_output=True, check=True
    )
    return sum(int(count.replace(b",", b"")) for count in re.findall(rb"I +refs: +([\d,]+)", run.stderr))


def _cpu_seconds(arguments: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(arguments, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report() -> str:
    lines = ["| Compiler | Binding | Million instructions | Best CPU seconds | Object, KiB |", "|---|---|---|---|---|"]
    with tempfile.NamedTemporaryFile(suffix=".o") as output:
        for compiler in ("g++", "clang++"):
            for binding in ("opencl_hpp", "clef"):
                seconds = min(_cpu_seconds(command(compiler, binding, output.name)) for _ in range(_ROUNDS))
                size = Path(output.name).stat().st_size // 1024
                count = instructions(compiler, binding) // 10**6
                lines.append(f"| {compiler} | {binding} | {count} | {seconds:.2f} | {size} |")
    return "\n".join(lines)
