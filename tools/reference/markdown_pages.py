"""Lays the API out as Markdown: a page for each header, one for what classes share, and an index."""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from model import Api, Entry, Header

INDEX = "README.md"
SHARED = "shared.md"
QUERIES = "../../generated/reference/queries.md"

# Narrow enough for a code block on a repository's web page.
_STYLE = (
    "{BasedOnStyle: LLVM, ColumnLimit: 100, IndentWidth: 4, PointerAlignment: Left, BreakTemplateDeclarations: Yes,"
    " PenaltyReturnTypeOnItsOwnLine: 1000}"
)
_CODE = re.compile(r"(```.*?```|`[^`]*`|^    [^\n]*)", re.DOTALL | re.MULTILINE)


def render(api: Api) -> dict[str, str]:
    """The text of each page, by its path in the reference's folder."""
    sections = {header.path: _sections(header) for header in api.headers}
    places = {one.name: sections[header.path][one.name] for header in api.headers for one in header.classes}
    places |= {section.name: f"{SHARED}#{_anchor(section.name)}" for section in api.shared}

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        anchor=_anchor,
        by_heading=_by_heading,
        first_sentence=_first_sentence,
        laid_out=_lay_out(_signatures(api)).get,
        prose=_prose,
        relative=_relative,
    )
    environment.globals.update(api=api, places=places, sections=sections, INDEX=INDEX, SHARED=SHARED, QUERIES=QUERIES)

    def page(template: str, path: str, **values: object) -> tuple[str, str]:
        text = environment.get_template(template).render(path=path, **values)
        return path, re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"

    headers = (page("header.md.j2", _page(header), header=header) for header in api.headers)
    return dict([page("index.md.j2", INDEX), page("shared.md.j2", SHARED), *headers])


def _page(header: Header) -> str:
    return header.path.removeprefix("clef/").removesuffix(".hpp") + ".md"


def _sections(header: Header) -> dict[str, str]:
    """A link to each class and function on a header's page. A member above it may have taken the plain anchor."""
    taken: Counter[str] = Counter()

    def link(heading: str) -> str:
        anchor = _anchor(heading)
        taken[anchor] += 1
        return f"{_page(header)}#{anchor}" + (f"-{taken[anchor] - 1}" if taken[anchor] > 1 else "")

    links = {}
    for one in header.classes:
        links[one.name] = link(one.name)
        taken.update(_anchor(", ".join(names)) for names, _ in _by_heading(one.entries))
    return links | {", ".join(names): link(", ".join(names)) for names, _ in _by_heading(header.entries)}


@pass_context
def _relative(context: Context, target: str) -> str:
    """A link from the page that is being written."""
    path: str = context["path"]
    return "../" * path.count("/") + target


def _anchor(heading: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _prose(comment: str) -> str:
    """Outside code, a comment's `Buffer<T>` or `a * b` is text and not markup."""
    parts = _CODE.split(comment)
    parts[::2] = [re.sub(r"[<*\[\\]|(?<!\w)_|^[#>]", r"\\\g<0>", part, flags=re.MULTILINE) for part in parts[::2]]
    return "".join(parts)


def _first_sentence(comment: str) -> str:
    paragraph = " ".join(comment.split("\n\n")[0].split())
    sentence = re.match(r"(?:`[^`]*`|.)*?(?:\.(?= |$)|$)", paragraph)
    return sentence[0] if sentence else paragraph


def _by_heading(entries: list[Entry]) -> list[tuple[list[str], list[Entry]]]:
    """Overloads come together under one heading, wherever they are declared. Constructors come first."""
    groups: dict[tuple[str, ...], list[Entry]] = {}
    for entry in sorted(entries, key=lambda one: one.names != ["Constructors"]):
        groups.setdefault(tuple(entry.names), []).append(entry)
    return [(list(names), group) for names, group in groups.items()]


def _signatures(api: Api) -> set[str]:
    classes = [*api.shared, *(one for header in api.headers for one in header.classes)]
    entries = [*api.shared_entries, *(entry for header in api.headers for entry in header.entries)]
    entries += [entry for one in classes for entry in one.entries]
    return {one.signature for one in classes if one.signature} | {one for entry in entries for one in entry.signatures}


def _lay_out(signatures: Iterable[str]) -> dict[str, str]:
    """Each signature as clang-format breaks it into lines. One run serves them all."""
    ordered = sorted(signatures)
    separator = "\n\n// next\n\n"
    command = [str(Path(sys.executable).with_name("clang-format")), f"--style={_STYLE}"]
    formatted = subprocess.check_output(command, input=separator.join(ordered), encoding="utf-8")
    return dict(zip(ordered, formatted.split(separator), strict=True))
