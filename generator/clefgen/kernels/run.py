"""Carries out `clefgen kernels`."""

import argparse
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from clefgen import naming
from clefgen.errors import InputError, printable
from clefgen.files import read_source, write_together
from clefgen.kernels import instances, render
from clefgen.kernels.branches import Branches
from clefgen.kernels.compiler import CompileError, Compiler
from clefgen.kernels.constants import Constants
from clefgen.kernels.instances import Instance, Template
from clefgen.kernels.places import Places
from clefgen.kernels.read import Reader
from clefgen.kernels.sources import SIZE_LIMIT, Sources, gather
from clefgen.kernels.target import Target, unknown_to_clang


def run_kernels(arguments: argparse.Namespace) -> None:
    name: str = arguments.name
    if not naming.is_usable(name) or name in ("clef", "main", "std"):
        raise InputError(f"{name!r} can't be the name of a C++ namespace")
    sources = gather(arguments.files, arguments.folders)
    inputs = [*(file.path for file in sources.files), *arguments.types_from]
    outputs = [path.resolve() for path in (arguments.out, arguments.out_source, arguments.depfile) if path]
    for output in outputs:
        if output in (path.resolve() for path in inputs):
            raise InputError(f"{output}: it is one of the kernels' own files, so it is not overwritten")
        if outputs.count(output) > 1:
            raise InputError(f"{output}: two outputs have this path")

    header = _Run(sources, arguments).header()
    if arguments.out_source:
        parts = render.header_and_source(header, arguments.out_source.name)
        texts = dict(zip((arguments.out, arguments.out_source), parts, strict=True))
    else:
        texts = {arguments.out: render.single_header(header)}
    contents = {path: text.encode() for path, text in texts.items()}
    contents = {path: data for path, data in contents.items() if not path.is_file() or path.read_bytes() != data}
    if arguments.depfile:
        watched = _folders_to_watch(sources.awaited, outputs)
        contents[arguments.depfile] = _rule(arguments.depfile_target or arguments.out, [*inputs, *watched])
    write_together(contents)


class _Run:
    def __init__(self, sources: Sources, arguments: argparse.Namespace) -> None:
        self._sources = sources
        self._arguments = arguments
        self._branches = Branches(sources)
        self._defines = _defines(arguments.defines)
        self._template = _template(arguments.templates, self._defines)
        unknown = unknown_to_clang(arguments.without)
        self._without = [name for name in arguments.without if name not in unknown]
        self._warnings = [
            f"--without: warning: {name!r} changes nothing, since Clang knows no such extension or feature; "
            "their names are like cl_khr_fp64 and __opencl_c_images"
            for name in unknown
        ]

    def header(self) -> render.Header:
        template = self._template
        choices = [{template.macro: value} for value in template.arguments] if template else [{}]
        compilers = [self._compiler(self._arguments.std, fixed) for fixed in choices]
        readers = [self._reader(compiler, fixed) for compiler, fixed in zip(compilers, choices, strict=True)]
        all = [Instance(reader.read(), None, "") for reader in readers]
        dependent = instances.dependent_names([one.program for one in all])
        if template:
            all = [
                Instance(reader.read(instances.speller(dependent, argument)), argument, _suffix(value))
                for reader, (value, argument) in zip(readers, template.arguments.items(), strict=True)
            ]
        self._report_warnings(all)
        self._require_content(all)
        imported = self._imported_types()
        instances.refuse_rivals((type for one in all for type in one.program.named_types), imported)
        builds = [self._build(*each) for each in zip(all, compilers, choices, strict=True)]
        entries = instances.entries(all, dependent, imported)
        includes = [path.name for path in self._arguments.types_from]
        name, std = self._arguments.name, self._arguments.std
        return render.Header(name, self._sources, self._branches, std, template, builds, entries, includes)

    def _compiler(self, std: str | None, fixed: Mapping[str, str]) -> Compiler:
        target = Target(std, self._without, self._arguments.address_bits)
        return Compiler(self._sources, self._arguments.folders, render.definitions(self._defines, fixed), target)

    def _reader(self, compiler: Compiler, fixed: Mapping[str, str]) -> Reader:
        try:
            compiled = compiler.compile()
        except CompileError as error:
            _report(error.diagnostics)
            words = str(error) + "".join(f" with {macro}={value}" for macro, value in fixed.items())
            if not self._arguments.std and self._compiles_as("CL3.0", fixed):
                words += " as OpenCL C 1.2; they do with --std CL3.0, in CMake STD CL3.0"
            raise InputError(words) from error
        self._warnings += compiled.warnings
        places = Places(compiler, compiled, self._branches)
        return Reader(places, Constants(self._sources, places, self._defines, fixed))

    def _compiles_as(self, std: str, fixed: Mapping[str, str]) -> bool:
        try:
            self._compiler(std, fixed).compile()
        except CompileError:
            return False
        return True

    def _report_warnings(self, all: Sequence[Instance]) -> None:
        warnings = dict.fromkeys((*self._warnings, *(line for one in all for line in one.program.warnings)))
        lines = [line for warning in warnings for line in warning.split("\n")]
        if warnings and self._arguments.werror:
            _report(line.replace(": warning: ", ": error: ", 1) for line in lines)
            raise InputError("--werror, in CMake WERROR, makes these warnings errors")
        _report(lines)

    def _require_content(self, all: Sequence[Instance]) -> None:
        files = ", ".join(str(file.path) for file in self._sources.given)
        kernels = [kernel for one in all for kernel in one.program.kernels]
        if not kernels and not any(one.program.named_types for one in all):
            raise InputError(f"there is no kernel in {files}")
        if kernels and not any(kernel.signature for kernel in kernels):
            raise InputError(f"no kernel in {files} can be typed")

    def _imported_types(self) -> dict[str, str]:
        imported: dict[str, str] = {}
        for path in self._arguments.types_from:
            # The embedded text grows by its escapes.
            types = render.imported_types(read_source(path, 8 * SIZE_LIMIT))
            if not types or re.search(r'["\n\\]', path.name):
                raise InputError(f"{path}: it is no header of this `clefgen kernels` that has a struct, union or enum")
            imported = types | imported
        return imported

    def _build(self, instance: Instance, compiler: Compiler, fixed: Mapping[str, str]) -> render.Build:
        name = self._arguments.name + "".join(f"<{value}>" for value in fixed.values())
        checks = render.checks(name, instance.program)
        try:
            compiler.check(checks, self._branches.insertions)
        except CompileError as error:
            _report(error.diagnostics)
            raise InputError(
                "the checks that follow the kernels don't compile; if a macro has the name of a type, a member or a "
                "kernel, #undef it at the end"
            ) from error
        return render.Build(instance, render.definitions(self._defines, fixed), checks)


def _suffix(value: str) -> str:
    return "_" + value.replace("-", "minus_").replace(" ", "_")


def _defines(given: Sequence[str]) -> dict[str, str]:
    defines = {}
    for define in given:
        found = re.fullmatch(r"([A-Za-z_]\w*(?:\([\w, .]*\))?)(?:=([^\n\r]*))?", define)
        if not found or define.rstrip().endswith("\\"):
            raise InputError(f"-D {define!r}: expected NAME or NAME=VALUE, on one line")
        defines[found[1]] = "1" if found[2] is None else found[2]
    return defines


def _template(options: Sequence[str], defines: Mapping[str, str]) -> Template | None:
    if len(options) > 1:
        raise InputError("--template takes one macro; derive the others from it")
    template = instances.template_of(options[0]) if options else None
    if template and template.macro in defines:
        raise InputError(f"{template.macro} is given by both --template and -D")
    return template


def _report(diagnostics: Iterable[str]) -> None:
    """Prints them as a compiler does, so that an editor can jump to each."""
    for line in diagnostics:
        print(printable(line), file=sys.stderr)


def _folders_to_watch(awaited: Iterable[Path], outputs: Sequence[Path]) -> list[Path]:
    """A new file changes the time of its folder. So does an output, which would keep the build from settling."""
    folders = (next(one for one in path.resolve().parents if one.is_dir()) for path in awaited)
    return [folder for folder in dict.fromkeys(folders) if all(output.parent != folder for output in outputs)]


def _rule(target: Path, inputs: Iterable[Path]) -> bytes:
    def escaped(path: Path) -> str:
        return re.sub(r"[ #]", r"\\\g<0>", path.as_posix()).replace("$", "$$")

    lines = "".join(f" \\\n  {escaped(path.absolute())}" for path in inputs)
    return f"{escaped(target)}:{lines}\n".encode(errors="surrogateescape")
