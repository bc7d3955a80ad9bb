"""Turns what the generated reference says of getters, types and classes into C++ that holds it to that."""

import re
from collections.abc import Iterator

from pages import ROOT, Code, rows

QUERIES = ROOT / "generated/reference/queries.md"
EXTENSIONS = ROOT / "generated/reference/extensions.md"


def classes() -> Iterator[tuple[str, str]]:
    """Each class with its header."""
    for names, header in re.findall(r"^- Class(?:es)?: (.*) in `<(.*)>`$", EXTENSIONS.read_text(), re.MULTILINE):
        yield from ((name, header) for name in re.findall(r"\w+", names))


def _views() -> dict[str, str]:
    """How the page says to make the view of a family that has no class."""
    found = re.findall(r"^## (\w+)\n\n.*`view` is made with `(\w+)\((.*)\)`", QUERIES.read_text(), re.MULTILINE)
    views = {}
    for family, view, parameters in found:
        arguments = ", ".join(re.findall(r"(\w+)(?:,|$)", parameters))
        views[family] = f"[]({parameters}) {{ const {view} view({arguments});"
    return views


def _getters() -> Iterator[str]:
    views = _views()
    for row in rows(QUERIES):
        [getter], [cpp_type, *takes] = row.cells["Getter"], row.cells["Type"]
        given = f"{takes[0]} input{{}};" if takes else ""
        check = f"{given} static_assert(std::is_same_v<decltype({getter}), {cpp_type}>);"
        body = f"{views[row.section]} {check} }};" if row.section in views else f"{{ {check} }}"
        yield Code(QUERIES, row.line, "cpp", "").located(body)


def unit() -> str:
    """It follows the unit of the fragments."""
    headers = sorted(set(re.findall(r"`(<clef/.*?>)`", EXTENSIONS.read_text())))
    headers += [f"<clef/ext/{path.name}>" for path in sorted(ROOT.glob("include/clef/ext/*.hpp"))]
    return "".join(
        [
            *(f"#include {header}\n" for header in headers),
            "namespace docs::reference {\n",
            *(f"using clef::{name};\n" for name, _ in classes()),
            "void getters() {\nusing namespace clef;\n",
            *_getters(),
            "} }\n",
        ]
    )
