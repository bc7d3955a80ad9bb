"""The clefgen command. It exits with 0, with 1 if a check fails, or with 2 for bad input."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from clefgen.errors import InputError
from clefgen.fetch import fetch
from clefgen.output import find_drift
from clefgen.project import Project
from clefgen.render import render
from clefgen.sources import load_model


def notify(message: str) -> None:
    for line in message.split("\n"):
        # A message may quote its input, which must not steer the terminal.
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
        print(f"clefgen: {shown}", file=sys.stderr)


def _generate(arguments: argparse.Namespace) -> int:
    project = Project.find()
    folder = arguments.out or project.output_folder
    files = render(load_model(project, arguments.registry, notify))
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


def _fetch(_: argparse.Namespace) -> int:
    project = Project.find()
    downloaded = fetch(project.pin, project.registry_file)
    print(f"{project.registry_file}: {project.pin.tag}, {'downloaded' if downloaded else 'already there'}, verified")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="clefgen", description="Generates Clef from the Khronos OpenCL registry.")
    parser.add_argument("--version", action="version", version=f"clefgen {version('clefgen')}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    generate = commands.add_parser("generate", help="write the headers and api.json")
    generate.add_argument(
        "--registry", type=Path, metavar="cl.xml", help="default: $CLEF_REGISTRY, the fetched file, or else api.json"
    )
    generate.add_argument("--out", type=Path, metavar="DIR", help="default: generated/")
    generate.add_argument("--check", action="store_true", help="write nothing; exit with 1 if a file would change")
    generate.set_defaults(run=_generate)

    commands.add_parser("fetch", help="download the pinned cl.xml and verify it").set_defaults(run=_fetch)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        status: int = arguments.run(arguments)
    except (InputError, OSError) as error:
        notify(str(error))
        return 2
    return status
