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
    function_at,
    innermost,
    name_of,
    nodes_at,
    statement_of,
)
from clefgen.audit.source.syntax import holds, last_name, part, text_of
from clefgen.audit.source.text import File
from clefgen.audit.source.vocabulary import Vocabulary

_LOOKS_UP = re.compile(r"sym|proc|addr|load|look|resolve|import|bind|(?:get|find)_?(?:cl_?)?(?:f[nu]|ext)", re.I)
_ASKS_FOR_ADDRESS = re.compile(r"dlsym|ProcAddress|FunctionAddress")
_CALLED = re.compile(r"\w+\s*(\)\s*)?\(")
_AFTER_TYPE = re.compile(r"(?<!\breturn)(?<!\belse)(?<!\bdo)(?:(?<=\w)|(?<=\*))\Z")
# A pointer that is named for its command, as pfn_clFinish and clFinish_ptr are.
_NAMED_FOR_COMMAND = re.compile(r"(cl[A-Z][A-Za-z0-9]+)\w*(?=\s*\()")
_PREFIX = re.compile(r"(?<!\w)(?:\w*_|p|pfn|fn|fp)?\Z")
_AFTER_TEMPLATE = re.compile(r"^[^#\n]*>\Z", re.MULTILINE)
_STORED_IN = re.compile(r"(\w+)\s*\)?\s*=(?!=)[^=;]*\Z")
_ADDRESS = re.compile(r"&\s*(?:\w+(?:\.|->|::))*(\w+)")
# `Lazy<F> allocate{"clX"}`, and `load(api.allocate, "clX")`, whose first argument may be a reference.
_CONSTRUCTED = re.compile(r"[\w>]\s+(\w+)\s*[({]\Z")
_FIRST_ARGUMENT = re.compile(r"(?:\A|[;{}])\s*[\w:]+\s*\(\s*(?:\w+(?:\.|->|::))*(\w+)\s*,\Z")
_PASTES_PREFIX = re.compile(r"\bcl\s*##\s*\w+\s*(\(|\Z)")
_DEEPEST_HELPER = 2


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
        yield from self._pasted(file)

    def _pasted(self, file: File) -> Iterator[Mention]:
        """The calls that a macro puts together, as `#define CL(name) cl##name` does for CL(Finish)(queue)."""
        for name in sorted(file.words & self._pasting.keys()):
            for offset in file.host.mentions(name):
                use = re.match(r"\w+\s*\(\s*(\w+)\s*(\)\s*\()?", file.host.bare[offset : offset + 200])
                if use and (command := f"cl{use[1]}") in self._words.commands:
                    is_call = bool(use[2]) or self._pasting[name]
                    yield Mention(offset, command, is_call and function_at(file, offset) is not None)

    @cached_property
    def _pasting(self) -> dict[str, bool]:
        """The macros that put cl before their argument, and whether they also call it."""
        files = (file for file in self._index.with_word("cl") if "##" in file.text)
        macros = (one for file in files for named in file.host.macros.values() for one in named)
        return {one.name: bool(match[1]) for one in macros if (match := _PASTES_PREFIX.search(one.body))}

    def _is_pointer(self, file: File, offset: int, name: str) -> bool:
        is_known = name in self.pointers or self._index.functions(name) or self._index.macros(name)
        return not is_known and file.host.is_code(offset)

    def _addresses(self, file: File) -> Iterator[tuple[int, str]]:
        """Where a command is looked up by its name, or named without being called."""
        unit = file.host
        for match in QUOTED_COMMAND.finditer(unit.code) if '"cl' in file.text else ():
            if match[1] in self._words.commands and not _is_message(self._index, file, match.start()):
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
            if held := _holder(file, offset) or _FIRST_ARGUMENT.search(file.host.before(offset)):
                return held[1]
            if beside and beside.type == "initializer_list":
                return ""
        stored = _STORED_IN.search(re.split(r"[;{}]", file.host.before(offset, 400))[-1])
        return stored[1] if stored else ""

    def _is_lost(self, file: File, offset: int, command: str) -> bool:
        """Whether an address is looked up, and no name shows where it is called."""
        if _is_message(self._index, file, offset) or self._pointer_at(file, offset):
            return False
        return next(self._index.mentions(command), None) is None


def _holder(file: File, offset: int) -> re.Match[str] | None:
    """The variable that is constructed from the string at the offset."""
    is_declaration = statement_of(nodes_at(file, offset)).type.endswith("declaration")
    is_alone = re.match(r'"\s*"\s*[)}]\s*;', file.host.bare[offset : offset + 200])
    return _CONSTRUCTED.search(file.host.before(offset)) if is_declaration and is_alone else None


def _looks_up(index: Index, name: str, depth: int = 0) -> bool:
    """Whether a function or a macro of the program asks for an address, itself or through another."""
    bodies = [body for body in index.bodies(name) if len(body) < 1000]
    called = {one for body in bodies for one in re.findall(r"(\w+)\s*\(", body)} if depth < _DEEPEST_HELPER else ()
    return any(map(_ASKS_FOR_ADDRESS.search, bodies)) or any(_looks_up(index, one, depth + 1) for one in called)


def _is_message(index: Index, file: File, offset: int) -> bool:
    """Whether a command's name is a string that is not looked up, as in check(status, "clFinish")."""
    if macro := file.host.macro_at(offset):
        return not _LOOKS_UP.search(macro.body)
    if _holder(file, offset):
        return False
    outer = innermost(nodes_at(file, offset), "call_expression", "initializer_list")
    if outer and outer.type == "initializer_list":
        return not any(_LOOKS_UP.search(word) for word in file.words if word.startswith(("dl", "GetProc", "clGetExt")))
    return not (outer and (_LOOKS_UP.search(last_name(outer)) or _looks_up(index, last_name(outer))))


def _is_call(index: Index, file: File, offset: int, command: str) -> bool:
    unit = file.host
    called, before = _CALLED.match(unit.bare, offset), unit.before(offset)
    if macro := unit.macro_at(offset):
        before = unit.bare[macro.body_start : offset].rstrip(" \t\n\\")
        is_alias = macro.body == command != macro.name
        return is_alias or (called is not None and not called[1] and not _AFTER_TYPE.search(before[-20:]))
    nodes = nodes_at(file, offset)
    function = innermost(nodes, "function_definition")
    if not holds(part(function, "body"), offset) and not innermost(nodes, "lambda_expression"):
        return (
            called is not None
            and not called[1]
            and not _AFTER_TYPE.search(before[-20:])
            and before[-1:] not in (")", ":")
            and not _AFTER_TEMPLATE.search(before)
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
    name = last_name(call)
    return text_of(part(call, "function")) == "std::bind" or not (_LOOKS_UP.search(name) or _looks_up(index, name))
