"""Finds where a program stops for want of something: `if (!has(device, "cl_khr_fp64")) give_up();`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from clefgen.audit.capabilities import API, canonical
from clefgen.audit.source.data_flow import QUOTED_CAPABILITY
from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.exits import Exit, Exits
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import Index, Site, arguments_of, innermost, nodes_at
from clefgen.audit.source.logic import ALWAYS, About, Condition, both, fact, facts_of, is_about, negated
from clefgen.audit.source.syntax import last_name, part, text_of
from clefgen.audit.source.text import File, words_in
from clefgen.audit.source.uses import Hit

# A statement that starts as `if (`, `switch (` or a call does, up to its body or its end.
_STATEMENT = re.compile(r"(?:\b(if|switch)|[;{}]\s*+(?:\w+::)*+(\w+))\s*\((?=([^;{]{0,2000}+))")
_LIST_OF_STRINGS = re.compile(r'\w+(?:\[\w*\])?\s*=?\s*\{(?:\s*+"[^"]*",?)++\s*(?:NULL|nullptr|0)?\s*\}')
_FROM_THE_LIBRARY = re.compile(r"dlsym|GetProcAddress")
_NAME = "a refusal to run"


class Refusals:
    def __init__(self, index: Index, tests: DeviceTests, exits: Exits, flow: Flow) -> None:
        self._index, self._tests, self._exits, self._flow = index, tests, exits, flow

    def of(self, file: File) -> Iterator[Hit]:
        for match in _STATEMENT.finditer(file.host.bare) if self._tests.probes_in(file) else ():
            offset = max(match.start(1), match.start(2))
            nodes = nodes_at(file, offset) if self._tests.may_ask(file.host.code[offset : match.end(3)]) else []
            if len(nodes) > 1:
                for stops in filter(None, (_by_device_alone(file, one) for one in self._stops(file, nodes[-2]))):
                    yield Hit(file, offset, _NAME, ((),), both(stops, self._flow.at(file, offset)))
                for name, doubt in self._demanded(file, nodes[:-1]):
                    yield Hit(file, offset, _NAME, ((canonical(name),),), both(doubt, self._flow.at(file, offset)))

    def _stops(self, file: File, node: Node) -> Iterator[Condition]:
        tests, exits = self._tests, self._exits
        if node.type == "if_statement" and (test := part(node, "condition")):
            truth = tests.truth(file, test)
            for is_true in (True, False) if is_about(truth, About.DEVICE) else ():
                if exits.of_branch(file, node, is_true=is_true) == Exit.STOPS:
                    yield truth if is_true else negated(truth)
        elif node.type == "switch_statement" and (body := part(node, "body")):
            for case in (one for one in body.named_children if one.type == "case_statement"):
                taken = tests.passed(file, case, case.start_byte)
                if is_about(taken, About.DEVICE) and exits.of(file, case) == Exit.STOPS:
                    yield taken
        elif node.type == "call_expression" and (arguments := arguments_of(node)):
            if (wanted := exits.stops_unless(last_name(node))) is not None:
                truth = tests.truth(file, arguments[0])
                yield negated(truth) if wanted else truth

    def _demanded(self, file: File, nodes: list[Node]) -> Iterator[tuple[str, Condition]]:
        """The names that a helper is told to insist on, or that stand in a list of which none may be missing."""
        node = nodes[-1]
        doubt = fact(About.DOUBT, "the program may stop without it", file.place(node.start_byte))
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


def _by_device_alone(file: File, condition: Condition) -> Condition:
    stops = frozenset(way for way in condition if way and all(one.about == About.DEVICE for one in way))
    # The loader exports a function of the core whatever the device, so a test of its address refuses none.
    is_loader = _FROM_THE_LIBRARY.search(file.text) and all(one.text.startswith(API) for one in facts_of(stops))
    return frozenset() if is_loader else stops
