"""Measures `clefgen generate` on the registry and on one several times its size. Needs Linux or macOS.

Usage: .venv/bin/python benchmarks/generator_scaling.py [cl.xml] [--factor 10]
"""

import argparse
import copy
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tomlkit
from lxml import etree

from clefgen import cli
from clefgen.overlay import PIN_FILE, overlay_files
from clefgen.parse import read_registry

ROOT = Path(__file__).resolve().parents[1]
# What every copy shares: the generator knows these by name.
SHARED = {"cl_bitfield", "cl_properties", "cl_bool", "cl_version", "cl_version_khr"}
NUMBERS = re.compile(r"cl_(u?(char|short|int|long)|half|float|double)")


def renamed(text: str, index: int) -> str:
    """Gives every name a mark of its copy, after the prefix and the verb that rules go by."""
    mark = "x" + "".join(chr(ord("a") + int(digit)) for digit in str(index))

    def rename(match: re.Match[str]) -> str:
        name = match[0]
        if name in SHARED or NUMBERS.fullmatch(name) or re.match(r"CL_CALLBACK|CL_VERSION_\d", name):
            return name
        if prefix := re.match(r"_?cl_|CL_", name):
            return f"{prefix[0]}{mark.upper() if prefix[0] == 'CL_' else mark}_{name[prefix.end() :]}"
        return re.sub(r"^(cl(?:Retain|Release)?|CL)", rf"\1{mark.capitalize()}", name)

    return re.sub(r"\b(?:_?cl_|CL_|cl[A-Z]|CLegl)\w*", rename, text)


def multiply(registry: Path, factor: int, project: Path) -> None:
    """Writes a checkout whose registry and overlay hold `factor` copies of everything."""
    folder = project / "registry"
    folder.mkdir(parents=True)
    for path in (ROOT / "registry" / PIN_FILE, *overlay_files(ROOT / "registry")):
        (folder / path.name).write_bytes(path.read_bytes())
    text = registry.read_text(encoding="utf-8")
    root = etree.fromstring(text.encode())
    versions = {feature.get("name"): feature for feature in root.iterfind("feature")}
    for index in range(1, factor):
        for element in etree.fromstring(renamed(text, index).encode()):
            if element.tag == "feature":
                versions[element.get("name")].extend(copy.deepcopy(list(element)))
            else:
                root.append(copy.deepcopy(element))
        for path in overlay_files(ROOT / "registry"):
            (folder / f"{path.stem}_{index}.toml").write_text(overlay_copy(path.read_text(encoding="utf-8"), index))
    # The line break keeps even a single copy from being the pinned file, so that both sizes take the same path.
    (folder / "cl.xml").write_bytes(etree.tostring(root) + b"\n\n")


def overlay_copy(text: str, index: int) -> str:
    original, tables = tomlkit.parse(text).unwrap(), tomlkit.parse(renamed(text, index)).unwrap()
    # Only the originals have handwritten classes; the copies get generated views.
    tables.pop("objects", None)
    for name, entries in tables.items():
        if name not in ("format", "queries", "properties"):
            tables[name] = {key: value for key, value in entries.items() if key not in original[name]}
    return tomlkit.dumps(tables)


def peak_mib() -> float:
    """Linux's ru_maxrss starts from the parent's, so its own counter is read instead."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def measure_here() -> None:
    """Runs in a process of its own, in the checkout. What Python and the imports cost is kept apart."""
    start, idle = time.process_time(), peak_mib()
    if cli.main(["generate"]) != 0:
        sys.exit(1)
    print(json.dumps([time.process_time() - start, peak_mib() - idle, start, idle]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", nargs="?", type=Path, default=os.environ.get("CLEF_REGISTRY", "registry/cl.xml"))
    parser.add_argument("--factor", type=int, default=10)
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.here:
        measure_here()
        return

    rows = []
    print("| Size | Symbols | CPU seconds | Peak MiB | Start-up, not counted |\n|---|---|---|---|---|")
    for factor in (1, arguments.factor):
        with tempfile.TemporaryDirectory() as folder:
            multiply(arguments.registry, factor, Path(folder))
            parsed = read_registry(Path(folder) / "registry" / "cl.xml", print)
            environment = {name: value for name, value in os.environ.items() if name != "CLEF_REGISTRY"}
            command = [sys.executable, str(Path(__file__).resolve()), "--here"]
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        seconds, mib, start, idle = json.loads(done.stdout.splitlines()[-1])
        rows.append((len(parsed.enumerants) + len(parsed.commands), seconds, mib))
        print(f"| {factor} | {rows[-1][0]} | {seconds:.2f} | {mib:.0f} | {start:.2f} s, {idle:.0f} MiB |")
    print("| Growth | " + " | ".join(f"{large / small:.1f}" for small, large in zip(*rows, strict=True)) + " | |")


if __name__ == "__main__":
    main()
