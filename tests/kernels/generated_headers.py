"""Runs `clefgen kernels`, and compiles what it writes for the compiled library, which a program must then link."""

import subprocess
from pathlib import Path

from clefgen.cli import main

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SOURCES = HERE / "sources"
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror")


def generate(header: Path, *arguments: object) -> int:
    return main(["kernels", "--name", header.stem, "--out", str(header), *map(str, arguments)])


def compile_cpp(compiler: str, folder: Path, *arguments: object) -> subprocess.CompletedProcess:
    folders = [f"-I{path}" for path in (ROOT / "include", ROOT / "generated", folder)]
    command = [compiler, "-std=c++20", "-DCLEF_COMPILED", *WARNINGS, *folders, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)
