"""What is odd about one device, measured against the registry."""

import ast
from collections.abc import Callable, Iterator
from typing import NamedTuple

from clefgen.audit.device import Description, Device
from clefgen.audit.origins import advertised_name, known_extensions, numbers, title
from clefgen.errors import InputError
from clefgen.model import Api, Query

# The registry's revision for an extension that has none.
NO_REVISION = "0.0.0"
UNKNOWN_EXTENSION = "unknown extension"


class Oddity(NamedTuple):
    kind: str
    subject: str
    detail: str


def is_met(depends: str, has: Callable[[str], bool]) -> bool:
    """In the registry's notation + is "and", and a comma is "or"."""

    def holds(node: ast.expr) -> bool:
        match node:
            case ast.Name(id=name):
                return has(name)
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return holds(left) and holds(right)
            case ast.Tuple(elts=choices):
                return any(map(holds, choices))
        raise SyntaxError

    try:
        return not depends or holds(ast.parse(depends, mode="eval").body)
    except SyntaxError:
        raise InputError(f"the registry's depends={depends!r} is not made of names, + and commas") from None


def _against_registry(api: Api, device: Device) -> Iterator[Oddity]:
    known = known_extensions(api)
    for name, revision in device.extensions.items():
        if name not in known:
            yield Oddity(UNKNOWN_EXTENSION, name, "the registry does not have it")
        if not (extension := api.extensions.get(name)):
            continue
        if not is_met(extension.depends, lambda other: device.has(api, other) or device.has_in_core(api, other)):
            wanted = title(extension.depends).replace("+", " and ").replace(",", ", or ")
            yield Oddity("unmet dependency", name, f"it needs {wanted}")
        if revision and extension.revision not in (NO_REVISION, revision):
            age = "older" if numbers(revision) < numbers(extension.revision) else "newer"
            yield Oddity("other revision", name, f"{revision} is {age} than the registry's {extension.revision}")


def _missing_functions(api: Api, device: Device) -> Iterator[Oddity]:
    for extension, functions in device.platform.functions.items():
        missing = [name for name, is_present in functions.items() if not is_present]
        if missing and advertised_name(api, extension) and device.has(api, extension):
            yield Oddity("missing function", extension, f"the platform has no {', '.join(missing)}")


def _bad_answers(api: Api, asked: Description) -> Iterator[Oddity]:
    wrongly_sized: set[int | str] = set()
    for name, answer in asked.answers.items():
        symbol = api.symbols.get(name)
        query = symbol if isinstance(symbol, Query) else None
        if answer.size is None:
            for origin in query.origins if query and answer.error else ():
                if advertised_name(api, origin) in asked.extensions:
                    yield Oddity("missing query", origin, f"{name} fails with {answer.error}")
        elif answer.error or answer.expected_size not in (None, answer.size):
            # Aliases are one query to the driver.
            identity = query.value if query else name
            if identity not in wrongly_sized:
                wrongly_sized.add(identity)
                expected = f"not {answer.expected_size}" if answer.expected_size else "no whole number of elements"
                yield Oddity("wrong size", name, f"the driver gives {answer.size} bytes, {expected}")


def oddities(api: Api, device: Device) -> Iterator[Oddity]:
    if device.own.version is None:
        yield Oddity("unknown version", "CL_DEVICE_VERSION", 'not "OpenCL x.y", so the device meets no version')
    yield from _against_registry(api, device)
    yield from _missing_functions(api, device)
    yield from _bad_answers(api, device.platform)
    yield from _bad_answers(api, device.own)
