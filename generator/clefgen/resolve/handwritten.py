"""Reads from the handwritten headers which names they declare in namespace clef."""

import re
from collections.abc import Iterator
from functools import cache

from clefgen.project import own_root

_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|^[ \t]*\#(?:\\\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)
_NESTED = re.compile(r"\[\[[^\]]*\]\]|<[^<>]*>|\([^()]*\)")
_NAMESPACE = re.compile(r"\bnamespace\s+([\w:]+)\s*$")
_TYPE = re.compile(r"\b(?:class|struct|union|enum(?:\s+class)?)\s+(?:CLEF_\w+\s+)?(\w+)\s*(?:final\s*)?(?::(?!:)|$)")
_OTHER = re.compile(r"(?<![\w:])(\w+)\s*(?:[@=[]|$)")


@cache
def handwritten_names() -> frozenset[str]:
    headers = (own_root() / "include" / "clef").rglob("*.hpp")
    return frozenset(name for header in headers for name in declared_names(header.read_text(encoding="utf-8")))


def declared_names(source: str) -> Iterator[str]:
    """Forward declarations and specializations are left out, as they may refer to a generated name."""
    scopes: list[str] = []
    for head, end in re.findall(r"([^{};]*)([{};]|\Z)", _NOT_CODE.sub(" ", source)):
        opened = _NAMESPACE.search(head) if end == "{" and "namespace" in head else None
        if opened:
            path = "::".join([*scopes, opened[1]]).split("::")
            yield from path[1:2] if path[0] == "clef" else ()
        elif scopes == ["clef"] and (name := _declared_name(head.strip(), end)):
            yield name
        if end == "{":
            scopes.append(opened[1] if opened else "?")
        elif end == "}":
            del scopes[-1:]


def _declared_name(head: str, end: str) -> str | None:
    if re.match(r"template\s*<>|static_assert\b", head) or re.search(r"\boperator\b", head):
        return None
    # Innermost first. A parameter list leaves @ behind, and a template's arguments %.
    while (flat := _NESTED.sub(lambda nested: {"(": "@", "<": "%", "[": ""}[nested[0][0]], head)) != head:
        head = flat
    head = re.sub(r"\b(?:requires|decltype|alignas)\s*@", " ", head)
    if found := _TYPE.search(head):
        return found[1] if end == "{" else None
    if re.search(r"\b(?:class|struct)\b", head):
        return None
    # Only up to the first parameter list or initializer: a qualified name before it was declared elsewhere.
    found = _OTHER.search(re.split(r"(?<=[@=])", head)[0])
    return found[1] if found and found.start() > 0 else None
