"""The command line of `clefgen audit`."""

import argparse
from pathlib import Path

from clefgen.options import add_registry_options


def _run(arguments: argparse.Namespace) -> int:
    # Imported here so that the other commands start without it.
    from clefgen.audit.run import run_audit

    return run_audit(arguments)


def add_audit_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    audit = commands.add_parser(
        "audit",
        help="report on coverage, C headers, devices and source code",
        description="Answers any of four questions; with none, the first. "
        "Exits with 0, with 1 if a gate is not passed, or with 2 for bad input.",
    )
    questions = audit.add_argument_group("questions")
    questions.add_argument("--coverage", action="store_true", help="what do the bindings cover?")
    questions.add_argument("--headers", type=Path, metavar="DIR", help="do these C headers match the registry?")
    questions.add_argument(
        "--report",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="what do these devices support? The output of `clef-info --json` or clinfo; - is standard input",
    )
    questions.add_argument(
        "--source", nargs="+", action="extend", default=[], type=Path, metavar="DIR", help="what does this code need?"
    )
    for flag, action in (("-D", "defined, as 1 unless given a value"), ("-U", "not defined")):
        text = f"take this macro of the source to be {action}"
        audit.add_argument(flag, action="append", default=[], metavar="MACRO", help=text)
    audit.add_argument(
        "--source-is",
        choices=["program", "library"],
        help="a program never uses the code that nothing names; a library's users may",
    )
    gates = audit.add_argument_group("gates")
    gates.add_argument(
        "--check", action="store_true", help="exit with 1 if a reported device lacks what the source needs"
    )
    gates.add_argument(
        "--allow",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="exit with 1 if the source needs more than these versions, extensions and features",
    )
    gates.add_argument(
        "--require",
        nargs="+",
        action="extend",
        default=[],
        metavar="EXTENSION",
        help="exit with 1 unless every reported device has it",
    )
    audit.add_argument("--format", choices=["text", "json", "markdown", "csv", "html"], default="text")
    audit.add_argument("--table", metavar="NAME", help="print only this table, such as matrix or findings")
    add_registry_options(audit)
    audit.set_defaults(run=_run)
