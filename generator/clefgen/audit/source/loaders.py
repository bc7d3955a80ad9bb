"""Tells the calls of the API's functions from the declarations, tables and look-ups of a program's own loader."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from clefgen.audit.source.data_flow import QUOTED_COMMAND
from clefgen.audit.source.index import (
    Index,
    arguments_of,
    declares,
    innermost,
    name_of,
    nodes_at,
    statement_of,
)
from clefgen.audit.source.syntax import holds, last_name, part, text_of
from clefgen.audit.source.text import File
from clefgen.audit.source.vocabulary import Vocabulary

_LOOKS_UP = re.compile(r"sym|proc|addr|load|look|resolve|import|bind|(?:get|find)_?(?:cl_?)?(?:f[nu]|ext)", re.I)
_CALLED = re.compile(r"\w+\s*(\)\s*)?\(")
_AFTER_TYPE = re.compile(r"(?<!\breturn)(?<!\belse)(?<!\bdo)(?:(?<=\w)|(?<=\*))\Z")
# A pointer that is named for its command, as pfn_clFinish and clFinish_ptr are.
_NAMED_FOR_COMMAND = re.compile(r"(cl[A-Z][A-Za-z0-9]+)\w*(?=\s*\()")
_PREFIX = re.compile(r"(?<!\w)(?:\w*_|p|pfn|fn|fp)?\Z")
_STORED_IN = re.compile(r"(\w+)\s*\)?\s*=(?!=)[^=;]*\Z")
_ADDRESS = re.compile(r"&\s*(?:\w+(?:\.|->|::))*(\w+)")


class Mention(NamedTuple):
    offset: int
    command: str
    is_call: bool
    doubt: str = ""


class Loaders:
    def __init__(self, index: Index, words: Vocabulary) -> None:
        self._index, self._words = index, words

    @cached_property
    def pointers(self) -> dict[str, set[str]]:
        """The variables and members that are given the address of a command, with those commands."""
        found: dict[str, set[str]] = {}
        for file in self._index.files:
            for offset, command in self._addresses(file):
                if (pointer := self._pointer_at(file, offset)) and pointer != command:
                    found.setdefault(pointer, set()).add(command)
        return found

    def mentions(self, file: File) -> Iterator[Mention]:
        """Each place that names a command, or calls one through a pointer."""
        unit = file.host
        for command in sorted(file.words & self._words.commands):
            yield from (Mention(at, command, _is_call(self._index, file, at, command)) for at in unit.mentions(command))
        for match in QUOTED_COMMAND.finditer(unit.code) if '"cl' in file.text else ():
            if match[1] in self._words.commands:
                is_lost = self._is_lost(file, match.start(), match[1])
                yield Mention(match.start(), match[1], is_lost, "the code may test the address that it looks up")
        for pointer in sorted(file.words & self.pointers.keys()):
            commands = self.pointers[pointer]
            doubt = f"{pointer} may point to another function" if len(commands) > 1 else ""
            for offset in unit.mentions(pointer):
                if _CALLED.match(unit.bare, offset) and _is_call(self._index, file, offset, min(commands)):
                    yield from (Mention(offset, command, True, doubt) for command in sorted(commands))
        for match in _NAMED_FOR_COMMAND.finditer(unit.bare) if _NAMED_FOR_COMMAND.search(file.text) else ():
            prefix = _PREFIX.search(unit.bare, max(0, match.start() - 40), match.start())
            offset = prefix.start() if prefix else match.start()
            name = unit.bare[offset : match.end()]
            if (
                match[1] in self._words.commands
                and name != match[1]
                and prefix
                and self._is_pointer(file, offset, name)
            ):
                yield Mention(offset, match[1], _is_call(self._index, file, offset, match[1]))

    def _is_pointer(self, file: File, offset: int, name: str) -> bool:
        is_known = name in self.pointers or self._index.functions(name) or self._index.macros(name)
        return not is_known and file.host.is_code(offset)

    def _addresses(self, file: File) -> Iterator[tuple[int, str]]:
        """Where a command is looked up by its name, or named without being called."""
        unit = file.host
        for match in QUOTED_COMMAND.finditer(unit.code) if '"cl' in file.text else ():
            if match[1] in self._words.commands and not _is_message(file, match.start()):
                yield match.start(), match[1]
        for command in sorted(file.words & self._words.commands):
            for offset in unit.mentions(command):
                is_value = re.match(r"\w+\s*;", unit.bare[offset : offset + 80])
                if is_value and re.search(r"=\s*(?:\(\w+\))?[\s&:]*\Z", unit.before(offset)):
                    yield offset, command

    @staticmethod
    def _pointer_at(file: File, offset: int) -> str:
        """What takes the address: `p = look_up("clX")`, `load("clX", &p)` or a table's row `{"clX", &p}`."""
        if not file.host.macro_at(offset):
            nodes = nodes_at(file, offset)
            beside = innermost(nodes, "argument_list", "initializer_list")
            if beside and len(addresses := _ADDRESS.findall(text_of(beside)[:400])) == 1:
                return str(addresses[0])
            if beside and beside.type == "initializer_list":
                return ""
        stored = _STORED_IN.search(re.split(r"[;{}]", file.host.before(offset, 400))[-1])
        return stored[1] if stored else ""

    def _is_lost(self, file: File, offset: int, command: str) -> bool:
        """Whether an address is looked up, and no name shows where it is called."""
        if _is_message(file, offset) or self._pointer_at(file, offset):
            return False
        return next(self._index.mentions(command), None) is None


def _is_message(file: File, offset: int) -> bool:
    """Whether a command's name is a string that is not looked up, as in check(status, "clFinish")."""
    if macro := file.host.macro_at(offset):
        return not _LOOKS_UP.search(macro.body)
    outer = innermost(nodes_at(file, offset), "call_expression", "initializer_list")
    if outer and outer.type == "initializer_list":
        return not any(_LOOKS_UP.search(word) for word in file.words if word.startswith(("dl", "GetProc", "clGetExt")))
    return not (outer and _LOOKS_UP.search(last_name(outer)))


def _is_call(index: Index, file: File, offset: int, command: str) -> bool:
    unit = file.host
    called, before = _CALLED.match(unit.bare, offset), unit.before(offset)
    if macro := unit.macro_at(offset):
        before = unit.bare[macro.body_start : offset].rstrip(" \t\n\\")
        return called is not None and not called[1] and not _AFTER_TYPE.search(before[-20:])
    nodes = nodes_at(file, offset)
    function = innermost(nodes, "function_definition")
    if not holds(part(function, "body"), offset) and not innermost(nodes, "lambda_expression"):
        return (
            called is not None
            and not called[1]
            and not _AFTER_TYPE.search(before[-20:])
            and before[-1:] not in (")", ":")
        )
    # A function of the command's own name only passes the call on, and its callers count.
    if name_of(function) == command or declares(nodes) or statement_of(nodes).type == "type_definition":
        return False
    if called:
        return not called[1] or before.endswith(("*", ".", "->"))
    # It is passed, with its arguments, to a function or macro that calls it.
    call = innermost(nodes, "call_expression")
    if not call or len(arguments_of(call)) < 2 or nodes[-1] not in arguments_of(call):
        return False
    bodies = [macro.body for macro in index.macros(last_name(call))]
    return not any(re.search(r"dlsym|ProcAddress|FunctionAddress", body) for body in bodies) and not _LOOKS_UP.search(
        last_name(call)
    )
