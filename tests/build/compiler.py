"""Runs a C++ compiler the way a user of Clef would."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE_FOLDERS = ("include", "generated")
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror")


@dataclass(frozen=True)
class Compiler:
    program: str

    def run(self, *arguments: str, cached: bool = False) -> str:
        """Compiles from the repository's root and returns standard output. Any diagnostic fails the test."""
        launcher = ["ccache"] if cached and shutil.which("ccache") else []
        command = [*launcher, self.program, "-std=c++20", *(f"-I{folder}" for folder in INCLUDE_FOLDERS), *arguments]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        # Notes count too: the Khronos headers print one when no OpenCL version is chosen.
        assert (result.returncode, result.stderr) == (0, ""), f"{' '.join(command)}\n{result.stderr}"
        return result.stdout

    def check_syntax(self, source: str, *flags: str) -> None:
        self.run(*WARNINGS, *flags, "-fsyntax-only", "-c", source, cached=True)
