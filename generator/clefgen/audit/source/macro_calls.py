"""Works out whether a macro of the host lets code run: its argument, the statement that it heads, or what follows."""

import re
from functools import cache

from tree_sitter import Node

from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.index import Index, Site, arguments_of
from clefgen.audit.source.logic import ALWAYS, NEVER, Condition, any_of, both, negated
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import holds, last_name, part
from clefgen.audit.source.text import File, Macro, words_in

_PARAMETERS = re.compile(r"\s*\w+\(([^)]*)\)")
_HEAD = re.compile(r"([A-Z_][A-Z0-9_]+)\b")
_HEAD_BEFORE = re.compile(r"\b([A-Z_][A-Z0-9_]+)\s*(?:\([^;{}]*\))?\Z")
_BARE_IF = re.compile(r"if\s*\([^;{}]*\)")
_LEAVES_QUIETLY = re.compile(r"\b(?:return(?:\s+(?:0|true))?|continue)\s*(?:;|\Z)")
_NOTHING = re.compile(r"[\s();{}0]*(?:(?:void|do|while)[\s();{}0]*)*")


class MacroCalls:
    def __init__(self, index: Index, preprocessor: Preprocessor, tests: DeviceTests) -> None:
        self._index, self._preprocessor, self._tests = index, preprocessor, tests
        self.heading = cache(self._heading)

    def keeps(self, file: File, node: Node, offset: int) -> Condition:
        """When the node is no call of a macro that drops the argument at the offset, as `#define TRACE(x)` does."""
        name = last_name(node) if node.type == "call_expression" and holds(part(node, "arguments"), offset) else ""
        macros = self._index.macros(name) if name else []
        position = sum(one.end_byte <= offset for one in arguments_of(node)) if macros else 0
        runs = {macro.body: self._runs(file, offset, macro, position) for macro in macros}
        if all(condition == ALWAYS for condition in runs.values()):
            return ALWAYS
        found = self._preprocessor.definitions(file.host, offset, name)
        dropped = negated(any_of(one.condition for one in found if runs.get(one.value) == NEVER))
        doubts = (runs.get(one.value, ALWAYS) for one in found)
        return both(dropped, *filter(None, doubts))

    def _heading(self, file: File, statement: Node) -> Condition:
        """A doubt, if a macro such as `#define IF_EXACT if (EXACT)` heads the statement."""
        # Without its semicolon the macro is parsed as a statement of its own, or as the start of the next.
        start = statement.start_byte
        heads = (_HEAD_BEFORE.search(file.host.before(start, 200)), _HEAD.match(file.host.bare, start, start + 200))
        for head in filter(None, heads):
            for macro in (one for one in self._index.macros(head[1]) if _BARE_IF.fullmatch(one.body)):
                return self._tests.in_macro(file, start, macro.body)
        return ALWAYS

    def goes_on(self, file: File, statement: Node) -> Condition:
        """A doubt, if the statement is a macro such as SKIP_UNLESS(x), which may return for what a device lacks."""
        head = _HEAD.match(file.host.bare, statement.start_byte, statement.end_byte)
        for macro in self._index.macros(head[1]) if head else ():
            if _LEAVES_QUIETLY.search(macro.body):
                return self._tests.hinted(file, statement, f"{Site(file, statement).text} {macro.body}")
        return ALWAYS

    def _runs(self, file: File, offset: int, macro: Macro, position: int) -> Condition:
        if _NOTHING.fullmatch(macro.body):
            return NEVER
        head = _PARAMETERS.match(macro.directive.argument)
        parameters = words_in(head[1]) if head and "..." not in head[1] else []
        if position >= len(parameters):
            return ALWAYS
        use = re.search(rf"\b{parameters[position]}\b", macro.body)
        return self._tests.in_macro(file, offset, macro.body[: use.start()]) if use else NEVER
