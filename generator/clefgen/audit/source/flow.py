"""Works out when a place in host code runs: the tests around and before it, and those on the way to its function."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from functools import cache

from tree_sitter import Node

from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.exits import Exit, Exits, is_main, leaves
from clefgen.audit.source.fallbacks import fallback_at
from clefgen.audit.source.files import is_compiled_alone
from clefgen.audit.source.index import (
    Index,
    class_of,
    declares,
    innermost,
    is_local,
    mentions_in,
    name_of,
    nodes_at,
    statement_of,
)
from clefgen.audit.source.logic import (
    ALWAYS,
    NEVER,
    About,
    Condition,
    any_of,
    both,
    either,
    fact,
    is_about,
    negated,
    without_flow,
)
from clefgen.audit.source.macro_calls import MacroCalls
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import holds, last_name, part, text_of
from clefgen.audit.source.text import File
from clefgen.audit.source.unnamed_uses import Product, UnnamedUses, runs_by_itself

_TEXT_ONLY = re.compile(r'(?:[\s"+,{}()]|std::|string(?:_view)?|(?<=")sv?)*')
_STARTS_OPENCL = ("clGetPlatformIDs", "clCreateContext", "clCreateContextFromType", "clef", "Platform")
_DEEPEST_CALL = 30
_MOST_REPLACEMENTS = 32


class Flow:
    def __init__(
        self, index: Index, preprocessor: Preprocessor, tests: DeviceTests, exits: Exits, product: Product | None
    ) -> None:
        self._index, self._preprocessor, self._tests, self._exits = index, preprocessor, tests, exits
        self._macro_calls, self._unnamed = MacroCalls(index, preprocessor, tests), UnnamedUses(index, product)
        self._known: dict[Hashable, Condition] = {}
        self._depth = 0
        self._survivals: dict[tuple[File, int], tuple[list[int], list[Condition]]] = {}
        self._passed: dict[tuple[File, int, int, int], Condition] = {}
        self.at = cache(self._at)

    @classmethod
    def of(
        cls, index: Index, preprocessor: Preprocessor, tests: DeviceTests, exits: Exits, product: Product | None
    ) -> "Flow":
        """Unless `product` says otherwise, the code is a library if it has no main() that gets to set OpenCL up."""
        if product is None:
            as_program = cls(index, preprocessor, tests, exits, Product.PROGRAM)
            starts = (place for name in _STARTS_OPENCL for place in index.mentions(name))
            in_functions = (place for place in starts if _is_in_body(nodes_at(*place), place[1]))
            if not (index.functions("main") and any(as_program.at(*place) for place in in_functions)):
                product = Product.LIBRARY
        return cls(index, preprocessor, tests, exits, product)

    def _at(self, file: File, offset: int) -> Condition:
        compiled = self._preprocessor.at(file.host, offset)
        if compiled == NEVER:
            return NEVER
        if macro := file.host.macro_at(offset):
            tested = self._tests.in_macro(file, offset, file.host.code[macro.body_start : offset])
            return both(
                compiled, tested, self._through(macro.name, lambda: self._mentions(macro.name), if_unused=NEVER)
            )
        nodes = nodes_at(file, offset)
        return both(
            compiled,
            self._inside(file, nodes, offset),
            self._kept(file, nodes, offset),
            fallback_at(self._index, self._exits, file, nodes, offset),
            self._entered(file, nodes, offset),
        )

    def included(self, file: File) -> Condition:
        """When a header is part of the program."""
        if is_compiled_alone(file):
            return ALWAYS
        unused = ALWAYS if self._index.naming(file) else self._unnamed.of_header(file)
        return self._through(file, lambda: self.naming(file), if_unused=unused)

    def naming(self, file: File) -> Iterator[Condition]:
        """The conditions of the includes and strings in host code that name a file."""
        return (self.at(*place) for place in self._index.naming(file))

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
        places = ((only_in, at) for at in only_in.host.mentions(name)) if only_in else self._index.mentions(name)
        for file, offset in places:
            nodes = nodes_at(file, offset)
            is_own = name_of(innermost(nodes, "function_definition")) == name
            is_meant = holds(within, offset) if within else not _is_hidden(file, nodes, name)
            if is_meant and not is_own and not declares(nodes):
                yield self.at(file, offset)

    def _entered(self, file: File, nodes: list[Node], offset: int) -> Condition:
        """When the constant, the function or the file around the offset is used."""
        function = innermost(nodes, "function_definition")
        for node in reversed(nodes):
            value = part(node, "value") if node.type == "init_declarator" else None
            if value and holds(value, offset) and _is_constant(value, is_local=function is not None):
                name = last_name(part(node, "declarator"))
                users = self._mentions(name, file if function else None, function) if name else iter(())
                unused = fact(About.FLOW, name)
                if (used := self._through((file, node.start_byte), users.__iter__, if_unused=unused)) != unused:
                    return used
                if name and (read := self._unnamed.of_constant(file, node.parent, name)) != ALWAYS:
                    return read
                break
        name = name_of(function)
        if not function or not name or is_main(name) or runs_by_itself(file, function):
            return self.included(file)
        made = self._made(owner) if (owner := class_of(nodes, function)) else ALWAYS
        if not part(function, "type"):
            return both(self.included(file), made)
        is_free = function.parent == nodes[0] and not owner
        is_whole = is_compiled_alone(file) and not self._index.base.includers(file)
        if is_free and is_whole and text_of(function.children[0]) == "static":
            unused = ALWAYS if self._unnamed.may_be_formed(name) else NEVER
            return self._through((file, name), lambda: self._mentions(name, file), if_unused=unused)
        unused = self._unnamed.of_function(file, nodes, function, owner)
        called = self._through((name, unused), lambda: self._mentions(name), if_unused=unused)
        if called != ALWAYS and self._unnamed.is_only_shown(file, name):
            called = either(called, unused)
        # The build may put a header before every file, which shows where a function that only it has is called.
        is_forced = unused != ALWAYS and not self._index.naming(file) and len(self._index.functions(name)) == 1
        return both(ALWAYS if is_forced else self.included(file), made, called)

    def _made(self, owner: str) -> Condition:
        """When the program makes an object of a class, or calls a static member."""

        def ways() -> Iterator[Condition]:
            for file, offset in self._index.mentions(owner):
                nodes = nodes_at(file, offset)
                is_own = class_of(nodes, innermost(nodes, "function_definition")) == owner
                is_declared = file.host.before(offset, 20).endswith(("class", "struct"))
                is_pointer = re.match(r"\w+\s*(?:const\s*)?[*&]", file.host.bare[offset : offset + 200])
                if not (is_own or is_declared or is_pointer):
                    yield self.at(file, offset)

        return self._through(("class", owner), ways, if_unused=ALWAYS) or ALWAYS

    def _kept(self, file: File, nodes: list[Node], offset: int) -> Condition:
        """When a value that is stored in a variable is not replaced before it is read."""
        statement = statement_of(nodes)
        setting = innermost(nodes[nodes.index(statement) :], "init_declarator", "assignment_expression")
        value, function = part(setting, "value") or part(setting, "right"), innermost(nodes, "function_definition")
        is_plain = value and (value.type == "identifier" or _TEXT_ONLY.fullmatch(text_of(value)))
        name = last_name(part(setting, "declarator") or part(setting, "left"))
        kept = ALWAYS
        if not (is_plain and function and name and holds(value, offset)):
            return kept
        for count, later in enumerate(mentions_in(file, function, name, statement.end_byte)):
            if kept == NEVER or not re.match(r"\w+\s*=(?!=)", file.host.bare[later : later + 200]):
                break
            if count == _MOST_REPLACEMENTS:
                return both(kept, fact(About.DOUBT, f"many later lines may replace {name}", file.place(later)))
            replaced = both(self._tests.enclosing(file, later), self._preprocessor.at(file.host, later))
            kept = both(kept, without_flow(negated(replaced)))
        return kept

    def _inside(self, file: File, nodes: list[Node], offset: int) -> Condition:
        condition = ALWAYS
        for node, inner in zip(nodes, [*nodes[1:], None], strict=True):
            if node.type == "compound_statement":
                ends, conditions = self._survivors(file, node)
                condition = both(condition, conditions[bisect_right(ends, offset) - 1])
                condition = both(condition, self._macro_calls.heading(file, inner) if inner else ALWAYS)
            else:
                key = (file, node.start_byte, node.end_byte, inner.start_byte if inner else offset)
                if key not in self._passed:
                    self._passed[key] = without_flow(
                        both(self._tests.passed(file, node, offset), self._macro_calls.keeps(file, node, offset))
                    )
                condition = both(condition, self._passed[key])
        return condition

    def _survivors(self, file: File, block: Node) -> tuple[list[int], list[Condition]]:
        """The offsets in a block after which less of it runs, and when the rest does."""
        if (file, block.start_byte) not in self._survivals:
            ends, conditions = [0], [ALWAYS]
            for statement in block.named_children:
                if statement.type in ("labeled_statement", "case_statement"):
                    ends.append(statement.start_byte)
                    conditions.append(ALWAYS)
                elif (survives := self._survives(file, statement, is_sound=not block.has_error)) != ALWAYS:
                    ends.append(statement.end_byte)
                    conditions.append(both(conditions[-1], survives))
            self._survivals[file, block.start_byte] = ends, conditions
        return self._survivals[file, block.start_byte]

    def _survives(self, file: File, statement: Node, *, is_sound: bool) -> Condition:
        """When the statement after this one runs. A refusal is no guard: the program still doesn't run without."""
        test = part(statement, "condition") if statement.type == "if_statement" else None
        if not test:
            if statement.type == "expression_statement":
                return self._macro_calls.goes_on(file, statement)
            returns = is_sound and statement.type == "return_statement"
            return negated(self._preprocessor.at(file.host, statement.start_byte)) if returns else ALWAYS
        if not (leaves(part(statement, "consequence")) or leaves(part(statement, "alternative"))):
            return ALWAYS
        truth = self._tests.truth(file, test)
        compiled = self._preprocessor.at(file.host, statement.start_byte)
        for branch, taken in (("consequence", truth), ("alternative", negated(truth))):
            survives = without_flow(negated(both(compiled, taken)))
            how = self._exits.of(file, part(statement, branch)) if survives != ALWAYS else None
            if how == Exit.MOVES_ON:
                return survives
            if how == Exit.FAILS and is_about(survives, About.DEVICE):
                where = file.place(statement.start_byte)
                return either(survives, fact(About.DOUBT, "the failure that it returns may end the program", where))
        return ALWAYS


def _is_in_body(nodes: list[Node], offset: int) -> bool:
    return holds(part(innermost(nodes, "function_definition"), "body"), offset)


def _is_hidden(file: File, nodes: list[Node], name: str) -> bool:
    """Whether a plain name is that of a parameter or a variable of the function around it."""
    function = innermost(nodes, "function_definition")
    is_plain = nodes[-1].type == "identifier" and nodes[-2].type not in ("qualified_identifier", "call_expression")
    if not (function and is_plain and is_local(file, function, name)):
        return False
    declared = nodes_at(file, mentions_in(file, function, name)[0])
    scope = innermost(declared, "compound_statement", "for_statement", "for_range_loop", "function_definition")
    is_variable = declared[-2].type != "function_declarator" and not text_of(statement_of(declared)).startswith(
        "extern"
    )
    return is_variable and holds(scope, nodes[-1].start_byte)


def _is_constant(value: Node, *, is_local: bool) -> bool:
    """Whether an initializer does nothing until its variable is used: a text, a table or a lambda."""
    if value.type == "initializer_list":
        is_array = "[" in text_of(part(value.parent, "declarator")) and "(" not in text_of(value)
        if is_array or not is_local:
            return True
    return value.type == "lambda_expression" or _TEXT_ONLY.fullmatch(text_of(value)) is not None
