"""The files under program/, as one translation unit."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(__file__).resolve().with_name("program")
FLAGS = [
    "-std=c++20",
    f"-I{ROOT}/include",
    f"-I{ROOT}/generated",
    f"-I{ROOT}/tests",
    *("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"),
    "-DCLEF_NO_FMT",
]


def write_unit(path: Path, *headers: str) -> Path:
    includes = [*(f'"{source}"' for source in sorted(PROGRAM.glob("*.cpp"))), *(f"<{name}>" for name in headers)]
    path.write_text("".join(f"#include {name}\n" for name in includes) + "int main() {}\n")
    return path
