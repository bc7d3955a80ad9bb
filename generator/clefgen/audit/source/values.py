"""The constants that an expression in host code may be, each with the condition under which it is."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import islice

from tree_sitter import Node

from clefgen.audit.source.data_flow import Answers
from clefgen.audit.source.index import (
    Index,
    Site,
    arguments_of,
    declares,
    function_at,
    innermost,
    is_local,
    mentions_in,
    nodes_at,
    statement_of,
)
from clefgen.audit.source.logic import ALWAYS, NEVER, Condition, both, negated
from clefgen.audit.source.preprocessor import TRUTHS, Defines
from clefgen.audit.source.syntax import holds, integer, last_name, part, text_of, unwrapped
from clefgen.audit.source.text import File

Cases = list[tuple[int | str, Condition]]
"""Each value is a number, or else the name of an enumerator or a macro. The conditions exclude each other."""

_NUMBERS = {**TRUTHS, "NULL": 0, "nullptr": 0}
_SET = re.compile(r"\w+\s*(?:[|&+*-]?=(?!=)|\+\+|--)")
_ADDRESS_OF = re.compile(r"(?<!&)&[\w.>-]*\Z")
_MOST_CASES = 12


class Values:
    def __init__(
        self,
        index: Index,
        answers: Answers,
        defines: Defines,
        truth: Callable[[File, Node], Condition],
        reached: Callable[[File, int], Condition],
    ) -> None:
        self._index, self._answers, self._truth, self._reached = index, answers, truth, reached
        self._defines = defines
        self._in_progress: set[str] = set()
        self._known: dict[tuple[File, int, int], Cases | None] = {}
        self._shared_constant = cache(self._shared_constant_uncached)

    def of(self, file: File, node: Node) -> Cases | None:
        """None if it may be something else than a constant."""
        node = unwrapped(node)
        text, name = text_of(node), last_name(node)
        if (number := _NUMBERS.get(text, integer(text))) is not None:
            return [(number, ALWAYS)]
        if node.type == "conditional_expression" and len(node.named_children) == 3:
            test, first, second = node.named_children
            truth = self._truth(file, test)
            return self._joined([(Site(file, first), truth), (Site(file, second), negated(truth))])
        if node.type == "pointer_expression" or not name or name in self._in_progress:
            return None
        self._in_progress.add(name)
        try:
            key = (file, node.start_byte, node.end_byte)
            if key not in self._known:
                self._known[key] = self._named(file, node, name)
            return self._known[key]
        finally:
            self._in_progress.remove(name)

    def _named(self, file: File, node: Node, name: str) -> Cases | None:
        if not self._answers.may_be_in(name, file, node.start_byte):
            if giver := self.macro_behind(file, node):
                return self.of(*giver)
            return self._constant(file, node, name) if node.type.endswith("identifier") else None
        if node.type == "call_expression":
            functions = self._index.functions(name)
            return self._returned(functions[0]) if len(functions) == 1 else None
        function = function_at(file, node.start_byte)
        if passed := self._index.passed_as(function, name):
            return self.of(*passed[0]) if len(passed) == 1 else None
        if function and is_local(file, function, name):
            return self._assigned((file, at) for at in _changes(file, function, name) if at < node.start_byte)
        return self._assigned(self._index.few_mentions(name) or [])

    def macro_behind(self, file: File, node: Node) -> Site | None:
        """The macro whose value a variable, a parameter or a function only hands on."""
        name = last_name(node)
        givers: list[Site] = []
        if node.type == "call_expression" and not arguments_of(node):
            bodies = [Site(owner, one.named_children[-1]) for owner, one in self._index.functions(name)]
            only = bodies[0].node.named_children if len(bodies) == 1 else []
            givers = [Site(bodies[0].file, one) for one in only[0].named_children] if len(only) == 1 else []
        elif (
            node.type == "identifier"
            and is_local(file, function := function_at(file, node.start_byte), name)
            and function
        ):
            earlier = [at for at in mentions_in(file, function, name)[:2] if at < node.start_byte]
            settings = (at for at in _changes(file, function, name) if _SET.match(file.host.bare, at))
            if len(earlier) == 1 and len(list(islice(settings, 2))) < 2:
                value = part(nodes_at(file, earlier[0])[-2], "value")
                givers = [Site(file, value)] if value else self._index.passed_as(function, name)
        is_macro = len(givers) == 1 and givers[0].node.type == "identifier" and self._index.macros(givers[0].text)
        return givers[0] if is_macro else None

    def _constant(self, file: File, node: Node, name: str) -> Cases | None:
        """An enumerator, a macro, or a variable that is declared const."""
        function = function_at(file, node.start_byte)
        if function and is_local(file, function, name):
            return self._declared([(file, at) for at in mentions_in(file, function, name)[:1]], name)
        return self._shared_constant(name)

    def _shared_constant_uncached(self, name: str) -> Cases | None:
        if macros := self._index.macros(name):
            # What -D or -U may change, and what has several definitions, is the preprocessor's to decide.
            if name in self._defines or len(macros) > 1 or self._index.is_default(name):
                return None
            number = integer(macros[0].body)
            return [(name if number is None else number, ALWAYS)] if name.isupper() else None
        return self._declared(self._index.few_mentions(name) or [], name)

    def _declared(self, places: list[tuple[File, int]], name: str) -> Cases | None:
        found: list[Cases | None] = []
        for owner, offset in places:
            if re.match(r"\w+\s*(?:=(?!=)|[,}{])", owner.host.bare[offset : offset + 200]):
                nodes = nodes_at(owner, offset)
                if nodes[-2:][0].type == "enumerator" and holds(part(nodes[-2], "name"), offset):
                    found.append([(_position(nodes[-2], name), ALWAYS)])
                elif declares(nodes):
                    is_const = re.match(r"[\w\s]*\bconst(?:expr)?\b", text_of(statement_of(nodes)))
                    value = part(nodes[-2], "value") if nodes[-2].type == "init_declarator" else None
                    if text_of(nodes[-2]).startswith("static"):
                        value = part(nodes[-2], "default_value")
                    found.append(self.of(owner, value) if is_const and value else None)
        return found[0] if len(found) == 1 else None

    def _returned(self, function: Site) -> Cases | None:
        file = function.file
        statements = (statement_of(nodes_at(file, at)) for at in mentions_in(file, function.node, "return"))
        values = [one.named_children[0] for one in statements if one.named_children]
        if len(values) > _MOST_CASES or any(self.of(file, value) is None for value in values):
            return None
        return self._in_order([(Site(file, value), self._reached(file, value.start_byte)) for value in values])

    def _assigned(self, places: Iterable[tuple[File, int]]) -> Cases | None:
        """A later assignment overrides an earlier one, and one under a test overrides a default."""
        settings: list[tuple[Site, Condition]] = []
        for file, offset in places:
            if _ADDRESS_OF.search(file.host.before(offset, 60)):
                return None
            if not (match := re.match(r"\w+\s*([|&+*-]?)=(?!=)", file.host.bare[offset : offset + 200])):
                continue
            setting = innermost(nodes_at(file, offset), "assignment_expression", "init_declarator", "field_declaration")
            value = part(setting, "right") or part(setting, "value") or part(setting, "default_value")
            if match[1] or not value or len(settings) == _MOST_CASES or self.of(file, value) is None:
                return None
            settings.append((Site(file, value), self._reached(file, offset)))
        if len({site.text for site, when in settings if when == ALWAYS and self._is_fixed(site)}) > 1:
            return None
        settings.sort(key=lambda setting: setting[1] != ALWAYS or not self._is_fixed(setting[0]))
        return self._in_order(settings[::-1])

    def _is_fixed(self, site: Site) -> bool:
        return len(self.of(*site) or ()) == 1

    def _in_order(self, settings: list[tuple[Site, Condition]]) -> Cases | None:
        """The first whose condition holds gives the value."""
        exclusive, left = [], ALWAYS
        for site, when in settings:
            exclusive.append((site, both(left, when)))
            left = both(left, negated(when))
        return self._joined(exclusive) if 0 < len(settings) <= _MOST_CASES else None

    def _joined(self, settings: list[tuple[Site, Condition]]) -> Cases | None:
        cases: Cases = []
        for site, when in settings:
            if when != NEVER:
                if (inner := self.of(*site)) is None:
                    return None
                cases += ((value, both(when, condition)) for value, condition in inner)
        return cases


@lru_cache(maxsize=4096)
def _changes(file: File, function: Node, name: str) -> list[int]:
    """Where a variable is set, or its address taken."""
    unit, mentions = file.host, mentions_in(file, function, name)
    return [at for at in mentions if _SET.match(unit.bare, at) or _ADDRESS_OF.search(unit.before(at, 60))]


def _position(enumerator: Node, name: str) -> int | str:
    """Its number, if those of the enumerators up to it are plain."""
    steps, current = 0, enumerator
    while not part(current, "value") and current.prev_named_sibling:
        steps, current = steps + 1, current.prev_named_sibling
    start = integer(text_of(part(current, "value")) or "0")
    return name if start is None else start + steps
