"""Finds where a program stops for want of something: `if (!has(device, "cl_khr_fp64")) give_up();`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.exits import Exit, Exits
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import arguments_of, nodes_at
from clefgen.audit.source.logic import About, Condition, both, is_about, negated
from clefgen.audit.source.syntax import last_name, part
from clefgen.audit.source.text import File
from clefgen.audit.source.uses import Hit

# A statement that starts as `if (`, `switch (` or a call does, up to its body or its end.
_STATEMENT = re.compile(r"(?:\b(if|switch)|[;{}]\s*+(?:\w+::)*+(\w+))\s*\((?=([^;{]{0,2000}+))")
_FROM_THE_LIBRARY = re.compile(r"dlsym|GetProcAddress")
_NAME = "a refusal to run"


def refusals(file: File, tests: DeviceTests, exits: Exits, flow: Flow) -> Iterator[Hit]:
    for match in _STATEMENT.finditer(file.host.bare) if tests.probes_in(file) else ():
        offset = max(match.start(1), match.start(2))
        nodes = nodes_at(file, offset) if tests.may_ask(file.host.code[offset : match.end(3)]) else []
        for when in _stops(file, nodes[-2], tests, exits) if len(nodes) > 1 else ():
            if stops := frozenset(way for way in when if way and all(one.about == About.DEVICE for one in way)):
                # The loader exports a function of the core whatever the device, so a test of its address refuses none.
                is_loader = _FROM_THE_LIBRARY.search(file.text) and all(
                    one.text.startswith("CL_VERSION_") for way in stops for one in way
                )
                if not is_loader:
                    yield Hit(file, offset, _NAME, ((),), both(stops, flow.at(file, offset)))


def _stops(file: File, node: Node, tests: DeviceTests, exits: Exits) -> Iterator[Condition]:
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
