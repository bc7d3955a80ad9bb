"""Follows a failure to its end: through variables, checks, helpers and callers, to whether the program goes on."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from itertools import islice, takewhile

from tree_sitter import Node

from clefgen.audit.source.index import (
    Index,
    Site,
    arguments_of,
    function_at,
    innermost,
    is_local,
    mentions_in,
    name_of,
    nodes_at,
    parameters_of,
    statement_of,
)
from clefgen.audit.source.stoppers import ASSERTS, REPORTS, Stoppers, only_reports
from clefgen.audit.source.syntax import holds, last_name, part, text_of, unwrapped
from clefgen.audit.source.text import File

_STOPS_BY_ARGUMENT = re.compile(
    r"\w+\s*\(\s*\w*FATAL\b|assert\s*\(\s*(?:0|false|!\s*\")|raise\s*\(\s*SIG(?:ABRT|KILL|TERM)"
    r"|error\s*\(\s*(?:EXIT_FAILURE|1)\s*,"
)
_EXITS_WELL = re.compile(r"(?:std::)?exit\s*\(\s*(?:0|EXIT_SUCCESS)\s*\)\s*;")
_SKIPS_TEST = re.compile(r"(?:GTEST_|Q)?SKIP\s*\(")
_INSISTS = re.compile(r'"[^"]*\b(?:requir|need|must)[^"]*"', re.I)
_CHECKS_STATUS = re.compile(r"check|assert|safe|verify|error|throw|call|try|require", re.I)
_REPORTS_FAILURE = re.compile(r"err|fail|report|skip|unsupported|unexpected|usage", re.I)
_SUCCESS = re.compile(r"0|true|EXIT_SUCCESS|CL_SUCCESS")
_ZERO = re.compile(r"0|false|NULL|nullptr|\{\s*\}|.*nullopt|CL_FALSE|\w*(?:SUCCESS|_OK)", re.DOTALL)
_FAILURE = re.compile(r"false|NULL|nullptr|\{\s*\}|-?[0-9]+|[A-Z][A-Z0-9_]+|err\w*|status|rc|ret|.*nullopt", re.DOTALL)
_MAIN = re.compile(r"(?:w|_t|w?Win)?main", re.I)
QUERY_CALL = re.compile(r"clGet\w+Info\w*")
_JUMPS = ("return_statement", "break_statement", "continue_statement", "goto_statement")
_SETS_FLAG = re.compile(
    r"\w*(?:ok|fail|err|status|rc|ret|success|bad|result)\w*\s*=\s*(true|false|-?[01]|[A-Z_]+)\s*;", re.I
)
_SEARCHES = re.compile(r"str|find|has|support|contain", re.I)
_ADDRESS = re.compile(r"&\s*(\w+)")
_INTO_THE_VALUE = re.compile(r"\s*(?:->|\.\s*value\s*\(\s*\))")
_DEEPEST = 4
_MOST_READS = 100


class Exit(IntEnum):
    """From the mildest."""

    MOVES_ON = auto()
    """The program goes on without what follows."""
    FAILS = auto()
    """The function reports a failure, and nothing shows whether the program goes on."""
    STOPS = auto()
    """The program refuses to run."""


def is_main(name: str) -> bool:
    return _MAIN.fullmatch(name) is not None


def _target_of(setting: Node) -> str:
    return last_name(part(setting, "left") or part(setting, "declarator"))


def is_dereferenced(file: File, value: Node) -> bool:
    """Whether the code takes what a pointer or an optional holds, which ends the program if that is nothing."""
    outer = value.parent
    is_starred = outer is not None and outer.type == "pointer_expression" and text_of(part(outer, "operator")) == "*"
    return is_starred or _INTO_THE_VALUE.match(file.host.bare, value.end_byte) is not None


def following(statement: Node) -> Iterator[Node]:
    later = statement.next_named_sibling
    while later:
        yield later
        later = later.next_named_sibling


def leaves(branch: Node | None) -> bool:
    """Whether a branch ends in a jump, in exit(0) or by skipping the rest of a test."""
    while branch and branch.type in ("compound_statement", "else_clause") and branch.named_child_count:
        branch = branch.named_child(branch.named_child_count - 1)
    text = text_of(branch) if branch and branch.type == "expression_statement" else ""
    is_exit = _EXITS_WELL.fullmatch(text) or _SKIPS_TEST.match(text)
    return branch is not None and (branch.type in _JUMPS or bool(is_exit))


class Exits:
    def __init__(self, index: Index) -> None:
        self._index, self.stoppers = index, Stoppers(index)
        self._returning: list[str] = []
        self._only_caller: dict[str, Site] = {}
        self._known: dict[tuple[str, bool], Exit] = {}
        self._known_after: dict[tuple[File, int, int, bool], Exit] = {}

    def of(self, file: File, statement: Node | None) -> Exit | None:
        """How a statement ends, if it never reaches the next."""
        if statement is None:
            return None
        if statement.type == "compound_statement" and (how := self._of_success(file, statement)):
            return how
        if statement.type in ("compound_statement", "else_clause", "labeled_statement", "case_statement"):
            return self.of_first(file, statement.named_children)
        value = statement.named_children[0] if statement.named_children else None
        if statement.type == "return_statement":
            return self.returned(file, value) if value else Exit.MOVES_ON
        if statement.type == "goto_statement":
            return self._jumped(file, statement)
        if statement.type == "expression_statement" and value:
            if _SKIPS_TEST.match(text_of(value)):
                return Exit.MOVES_ON
            name = last_name(part(value, "function")) if value.type == "call_expression" else last_name(value)
            is_call = value.type in ("call_expression", "identifier")
            stops = (is_call and self.stoppers.never_returns(name)) or _STOPS_BY_ARGUMENT.match(text_of(value))
            return Exit.STOPS if stops else Exit.FAILS if is_call and name.endswith("longjmp") else None
        moves_on = statement.type in ("break_statement", "continue_statement")
        return Exit.MOVES_ON if moves_on else Exit.STOPS if statement.type == "throw_statement" else None

    def _of_success(self, file: File, block: Node) -> Exit | None:
        """A block that ends the program with the status 0 has done the job in another way, or has only said why not."""
        *before, last = block.named_children or [block]
        if _EXITS_WELL.fullmatch(text_of(last)):
            return None if only_reports(before) else Exit.MOVES_ON
        said = Site(file, block).text if last.type == "return_statement" and len(before) == 1 else ""
        is_refusal = _INSISTS.search(said) and "skip" not in said.lower() and only_reports(before)
        is_success = (
            is_refusal and self.of(file, last) == Exit.MOVES_ON and is_main(name_of(function_at(file, last.start_byte)))
        )
        return Exit.FAILS if is_success else None

    def of_first(self, file: File, statements: Iterable[Node]) -> Exit | None:
        return next(filter(None, (self.of(file, one) for one in statements)), None)

    def of_branch(self, file: File, statement: Node, *, is_true: bool) -> Exit | None:
        """How one side of an `if` ends. Where the other side leaves, a mere report of failure after it is the else."""
        branch = part(statement, "consequence" if is_true else "alternative")
        if branch or not re.search(r"\breturn\b", text_of(statement)):
            return self.of(file, branch) or self._flagged(file, branch)
        if self.of(file, part(statement, "consequence")) != Exit.MOVES_ON:
            return None
        rest = takewhile(lambda one: only_reports([one]), islice(following(statement), _MOST_READS))
        return Exit.STOPS if self.of_first(file, rest) == Exit.STOPS else None

    def _flagged(self, file: File, branch: Node | None) -> Exit | None:
        """Reads `ok = false;` as a stop, if the flag's test ends the program."""
        statements = (
            branch.named_children if branch and branch.type in ("compound_statement", "else_clause") else [branch]
        )
        for statement in filter(None, statements):
            if statement.type == "compound_statement":
                return self._flagged(file, statement)
            if flag := _SETS_FLAG.fullmatch(text_of(statement)):
                setting, is_zero = statement.named_children[0], bool(_ZERO.fullmatch(flag[1]))
                if Exit.STOPS in self._after_reads(file, _target_of(setting), setting, is_zero=is_zero):
                    return Exit.STOPS
        return None

    def if_not_found(self, helper: str, position: int) -> Exit:
        """What a helper such as need(device, name) does when its search for that argument finds nothing."""
        ends = [Exit.STOPS] if ASSERTS.fullmatch(helper) and not self._index.bodies(helper) else []
        if any(_SEARCHES.search(macro.body) for macro in self._index.macros(helper)) and self.stoppers.may_stop(helper):
            ends.append(Exit.FAILS)
        for file, function in self._index.functions(helper):
            for parameter in filter(None, parameters_of(function)[position:][:1]):
                for nodes in (nodes_at(file, offset) for offset in mentions_in(file, function, parameter)):
                    search = innermost(nodes, "call_expression")
                    if search and _SEARCHES.search(last_name(search)):
                        ends += (
                            []
                            if statement_of(nodes).type == "return_statement"
                            else [self._after(file, search, is_zero=True)]
                        )
        return max(ends, default=Exit.MOVES_ON)

    def if_empty(self, file: File, value: Node) -> Exit:
        """What follows if a pointer or an optional holds nothing."""
        return self._after(file, value, is_zero=True)

    def after_argument(self, callee: str, position: int, *, is_zero: bool) -> Exit:
        """What a function of the program does about the truth of an argument, in a test of its own."""
        ends = [Exit.MOVES_ON]
        for file, function in self.stoppers.callables(callee):
            for parameter in filter(None, parameters_of(function)[position:][:1]):
                reads = (nodes_at(file, offset) for offset in mentions_in(file, function, parameter))
                tests = (one[-1] for one in reads if holds(part(statement_of(one), "condition"), one[-1].start_byte))
                ends += (self._after(file, test, is_zero=is_zero) for test in tests)
        return max(ends)

    def after_query(self, file: File, call: Node) -> Exit:
        """What follows if the query fails that this call is given, be it the API's function or a wrapper of it."""
        name = last_name(call)
        if QUERY_CALL.fullmatch(name):
            answers = (_ADDRESS.fullmatch(text_of(one)) for one in arguments_of(call)[3:4])
            unset = (self._after_reads(file, one[1], call, is_zero=True) for one in answers if one)
            return max(
                [
                    self._after(file, call, is_zero=False),
                    *(min(how, Exit.FAILS) for reads in unset for how in reads if how == Exit.STOPS),
                ]
            )
        wrappers = self._index.functions(name)
        if inner := [Site(one.file, query) for one in wrappers for query in queries_in(*one)]:
            # What is known of the wrapper holds for all its callers, and this is about one.
            self._only_caller[name], known, self._known_after = Site(file, call), self._known_after, {}
            try:
                return max(self._after(*one, is_zero=False) for one in inner)
            finally:
                del self._only_caller[name]
                self._known_after = known
        if self.stoppers.may_stop(name) or not (wrappers or self._index.macros(name)):
            return Exit.STOPS
        return min(self._after(file, call, is_zero=False), Exit.FAILS)

    def after_status(self, file: File, call: Node) -> Exit:
        """The same for getInfo() of opencl.hpp without exceptions, which returns its status or stores it."""
        arguments = arguments_of(call)
        if "<" not in text_of(part(call, "function")):
            return self._after(file, call, is_zero=False)
        status = _ADDRESS.fullmatch(text_of(arguments[-1])) if arguments else None
        return max(self._after_reads(file, status[1], call, is_zero=False) if status else (), default=Exit.MOVES_ON)

    def returned(self, file: File, value: Node) -> Exit:
        """What follows if the function around a value returns it."""
        text, name = text_of(unwrapped(value)), name_of(function_at(file, value.start_byte))
        if value.type == "call_expression":
            if self.stoppers.never_returns(last_name(value)):
                return Exit.STOPS
            if not _REPORTS_FAILURE.search(last_name(value)):
                return Exit.MOVES_ON
            return Exit.STOPS if is_main(name) else Exit.FAILS
        if is_main(name):
            return Exit.MOVES_ON if _SUCCESS.fullmatch(text) else Exit.STOPS
        if not (_FAILURE.fullmatch(text) or _SUCCESS.fullmatch(text)):
            return Exit.MOVES_ON
        how = self._in_callers(name, is_zero=bool(_ZERO.fullmatch(text)))
        return Exit.MOVES_ON if how == Exit.FAILS and _SUCCESS.fullmatch(text) else how

    def _jumped(self, file: File, jump: Node) -> Exit:
        label, function = text_of(part(jump, "label")), function_at(file, jump.start_byte)
        for offset in mentions_in(file, function, label) if function and _REPORTS_FAILURE.search(label) else ():
            target = statement_of(nodes_at(file, offset))
            if target.type == "labeled_statement" and offset > jump.start_byte:
                return max(self.of_first(file, [target, *following(target)]) or Exit.FAILS, Exit.FAILS)
        return Exit.FAILS

    def _in_callers(self, name: str, *, is_zero: bool) -> Exit:
        """What all the callers of a function do about a result. Where they differ, it is not known."""
        if is_main(name):
            return Exit.MOVES_ON if is_zero else Exit.STOPS
        if name in self._returning or len(self._returning) > _DEEPEST:
            return Exit.FAILS
        if name in self._only_caller:
            return self._agreed([self._only_caller[name]], name, is_zero=is_zero)
        if (name, is_zero) not in self._known:
            self._known[name, is_zero] = self._agreed(self._index.calls(name) or [], name, is_zero=is_zero)
        return self._known[name, is_zero]

    def _agreed(self, calls: list[Site], name: str, *, is_zero: bool) -> Exit:
        self._returning.append(name)
        try:
            ends = (self._after(*call, is_zero=is_zero) for call in calls)
            first = next(ends, Exit.FAILS)
            return first if first == Exit.FAILS or all(end == first for end in ends) else Exit.FAILS
        finally:
            self._returning.pop()

    def _after(self, file: File, value: Node, *, is_zero: bool) -> Exit:
        """What the program does when an expression is zero, or is not."""
        key = (file, value.start_byte, value.end_byte, is_zero)
        if key not in self._known_after:
            self._known_after[key] = Exit.MOVES_ON  # A cycle adds nothing.
            self._known_after[key] = self._follow(file, value, is_zero=is_zero)
        return self._known_after[key]

    def _follow(self, file: File, value: Node, *, is_zero: bool) -> Exit:
        outer = value.parent
        if outer is None:
            return Exit.FAILS
        sign = text_of(part(outer, "operator"))
        is_emptied = is_zero and value.type == "call_expression" and is_dereferenced(file, value)
        if is_emptied or self.stoppers.in_operator(outer):
            return Exit.FAILS
        if outer.type in ("parenthesized_expression", "condition_clause", "cast_expression"):
            return self._after(file, outer, is_zero=is_zero)
        if outer.type == "unary_expression" and sign in ("!", "not"):
            return self._after(file, outer, is_zero=not is_zero)
        if outer.type == "binary_expression":
            return self._after_operator(file, outer, value, is_zero=is_zero)
        if outer.type == "if_statement":
            return self.of_branch(file, outer, is_true=not is_zero) or Exit.MOVES_ON
        if outer.type == "while_statement" and not is_zero and self.of(file, part(outer, "body")) == Exit.STOPS:
            return Exit.STOPS
        if outer.type == "return_statement":
            return self._in_callers(name_of(function_at(file, value.start_byte)), is_zero=is_zero)
        if outer.type in ("assignment_expression", "init_declarator"):
            direct = self._after(file, outer, is_zero=is_zero) if sign else Exit.MOVES_ON
            if self.stoppers.may_stop(last_name(part(outer.parent, "type"))):
                direct = Exit.FAILS  # The constructor of its class may check it.
            return max(direct, *self._after_reads(file, _target_of(outer), outer, is_zero=is_zero), Exit.MOVES_ON)
        if outer.type == "argument_list" and outer.parent:
            return self._after_check(file, outer.parent, is_zero=is_zero)
        if outer.type == "conditional_expression" and value == part(outer, "condition"):
            taken = text_of(part(outer, "alternative" if is_zero else "consequence"))
            if _FAILURE.fullmatch(taken):
                return self._after(file, outer, is_zero=bool(_ZERO.fullmatch(taken)))
            return Exit.STOPS if self.stoppers.ends_in(taken) else Exit.MOVES_ON
        return Exit.FAILS if outer.type in ("switch_statement", "ERROR") else Exit.MOVES_ON

    def _after_operator(self, file: File, outer: Node, value: Node, *, is_zero: bool) -> Exit:
        sign = text_of(part(outer, "operator"))
        other = text_of(part(outer, "right" if value == part(outer, "left") else "left"))
        if sign in ("==", "!=", "<", ">=") and _ZERO.fullmatch(other):
            return self._after(file, outer, is_zero=is_zero != (sign in ("==", ">=")))
        if (
            value == part(outer, "left")
            and sign in (("||", "or") if is_zero else ("&&", "and"))
            and self.stoppers.ends_in(other)
        ):
            return Exit.STOPS
        if sign == "<<":
            return Exit.MOVES_ON
        if sign in (("&&", "and", "&") if is_zero else ("||", "or", "|", "+")):
            return self._after(file, outer, is_zero=is_zero)
        # The other operand decides, so the failure matters only if either outcome is grave.
        return min(max(self._after(file, outer, is_zero=zero) for zero in (True, False)), Exit.FAILS)

    def _after_reads(self, file: File, name: str, setting: Node, *, is_zero: bool) -> Iterator[Exit]:
        """What each later read of a variable leads to, until it is set anew."""
        function = function_at(file, setting.start_byte)
        is_first = True
        later = mentions_in(file, function, name, setting.end_byte) if name and function else []
        for offset in later[:_MOST_READS]:
            nodes = nodes_at(file, offset)
            read = nodes[-2] if nodes[-2].type == "field_expression" else nodes[-1]
            is_set = re.match(r"\s*=(?!=)", file.host.bare[read.end_byte : read.end_byte + 40])
            if is_set or file.host.before(offset, 4).endswith(("(&", ", &", ",&")):
                block = innermost(nodes, "compound_statement")
                if holds(block, setting.start_byte) and statement_of(nodes).parent == block:
                    return
            elif not (read.parent and read == part(read.parent, "left") and "assignment" in read.parent.type):
                # A later use of what it holds may stand behind a test.
                is_unchecked = is_first and is_zero and is_dereferenced(file, nodes[-1])
                yield max(self._after(file, read, is_zero=is_zero), Exit.FAILS if is_unchecked else Exit.MOVES_ON)
                is_first = False
                if leaves(part(statement_of(nodes), "consequence")):
                    return
        if len(later) > _MOST_READS:
            yield Exit.FAILS

        # Which function reads a shared variable next is not known.
        if name and function and setting.type != "call_expression" and not is_local(file, function, name):
            others = (
                place
                for place in self._index.few_mentions(name) or ()
                if place[0] is not file or not holds(function, place[1])
            )
            tests = (
                Site(owner, nodes[-1])
                for owner, at in others
                if holds(part(statement_of(nodes := nodes_at(owner, at)), "condition"), at)
            )
            yield from (
                min(self._after(*test, is_zero=is_zero), Exit.FAILS)
                for test in tests
                if not is_local(test.file, function_at(test.file, test.node.start_byte), name)
            )

    def _after_check(self, file: File, call: Node, *, is_zero: bool) -> Exit:
        """What follows when the value is an argument."""
        name = last_name(call)
        if (
            not re.search(r"check|status|error", name, re.I)
            and (wanted := self.stoppers.stops_unless(name)) is not None
        ):
            is_test = any(one.type in ("binary_expression", "unary_expression") for one in arguments_of(call)[:1])
            if is_test or name == "assert" or not ASSERTS.fullmatch(name):
                return Exit.STOPS if is_zero == wanted else Exit.MOVES_ON
        macros = self._index.macros(name)
        if self.stoppers.may_stop(name):
            return Exit.STOPS if not is_zero or self.stoppers.stops_unless(name) else Exit.MOVES_ON
        if any(re.search(r"\b(?:return|goto)\b", macro.body) for macro in macros):
            return max(self._in_callers(name_of(function_at(file, call.start_byte)), is_zero=False), Exit.FAILS)
        if not macros and not self.stoppers.callables(name) and _CHECKS_STATUS.search(name):
            return Exit.STOPS
        if self.stoppers.may_stop_unseen(name):
            return Exit.FAILS
        is_ignored = call.parent is None or call.parent.type == "expression_statement" or REPORTS.search(name)
        return (
            Exit.MOVES_ON
            if is_ignored
            else min(max(self._after(file, call, is_zero=z) for z in (True, False)), Exit.FAILS)
        )


def queries_in(file: File, scope: Node) -> Iterator[Node]:
    """The calls of clGetDeviceInfo and its kin."""
    for match in QUERY_CALL.finditer(file.host.bare, scope.start_byte, scope.end_byte):
        call = innermost(nodes_at(file, match.start()), "call_expression")
        if call and last_name(call) == match[0]:
            yield call
