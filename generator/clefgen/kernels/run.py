"""Carries out `clefgen kernels`."""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from clefgen import naming
from clefgen.errors import InputError, printable
from clefgen.files import write_together
from clefgen.kernels import render
from clefgen.kernels.compiler import CompileError, Compiler, Target
from clefgen.kernels.read import read
from clefgen.kernels.sources import Sources, gather


def run_kernels(arguments: argparse.Namespace) -> None:
    name: str = arguments.name
    if not naming.is_usable(name) or name in ("clef", "main", "std"):
        raise InputError(f"{name!r} can't be the name of a C++ namespace")
    sources = gather(arguments.files, arguments.folders)
    for output in filter(None, (arguments.out, arguments.depfile)):
        if output.resolve() in (file.path.resolve() for file in sources.files):
            raise InputError(f"{output}: it is one of the kernels' own files, so it is not overwritten")
    try:
        header = _header(name, sources, arguments).encode()
    except CompileError as error:
        _report(error.diagnostics)
        if not arguments.std and _compiles_as("CL3.0", sources, arguments):
            raise InputError(f"{error} as OpenCL C 1.2; they do with --std CL3.0, in CMake STD CL3.0") from error
        raise

    contents = {}
    if not arguments.out.is_file() or arguments.out.read_bytes() != header:
        contents[arguments.out] = header
    if arguments.depfile:
        contents[arguments.depfile] = _rule(arguments.depfile_target or arguments.out, sources)
    write_together(contents)


def _header(name: str, sources: Sources, arguments: argparse.Namespace) -> str:
    compiler = _compiler(arguments.std, sources, arguments)
    program = read(compiler.compile(), compiler.place)
    _report(program.warnings)
    files = ", ".join(str(file.path) for file in sources.given)
    if not program.kernels:
        raise InputError(f"there is no kernel in {files}")
    if not any(kernel.signature for kernel in program.kernels):
        raise InputError(f"no kernel in {files} can be typed")
    checks = render.checks(name, program)
    try:
        compiler.compile(checks)
    except CompileError as error:
        _report(error.diagnostics)
        raise InputError(
            "the checks that follow the kernels don't compile; if a macro has the name of a type, a member or a "
            "kernel, #undef it at the end"
        ) from error
    return render.header(name, program, sources, _definitions(arguments.defines), checks, arguments.std)


def _compiler(std: str | None, sources: Sources, arguments: argparse.Namespace) -> Compiler:
    target = Target(std, arguments.without, arguments.address_bits)
    return Compiler(sources, arguments.folders, _definitions(arguments.defines), target)


def _compiles_as(std: str, sources: Sources, arguments: argparse.Namespace) -> bool:
    try:
        _compiler(std, sources, arguments).compile()
    except CompileError:
        return False
    return True


def _definitions(given: Sequence[str]) -> str:
    defines = {}
    for define in given:
        found = re.fullmatch(r"([A-Za-z_]\w*(?:\([\w, .]*\))?)(?:=([^\n\r]*))?", define)
        if not found or define.rstrip().endswith("\\"):
            raise InputError(f"-D {define!r}: expected NAME or NAME=VALUE, on one line")
        defines[found[1]] = "1" if found[2] is None else found[2]
    return render.definitions(defines)


def _report(diagnostics: Iterable[str]) -> None:
    """Prints them as a compiler does, so that an editor can jump to each."""
    for line in diagnostics:
        print(printable(line), file=sys.stderr)


def _rule(target: Path, sources: Sources) -> bytes:
    def escaped(path: Path) -> str:
        return re.sub(r"[ #]", r"\\\g<0>", path.as_posix()).replace("$", "$$")

    inputs = "".join(f" \\\n  {escaped(file.path.absolute())}" for file in sources.files)
    return f"{escaped(target)}:{inputs}\n".encode(errors="surrogateescape")
