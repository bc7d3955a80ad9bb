"""Works out when a place in host code runs: the tests around and before it, and those on the way to its function."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from enum import Enum, auto
from functools import cache

from tree_sitter import Node

from clefgen.audit.source.device_tests import DeviceTests, tree_of
from clefgen.audit.source.files import CodeBase, has_kernel_suffix, is_compiled_alone
from clefgen.audit.source.logic import (
    ALWAYS,
    NEVER,
    About,
    Condition,
    any_of,
    both,
    either,
    fact,
    negated,
    without_flow,
)
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import down_to, holds, last_name, part, text_of
from clefgen.audit.source.text import File, words_in

_STOPS = re.compile(r"(?:quick_|_)?exit|abort|terminate|\w*(?:fatal|panic|abort)\w*|die", re.I)
_SUCCESS = re.compile(r"|0|true|EXIT_SUCCESS|CL_SUCCESS")
_FAILURE = re.compile(r"false|NULL|nullptr|\{\s*\}|-?[0-9]+|[A-Z][A-Z0-9_]+|err\w*|status|rc|ret|.*nullopt", re.DOTALL)
_REPORTS_FAILURE = re.compile(r"err|fail|report|skip|unsupported|unexpected|usage", re.I)
_TEXT_ONLY = re.compile(r'(?:[\s"+,{}()]|std::|string(?:_view)?|(?<=")sv?)*')
_DEEPEST_CALL = 30


class Exit(Enum):
    MOVES_ON = auto()
    """The program goes on without what follows."""
    FAILS = auto()
    """The function reports a failure, and only its caller knows whether the program goes on."""
    STOPS = auto()
    """The program refuses to run."""


def exit_of(statement: Node | None, function: str) -> Exit | None:
    """How a statement ends, if it never reaches the next."""
    while statement and statement.type in ("compound_statement", "else_clause") and statement.named_children:
        statement = statement.named_children[-1]
    if statement is None or not statement.type.endswith("_statement"):
        return None
    value = statement.named_children[0] if statement.named_children else None
    if statement.type == "return_statement":
        if _SUCCESS.fullmatch(text_of(value)):
            return Exit.MOVES_ON
        if value and value.type == "call_expression":
            return Exit.FAILS if _REPORTS_FAILURE.search(last_name(value)) else Exit.MOVES_ON
        if function == "main":
            return Exit.STOPS
        return Exit.FAILS if _FAILURE.fullmatch(text_of(value)) else Exit.MOVES_ON
    if statement.type == "expression_statement" and value and _STOPS.fullmatch(last_name(part(value, "function"))):
        return Exit.STOPS
    return {
        "throw_statement": Exit.STOPS,
        "goto_statement": Exit.FAILS,
        "break_statement": Exit.MOVES_ON,
        "continue_statement": Exit.MOVES_ON,
    }.get(statement.type)


def function_name(nodes: list[Node]) -> str:
    """That of the function that the innermost of the nodes lies in."""
    return next((last_name(part(one, "declarator")) for one in nodes[::-1] if one.type == "function_definition"), "")


def _declares(nodes: list[Node]) -> bool:
    """Whether the innermost node is the name in a declaration."""
    outer = next(one for one in nodes[-2::-1] or nodes if one.type != "qualified_identifier")
    return nodes[-1].type.endswith("identifier") and holds(part(outer, "declarator"), nodes[-1].start_byte)


class Flow:
    def __init__(self, base: CodeBase, preprocessor: Preprocessor, tests: DeviceTests) -> None:
        self._base, self._preprocessor, self._tests = base, preprocessor, tests
        self._known: dict[Hashable, Condition] = {}
        self._depth = 0
        self._exits: dict[tuple[File, int], tuple[list[int], list[Condition]]] = {}
        self._passed: dict[tuple[File, int, int, int], Condition] = {}
        self.at = cache(self._at)

    def _at(self, file: File, offset: int) -> Condition:
        compiled = self._preprocessor.at(file.host, offset)
        if compiled == NEVER:
            return NEVER
        if macro := file.host.macro_at(offset):
            return both(compiled, self._through(macro.name, lambda: self._mentions(macro.name), if_unused=NEVER))
        nodes = list(down_to(tree_of(file), offset))
        return both(compiled, self._inside(file, nodes, offset), self._entered(file, nodes, offset))

    def included(self, file: File) -> Condition:
        """When a header is part of the program."""
        return ALWAYS if is_compiled_alone(file) else self._through(file, lambda: self.naming(file), if_unused=ALWAYS)

    def naming(self, file: File) -> Iterator[Condition]:
        """The conditions of the includes and strings in host code that name a file."""
        name = file.path.name
        for other in self._base.with_word(max(words_in(name), key=len, default=name)):
            if other is not file and name in other.text and not has_kernel_suffix(other):
                for match in re.finditer(rf'{re.escape(name)}(?:\.\w+)?[">]', other.host.code):
                    if other.host.code[match.start() - 1] in '"</\\':
                        yield self.at(other, match.start())

    def _through(self, key: Hashable, ways: Callable[[], Iterator[Condition]], *, if_unused: Condition) -> Condition:
        """Any of the ways. In a cycle, or too far from the start, the place is taken to be reached."""
        if key not in self._known and self._depth < _DEEPEST_CALL:
            self._known[key] = ALWAYS
            self._depth += 1
            try:
                found = ways()
                first = next(found, if_unused)
                self._known[key] = first if first == ALWAYS else either(first, any_of(found))
            finally:
                self._depth -= 1
        return self._known.get(key, ALWAYS)

    def _mentions(self, name: str, only_in: File | None = None, within: Node | None = None) -> Iterator[Condition]:
        """The conditions of the places that use a name, other than those that declare it."""
        for file in [only_in] if only_in else self._base.with_word(name):
            for offset in () if has_kernel_suffix(file) else file.host.mentions(name):
                nodes = list(down_to(tree_of(file), offset))
                if not _declares(nodes) and (within is None or holds(within, offset)) and function_name(nodes) != name:
                    yield self.at(file, offset)

    def _entered(self, file: File, nodes: list[Node], offset: int) -> Condition:
        """When the constant, the function or the file around the offset is used."""
        function = next((one for one in reversed(nodes) if one.type == "function_definition"), None)
        for node in reversed(nodes):
            value = part(node, "value") if node.type == "init_declarator" else None
            is_lambda = value is not None and value.type == "lambda_expression"
            if value and holds(value, offset) and (is_lambda or _TEXT_ONLY.fullmatch(text_of(value))):
                name = last_name(part(node, "declarator"))
                users = self._mentions(name, file if function else None, function) if name else iter(())
                if used := self._through((file, node.start_byte), users.__iter__, if_unused=NEVER):
                    return used
                break
        name = last_name(part(function, "declarator"))
        if not function or not name or name == "main" or not part(function, "type"):
            return self.included(file)
        is_private = (
            is_compiled_alone(file) and function.parent == nodes[0] and text_of(function.children[0]) == "static"
        )
        if is_private:
            return self._through((file, name), lambda: self._mentions(name, file), if_unused=NEVER)
        return both(self.included(file), self._through(name, lambda: self._mentions(name), if_unused=ALWAYS))

    def _inside(self, file: File, nodes: list[Node], offset: int) -> Condition:
        condition, function = ALWAYS, function_name(nodes)
        for node, inner in zip(nodes, [*nodes[1:], None], strict=True):
            if node.type == "compound_statement":
                ends, conditions = self._survivors(file, node, function)
                condition = both(condition, conditions[bisect_right(ends, offset) - 1])
            else:
                key = (file, node.start_byte, node.end_byte, inner.start_byte if inner else offset)
                if key not in self._passed:
                    self._passed[key] = without_flow(self._tests.passed(file, node, offset))
                condition = both(condition, self._passed[key])
        return condition

    def _survivors(self, file: File, block: Node, function: str) -> tuple[list[int], list[Condition]]:
        """The offsets in a block after which less of it runs, and when the rest does."""
        if (file, block.start_byte) not in self._exits:
            ends, conditions = [0], [ALWAYS]
            for statement in block.named_children:
                if statement.type in ("labeled_statement", "case_statement"):
                    ends.append(statement.start_byte)
                    conditions.append(ALWAYS)
                elif (survives := self._survives(file, statement, function, is_sound=not block.has_error)) != ALWAYS:
                    ends.append(statement.end_byte)
                    conditions.append(both(conditions[-1], survives))
            self._exits[file, block.start_byte] = ends, conditions
        return self._exits[file, block.start_byte]

    def _survives(self, file: File, statement: Node, function: str, *, is_sound: bool) -> Condition:
        """When the statement after this one runs. A refusal is no guard: the program still doesn't run without."""
        test = part(statement, "condition") if statement.type == "if_statement" else None
        if not test:
            leaves = is_sound and statement.type == "return_statement"
            return negated(self._preprocessor.at(file.host, statement.start_byte)) if leaves else ALWAYS
        for branch in ("consequence", "alternative"):
            if (how := exit_of(part(statement, branch), function)) in (Exit.MOVES_ON, Exit.FAILS):
                truth = self._tests.truth(file, test)
                left = both(
                    self._preprocessor.at(file.host, statement.start_byte),
                    truth if branch == "consequence" else negated(truth),
                )
                survives = without_flow(negated(left))
                if how == Exit.FAILS and any(one.about == About.DEVICE for way in survives for one in way):
                    where = file.place(statement.start_byte)
                    return either(survives, fact(About.DOUBT, f"the failure returned at {where} may end the program"))
                return survives if how == Exit.MOVES_ON else ALWAYS
        return ALWAYS

    def refusals(self, file: File) -> Iterator[tuple[int, Condition]]:
        """Where the program stops for want of something, and when."""
        for match in re.finditer(r"\bif\b", file.host.bare) if self._tests.probes_in(file) else ():
            nodes = list(down_to(tree_of(file), match.start()))
            statement = nodes[-2] if len(nodes) > 1 and nodes[-2].type == "if_statement" else None
            for branch in ("consequence", "alternative"):
                test = part(statement, "condition")
                if test and exit_of(part(statement, branch), function_name(nodes)) == Exit.STOPS:
                    truth = self._tests.truth(file, test)
                    ways = truth if branch == "consequence" else negated(truth)
                    if stops := frozenset(way for way in ways if all(one.about == About.DEVICE for one in way)):
                        yield match.start(), both(stops, self.at(file, match.start()))
