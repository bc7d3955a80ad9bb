"""Works out which test of the device a variable holds or a function returns."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from tree_sitter import Node

from clefgen.audit.source.data_flow import Answers
from clefgen.audit.source.index import Index, arguments_of, parameters_of, tree_of
from clefgen.audit.source.logic import ALWAYS, NEVER, About, Condition, any_of, both, fact, is_about
from clefgen.audit.source.syntax import down_to, holds, last_name, part, text_of
from clefgen.audit.source.text import File, words_in

if TYPE_CHECKING:
    from clefgen.audit.source.device_tests import DeviceTests

_SETTING = re.compile(r"\w+\s*(?:[|&]?=(?!=)|[{(,)])")
_MOST_SETTINGS = 12


@lru_cache(maxsize=4096)
def _may_set(file: File, name: str) -> list[int]:
    """Where a name is assigned, defined, or given to a query by its address."""
    code = file.host.bare
    matches = filter(None, (_SETTING.match(code, offset) for offset in file.host.occurrences(name)))
    return [
        one.start()
        for one in matches
        if one[0][-1] not in ",)" or re.search(r"&[\w.>\[\]-]*\Z", code[max(0, one.start() - 60) : one.start()])
    ]


class HeldTruths:
    def __init__(self, index: Index, answers: Answers, tests: "DeviceTests") -> None:
        self._index, self._answers, self._tests = index, answers, tests
        self._in_progress: set[tuple[str, int]] = set()
        self._shared = cache(self._shared_uncached)

    def of(self, file: File, node: Node, name: str) -> Condition:
        """When a variable or a function is true, from what it is set to or returns."""
        if node.type == "identifier":
            scopes = [one for one in down_to(tree_of(file), node.start_byte) if one.type == "function_definition"]
            key = (name, node.start_byte)
            if scopes and key not in self._in_progress:
                self._in_progress.add(key)
                passed = self._index.passed_as(scopes[0], name) if name in self._answers.names else []
                local = (
                    self._tests.truth(*passed[0])
                    if len(passed) == 1
                    else self._settings(file, name, scopes[0].start_byte, node.start_byte)
                )
                self._in_progress.remove(key)
                if local is not None:
                    return local
        return NEVER if (name, -1) in self._in_progress else self._shared(name)

    def _shared_uncached(self, name: str) -> Condition:
        """The same for a name that any file may set. The files that ask nothing of a device are not read."""
        self._in_progress.add((name, -1))
        truth = any_of(self._settings(file, name, 0, len(file.text)) or NEVER for file in self._tests.asking_with(name))
        self._in_progress.remove((name, -1))
        return truth

    def _settings(self, file: File, name: str, start: int, end: int) -> Condition | None:
        """None if nothing between the offsets sets the name."""
        offsets = _may_set(file, name)
        values: list[Condition] = []
        for offset in offsets[bisect_left(offsets, start) : bisect_left(offsets, end)]:
            values += self._given(file, name, offset)
            if len(values) > _MOST_SETTINGS:
                return fact(About.FLOW, name)
        return any_of(values) if values else None

    def _given(self, file: File, name: str, offset: int) -> Iterator[Condition]:
        """What the statement at the offset gives the name: an assignment, a query's result, or a function's."""
        for node in reversed(list(down_to(tree_of(file), offset))[-6:]):
            target = part(node, "left" if node.type == "assignment_expression" else "declarator")
            value = part(node, "right") or part(node, "value") or part(node, "default_value")
            if node.type == "function_definition" and holds(target, offset) and last_name(target) == name:
                yield from self._returned(file, node)
            elif node.type == "field_initializer" and holds(node.named_children[0], offset):
                yield any_of(self._tests.truth(file, one) for one in node.named_children[-1].named_children[:1])
            elif node.type == "call_expression" and holds(part(node, "arguments"), offset):
                if "&" in file.host.before(offset, 60).rpartition(",")[2]:
                    yield (
                        self._tests.capabilities(file, node)
                        or self._filled(file, node, offset)
                        or fact(About.FLOW, name)
                    )
            elif value and holds(target, offset) and words_in(text_of(target))[-1:] == [name]:
                if value.type in ("initializer_list", "argument_list"):
                    value = (value.named_children or [value])[0]
                if value.type == "lambda_expression":
                    yield from self._returned(file, value)
                    return
                truth = NEVER if text_of(value) == "{}" else self._tests.truth(file, value)
                # A value that says nothing itself takes its meaning from where it is assigned.
                where = self._tests.reached(file, offset) if truth and not is_about(truth, About.DEVICE) else ALWAYS
                yield both(truth, where) if truth == ALWAYS or is_about(where, About.DEVICE) else truth
            else:
                continue
            return

    def _filled(self, file: File, call: Node, offset: int) -> Condition | None:
        """What a function of the program stores through the pointer that it is given."""
        functions = self._index.functions(last_name(call))
        positions = [position for position, one in enumerate(arguments_of(call)) if holds(one, offset)]
        for owner, function in functions if len(functions) == 1 else ():
            for parameter in parameters_of(function)[positions[0] :][:1] if positions else ():
                if parameter and (key := (parameter, function.start_byte)) not in self._in_progress:
                    self._in_progress.add(key)
                    body = function.named_children[-1]
                    stored = self._settings(owner, parameter, body.start_byte, body.end_byte)
                    self._in_progress.remove(key)
                    return stored
        return None

    def _returned(self, file: File, function: Node) -> Iterator[Condition]:
        for match in re.compile(r"\breturn\b").finditer(file.host.bare, function.start_byte, function.end_byte):
            statements = [one for one in down_to(function, match.start()) if one.type == "return_statement"]
            if statements and statements[-1].named_children:
                truth = self._tests.truth(file, statements[-1].named_children[0])
                if truth == ALWAYS:
                    truth = self._tests.reached(file, match.start())
                yield truth
