"""Scans a code base for its uses of OpenCL, and notes what it could not check."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clefgen.audit.source import kernel
from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.files import KERNEL_SUFFIX, CodeBase, LeftOut, has_kernel_suffix, read_code_base
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.host import HostScanner
from clefgen.audit.source.kernel_scanner import KernelScanner
from clefgen.audit.source.kernel_text import Kernels
from clefgen.audit.source.logic import ALWAYS
from clefgen.audit.source.options import KernelPreprocessor
from clefgen.audit.source.preprocessor import LANGUAGE_MACRO, Defines, Preprocessor
from clefgen.audit.source.text import File
from clefgen.audit.source.uses import Use, uses_of
from clefgen.audit.source.vocabulary import Vocabulary, build_vocabulary
from clefgen.model import Api
from clefgen.sources import Notify

_BUILDS_PROGRAM = re.compile(
    r"clCreateProgramWith(?:Source|Binary|IL)\s*\(|Program::(?:try_)?(?:build|from_)|cl::Program\b"
)
_KERNEL_FILE = re.compile(rf'{KERNEL_SUFFIX}"')
_FILE_NAME = re.compile(r'(?<=["/\\])[\w.+-]+\Z')


@dataclass
class Scan:
    files: int = 0
    lines: int = 0
    left_out: LeftOut = field(default_factory=LeftOut)
    uses: list[Use] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """Code that the program runs and the scan didn't see. No device is said to run a program that has a gap."""
    unchecked: list[str] = field(default_factory=list)
    """What was seen, and could not be judged."""


def _place(file: File, offset: int) -> str:
    return f"{file.name}:{file.line(offset)}"


def _gaps(base: CodeBase, kernels: Kernels, preprocessor: Preprocessor, flow: Flow) -> Iterator[str]:
    hosts = [file for file in base.files if not has_kernel_suffix(file)]
    missing: dict[str, str] = {}
    for file in (file for file in hosts if _KERNEL_FILE.search(file.text)):
        for match in _KERNEL_FILE.finditer(file.host.code):
            name = _FILE_NAME.search(file.host.code, max(0, match.start() - 200), match.end() - 1)
            if name and name[0][0] != "." and not base.named(name[0], file) and flow.at(file, match.start()):
                missing.setdefault(name[0], _place(file, match.start()))
    for unit in (unit for unit in kernels.units.values() if unit not in kernels.doubtful):
        for offset, included in unit.includes:
            if not base.named(included, unit.file) and preprocessor.at(unit, offset) == ALWAYS:
                missing.setdefault(included, _place(unit.file, offset))
    yield from (f"{name}, named at {place}, was not scanned" for name, place in missing.items())
    if not missing and all(unit in kernels.doubtful for unit in kernels.units.values()):
        builds = ((f, m.start()) for f in hosts if "Program" in f.text for m in _BUILDS_PROGRAM.finditer(f.host.bare))
        if place := next((_place(file, offset) for file, offset in builds if flow.at(file, offset)), None):
            yield f"no kernel was found for the program made at {place}"


def _unchecked(kernels: Kernels, preprocessor: KernelPreprocessor) -> Iterator[str]:
    languages = [option for option in preprocessor.options if option.macro == LANGUAGE_MACRO]
    if computed := next((option for option in languages if not option.value), None):
        yield f"the version that -cl-std asks for at {_place(computed.file, computed.offset)}"
    if later := next((option for option in languages if not option.value.startswith("1")), None):
        yield f"generic pointers and non-uniform work-groups, which may come with {_place(later.file, later.offset)}"
    unknown: dict[str, str] = {}
    for unit in kernels.units.values():
        names = (word for word in unit.file.words if word.startswith(kernel.VENDOR_PREFIXES))
        for name in sorted(name for name in names if name not in kernel.vocabulary() and name not in unknown):
            for offset in kernel.calls(unit, name):
                if name not in unit.macros and preprocessor.at(unit, offset):
                    unknown.setdefault(name, _place(unit.file, offset))
    yield from (f"the vendor's built-in {name} at {place}" for name, place in sorted(unknown.items()))


def scan_code(words: Vocabulary, base: CodeBase, defines: Defines) -> Scan:
    preprocessor = Preprocessor(base, defines)
    tests = DeviceTests(base, words)
    flow = Flow(base, preprocessor, tests)
    kernels = Kernels(base)
    kernel_preprocessor = KernelPreprocessor(base, defines, kernels, flow, tests)
    in_host = HostScanner(base, words, preprocessor, flow)
    in_kernels = KernelScanner(base, kernels, kernel_preprocessor, flow)

    scan = Scan(len(base.files), sum(file.text.count("\n") + (file.text[-1:] not in "\n") for file in base.files))
    for file in base.files:
        try:
            hits = [] if has_kernel_suffix(file) else list(in_host.hits(file))
            hits += in_kernels.hits(kernels.units[file]) if file in kernels.units else ()
        except RecursionError:
            scan.gaps.append(f"{file.name} is nested too deeply to be read")
        else:
            scan.uses += (use for hit in sorted(hits, key=lambda hit: hit[1:3]) for use in uses_of(hit))
    scan.uses += (use for hit in in_kernels.host_hits() for use in uses_of(hit))
    scan.gaps += _gaps(base, kernels, kernel_preprocessor, flow)
    scan.unchecked += _unchecked(kernels, kernel_preprocessor)
    return scan


def scan_sources(api: Api, roots: Sequence[Path], defines: Defines, notify: Notify) -> Scan:
    left_out = LeftOut()
    scan = scan_code(build_vocabulary(api), read_code_base(roots, left_out), defines)
    scan.left_out = left_out
    scan.gaps += left_out.unread
    for failure in left_out.unread:
        notify(f"not scanned: {failure}")
    return scan
