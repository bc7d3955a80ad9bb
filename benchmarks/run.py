"""Usage: run.py BUILD_FOLDER [NAME [ARGS...]]. Builds and runs every benchmark, or the one named."""

import subprocess
import sys
from pathlib import Path

import call_costs
import compile_cost
import counts

NAMES = [
    "counts",
    "compile",
    "calls",
    "algorithms",
    *sorted(path.stem for path in Path(__file__).parent.glob("device/*.cpp")),
]


def run(build: Path, name: str, arguments: list[str]) -> None:
    print(f"\n== {name}", flush=True)
    if name == "compile":
        print(compile_cost.report(arguments or ["g++", "clang++"]))
        return
    subprocess.run(["cmake", "--build", build, "--target", name], check=True)
    program = build / "benchmarks" / name
    if name == "counts":
        print(counts.report(program), end="\n\n", flush=True)
        print(call_costs.report(call_costs.measure()[0]))
    else:
        subprocess.run([program, *arguments], check=True)


def main() -> None:
    chosen = sys.argv[2:3] or NAMES
    if chosen[0] not in NAMES:
        sys.exit(f"no benchmark is called {chosen[0]}; there are: {', '.join(NAMES)}")
    for name in chosen:
        run(Path(sys.argv[1]), name, sys.argv[3:])


if __name__ == "__main__":
    main()
