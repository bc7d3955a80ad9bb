"""Scans a code base for its uses of OpenCL, and notes what it could not check."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clefgen.audit.source.blind_spots import BlindSpots
from clefgen.audit.source.clang_check import ClangCheck
from clefgen.audit.source.clef_kernels import ClefKernels
from clefgen.audit.source.data_flow import Answers
from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.exits import Exits
from clefgen.audit.source.files import CodeBase, LeftOut, is_kernel_file, read_code_base
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.host import HostScanner
from clefgen.audit.source.index import Index
from clefgen.audit.source.kernel_scanner import KernelScanner
from clefgen.audit.source.kernel_text import Kernels
from clefgen.audit.source.loaders import Loaders
from clefgen.audit.source.options import KernelPreprocessor
from clefgen.audit.source.preprocessor import Defines, Preprocessor
from clefgen.audit.source.refusals import Refusals
from clefgen.audit.source.splices import splices, unasked_language
from clefgen.audit.source.unnamed_uses import Product
from clefgen.audit.source.uses import Hit, Use, uses_of
from clefgen.audit.source.vocabulary import Vocabulary, build_vocabulary
from clefgen.model import Api
from clefgen.sources import Notify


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
    clang: ClangCheck | None = None


def scan_code(words: Vocabulary, base: CodeBase, defines: Defines, product: Product | None = None) -> Scan:
    scan = Scan(len(base.files), sum(file.text.count("\n") + (file.text[-1:] not in "\n") for file in base.files))
    try:
        _fill(scan, words, base, defines, product)
    except RecursionError:
        scan.gaps.append("some of the code is nested too deeply to be read")
    return scan


def _fill(scan: Scan, words: Vocabulary, base: CodeBase, defines: Defines, product: Product | None) -> None:
    kernels, index, preprocessor = Kernels(base), Index(base), Preprocessor(base, defines)
    answers, exits = Answers(index, words), Exits(index)
    tests = DeviceTests(index, words, preprocessor, answers, exits)
    flow = Flow.of(index, preprocessor, tests, exits, product)
    kernel_preprocessor = KernelPreprocessor(base, index, preprocessor, kernels, flow, tests)
    in_host = HostScanner(base, words, preprocessor, flow, exits, Loaders(index, words))
    refusals = Refusals(index, tests, exits, flow)
    in_kernels = KernelScanner(base, kernels, kernel_preprocessor, flow, index, answers)

    hits: list[Hit] = []
    kernel_hits: list[Hit] = []
    for file in base.files:
        try:
            found = [] if is_kernel_file(file) else [*in_host.hits(file), *refusals.of(file)]
            in_kernel = list(in_kernels.hits(kernels.units[file])) if file in kernels.units else []
        except RecursionError:
            scan.gaps.append(f"{file.name} is nested too deeply to be read")
        else:
            hits += sorted(found + in_kernel, key=lambda hit: hit[1:3])
            kernel_hits += in_kernel
    hits += unasked_language(kernel_hits, kernel_preprocessor)
    hits += splices(index, kernels, kernel_preprocessor, flow)
    hits += ClefKernels(index, preprocessor, flow).hits()
    scan.uses += uses_of(hits)
    scan.clang = ClangCheck(base, kernels, kernel_preprocessor, in_kernels, kernel_hits)
    blind_spots = BlindSpots(base, index, words, kernels, kernel_preprocessor, flow, in_kernels)
    scan.gaps += blind_spots.unseen()
    if not (scan.gaps or scan.uses or kernels.sure):
        scan.gaps.append("no use of OpenCL was found, so it may go through a library that the audit doesn't know")
    scan.unchecked += blind_spots.unchecked()


def scan_sources(api: Api, roots: Sequence[Path], defines: Defines, product: Product | None, notify: Notify) -> Scan:
    left_out = LeftOut()
    scan = scan_code(build_vocabulary(api), read_code_base(roots, left_out), defines, product)
    scan.left_out = left_out
    scan.gaps += left_out.unread
    for failure in left_out.unread:
        notify(f"not scanned: {failure}")
    return scan
