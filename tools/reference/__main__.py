"""Writes docs/reference from the comments of the public headers, and lists the public names that have none."""

import argparse
import sys
from pathlib import Path

import markdown_pages
import public_api

FOLDER = "docs/reference"


def outdated(folder: Path, pages: dict[Path, str]) -> list[Path]:
    """The pages that differ or are missing, and those whose header is gone."""
    present = {path: path.read_text(encoding="utf-8") for path in folder.glob("**/*.md")}
    return sorted(path for path in pages.keys() | present.keys() if pages.get(path) != present.get(path))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev reference", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2], help="another checkout to work on")
    arguments = parser.parse_args()
    root = arguments.root.resolve()
    if not (root / "include/clef").is_dir():
        parser.error(f"{root} has no include/clef")

    try:
        api = public_api.read(root)
    except public_api.HeaderError as error:
        print(f"{error}\nreference: the headers don't compile, so no page was written", file=sys.stderr)
        return 2

    pages = {root / FOLDER / path: text for path, text in markdown_pages.render(api).items()}
    stale = outdated(root / FOLDER, pages)
    for path in stale:
        if arguments.check:
            print(f"{path.relative_to(root)} is out of date; run ./dev reference", file=sys.stderr)
        elif path in pages:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(pages[path], encoding="utf-8", newline="\n")
        else:
            path.unlink()

    for file, line, name in sorted(api.uncommented):
        print(f"{file}:{line}: {name}", flush=True)
    if api.uncommented:
        print(f"reference: these {len(api.uncommented)} names need a /// comment", file=sys.stderr)
    return 1 if api.uncommented or (arguments.check and stale) else 0


if __name__ == "__main__":
    sys.exit(main())
