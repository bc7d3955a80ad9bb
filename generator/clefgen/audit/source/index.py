"""Finds the functions, calls and macros of host code by name, and parses only the files that have them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from clefgen.audit.source.files import KERNEL_SUFFIX, CodeBase, is_kernel_file
from clefgen.audit.source.kernel_text import stringified
from clefgen.audit.source.syntax import down_to, holds, last_name, parse, part, text_of
from clefgen.audit.source.text import File, Macro, words_in
from clefgen.c_text import Directive, empty_literal, replaced

# A name that stands in more places is too common to follow.
_MOST_MENTIONS = 100
_MOST_FILES = 20

# Statements may nest without end, but no function starts that far in.
_DEEPEST_FUNCTION = 40

_DEFINITION = re.compile(r"\w+\s*\([^;{}]{0,2000}\)[\w\s:&*<>-]{0,80}\{")
_LAMBDA = re.compile(r"\w+\s*=\s*\[")


class Site(NamedTuple):
    file: File
    node: Node

    @property
    def text(self) -> str:
        """With its strings, and without comments."""
        return self.file.host.code[self.node.start_byte : self.node.end_byte]


@lru_cache(maxsize=256)
def tree_of(file: File) -> Node:
    """Directives and stringified kernels are left out, as they need not fit the grammar where they stand."""
    unit = file.host
    code = replaced(unit.bare, ((start + 1, empty_literal(end - start - 2)) for start, end in stringified(unit)))
    return parse(replaced(code, ((one.start, _in_place_of(one)) for one in unit.directives)))


def _in_place_of(directive: Directive) -> str:
    """A kernel file that host code includes is a string there."""
    length = directive.end - directive.start
    is_string = directive.keyword == "include" and re.search(rf"{KERNEL_SUFFIX}\b", directive.argument)
    return empty_literal(length) if is_string else " " * length


@lru_cache(maxsize=4096)
def nodes_at(file: File, offset: int) -> list[Node]:
    """From the root inwards."""
    return list(down_to(tree_of(file), offset))


def innermost(nodes: list[Node], *types: str) -> Node | None:
    return next((node for node in reversed(nodes) if node.type in types), None)


@lru_cache(maxsize=4096)
def function_at(file: File, offset: int) -> Node | None:
    return innermost(list(islice(down_to(tree_of(file), offset), _DEEPEST_FUNCTION)), "function_definition")


def name_of(function: Node | None) -> str:
    return last_name(part(function, "declarator"))


def class_of(nodes: list[Node], function: Node | None) -> str:
    """The class that the place lies in, or that its function is a member of."""
    if owner := innermost(nodes, "class_specifier", "struct_specifier"):
        return text_of(part(owner, "name")).partition("<")[0] if part(owner, "body") else ""
    qualified = re.search(
        r"(\w+)(?:<[^()]*>)?\s*::\s*~?\w+\s*\(", text_of(part(function, "declarator")).partition("(")[0] + "("
    )
    return qualified[1] if qualified else ""


def statement_of(nodes: list[Node]) -> Node:
    """The innermost statement or declaration among them."""
    return next((one for one in reversed(nodes) if one.type.endswith(("statement", "declaration"))), nodes[-1])


def declares(nodes: list[Node]) -> bool:
    """Whether the innermost node is the name in a declaration."""
    outer = next(one for one in nodes[-2::-1] or nodes if one.type != "qualified_identifier" or one is nodes[0])
    inner = outer.named_children[-1] if outer.type == "reference_declarator" else part(outer, "declarator")
    return nodes[-1].type.endswith("identifier") and holds(inner, nodes[-1].start_byte)


def parameters_of(function: Node | None) -> list[str]:
    declarator = part(function, "declarator")
    while declarator and not declarator.type.endswith("function_declarator"):
        declarator = declarator.named_children[-1] if declarator.named_children else None
    listed = part(declarator, "parameters")
    return [last_name(part(one, "declarator")) for one in listed.named_children] if listed else []


def arguments_of(call: Node | None) -> list[Node]:
    listed = part(call, "arguments")
    return listed.named_children if listed else []


def mentions_in(file: File, scope: Node, name: str, start: int = 0) -> list[int]:
    found = file.host.occurrences(name)
    return found[bisect_left(found, max(start, scope.start_byte)) : bisect_left(found, scope.end_byte)]


@lru_cache(maxsize=4096)
def is_local(file: File, function: Node | None, name: str) -> bool:
    """Whether the function declares the name, as a variable or a parameter."""
    if not function or name == name_of(function):
        return False
    return any(declares(nodes_at(file, first)) for first in mentions_in(file, function, name)[:1])


class Index:
    def __init__(self, base: CodeBase) -> None:
        self.files = [file for file in base.files if not is_kernel_file(file)]
        self.base, self._hosts = base, frozenset(self.files)
        self.with_word = cache(self._with_word)
        self.functions = cache(self._functions)
        self.macros = cache(self._macros)
        self.lambdas = cache(self._lambdas)
        self.calls = cache(self._calls)
        self.few_mentions = cache(self._few_mentions)
        self.naming = cache(self._naming)

    def _with_word(self, name: str) -> list[File]:
        return [file for file in self.base.with_word(name) if file in self._hosts]

    def mentions(self, name: str) -> Iterator[tuple[File, int]]:
        return ((file, offset) for file in self.with_word(name) for offset in file.host.mentions(name))

    def _few_mentions(self, name: str) -> list[tuple[File, int]] | None:
        """None for a name that is too common to follow."""
        if len(self.with_word(name)) > _MOST_FILES:
            return None
        found = list(islice(self.mentions(name), _MOST_MENTIONS + 1))
        return found if len(found) <= _MOST_MENTIONS else None

    def _naming(self, file: File) -> list[tuple[File, int]]:
        """The includes and strings that name a file."""
        name = file.path.name
        others = (one for one in self.with_word(max(words_in(name), key=len, default=name)) if name in one.text)
        spelling = re.compile(rf'{re.escape(name)}(?:\.\w+)?\\?[">]')
        places = (
            (one, match.start()) for one in others if one is not file for match in spelling.finditer(one.host.code)
        )
        return [(other, start) for other, start in places if other.host.code[start - 1] in '"</\\']

    def _functions(self, name: str) -> list[Site]:
        """The first definitions of that name, in any class or namespace."""
        found = []
        for file, offset in self.mentions(name) if name else ():
            if _DEFINITION.match(file.host.bare, offset) and not file.host.before(offset, 4).endswith(("(", "!", "=")):
                function = function_at(file, offset)
                if function and holds(part(function, "declarator"), offset) and name_of(function) == name:
                    found.append(Site(file, function))
                    if len(found) == _MOST_FILES:
                        break
        return found

    def _macros(self, name: str) -> list[Macro]:
        defined = (macro for file in self.with_word(name) for macro in file.host.macros.get(name, ()))
        return [macro for macro in defined if macro.directive.keyword == "define"]

    def _lambdas(self, name: str) -> list[Site]:
        """Those that a variable of that name is set to."""
        places = self.few_mentions(name) or () if name else ()
        starts = ((file, _LAMBDA.match(file.host.bare, offset)) for file, offset in places)
        found = (
            (file, innermost(nodes_at(file, start.end() - 1), "lambda_expression")) for file, start in starts if start
        )
        return [Site(file, node) for file, node in found if node]

    def bodies(self, name: str) -> list[str]:
        """Those of the functions, lambdas and macros of that name."""
        functions = (text_of(part(one.node, "body")) for one in (*self.functions(name), *self.lambdas(name)))
        return [*functions, *(macro.body for macro in self.macros(name))]

    def is_default(self, macro: str) -> bool:
        """Whether a macro is defined under `#ifndef` of its own name, for a build to override."""
        places = ((file, one) for file in self.with_word(macro) for one in file.host.macros.get(macro, ()))
        branches = (file.host.branch_at(one.directive.start) for file, one in places)
        return any(
            branch and branch.sets_default and macro in words_in(branch.directive.argument) for branch in branches
        )

    def _calls(self, name: str) -> list[Site] | None:
        """None if there are too many, or if the name is also used in a macro or without being called."""
        mentions = self.few_mentions(name) if name else None
        found = []
        for file, offset in mentions or ():
            nodes = nodes_at(file, offset)
            call = innermost(nodes, "call_expression")
            if call and holds(part(call, "function"), offset) and last_name(call) == name:
                found.append(Site(file, call))
            elif not declares(nodes):
                return None
        return None if mentions is None else found

    def passed_as(self, function: Node | None, parameter: str) -> list[Site]:
        """What the calls of a function give for one of its parameters."""
        parameters = parameters_of(function)
        if parameter not in parameters:
            return []
        index = parameters.index(parameter)
        calls = self.calls(name_of(function)) or ()
        return [Site(file, one) for file, call in calls for one in arguments_of(call)[index : index + 1]]
