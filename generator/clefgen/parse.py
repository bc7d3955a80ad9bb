"""cl.xml to `Registry`. Every name is validated here; values are validated when they are computed."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from clefgen.c_syntax import CType, Variable, parse_variable
from clefgen.errors import InputError
from clefgen.files import read_limited
from clefgen.registry import Enumerant, Feature, Prototype, Registry, Requirement
from clefgen.registry_xml import SIZE_LIMIT, Element, open_registry, unknown_markup

T = TypeVar("T")

# At most 120 characters, since an extension's name becomes a file's.
_WORDS = r"(?!\w{121})[A-Za-z0-9]+(?:_[A-Za-z0-9]+)*"
_VARIABLE = rf"(?=[A-Za-z]){_WORDS}"
_ENUMERANT = rf"CL_(?=[A-Za-z]){_WORDS}"
_TYPE = rf"(?:cl_|CL)(?=[A-Za-z]){_WORDS}"
_COMMAND = rf"cl(?=[A-Z]){_WORDS}"
_EXTENSION = rf"cl_(?=[A-Za-z]){_WORDS}"
_VERSION = r"CL_VERSION_[0-9]{1,3}_[0-9]{1,3}"
_FEATURE = rf"(?:{_VERSION}|{_EXTENSION})"
_DEPENDS = rf"\(*{_FEATURE}\)*(?:[+,]\(*{_FEATURE}\)*)*"
_NUMBER = r"(?:0|[1-9][0-9]{0,2})"


def read_registry(path: Path, warn: Callable[[str], None]) -> Registry:
    return parse_registry(read_limited(path, SIZE_LIMIT), str(path), warn)


def parse_registry(data: bytes, source: str, warn: Callable[[str], None]) -> Registry:
    try:
        root = open_registry(data)
        typedefs = (node for node in root.iterfind("types/type") if _text(node).startswith("typedef "))
        registry = Registry(
            typedefs=_by_name(typedefs, _typedef),
            structs=_by_name(root.iterfind("types/type[@category='struct']"), _struct),
            enumerants=_by_name(root.iterfind("enums/enum"), _enumerant),
            commands=_by_name(root.iterfind("commands/command"), _command),
            versions=_by_name(root.iterfind("feature[@api='opencl']"), _version),
            extensions=_by_name(root.iterfind("extensions/extension"), _extension),
        )
        if not registry.enumerants or not registry.commands:
            raise InputError("not a whole OpenCL registry: it defines no enumerants or no commands")
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    for warning in unknown_markup(root):
        warn(f"{source}: {warning}")
    return registry


def _by_name(nodes: Iterable[Element], parse: Callable[[Element], tuple[str, T]]) -> dict[str, T]:
    parsed: dict[str, T] = {}
    for node in nodes:
        try:
            name, item = parse(node)
            if parsed.setdefault(name, item) != item:
                raise InputError(f"{name} is defined twice, differently")
        except InputError as error:
            raise InputError(f"line {node.sourceline}: {error}") from error
    return parsed


def _squeeze(text: str) -> str:
    return " ".join(text.split())


def _text(node: Element) -> str:
    # Joined with spaces, as a tool that re-indents the file may drop the ones between two elements.
    text = _squeeze(" ".join(node.itertext()))
    return re.sub(r"\[ ?(\w*) ?\]", r"[\1]", text)


def _valid(text: str, pattern: str, what: str) -> str:
    if not re.fullmatch(pattern, text):
        raise InputError(f"{text[:80]!r} is not a valid {what}")
    return text


def _attribute(node: Element, name: str, pattern: str, default: str | None = None) -> str:
    if (text := node.get(name)) is not None:
        return _valid(text.strip(), pattern, f"{name} for <{node.tag!s}>")
    if default is None:
        raise InputError(f"<{node.tag!s}> has no {name}")
    return default


def _plain(text: str, pattern: str, what: str) -> tuple[str, CType]:
    variable = parse_variable(text)
    if not isinstance(variable.type, CType):
        raise InputError(f"{variable.name} is a function pointer, which cannot be a {what}")
    return _valid(variable.name, pattern, f"{what} name"), variable.type


def _typedef(node: Element) -> tuple[str, CType]:
    declaration = re.sub(r"^typedef |__attribute__.*|;", "", _text(node))
    name, target = _plain(declaration, _TYPE, "type")
    if target.length is not None:
        raise InputError(f"{name} is a typedef of an array, which is not supported")
    return name, target


def _struct(node: Element) -> tuple[str, tuple[Variable, ...]]:
    return _attribute(node, "name", _TYPE), tuple(_member(_text(member)) for member in node.iterfind("member"))


def _variable(text: str) -> Variable:
    variable = parse_variable(text)
    _valid(variable.name, _VARIABLE, "name for a parameter or a member")
    if variable.type in (CType("void"), CType("void", const=True)):
        raise InputError(f"{variable.name} cannot be void")
    return variable


def _member(text: str) -> Variable:
    union = re.fullmatch(r"union ?\{(.*); ?\}", text)
    if not union:
        return _variable(text)
    # The registry's only use of a union is to give one member a second, newer name.
    names = [_variable(alternative) for alternative in union[1].split(";")]
    if len({name.type for name in names}) > 1:
        raise InputError("a union of different types is not supported")
    return names[-1]


def _enumerant(node: Element) -> tuple[str, Enumerant]:
    name = _attribute(node, "name", _ENUMERANT)
    value = node.get("value")
    expression = f"1 << {_attribute(node, 'bitpos', _NUMBER)}" if value is None else _squeeze(value)
    block = next(node.iterancestors())
    return name, Enumerant(name, expression, block.get("name", "").strip(), "start" in block.attrib)


def _command(node: Element) -> tuple[str, Prototype]:
    proto = node.find("proto")
    if proto is None:
        raise InputError("<command> has no <proto>")
    name, returns = _plain(_text(proto), _COMMAND, "command")
    texts = (_text(parameter) for parameter in node.iterfind("param"))
    return name, Prototype(name, returns, tuple(_variable(text) for text in texts if text != "void"))


def _requirements(node: Element) -> tuple[Requirement, ...]:
    return tuple(
        Requirement(_squeeze(block.get("comment", "")), tuple(filter(None, (item.get("name") for item in block))))
        for block in node.iterfind("require")
    )


def _version(node: Element) -> tuple[str, Feature]:
    name = _attribute(node, "name", _VERSION)
    return name, Feature(name, _requirements(node), _attribute(node, "number", rf"{_NUMBER}\.{_NUMBER}"))


def _extension(node: Element) -> tuple[str, Feature]:
    name = _attribute(node, "name", _EXTENSION)
    # Older registries spell "all of these" as a comma-separated `requires`.
    required = _attribute(node, "requires", _DEPENDS, "").replace(",", "+")
    return name, Feature(
        name,
        _requirements(node),
        revision=_attribute(node, "revision", rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}", "0.0.0"),
        depends=_attribute(node, "depends", _DEPENDS, required),
        promoted_to=_attribute(node, "promotedto", _FEATURE, ""),
        obsoleted_by=_attribute(node, "obsoletedby", _FEATURE, ""),
        experimental=node.get("experimental") == "true",
    )
