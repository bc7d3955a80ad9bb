"""Reads with libclang what handwritten.toml says of the headers. Run as a script, it brings that file up to date."""

import itertools
import json
import sys
import tomllib
from pathlib import Path

from checkout import ROOT
from clang.cindex import Config, Cursor, CursorKind, SourceRange, TokenKind, TranslationUnit

from clefgen import api_json
from clefgen.model import Command, Handle, Info

sys.path.append(str(ROOT / "tests/compatibility"))
from public_names import CLASSES, FUNCTIONS, OTHERS, lies_in, public_names

DATA_FILE = ROOT / "generator/clefgen/handwritten.toml"
ARRAYS = ("commands", "functions")
TABLES = ("headers", "names")


class Headers:
    """The handwritten headers in the folder `include`, parsed as one unit."""

    def __init__(self, include: Path, generated: Path = ROOT / "generated") -> None:
        self.include = include
        self.api = api_json.read_api(generated / api_json.FILE_NAME)
        self.commands = {name: symbol for name, symbol in self.api.symbols.items() if isinstance(symbol, Command)}
        every = sorted(path.relative_to(include).as_posix() for path in include.glob("clef/**/*.hpp"))
        self.public = [header for header in every if "/detail/" not in header and "/impl/" not in header]
        self.unit = _parse(self.public, include, generated)
        self.tokens = {header: self._tokens(include / header) for header in every}
        self.declared = self._declared()

    def _tokens(self, path: Path) -> list[str]:
        start, end = (self.unit.get_location(str(path), offset) for offset in (0, path.stat().st_size))
        tokens = self.unit.get_tokens(extent=SourceRange.from_locations(start, end))
        return [token.spelling for token in tokens if token.kind != TokenKind.COMMENT]

    def _declared(self) -> dict[str, Cursor]:
        scopes = (top for top in self.unit.cursor.get_children() if top.spelling == "clef")
        members = (member for scope in scopes if lies_in(scope, self.include) for member in scope.get_children())
        return {member.spelling: member for member in members if self._declares_a_name(member)}

    def _declares_a_name(self, member: Cursor) -> bool:
        """Forward declarations and specializations don't, as they may refer to a generated name."""
        if member.semantic_parent.spelling != "clef" or not member.spelling.isidentifier():
            return False
        if member.kind == CursorKind.NAMESPACE:
            return member.spelling not in ("api", "detail")
        if member.kind in CLASSES:
            is_specialization = member.kind != CursorKind.CLASS_TEMPLATE and "<" in member.displayname
            return member.is_definition() and not is_specialization
        return member.kind in FUNCTIONS | OTHERS | {CursorKind.TYPEDEF_DECL}

    def functions(self) -> set[str]:
        files = [self.include / header for header in self.public]
        functions = (one for one in public_names(self.unit, *files) if one.kind in FUNCTIONS - {CursorKind.CONSTRUCTOR})
        return {one.spelling for one in functions if one.spelling.isidentifier()}

    def called(self, headers) -> set[str]:
        """The commands named by their tag, c::Finish, or as a table's function. c::Finish::name calls nothing."""
        code = [token for header in headers for token in self.tokens.get(header, ())]
        windows = zip(code, code[1:], code[2:], code[3:], strict=False)
        tags = {tag for scope, colons, tag, after in windows if (scope, colons) == ("c", "::") and after != "::"}
        members = {member for before, member in itertools.pairwise(code) if before in (".", "->", "::")}
        words = set(code)

        def is_called(command: Command) -> bool:
            in_tables = (cpp.split("::")[2:] for cpp in command.cpp if cpp.count("::") == 3)
            return command.entry in tags or any(table in words and name in members for table, name in in_tables)

        return {name for name, command in self.commands.items() if is_called(command)}

    def wrapped(self) -> set[str]:
        """Those called, those that generated code calls for a class, and the fallbacks of both."""
        # The sanitizer stands in for functions that no class calls.
        found = self.called(header for header in self.tokens if "/sanitizer/" not in header)
        words = {token for tokens in self.tokens.values() for token in tokens}
        for type_ in self.api.types.values():
            if isinstance(type_, Info) and (type_.getters in words or (type_.view and type_.view.cpp in words)):
                found.add(type_.command)
            elif isinstance(type_, Handle) and type_.cpp in self.declared:
                found.update(filter(None, (type_.retain, type_.release)))
        return found | {fallback for name in found if (fallback := self.commands[name].promoted_from)}

    def reached(self, header: str) -> list[str]:
        """The header, and all that it includes through handwritten headers."""
        found = [header]
        for path in found:
            code = self.tokens.get(path, [])
            starts = (at + 3 for at in range(len(code)) if code[at : at + 3] == ["#", "include", "<"])
            found += {"".join(code[start : code.index(">", start)]) for start in starts} - set(found)
        return found

    def extensions(self, header: str) -> list[str]:
        """Those whose tables a header under ext/ reaches."""
        reached = self.reached(header) if header.startswith("clef/ext/") else []
        return sorted(name for name, one in self.api.extensions.items() if one.table and one.table.header in reached)

    def origins(self, header: str, stated: list[str]) -> list[str]:
        """Those of `stated` that the header bears out. If there are none, its extensions."""
        creating = (self.commands[name] for name in self.called(self.reached(header)))
        possible = self.extensions(header) or [
            origin for command in creating if command.returns not in ("cl_int", "void") for origin in command.origins
        ]
        return sorted(set(stated).intersection(possible)) or self.extensions(header)

    def facts(self, stated: dict) -> dict:
        """What the data file should hold, given what it holds now."""

        def origins_of(name: str, cursor: Cursor) -> list[str]:
            header = Path(cursor.location.file.name).relative_to(self.include).as_posix()
            is_class = cursor.kind in CLASSES - {CursorKind.ENUM_DECL}
            listed = stated["names"].get(name, [])
            return self.origins(header, listed) if listed or (is_class and "/ext/" in header) else []

        return {
            "commands": sorted(self.wrapped()),
            "functions": sorted(self.functions()),
            "headers": {header: self.origins(header, stated["headers"].get(header, [])) for header in self.public},
            "names": {name: origins_of(name, self.declared[name]) for name in sorted(self.declared)},
        }


def _parse(headers: list[str], *folders: Path) -> TranslationUnit:
    Config.libcxx_dir = None  # Reads the system's C++ library, not the libc++ that comes with libclang-ng.
    flags = ["-std=c++20", "-DCLEF_NO_FMT", *(f"-I{folder}" for folder in folders)]
    source = "".join(f"#include <{header}>\n" for header in headers)
    options = TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    unit = TranslationUnit.from_source("all.cpp", flags, [("all.cpp", source)], options)
    errors = [str(diagnostic) for diagnostic in unit.diagnostics if diagnostic.severity >= diagnostic.Error]
    assert not errors, "\n".join(errors)
    return unit


def lines_of(facts: dict, section: str) -> list[str]:
    if section in ARRAYS:
        return [f'    "{item}",' for item in facts[section]]
    key = str if section == "names" else json.dumps
    return [f"{key(name)} = {json.dumps(origins)}" for name, origins in facts[section].items()]


def changes(stated: dict, facts: dict) -> list[str]:
    found = []
    for section in (*ARRAYS, *TABLES):
        old, new = lines_of(stated, section), lines_of(facts, section)
        found += [f"remove from {section}: {line.strip()}" for line in old if line not in new]
        found += [f"add to {section}: {line.strip()}" for line in new if line not in old]
    return found


def rewritten(text: str, facts: dict) -> str:
    """The file's opening comment, then `facts`."""
    lines = list(itertools.takewhile(lambda line: line.startswith("#"), text.splitlines()))
    for section in ARRAYS:
        lines += ["", f"{section} = [", *lines_of(facts, section), "]"]
    for section in TABLES:
        lines += ["", f"[{section}]", *lines_of(facts, section)]
    return "\n".join(lines) + "\n"


def update() -> None:
    text = DATA_FILE.read_text()
    stated = tomllib.loads(text)
    facts = Headers(ROOT / "include").facts(stated)
    DATA_FILE.write_text(rewritten(text, facts))
    print("\n".join(changes(stated, facts)) or "No line to add or remove.")


if __name__ == "__main__":
    update()
