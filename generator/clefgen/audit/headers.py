"""Do my installed C headers match the registry?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from clefgen.audit.origins import title, type_origins
from clefgen.audit.table import Table, counted
from clefgen.c_syntax import evaluate
from clefgen.c_text import CText
from clefgen.errors import InputError
from clefgen.files import MIB, read_source
from clefgen.model import Api, Excluded, Token

SIZE_LIMIT = 64 * MIB
_WORD = 1 << 64


class Difference(Struct):
    name: str
    problem: str
    origins: tuple[str, ...]
    registry: int | None = None
    header: str | None = None
    file: str | None = None
    line: int | None = None


class Comparison(Struct):
    folder: str
    files: int
    checked: int
    differences: list[Difference]


@dataclass(frozen=True)
class _Definition:
    expression: str
    file: str
    line: int


class _Headers:
    """Every branch of every #if counts, so that neither the target version nor the system hides a name."""

    def __init__(self, files: list[Path]) -> None:
        self.words: set[str] = set()
        self.definitions: dict[str, list[_Definition]] = {}
        self._values: dict[str, int | None] = {}
        for path in files:
            text = read_source(path, SIZE_LIMIT)
            scanned = CText(text)
            self.words.update(re.findall(r"\w+", scanned.bare))
            line, position = 1, 0
            for directive in scanned.directives:
                name, *value = directive.argument.split() or [""]
                if directive.keyword == "define" and value:
                    start = directive.end - len(directive.argument)
                    line, position = line + text.count("\n", position, start), start
                    self.definitions.setdefault(name, []).append(_Definition(" ".join(value), path.name, line))

    def value(self, definition: _Definition) -> int | None:
        try:
            return evaluate(definition.expression, self._look_up).value
        except (InputError, RecursionError):
            return None

    def _look_up(self, name: str) -> int:
        if name not in self._values and name in self.definitions:
            # Set first, so that a macro which names itself has no value.
            self._values[name] = None
            self._values[name] = self.value(self.definitions[name][0])
        if (value := self._values.get(name)) is None:
            raise InputError(f"{name} has no value")
        return value


def _locate(given: Path) -> Path:
    for folder in (given / "CL", given / "OpenCL", given, given / "include" / "CL"):
        if (folder / "cl.h").is_file():
            return folder
    cause = "there is no cl.h in it or in its CL folder" if given.is_dir() else "it is not a folder"
    raise InputError(f"--headers {given}: {cause}")


def _compare_token(name: str, token: Token, headers: _Headers) -> Iterator[Difference]:
    if name not in headers.definitions:
        yield Difference(name, "missing", token.origins, token.value)
    for definition in headers.definitions.get(name, ()):
        value = headers.value(definition)
        # -1 and its unsigned spelling are the same word.
        if value is None or (value - token.value) % _WORD:
            problem = "unreadable value" if value is None else "other value"
            where = (definition.file, definition.line)
            yield Difference(name, problem, token.origins, token.value, definition.expression, *where)


def compare(api: Api, given: Path) -> Comparison:
    folder = _locate(given)
    files = sorted(path for path in folder.glob("*.h") if path.is_file())
    headers = _Headers(files)
    symbols = {name: symbol for name, symbol in api.symbols.items() if not isinstance(symbol, Excluded)}
    differences: list[Difference] = []
    for name, symbol in symbols.items():
        if isinstance(symbol, Token):
            differences += _compare_token(name, symbol, headers)
        # Older headers give some extensions' commands only a pointer type.
        elif headers.words.isdisjoint((name, f"{name}_fn")):
            differences.append(Difference(name, "missing", symbol.origins))
    types = type_origins(api)
    differences += (Difference(name, "missing", types[name]) for name in types if name not in headers.words)
    differences.sort(key=lambda difference: (difference.problem == "missing", difference.origins, difference.name))
    return Comparison(str(folder), len(files), len(symbols) + len(types), differences)


def _spelt(value: int | None) -> str:
    return "" if value is None else f"0x{value:X}" if value > 9 else str(value)


def tables(comparison: Comparison) -> list[Table]:
    differences = comparison.differences
    missing = sum(difference.problem == "missing" for difference in differences)
    summary = (
        f"{comparison.folder} ({counted(comparison.files, 'header')}): of the registry's {comparison.checked:,} names, "
        f"{missing:,} missing and {len(differences) - missing:,} with another value."
    )
    rows = [
        [
            difference.name,
            difference.problem,
            ", ".join(map(title, difference.origins)),
            _spelt(difference.registry),
            f"{difference.header} ({difference.file}:{difference.line})" if difference.file else "",
        ]
        for difference in differences
    ]
    columns = ["Name", "Problem", "From", "Registry", "Header"]
    return [Table("headers", "C headers against the registry", columns, rows, notes=[summary], is_main=True)]
