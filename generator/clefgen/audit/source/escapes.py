"""Finds the stops that a test of the device may lead to, other than the one that plainly ends its branch."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from clefgen.audit import vendors
from clefgen.audit.capabilities import API, LANGUAGE, version_name
from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.exits import Exit, Exits, is_dereferenced, is_main
from clefgen.audit.source.index import Index, Site, innermost, mentions_in, name_of, nodes_at, statement_of
from clefgen.audit.source.logic import ALWAYS, NEVER, About, Condition, both, fact, facts_of, is_about, negated
from clefgen.audit.source.stoppers import called_in, only_reports
from clefgen.audit.source.syntax import last_name, part, text_of, unwrapped
from clefgen.audit.source.text import File, words_in
from clefgen.audit.source.topics import may_be_about

_STATUS = re.compile(r"\b(?:(?:cl_?|ci)?err\w*|\w*status|rc|ret\w*|res(?:ult)?|CL_SUCCESS|NULL|nullptr)\b", re.I)
_CALL_WITH_ARGUMENTS = re.compile(r"\w\s*\((?!\s*\))")
_NOTHING = re.compile(r"NULL|nullptr|(?:std::)?nullopt")
_EXITS_WELL = re.compile(r"exit\s*\(\s*(?:0|EXIT_SUCCESS)\s*\)")
_CONDITIONAL = re.compile(r"\bif\b|\|\||&&|\?")
_MINOR_VERSION = re.compile(r"major\w*\s*==\s*([12])\b.{0,200}minor\w*\s*(<=?|==)\s*([0-2])\b", re.I | re.DOTALL)
_EXIT = re.compile(r"(?:quick_|_)?exit", re.I)
_BLOCKS = ("compound_statement", "else_clause", "labeled_statement")
_WITH_A_BODY = ("for_statement", "for_range_loop", "while_statement", "do_statement", "try_statement")
_ASSIGNED = re.compile(r"\b(\w+)\s*=(?!=)")
_STARTS_EMPTY = re.compile(r"=\s*(?:NULL|nullptr|0)\s*;|optional<|_ptr<")
_LONGEST_LOOK_BACK = 2000


def may_stop_at(file: File, offset: int) -> Condition:
    return fact(About.DOUBT, "the program may stop without it", file.place(offset))


class Escapes:
    def __init__(self, index: Index, tests: DeviceTests, exits: Exits) -> None:
        self._index, self._tests, self._exits, self._stoppers = index, tests, exits, exits.stoppers

    def in_branch(self, file: File, branch: Node) -> Iterator[Condition]:
        """When a branch that may go on stops instead: behind another test, a pointer, an operator or an object."""
        waiting = [(branch, ALWAYS)]
        while waiting:
            node, reached = waiting.pop()
            if node.type in _BLOCKS:
                waiting += ((one, reached) for one in node.named_children)
            elif node.type in _WITH_A_BODY and (body := part(node, "body")):
                waiting += [] if self._checks_work(file, branch, node) else [(body, reached)]
            elif node.type == "switch_statement" and (body := part(node, "body")):
                for case in body.named_children:
                    if self._exits.of(file, case) == Exit.STOPS and not self._checks_work(file, branch, node):
                        yield both(reached, may_stop_at(file, case.start_byte))
            elif node.type == "if_statement" and (test := part(node, "condition")):
                truth = self._tests.truth(file, test)
                # A further test of the device is read for itself.
                if not is_about(truth, About.DEVICE) and not self._checks_work(file, branch, node):
                    for field, taken in (("consequence", truth), ("alternative", negated(truth))):
                        if self._exits.of(file, side := part(node, field)) == Exit.STOPS:
                            yield both(reached, taken, may_stop_at(file, node.start_byte))
                        elif side and taken != NEVER:
                            waiting.append((side, reached))
            elif self._may_stop(node):
                yield both(reached, may_stop_at(file, node.start_byte))

    @staticmethod
    def _checks_work(file: File, branch: Node, statement: Node) -> bool:
        """Whether a test is of how the branch's own work went, and so of no refusal."""
        test, start = text_of(part(statement, "condition")), statement.start_byte
        before = file.host.bare[max(branch.start_byte, start - _LONGEST_LOOK_BACK) : start]
        is_set = not {*_ASSIGNED.findall(before), *re.findall(r"(?<!&)&(\w+)", before)}.isdisjoint(words_in(test))
        return is_set or bool(_STATUS.search(test) or _CALL_WITH_ARGUMENTS.search(test))

    def _may_stop(self, statement: Node) -> bool:
        text = text_of(statement)
        if statement.type not in ("declaration", "expression_statement") or _EXITS_WELL.search(text):
            return False
        if self._stoppers.is_named_in(text) and not re.search(r"\bif\b|\|\||&&", text):
            return True
        if statement.type == "declaration":
            return self._stoppers.may_stop_unseen(name := last_name(part(statement, "type"))) or (
                bool(self._index.functions(name)) and self._stoppers.may_refuse(name)
            )
        if not statement.named_children:
            return False
        value = unwrapped(statement.named_children[0])
        if value.type == "call_expression":
            arguments = part(value, "arguments")
            is_check = arguments and (_STATUS.search(text_of(arguments)) or not only_reports([arguments]))
            name = _callee(value)
            return self._stoppers.may_stop_unseen(name) or (not is_check and self._stoppers.may_refuse(name))
        if text_of(part(value, "operator")) == "<<":
            # As in `Refusal() << text`.
            makers = called_in(text.partition("<<")[0])
            if any(map(self._stoppers.may_refuse, makers)):
                return True
        return self._stoppers.in_operator(value)

    def of_values(self, file: File) -> Iterator[tuple[Node, Condition]]:
        """Each expression that takes the result of a test and may stop for it, and when it does."""
        seen: set[tuple[int, int]] = set()
        for offset in self._tests.questions_in(file):
            nodes = [] if file.host.directive_at(offset) else nodes_at(file, offset)
            for depth in range(len(nodes) - 1, 1, -1):
                value = nodes[depth]
                if value.type.endswith(("statement", "declaration")) or (key := (value.start_byte, depth)) in seen:
                    break
                seen.add(key)
                yield from ((value, stops) for stops in self._taken(file, nodes, depth))
                if value.type == "condition_clause" and nodes[depth - 1].type == "if_statement":
                    yield from self._left_empty(file, nodes[:depth], value)

    def _left_empty(self, file: File, nodes: list[Node], test: Node) -> Iterator[tuple[Node, Condition]]:
        """Reads `T* p = nullptr; if (has) p = make(); p->run();`."""
        statement, function = nodes[-1], innermost(nodes, "function_definition")
        if not function or part(statement, "alternative"):
            return
        branch = file.host.bare[test.end_byte : min(statement.end_byte, test.end_byte + _LONGEST_LOOK_BACK)]
        for name in dict.fromkeys(_ASSIGNED.findall(branch)):
            earlier = [at for at in mentions_in(file, function, name)[:2] if at < statement.start_byte]
            later = mentions_in(file, function, name, statement.end_byte)
            is_empty = len(earlier) == 1 and _STARTS_EMPTY.search(text_of(statement_of(nodes_at(file, earlier[0]))))
            if is_empty and later and is_dereferenced(file, use := nodes_at(file, later[0])[-1]):
                yield use, both(negated(self._tests.truth(file, test)), may_stop_at(file, use.start_byte))

    def unread(self, file: File, statement: Node, test: Node) -> Iterator[str]:
        """The capabilities that an `if` may insist on, where it ends the program and its test can't be read."""
        answers = (one for one in facts_of(self._tests.truth(file, test)) if one.about == About.ANSWER)
        topics = sorted({topic for one in answers if not _is_of_work(one.text) for topic in one.topics})
        topics = [one for one in topics if one not in (API, LANGUAGE, vendors.PREFIX)]
        topics = [one for one in topics if may_be_about(text_of(test), one)] or topics
        if (minor := _MINOR_VERSION.search(text_of(test))) and API in self._tests.may_tell(file, test):
            topics.append(version_name(API, (int(minor[1]), int(minor[3]) + (minor[2] != "<"))))
        ends = (self._exits.of_branch(file, statement, is_true=one) for one in (True, False))
        yield from topics if topics and Exit.STOPS in ends else ()

    def _taken(self, file: File, nodes: list[Node], depth: int) -> Iterator[Condition]:
        call, outer, value = nodes[depth - 2 : depth + 1]
        if outer.type == "conditional_expression" and value == part(outer, "condition"):
            yield from self._chosen(file, outer, value)
        elif outer.type in ("while_statement", "for_statement") and value == part(outer, "condition"):
            if self._exits.of(file, part(outer, "body")) == Exit.STOPS:
                yield self._tests.truth(file, value)
        elif (sign := text_of(part(outer, "operator"))) in ("||", "&&") and value == part(outer, "left"):
            if self._stoppers.ends_in(right := text_of(part(outer, "right"))):
                truth = self._tests.truth(file, value)
                doubt = may_stop_at(file, value.start_byte) if _CONDITIONAL.search(right) else ALWAYS
                yield both(negated(truth) if sign == "||" else truth, doubt)
        elif outer.type == "subscript_argument_list" and nodes[depth - 3].type == "call_expression":
            if call == part(nodes[depth - 3], "function") and self._stoppers.may_stop_unseen(_callee(nodes[depth - 3])):
                yield from self._either_way(file, value)
        elif outer.type == "return_statement":
            if is_main(name_of(innermost(nodes, "function_definition", "lambda_expression"))):
                yield self._as_status(file, value)
        elif outer.type in ("argument_list", "initializer_list"):
            name = last_name(part(nodes[depth - 3], "type")) if call.type == "init_declarator" else _callee(call)
            if _EXIT.fullmatch(name):
                yield self._as_status(file, value)
            elif name and value.is_named and unwrapped(value).type not in ("conditional_expression", "string_literal"):
                yield from self._passed(Site(file, value), name, outer)
        elif value == part(outer, "right") and self._stoppers.in_operator(outer):
            yield from self._either_way(file, value)

    def _chosen(self, file: File, choice: Node, test: Node) -> Iterator[Condition]:
        """Reads `has ? x : throw y`, and a failure, a null pointer or an empty optional in the place of the throw."""
        for field in ("consequence", "alternative"):
            text = text_of(side := part(choice, field))
            is_sure = self._stoppers.ends_in(text) and not _CONDITIONAL.search(text)
            is_returned = side and choice.parent and choice.parent.type == "return_statement"
            if (
                self._stoppers.is_named_in(text)
                or (side and is_returned and self._exits.returned(file, side) == Exit.STOPS)
                or (_NOTHING.fullmatch(text) and self._exits.if_empty(file, choice) != Exit.MOVES_ON)
            ):
                truth = self._tests.truth(file, test)
                taken = truth if field == "consequence" else negated(truth)
                yield taken if is_sure else both(taken, may_stop_at(file, choice.start_byte))

    def _as_status(self, file: File, value: Node) -> Condition:
        """When the program's exit status is a failure. What a function returns is only partly read as a truth."""
        is_plain = self._tests.asks(Site(file, value).text)
        return both(self._tests.truth(file, value), ALWAYS if is_plain else may_stop_at(file, value.start_byte))

    def _passed(self, argument: Site, callee: str, arguments: Node) -> Iterator[Condition]:
        file, value = argument
        stoppers = self._stoppers
        if not is_about(self._tests.truth(file, value), About.DEVICE):
            return
        if stoppers.may_stop_unseen(callee):
            yield from self._either_way(file, value)
        elif stoppers.may_stop(callee):
            position = arguments.named_children.index(value)
            if position == 0 and stoppers.stops_unless(callee) is not None:
                return
            if self._index.macros(callee) and stoppers.may_refuse(callee):
                yield from self._either_way(file, value)
            for is_zero in (True, False):
                if self._exits.after_argument(callee, position, is_zero=is_zero) != Exit.MOVES_ON:
                    truth = self._tests.truth(file, value)
                    yield both(negated(truth) if is_zero else truth, may_stop_at(file, value.start_byte))

    def _either_way(self, file: File, value: Node) -> Iterator[Condition]:
        truth = self._tests.truth(file, value)
        return (both(one, may_stop_at(file, value.start_byte)) for one in (truth, negated(truth)))


def _is_of_work(test: str) -> bool:
    """Whether it asks how a step went that was only given the answer."""
    return bool(_STATUS.search(test)) or "printf" in test


def _callee(call: Node) -> str:
    """Also that of `(*pointer)(x)` and `table[i](x)`."""
    function = part(call, "function")
    inner = unwrapped(function) if function else None
    return last_name(function) or last_name(part(inner, "argument") or inner)
