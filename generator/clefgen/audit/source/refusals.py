"""Finds where a program stops for want of something: `if (!has(device, "cl_khr_fp64")) give_up();`."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from clefgen.audit import vendors
from clefgen.audit.capabilities import API, Choice, canonical
from clefgen.audit.source.data_flow import PART_OF_NAME, QUOTED_CAPABILITY
from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.escapes import Escapes, may_stop_at
from clefgen.audit.source.exits import Exit, Exits
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import (
    Index,
    Site,
    arguments_of,
    function_at,
    innermost,
    nodes_at,
    statement_of,
)
from clefgen.audit.source.logic import (
    ALWAYS,
    NEVER,
    About,
    Condition,
    Fact,
    both,
    facts_of,
    is_about,
    negated,
    rewritten,
)
from clefgen.audit.source.syntax import last_name, part, text_of
from clefgen.audit.source.text import File, words_in
from clefgen.audit.source.topics import names_a_vendor, names_vendor_of
from clefgen.audit.source.uses import Hit

# A statement that starts as `if (`, `switch (` or a call does, up to its body or its end.
_STATEMENT = re.compile(r"(?:\b(if|switch)|[;{}]\s*+(?:\w+::)*+(\w+))\s*\((?=([^;{]{0,2000}+))")
_LIST_OF_STRINGS = re.compile(r'\w+(?:\[\w*\])?\s*=?\s*\{(?:\s*+"[^"]*",?)++\s*(?:NULL|nullptr|0)?\s*\}')
_FROM_THE_LIBRARY = re.compile(r"dlsym|GetProcAddress")
_OF_OPENCL = re.compile(r"\b(?:cl[A-Z_]|CL_|clef\b|cl::)|(?:[oO]pen|[oO])(?:CL|cl)")
_NOTED = re.compile(
    r'\+\+\s*(\w+)\s*;|\b(\w+)\s*(?:\+\+|\+?=\s*"|\+=\s*1\b|\.(?:push_back|emplace_back|insert|append)\b)'
)
_TEST_OF_NOTES = re.compile(
    r"\(\s*(!)?\s*\w+(?:(\.empty\(\))|\.size\(\))?\s*(?:(?:(==)|!=|>)\s*(?:0|NULL|nullptr))?\s*\)"
)
_BEFORE_VERSION_2 = re.compile(r"""<\s*'?2'?\s*\)|"OpenCL 1\.?"|"OpenCL 2""")
_SAYS_ONLY = re.compile(r'"[^"]*\bonly\b', re.I)
_INSISTS_ON = re.compile(rf'(?:\bif\s*\(\s*!|assert\s*\()[^;"]*{QUOTED_CAPABILITY.pattern}')
_LACKS_VENDOR = re.compile(r"!(?:=\s*)?[\w.:>-]{0,40}(?:nvidia|amd|intel)", re.I)
_LONGEST_BRANCH = 1000
_MOST_MENTIONS = 20
_BESIDE_THE_DEVICE = frozenset({About.FLOW, About.DOUBT, About.SWITCH})
_NAME = "a refusal to run"


class Refusals:
    def __init__(self, index: Index, tests: DeviceTests, exits: Exits, flow: Flow) -> None:
        self._index, self._tests, self._exits, self._flow = index, tests, exits, flow
        self._escapes = Escapes(index, tests, exits)

    def of(self, file: File) -> Iterator[Hit]:
        may_refuse = self._tests.probes_in(file) or _LACKS_VENDOR.search(file.text)
        for match in _STATEMENT.finditer(file.host.bare) if may_refuse else ():
            offset = max(match.start(1), match.start(2))
            text = file.host.code[offset : match.end(3)]
            asks = self._tests.may_ask(text) or PART_OF_NAME.search(text) or ("!" in text and names_a_vendor(text))
            if asks and not file.host.macro_at(offset) and len(nodes := nodes_at(file, offset)) > 1:
                for choice, condition in self._wants(file, nodes[:-1]):
                    yield Hit(file, offset, _NAME, (choice,), both(condition, self._flow.at(file, offset)))
        for value, stops in self._escapes.of_values(file) if may_refuse else ():
            if condition := self._by_device(file, value, stops):
                yield Hit(file, value.start_byte, _NAME, ((),), both(condition, self._flow.at(file, value.start_byte)))
        yield from self._in_macros(file) if may_refuse else ()

    def _in_macros(self, file: File) -> Iterator[Hit]:
        """Reads `#define NEED_DOUBLES(d) if (!has(d, "cl_khr_fp64")) give_up()`."""
        for macro in (one for named in file.host.macros.values() for one in named):
            test = _INSISTS_ON.search(macro.body)
            if test and self._exits.stoppers.may_stop(macro.name):
                doubt = may_stop_at(file, macro.body_start)
                yield Hit(
                    file,
                    macro.body_start,
                    _NAME,
                    ((canonical(test[1]),),),
                    both(doubt, self._flow.at(file, macro.body_start)),
                )

    def _wants(self, file: File, nodes: list[Node]) -> Iterator[tuple[Choice, Condition]]:
        """Where the choice is empty, the condition says what is wanted."""
        node = nodes[-1]
        yield from (((), stops) for one in self._stops(file, node) if (stops := self._by_device(file, node, one)))
        yield from (((canonical(name),), doubt) for name, doubt in self._demanded(file, nodes))
        test = part(node, "condition") if node.type == "if_statement" else None
        for name in self._escapes.unread(file, node, test) if test else ():
            yield (name,), may_stop_at(file, node.start_byte)
        if test and (wanted := self._spelt_in(file, node, test) or self._only_vendors(file, node, test)):
            yield wanted, may_stop_at(file, node.start_byte)

    def _by_device(self, file: File, node: Node, condition: Condition) -> Condition:
        """Without the tests of a version that is not OpenCL's, as that of a file's format."""
        stops = _stops_by_device(file, node, condition)
        asked = [one.text for one in facts_of(stops) if one.about == About.DEVICE]
        if not asked or not all(name.startswith(API) for name in asked):
            return stops
        # The loader exports a function of the core whatever the device, so a test of its address refuses none.
        is_other = not _OF_OPENCL.search(file.host.bare) and not self._tests.may_tell(
            file, part(node, "condition") or node
        )
        return NEVER if is_other or _FROM_THE_LIBRARY.search(file.text) else stops

    def _stops(self, file: File, node: Node) -> Iterator[Condition]:
        tests, exits = self._tests, self._exits
        if node.type == "if_statement" and (test := part(node, "condition")):
            truth = tests.truth(file, test)
            for is_true in (True, False) if is_about(truth, About.DEVICE) else ():
                yield from self._after_branch(file, node, truth if is_true else negated(truth), is_true=is_true)
        elif node.type == "switch_statement" and (body := part(node, "body")):
            for case in (one for one in body.named_children if one.type == "case_statement"):
                taken = tests.passed(file, case, case.start_byte)
                if is_about(taken, About.DEVICE) and exits.of(file, case) == Exit.STOPS:
                    yield taken
        elif node.type == "call_expression" and (arguments := arguments_of(node)):
            if (wanted := exits.stoppers.stops_unless(last_name(node))) is not None:
                truth = tests.truth(file, arguments[0])
                yield negated(truth) if wanted else truth

    def _after_branch(self, file: File, statement: Node, taken: Condition, *, is_true: bool) -> Iterator[Condition]:
        function = function_at(file, statement.start_byte)
        how = self._exits.of_branch(file, statement, is_true=is_true)
        if how == Exit.STOPS:
            yield taken
        elif how == Exit.FAILS:
            yield both(taken, may_stop_at(file, statement.start_byte))
        if function and (branch := part(statement, "consequence" if is_true else "alternative")):
            if how in (None, Exit.MOVES_ON):
                yield from (both(taken, stops) for stops in self._escapes.in_branch(file, branch))
            for check, stops_if_noted in self._checks_of_notes(file, function, branch):
                yield both(taken if stops_if_noted else negated(taken), may_stop_at(file, check.start_byte))

    def _checks_of_notes(self, file: File, function: Node, branch: Node) -> Iterator[tuple[Node, bool]]:
        """The later tests of a count, a list or a reason that the branch adds to, if they end the program.

        Each comes with whether it does so when something was noted, as for what is missing, or when nothing was, as
        for the devices that will do.
        """
        for noted in _NOTED.finditer(text_of(branch)[:_LONGEST_BRANCH]):
            later = re.compile(rf"\b{noted[1] or noted[2]}\b").finditer(
                file.host.bare, branch.end_byte, function.end_byte
            )
            for mention in islice(later, _MOST_MENTIONS):
                check = statement_of(nodes_at(file, mention.start()))
                test = _TEST_OF_NOTES.fullmatch(text_of(part(check, "condition")))
                if test and self._exits.of_branch(file, check, is_true=True) == Exit.STOPS:
                    negations = sum(map(bool, test.groups()))
                    yield check, negations % 2 == 0

    def _demanded(self, file: File, nodes: list[Node]) -> Iterator[tuple[str, Condition]]:
        """The names that a helper is told to insist on, or that stand in a list of which none may be missing."""
        node = nodes[-1]
        doubt = may_stop_at(file, node.start_byte)
        for position, argument in enumerate(arguments_of(node)):
            if named := QUOTED_CAPABILITY.fullmatch(Site(file, argument).text):
                how = self._exits.if_not_found(last_name(node), position)
                yield from [(named[1], ALWAYS if how == Exit.STOPS else doubt)] if how != Exit.MOVES_ON else ()
        test, loop = part(node, "condition"), innermost(nodes, "for_statement", "for_range_loop")
        if (
            test
            and loop
            and node.type == "if_statement"
            and self._exits.of_branch(file, node, is_true=True) == Exit.STOPS
        ):
            for word in dict.fromkeys(words_in(f"{text_of(test)} {text_of(part(loop, 'right'))}")):
                for owner, offset in self._index.few_mentions(word) or ():
                    if listed := _LIST_OF_STRINGS.match(owner.host.code, offset):
                        yield from ((name, doubt) for name in QUOTED_CAPABILITY.findall(listed[0]))

    def _spelt_in(self, file: File, statement: Node, test: Node) -> Choice:
        """What a test that can't be read insists on, by a part of its name or by the digit of a version."""
        truth, named = self._tests.truth(file, test), PART_OF_NAME.search(Site(file, test).text)
        asks_version = any(API in one.topics for one in facts_of(truth))
        is_spelt = named or (asks_version and _BEFORE_VERSION_2.search(file.text, *test.byte_range))
        ends = (self._exits.of_branch(file, statement, is_true=one) for one in (True, False))
        if not is_spelt or is_about(truth, About.DEVICE) or Exit.STOPS not in ends:
            return ()
        return (f"cl_khr_{named[1]}" if named else f"{API}2_0",)

    def _only_vendors(self, file: File, statement: Node, test: Node) -> Choice:
        """The compilers of those that `if (!is_nvidia(d) && !is_amd(d)) give_up();` lets through."""
        ways = self._tests.truth(file, test)
        refused = [way for way in ways if all(not one.holds and names_a_vendor(one.text) for one in way)]
        tests = [one.text for way in refused for one in way]
        how = self._exits.of_branch(file, statement, is_true=True) if tests else None
        if how != Exit.STOPS and not (how == Exit.FAILS and _SAYS_ONLY.search(Site(file, statement).text)):
            return ()
        compilers = map(vendors.compiler_of, vendors.VENDORS)
        return tuple(name for name in compilers if any(names_vendor_of(text, name) for text in tests))


def _stops_by_device(file: File, node: Node, condition: Condition) -> Condition:
    """The ways in which what a device lacks stops the program. One that takes another test as well is in doubt."""

    def as_doubt(one: Fact) -> Fact:
        place = file.place(node.start_byte)
        return Fact(About.DOUBT, f"it depends on `{one.text}`", place=place) if one.about == About.FLOW else one

    ways = (way for way in condition if {one.about for one in way} - _BESIDE_THE_DEVICE == {About.DEVICE})
    return rewritten(frozenset(ways), as_doubt)
