"""The command line of `clefgen kernels`."""

import argparse
from pathlib import Path

from clefgen.errors import InputError


def _run(arguments: argparse.Namespace) -> int:
    try:
        import clang.cindex
    except ImportError:
        has_clang = False
    else:
        # Other packages install the same module, without Clang's OpenCL headers.
        has_clang = hasattr(clang.cindex.Config, "resource_dir")
    if not has_clang:
        raise InputError(
            "reading kernels needs the package libclang-ng; install clefgen with its extra: clefgen[kernels]"
        )
    from clefgen.kernels.run import run_kernels

    run_kernels(arguments)
    return 0


def add_kernels_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    kernels = commands.add_parser(
        "kernels",
        help="write a C++ header with the kernels and types of OpenCL C files",
        description="Checks the files as one program, and writes a header that embeds and types it.",
    )
    add = kernels.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="OpenCL C, joined in this order")
    add("--name", required=True, help="the header's namespace")
    add("--out", required=True, type=Path, metavar="HEADER", help="left alone if it would not change")
    add("--out-source", type=Path, metavar="FILE", help="a C++ file for the kernels' text, in place of the header")
    add("-I", dest="folders", action="append", default=[], type=Path, metavar="DIR", help="search it for includes")
    add("-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]", help="define a macro")
    add(
        "--template",
        dest="templates",
        action="append",
        default=[],
        metavar="NAME=VALUE,...",
        help="type the kernels for each value",
    )
    add("--types-from", action="append", default=[], type=Path, metavar="HEADER", help="use that header's structs")
    add("--werror", action="store_true", help="make warnings errors")
    add("--std", choices=["CL1.1", "CL1.2", "CL2.0", "CL3.0"], help="the version of OpenCL C; default: CL1.2")
    add("--without", action="append", default=[], metavar="EXTENSION", help="an extension or feature to assume absent")
    add("--address-bits", type=int, choices=[32, 64], default=64, help="the width of the device's size_t; default: 64")
    add("--depfile", type=Path, metavar="FILE", help="write a Make rule that lists every file that was read")
    add("--depfile-target", type=Path, metavar="FILE", help="that rule's target; default: the header")
    kernels.set_defaults(run=_run)
