"""Asks the questions that the command line names, and prints the answers."""

import argparse
import io
import json
import sys
from dataclasses import dataclass, field
from functools import partial

import msgspec

from clefgen.audit import allowance, coverage, headers, needs, requirements, support, verdict
from clefgen.audit.capabilities import has
from clefgen.audit.device import Device
from clefgen.audit.formats import FORMATS
from clefgen.audit.reports import read_reports
from clefgen.audit.source.scan import scan_sources
from clefgen.audit.source.unnamed_uses import Product
from clefgen.audit.table import Table, printable
from clefgen.errors import InputError
from clefgen.model import Api
from clefgen.project import Project
from clefgen.sources import load_model

JSON_FORMAT = 1


@dataclass
class _Answers:
    data: dict[str, object] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def add(self, key: str, data: object, tables: list[Table]) -> None:
        self.data[key] = data
        self.tables += tables


def _notify(message: str) -> None:
    print(f"clefgen: {printable(message)}", file=sys.stderr)


def _defines(arguments: argparse.Namespace) -> dict[str, str | None]:
    defines: dict[str, str | None] = dict.fromkeys(arguments.U)
    for definition in arguments.D:
        name, equals, value = definition.partition("=")
        defines[name] = value if equals else "1"
    if wrong := [name for name in defines if not name.isidentifier()]:
        raise InputError(f"-D and -U take the name of a macro, which {wrong[0]!r} is not")
    return defines


def _answer_for_source(answers: _Answers, api: Api, devices: list[Device], arguments: argparse.Namespace) -> None:
    product = Product(arguments.source_is) if arguments.source_is else None
    scan = scan_sources(api, arguments.source, _defines(arguments), product, _notify)
    if arguments.report:
        verdicts = [verdict.judge(scan, device.label, partial(has, api, device)) for device in devices]
        answers.add("verdict", verdicts, verdict.tables(verdicts, scan.gaps))
        answers.failures += verdict.failures(verdicts) if arguments.check else ()
    if arguments.allow:
        allowed = allowance.check(api, scan, arguments.allow)
        answers.add("allow", allowed, allowance.tables(allowed, scan.gaps))
        answers.failures += allowance.failures(allowed)
    needed = needs.assess(api, scan, devices)
    answers.add("source", needed, needs.tables(needed, devices))


def _answer(arguments: argparse.Namespace) -> _Answers:
    api = load_model(Project.find(arguments.overlay), arguments.registry, _notify)
    devices = read_reports(arguments.report, _notify)
    verdicts = requirements.check(api, devices, arguments.require)
    wants_coverage = arguments.coverage or not (arguments.headers or arguments.report or arguments.source)

    answers = _Answers(failures=requirements.failures(verdicts))
    if arguments.source:
        _answer_for_source(answers, api, devices, arguments)
    if wants_coverage:
        covered = coverage.measure(api)
        answers.add("coverage", covered, coverage.tables(covered))
    if arguments.headers:
        compared = headers.compare(api, arguments.headers)
        answers.add("headers", compared, headers.tables(compared))
    if arguments.report:
        supported = support.survey(api, devices)
        answers.add("support", supported, support.tables(supported))
    if verdicts:
        answers.add("require", verdicts, requirements.tables(verdicts))
    return answers


def _select(tables: list[Table], name: str | None, *, only_one: bool) -> list[Table]:
    names = ", ".join(table.name for table in tables)
    if name is None and only_one:
        main = [table.name for table in tables if table.is_main]
        name = "needs" if "needs" in main else main[-1]
        _notify(f"CSV holds one table, here {name}; --table chooses among {names}")
    chosen = [table for table in tables if name in (None, table.name)]
    if not chosen:
        raise InputError(f"--table {name}: these questions give the tables {names}")
    return chosen


def _print(text: str, *, is_file_format: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if is_file_format else None, errors="backslashreplace")
    sys.stdout.write(text)


def run_audit(arguments: argparse.Namespace) -> int:
    if arguments.require and not arguments.report:
        raise InputError("--require needs devices to check: add --report FILE, or `clinfo | clefgen audit --report -`")
    if arguments.check and not (arguments.source and arguments.report):
        raise InputError("--check needs code and devices: add --source DIR and --report FILE")
    if (arguments.allow or arguments.D or arguments.U or arguments.source_is) and not arguments.source:
        raise InputError("--allow, --source-is, -D and -U are about code: add --source DIR")
    if arguments.table and arguments.format == "json":
        raise InputError("--table does not apply to JSON, which always holds every answer")
    answers = _answer(arguments)
    if arguments.format == "json":
        text = json.dumps(msgspec.to_builtins({"format": JSON_FORMAT, **answers.data}), indent=2) + "\n"
    else:
        text = FORMATS[arguments.format](_select(answers.tables, arguments.table, only_one=arguments.format == "csv"))
    _print(text, is_file_format=arguments.format != "text")
    for failure in answers.failures:
        _notify(failure)
    return 1 if answers.failures else 0
