"""The command-line options that say where a command finds the model."""

import argparse
from pathlib import Path


def add_overlay_option(command: argparse.ArgumentParser) -> None:
    command.add_argument("--overlay", type=Path, metavar="DIR", help="add the .toml files here to the built-in overlay")


def add_registry_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--registry",
        type=Path,
        metavar="FILE",
        help="a cl.xml or an api.json; default: $CLEF_REGISTRY, the fetched cl.xml, or else the built-in api.json",
    )
    add_overlay_option(command)
