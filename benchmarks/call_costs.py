"""What every command and fixed-size query costs in Clef and in error-checked C, at -O2 on the idle driver."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from callgrind import Cost, costs, table

CALLS = Path(__file__).resolve().parent / "calls"
ROOT = CALLS.parents[1]
# The rows that are known to be over their limits, each with its instructions more than C.
MISSES: dict[str, int] = tomllib.loads((CALLS / "misses.toml").read_text())
# The share by which a miss may differ from its figure, since a change elsewhere moves what the compiler inlines.
DRIFT = 0.05


@dataclass(frozen=True)
class Limit:
    """How much more than C a row may cost."""

    instructions: int = 200
    allocations: int = 0
    reason: str = ""
    # What async() adds: it checks the wait list, lets itself be stored, and owns the event.
    through_async: int = 90


def everyday(reason: str) -> Limit:
    """The limit of a launch, and of a transfer, fill, copy or map of a buffer. It holds through async() too."""
    return Limit(400, reason=reason, through_async=0)


CHECKS_RANGE = "it asks for the buffer's size, checks the range, and counts the queue's work"
CHECKS_PIXELS = "it asks for the image's shape and format, and checks the pixels"
CHECKS_ARGUMENTS = "it locks the kernel, and checks and watches each argument"
KEEPS_MAPPED = "a mapping keeps its memory and its queue alive"
WATCHED = "the buffer is a kernel's argument, so each release asks whether it is the last"
# The rows that do more than their C call, by pattern. The first pattern that matches a row's name gives its limit.
LIMITS = {
    "*_rect*": Limit(700, reason="it asks for each buffer's size, and checks that both boxes lie within their memory"),
    "fill with 12 unequal bytes*": Limit(750, reason="it asks for the buffer's context, and copies from a new buffer"),
    "read an image as a vector": Limit(900, reason=CHECKS_PIXELS),
    **{f"{verb} an image*": Limit(775, reason=CHECKS_PIXELS) for verb in ("read", "write", "fill", "copy", "map")},
    "copy a buffer to an image*": Limit(500, reason=CHECKS_PIXELS),
    "* a region*": Limit(775, reason=CHECKS_PIXELS),
    "copy a *": everyday("it asks for the size and the parent of both buffers, and checks that they don't overlap"),
    **{
        f"{verb} a {part}*": everyday(CHECKS_RANGE)
        for verb in ("read", "write", "fill")
        for part in ("buffer", "slice")
    },
    "*_one*": everyday(CHECKS_RANGE),
    "read * as a vector*": Limit(275, reason="it sizes the vector, and checks the range"),
    "map a *": everyday(f"{KEEPS_MAPPED}, and it asks whether the driver returns early"),
    "unmap a*": Limit(275, reason=KEEPS_MAPPED),
    "*a mapping of a*": Limit(275, reason=KEEPS_MAPPED),
    "launch_native*": Limit(325, reason="it asks whether the device runs native kernels"),
    "launch with the arguments set*": everyday("it locks the kernel, and checks that its arguments exist"),
    "launch in 3D*": everyday("it locks the kernel, and checks that its arguments exist"),
    "launch on SVM*": Limit(475, reason=CHECKS_ARGUMENTS),
    "launch*": everyday(CHECKS_ARGUMENTS),
    "set_args": Limit(325, reason=CHECKS_ARGUMENTS),
    "set_arg: a Memory": Limit(275, reason="it asks what kind of memory object it is"),
    "set_arg: an image": Limit(325, reason="it asks for the image's kind and flags"),
    "clone a kernel": Limit(1250, allocations=2, reason="a Kernel owns its program and what it knows of its arguments"),
    "migrate a braced list*": Limit(625, reason=WATCHED),
    "copy the object: Buffer": Limit(250, reason=WATCHED),
    "copy the object: Image": Limit(250, reason=WATCHED),
    "reinterpret a buffer": Limit(325, reason=WATCHED),
    "create a sub-buffer": Limit(275, reason="it asks for the buffer's size and parent"),
    "create an image": Limit(275, reason="it checks the description"),
    "an image's extent": Limit(250, reason="it asks for the image's kind and each of its sizes"),
    "suggest_local_size": Limit(350, reason="it chooses between the core function and the extension's"),
    "create SVM": Limit(425, reason="it asks what the device offers, and keeps the queue alive"),
    "CL_PROGRAM_B*": Limit(275, reason="the view keeps its program alive"),
    "CL_KERNEL_*SIZE*": Limit(275, reason="the view keeps its kernel alive"),
    "CL_KERNEL_*SUB_GROUP*": Limit(275, reason="the view keeps its kernel alive"),
}


@dataclass(frozen=True)
class Row:
    name: str
    c: Cost
    clef: Cost
    # With an OpenCL 1.1 platform in the process, a call must find out which platform it is for.
    beside_old: Cost

    @property
    def limit(self) -> Limit:
        return next((limit for pattern, limit in LIMITS.items() if fnmatchcase(self.name, pattern)), Limit())

    @property
    def extra(self) -> int:
        return self.clef.instructions - self.c.instructions

    @property
    def most_extra(self) -> int:
        return self.limit.instructions + (self.limit.through_async if self.name.endswith(", async") else 0)

    def faults(self) -> list[str]:
        """How the row differs from what is expected of it: its limit, or else its figure among the misses."""
        found = []
        listed = MISSES.get(self.name)
        if listed is None:
            if self.extra > self.most_extra:
                found.append(f"{self.extra} instructions more than C, over {self.most_extra}")
        elif self.extra <= self.most_extra:
            found.append(f"{self.extra} instructions more than C, within {self.most_extra}: take it off the misses")
        elif abs(self.extra - listed) > listed * DRIFT:
            found.append(f"{self.extra} instructions more than C, but listed as a miss of {listed}")
        for cost, where in ((self.clef, ""), (self.beside_old, " beside OpenCL 1.1")):
            if cost.string_queries > 0:
                found.append(f"{cost.string_queries:g} string queries{where}")
            if cost.allocations > self.c.allocations + self.limit.allocations:
                found.append(f"{cost.allocations:g} allocations{where}")
        return found

    def notes(self) -> str:
        if faults := self.faults():
            return f"FAILS: {'; '.join(faults)}"
        return f"MISSES its limit of {self.most_extra}" if self.name in MISSES else self.limit.reason


def build(folder: Path, checkout: Path) -> Path:
    """Builds the driver and the rows, with the checkout's compiled library and api.json."""
    launcher = ["ccache"] if shutil.which("ccache") else []
    compiler = os.environ.get("CXX", "g++")
    folders = [".", CALLS, checkout / "include", checkout / "generated"]
    flags = ["-std=c++20", "-O2", "-DNDEBUG", "-DCLEF_COMPILED", *(f"-I{each}" for each in folders)]

    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=folder, check=True)

    def objects(sources: list[str | Path], *more: str) -> list[str]:
        for source in sources:
            run(*launcher, compiler, *flags, *more, "-c", source)
        return [f"{Path(source).stem}.o" for source in sources]

    run(sys.executable, CALLS / "write_sources.py", checkout / "generated/api.json", ".")
    run(sys.executable, "-m", "clefgen", "kernels", "--name", "blas", "--out", "blas.hpp", CALLS / "saxpy.cl")
    driver = objects(["entry_points.cpp", CALLS / "idle_driver.cpp"], "-fPIC")
    run(compiler, "-shared", *driver, "-o", "libidle_driver.so")
    # The flags are those of cmake/ClefLibrary.cmake.
    library = objects([checkout / "src/clef.cpp"], "-fPIC", "-fvisibility=hidden", "-fvisibility-inlines-hidden")
    rows = objects([CALLS / "count_rows.cpp", CALLS / "command_rows.cpp", CALLS / "object_rows.cpp", "query_rows.cpp"])
    run(compiler, *rows, *library, folder / "libidle_driver.so", "-o", "count_rows")
    return folder / "count_rows"


def measure(checkout: Path = ROOT) -> tuple[list[Row], list[Row]]:
    """The rows, and apart from them the controls of count_rows.cpp."""
    with tempfile.TemporaryDirectory() as folder:
        program = build(Path(folder), checkout)
        alone, beside_old = costs(program), costs(program, "old")
    rows = [Row(name, sides["C"], sides["Clef"], beside_old[name]["Clef"]) for name, sides in alone.items()]
    controls = [row for row in rows if row.name.startswith("control:")]
    return [row for row in rows if row not in controls], controls


def report(rows: list[Row]) -> str:
    heading = ["Instructions", "C", "Clef", "More", "More, beside OpenCL 1.1", "Driver calls, C / Clef", "Notes"]
    lines = [
        [
            row.name,
            str(row.c.instructions),
            str(row.clef.instructions),
            str(row.extra),
            str(row.beside_old.instructions - row.c.instructions),
            " / ".join(f"{sum(cost.driver_calls.values()):g}" for cost in (row.c, row.clef)),
            row.notes(),
        ]
        for row in rows
    ]
    return table(heading, lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", nargs="?", type=Path, default=ROOT, help="whose headers to measure")
    rows, _ = measure(parser.parse_args().checkout.resolve())
    failing = sum(bool(row.faults()) for row in rows)
    missing = sum(row.extra > row.most_extra for row in rows)
    print(f"{report(rows)}\n\n{missing} of {len(rows)} rows miss their limits, and {failing} aren't as expected")
    sys.exit(failing > 0)


if __name__ == "__main__":
    main()
