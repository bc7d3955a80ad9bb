"""Works out whether a macro of the host runs the code that it is given as an argument."""

import re

from tree_sitter import Node

from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.index import Index, arguments_of
from clefgen.audit.source.logic import ALWAYS, NEVER, Condition, any_of, both, negated
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import holds, last_name, part
from clefgen.audit.source.text import File, Macro, words_in

_PARAMETERS = re.compile(r"\s*\w+\(([^)]*)\)")
_NOTHING = re.compile(r"[\s();{}0]*(?:(?:void|do|while)[\s();{}0]*)*")


class MacroCalls:
    def __init__(self, index: Index, preprocessor: Preprocessor, tests: DeviceTests) -> None:
        self._index, self._preprocessor, self._tests = index, preprocessor, tests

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

    def _runs(self, file: File, offset: int, macro: Macro, position: int) -> Condition:
        if _NOTHING.fullmatch(macro.body):
            return NEVER
        head = _PARAMETERS.match(macro.directive.argument)
        parameters = words_in(head[1]) if head and "..." not in head[1] else []
        if position >= len(parameters):
            return ALWAYS
        use = re.search(rf"\b{parameters[position]}\b", macro.body)
        return self._tests.in_macro(file, offset, macro.body[: use.start()]) if use else NEVER
