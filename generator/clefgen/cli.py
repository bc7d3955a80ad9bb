"""The clefgen command. It exits with 0, with 1 if a check fails, or with 2 for bad input."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import msgspec

from clefgen import api_json, model, single_header
from clefgen.audit.command import add_audit_command
from clefgen.class_needs import require_classes, warn_of_losses, with_later_names
from clefgen.diff import compare
from clefgen.diff.formats import FORMATS, as_text
from clefgen.errors import InputError, printable
from clefgen.fetch import fetch
from clefgen.kernels.command import add_kernels_command
from clefgen.options import add_overlay_option, add_registry_options
from clefgen.output import find_drift
from clefgen.overlay import PropertyFact, QueryFact
from clefgen.project import Project, own_root
from clefgen.render import render
from clefgen.sources import list_retired, load_for_comparison, load_model, model_source
from clefgen.update import release, update


def notify(message: str) -> None:
    for line in message.split("\n"):
        print(f"clefgen: {printable(line)}", file=sys.stderr)


def _generate(arguments: argparse.Namespace) -> int:
    project = Project.find(arguments.overlay)
    folder = arguments.out or project.output_folder
    api = load_model(project, arguments.registry, notify)
    if not arguments.api_only:
        api = with_later_names(project, api, notify)
        require_classes(project, api, notify)
    files = render(api)
    if model_source(project, arguments.registry).resolve() == (folder / api_json.FILE_NAME).resolve():
        del files[api_json.FILE_NAME]  # The input stays as it is: it may hold more than the model takes from it.
    drift = find_drift(files, folder)
    if not drift:
        print(f"{folder} is up to date ({len(files)} files)")
    elif arguments.check:
        for path in drift.outdated:
            print(f"{'differs' if path.exists() else 'missing'}: {path}")
        for path in drift.obsolete:
            print(f"obsolete: {path}")
        notify("the generated files have drifted; run `clefgen generate`")
        return 1
    else:
        drift.mend()
        print(f"{folder}: wrote {len(drift.outdated)} of {len(files)} files, removed {len(drift.obsolete)}")
    return 0


def _include_folder(project: Project) -> Path:
    in_checkout = project.root / "include"
    return in_checkout if (in_checkout / single_header.MAIN_HEADER).is_file() else own_root() / "include"


def _include_dir(_: argparse.Namespace) -> int:
    print(_include_folder(Project.find()))
    return 0


def _single_header(arguments: argparse.Namespace) -> int:
    project = Project.find(arguments.overlay)
    headers = single_header.read_headers(_include_folder(project))
    api = with_later_names(project, load_model(project, arguments.registry, notify), notify)
    headers |= render(api)
    extras = [single_header.find_header(name, headers) for name in arguments.headers]
    if arguments.all:
        extras = single_header.public_headers(headers)
    require_classes(project, api, notify, extras)
    text = single_header.paste_together(headers, extras, version("clefgen"))
    single_header.write_single_header(arguments.out, text)
    print(f"{arguments.out}: wrote {len(text.splitlines())} lines")
    return 0


def _fetch(_: argparse.Namespace) -> int:
    project = Project.find()
    downloaded = fetch(project.pin, project.registry_file)
    print(f"{project.registry_file}: {project.pin.tag}, {'downloaded' if downloaded else 'already there'}, verified")
    return 0


def _update(arguments: argparse.Namespace) -> int:
    project, tag = Project.find(), arguments.tag
    if tag is None and arguments.tree is None:
        raise InputError("update needs a TAG, or --from DIR")
    try:
        msgspec.convert(tag, model.Tag | None)
    except msgspec.ValidationError as error:
        raise InputError(f"{tag!r} is not a tag or a commit") from error
    if not project.is_checkout:
        raise InputError("update changes a Clef checkout; run it in one")
    source = release.from_folder(arguments.tree) if arguments.tree else release.from_download(project.pin, tag)
    outcome = update(project, source, tag, notify)

    print(as_text(outcome.changes))
    for lesson in outcome.learned:
        match lesson.fact:
            case QueryFact(returns=c_type):
                fact = f"returns {c_type}"
            case PropertyFact(takes=c_type):
                fact = f"takes {c_type}"
            case groups:
                fact = f"belongs to {', '.join(groups)}"
        print(f"learned: {lesson.symbol} {fact} ({lesson.source})")
    for advice in outcome.pending.values():
        print(f"pending: {advice}")
    print(f"Pinned {outcome.pin.tag}: {len(outcome.learned)} facts learned, {len(outcome.pending)} pending.")
    warn_of_losses(project, outcome.old, outcome.new, notify)
    if os.environ.get("CLEF_REGISTRY"):
        notify(f"CLEF_REGISTRY is set, and `generate` will read that file instead of {project.registry_file}")
    return 0


def _diff(arguments: argparse.Namespace) -> int:
    project = Project.find(arguments.overlay)
    old, retired = load_for_comparison(project, arguments.old, notify)
    new, retired_in_new = load_for_comparison(project, arguments.new, notify)
    list_retired(arguments.new, retired_in_new, new, notify)
    changes = compare(old, new, retired)
    print(FORMATS[arguments.format](changes))
    return int(arguments.check and any(change.breaking for change in changes))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="clefgen", description="Generates Clef from the Khronos OpenCL registry.")
    parser.add_argument("--version", action="version", version=f"clefgen {version('clefgen')}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    generate = commands.add_parser("generate", help="write the headers, the reference pages and api.json")
    add_registry_options(generate)
    generate.add_argument("--out", type=Path, metavar="DIR", help="default: generated/")
    generate.add_argument("--check", action="store_true", help="write nothing; exit with 1 if a file would change")
    generate.add_argument("--api-only", action="store_true", help="accept a registry that lacks what the classes need")
    generate.set_defaults(run=_generate)

    single = commands.add_parser("single-header", help="write Clef as one header")
    single.add_argument("headers", nargs="*", metavar="HEADER", help="an opt-in header to add, such as format.hpp")
    single.add_argument("--all", action="store_true", help="add every opt-in header")
    add_registry_options(single)
    single.add_argument("--out", type=Path, metavar="FILE", default=Path("clef.hpp"), help="default: clef.hpp")
    single.set_defaults(run=_single_header)

    include_dir = commands.add_parser("include-dir", help="print the folder of the handwritten headers")
    include_dir.set_defaults(run=_include_dir)

    commands.add_parser("fetch", help="download the pinned cl.xml and verify it").set_defaults(run=_fetch)

    move = commands.add_parser("update", help="move the pin to another release, learn its types and regenerate")
    move.add_argument("tag", nargs="?", metavar="TAG", help="a tag or commit of OpenCL-Docs")
    move.add_argument("--from", dest="tree", type=Path, metavar="DIR", help="read this tree instead of downloading")
    move.set_defaults(run=_update)

    diff = commands.add_parser("diff", help="compare two registries or two api.json files")
    diff.add_argument("old", type=Path, metavar="OLD")
    diff.add_argument("new", type=Path, metavar="NEW")
    add_overlay_option(diff)
    diff.add_argument("--format", choices=FORMATS, default="text")
    diff.add_argument("--check", action="store_true", help="exit with 1 if a change would break callers")
    diff.set_defaults(run=_diff)

    add_audit_command(commands)
    add_kernels_command(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        status: int = arguments.run(arguments)
    except (InputError, OSError) as error:
        notify(str(error))
        return 2
    return status
