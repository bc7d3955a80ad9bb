"""Turns a file into an XML tree that is known to be an OpenCL registry, or says what it is instead."""

from collections.abc import Iterator

from lxml import etree

from clefgen.errors import InputError
from clefgen.files import MIB

SIZE_LIMIT = 16 * MIB

Element = etree._Element

# Each element that clefgen understands, with its attributes. `comment` is allowed everywhere.
_KNOWN = {
    "registry": "",
    "comment": "",
    "types": "",
    "type": "category name requires",
    "name": "",
    "member": "",
    "enums": "name type vendor start end",
    "enum": "name value bitpos",
    "unused": "start end",
    "commands": "",
    "command": "name prefix suffix requires",
    "proto": "",
    "param": "",
    "feature": "api name number",
    "require": "condition depends feature",
    "extensions": "",
    "extension": "name supported revision ratified condition depends requires promotedto obsoletedby experimental",
}


def open_registry(data: bytes) -> Element:
    start = data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not start:
        raise InputError("the file is empty")
    if start.startswith((b"<!doctype html", b"<html")):
        raise InputError("this is an HTML page, not the OpenCL registry; save the raw file instead")

    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if b"<registry" in data and b"</registry>" not in data:
            raise InputError(f"the file is cut off at line {error.lineno}") from error
        raise InputError(f"not well-formed XML: {' '.join(error.msg.split())}") from error

    if root.tag != "registry":
        raise InputError(f"not the OpenCL registry: its root element is {root.tag!r}")
    if root.getroottree().docinfo.doctype:
        raise InputError("the file has a DOCTYPE; the registry has none, and clefgen resolves no DTD or entity")
    apis = sorted({feature.get("api", "") for feature in root.iterfind("feature")})
    if "opencl" not in apis:
        described = ", ".join(map(repr, apis)) or "no API"
        raise InputError(f"not the OpenCL registry: it describes {described}")
    return root


def unknown_markup(root: Element) -> Iterator[str]:
    """Describes, once each, the elements and attributes that clefgen passes over."""
    known = {tag: {"comment", *attributes.split()} for tag, attributes in _KNOWN.items()}
    first_lines: dict[str, int | None] = {}
    for element in root.iter():
        tag = str(element.tag)
        if tag not in known:
            first_lines.setdefault(f"element <{tag}>", element.sourceline)
            continue
        for attribute in sorted(set(element.attrib) - known[tag]):
            first_lines.setdefault(f"attribute {attribute!r} of <{tag}>", element.sourceline)
    return (f"line {line}: unknown {what} is ignored" for what, line in first_lines.items())
