"""What the handwritten headers do with the registry's commands, read from their code."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from clefgen.audit.c_text import code_of, read_text
from clefgen.errors import InputError
from clefgen.model import Api, Command, Handle, Info

Classes = dict[str, str]
"""The code of each handwritten header, by the path that includes it."""

INCLUDE = re.compile(r"#[ \t]*include[ \t]*<(clef/[\w/]+\.hpp)>")
_PROMOTED = re.compile(r"promoted\w*<(?:detail::)?c::(\w+)")
_DEFINITION = re.compile(r"^(?:class|struct) (?:\[\[\w+\]\] )?(\w+)\b(?![;<])", re.M)


@dataclass(frozen=True)
class _Mentions:
    entries: set[str]
    called: set[str]
    words: set[str]

    @classmethod
    def of(cls, headers: Iterable[str]) -> "_Mentions":
        code = "\n".join(headers)
        called = re.findall(r"(?:\.|->|::)(\w+)", code)
        return cls(set(re.findall(r"\bc::(\w+)", code)), set(called), set(re.findall(r"\w+", code)))

    def names(self, command: Command) -> bool:
        """As c::Entry, or as the function of an extension's table that is itself named."""
        paths = (cpp.split("::") for cpp in command.cpp)
        return command.entry in self.entries or any(
            p[-2] in self.words and p[-1] in self.called for p in paths if p[3:]
        )


def read_classes(include: Path) -> Classes:
    files = sorted(include.glob("clef/**/*.hpp"))
    if not files:
        raise InputError(f"{include} has none of Clef's headers, which the audit reads to see what the classes wrap")
    return {path.relative_to(include).as_posix(): code_of(read_text(path)) for path in files}


def defined_functions(classes: Classes) -> set[str]:
    """The names of the functions in the public headers."""
    public = (code for header, code in classes.items() if "/detail/" not in header)
    return {name for code in public for name in re.findall(r"[\w>&*](?<!return) (\w+)\(", code)}


def _commands(api: Api) -> dict[str, Command]:
    return {name: symbol for name, symbol in api.symbols.items() if isinstance(symbol, Command)}


def wrapped_commands(api: Api, classes: Classes) -> set[str]:
    mentions = _Mentions.of(classes.values())
    commands = _commands(api)
    wrapped = {name for name, command in commands.items() if mentions.names(command)}
    # Where a platform is too old for these, the classes call the extension's command in their place.
    with_fallback = {entry for code in classes.values() for entry in _PROMOTED.findall(code)}
    for type_ in api.types.values():
        if isinstance(type_, Info) and (type_.view.cpp if type_.view else type_.getters) in mentions.words:
            wrapped.add(type_.command)
            with_fallback.add(commands[type_.command].entry)
        elif isinstance(type_, Handle) and type_.cpp in mentions.words:
            wrapped.update(filter(None, (type_.retain, type_.release)))
    return wrapped | {c.promoted_from for c in commands.values() if c.promoted_from and c.entry in with_fallback}


def _makers(api: Api, classes: Classes, header: str) -> list[Command]:
    """The commands with which a header, or else the details that it includes, create something."""
    details = [classes[path] for path in INCLUDE.findall(classes[header]) if "/detail/" in path and path in classes]
    creating = [c for c in _commands(api).values() if c.returns not in ("cl_int", "void")]
    own = _Mentions.of([classes[header]])
    if any(isinstance(type_, Info) and type_.getters in own.words for type_ in api.types.values()):
        # A class with queries of its own is a kind of object; shared details create the other kinds.
        details = [] if any(map(own.names, creating)) else details
    mentions = _Mentions.of([classes[header], *details])
    return list(filter(mentions.names, creating))


def _extensions_reached(api: Api, classes: Classes, header: str) -> list[str]:
    reached = [header]
    for path in reached:
        if "/ext/" in path:
            reached += sorted(set(INCLUDE.findall(classes.get(path, ""))) - set(reached))
    return [name for name, extension in api.extensions.items() if extension.table and extension.table.header in reached]


def _named_most_like(name: str, extensions: list[str]) -> tuple[str, ...]:
    """A header also includes the tables of its optional features, so its name tells which one it cannot do without."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+", name)}
    likeness = {other: (len(words & set(other.split("_"))), -other.count("_")) for other in extensions}
    return tuple(other for other in extensions if likeness[other] == max(likeness.values()))


def class_origins(api: Api, classes: Classes) -> dict[str, tuple[str, ...]]:
    """What brings each public class, and each header under ext/."""
    owners = {type_.cpp for type_ in api.types.values() if isinstance(type_, Handle)}
    found: dict[str, tuple[str, ...]] = {}
    for header, code in classes.items():
        folder, stem = Path(header).parent.as_posix(), Path(header).stem
        names = [name for name in _DEFINITION.findall(code) if name not in owners]
        if folder == "clef/ext":
            extensions = _extensions_reached(api, classes, header)
            found[header] = _named_most_like(stem, extensions)
            found |= {name: _named_most_like(f"{stem} {name}", extensions) for name in names}
        elif folder == "clef":
            for name in (name for name in names if name.lower() == stem.replace("_", "")):
                found[name] = tuple(origin for command in _makers(api, classes, header) for origin in command.origins)
    return found
