"""Runs a C++ compiler the way a user of Clef would."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE_FOLDERS = ("include", "generated")
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror")
COMPILED = "-DCLEF_COMPILED"


def public_headers() -> list[str]:
    """Each by its path below clef/."""
    folders = (ROOT / folder / "clef" for folder in INCLUDE_FOLDERS)
    paths = (path.relative_to(folder) for folder in folders for path in folder.rglob("*.hpp"))
    return sorted(path.as_posix() for path in paths if path.parts[0] not in ("detail", "impl"))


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

    def link(self, source: str, output: Path, *flags: str, library: str = "", link_flags: tuple[str, ...] = ()) -> Path:
        """Builds one file, with the compiled `library` if that is given and otherwise header-only."""
        way, libraries = ((COMPILED,), (library,)) if library else ((), ())
        self.run(*WARNINGS, *way, *flags, "-c", source, "-o", f"{output}.o", cached=True)
        self.run(f"{output}.o", *libraries, *link_flags, "-o", str(output))
        return output
