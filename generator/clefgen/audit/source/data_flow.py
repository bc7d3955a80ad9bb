"""Follows values through host code by name: where a device's answer may go, and where a text may come from.

Both follow too much rather than too little, so what they find is a reason for doubt and never for a verdict.
"""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from tree_sitter import Node

from clefgen.audit import features, vendors
from clefgen.audit.capabilities import API, LANGUAGE, canonical
from clefgen.audit.source.exits import following, is_main, leaves
from clefgen.audit.source.index import (
    Index,
    Site,
    arguments_of,
    declares,
    function_at,
    innermost,
    is_local,
    mentions_in,
    name_of,
    nodes_at,
    parameters_of,
    statement_of,
)
from clefgen.audit.source.syntax import holds, last_name, part, text_of
from clefgen.audit.source.text import File, words_in
from clefgen.audit.source.vocabulary import Vocabulary

QUOTED_CAPABILITY = re.compile(r'" ?(cl(?:es)?_[a-z]+_\w+|__opencl_c_\w+) ?"')
# Clef's has_feature also takes a feature without its prefix.
QUOTED_FEATURE = re.compile(r'has_feature\s*\(\s*"(?!__|cl_)(\w+)"')
PART_OF_NAME = re.compile(r'(?:strstr|find|contains)\s*\([^;"]{0,80}"_?(?:khr_)?(fp16|fp64)"')
QUOTED_COMMAND = re.compile(r'"(cl[A-Z]\w+)"')

_WRITTEN = re.compile(
    r"\b(\w+)(?:\[[^\]]*\])*\s*(?:[|&+]?=(?!=)|\.(?:append|assign|insert|push_back|emplace_back)\b)"
    r"|\b(?:s\w*printf\w*|str\w*c(?:py|at)\w*|memcpy)\s*\(\s*(?:\w+(?:\.|->))*(\w+)"
    r"|\A(\w+)\s*<<"
)
_ADDRESS = re.compile(r"[(,]\s*(?:\([\w\s*]+\)\s*)?&(?:\w+(?:\.|->))*(\w+)")
_BOUND = re.compile(r"\bauto[\s&]*\[([\w\s,]+)\]")
_FILLS = re.compile(r"[gG]et\w*Info\w*\s*\(|scanf")
# Under a test, a plain value is a choice, and anything else is work.
_PLAIN = r'(?:[\w:&]+|\w+\[\w+\]|"[^"]*"|\(?\w+\s*<<\s*\w+\)?)\s*;'
_CHOSEN = re.compile(rf"\b(\w+)(?:\[[^\]]*\])*\s*[|+]?=\s*{_PLAIN}")
_CHOSEN_RESULT = re.compile(rf"\breturn\s+{_PLAIN}")
_STATUS_OF_QUERY = re.compile(r"\w+\s*\|?=\s*(?=clGet\w+Info\b)")
_IS_STORED = re.compile(r"[^=!]=[^=;]*\Z")
_LENGTH = re.compile(r"\w*(?:size|len|length|sz)\w*", re.I)
_NO_ANSWER = re.compile(r"(?:cl_?|ci)?(?:err\w*|status|rc|[ijk]|cout|cerr|null|nullptr)", re.I)
# The queries whose answer code picks apart, each with what that may tell of.
_TEXT_QUERIES = {
    "CL_DEVICE_VERSION": (API, LANGUAGE),
    "CL_PLATFORM_VERSION": (API,),
    "CL_DEVICE_NUMERIC_VERSION": (API, LANGUAGE),
    "CL_DEVICE_OPENCL_C_VERSION": (API, LANGUAGE),
    "CL_DEVICE_OPENCL_C_ALL_VERSIONS": (LANGUAGE,),
    "CL_DEVICE_PROFILE": (features.INT64,),
    "CL_DEVICE_VENDOR": (vendors.PREFIX,),
    "CL_DEVICE_VENDOR_ID": (vendors.PREFIX,),
    "CL_PLATFORM_VENDOR": (vendors.PREFIX,),
}
_LIST_QUERIES = ("CL_DEVICE_EXTENSIONS", "CL_DEVICE_EXTENSIONS_WITH_VERSION", "CL_DEVICE_OPENCL_C_FEATURES")
# A name, but not a namespace, and not the object of which a member is read.
_NAME = re.compile(r"\b[A-Za-z_]\w*+(?!::|(?:\.|->)\w++(?!\s*\())")
_NO_TEXT = re.compile(
    r"\[[^\]]*\]|\bstd::[\w:]+|\b(?:[mc]alloc|sizeof|strlen)\s*\([^;]*|\b(?:char|const|return|void)\b"
)
_DECLARES_NUMBER = re.compile(
    r"(?:static |const |unsigned )*(?:int|long|size_t|float|double|bool|cl_\w*(?:int|long))\s+\w+\s*[=;,]"
)
_MOST_STEPS = 5
_MOST_CALLERS = 3
_MOST_NAMES = 200
_LONGEST_BRANCH = 1000

Variable = tuple[str, File | None, int]
"""A name, with the file and the offset of its function if it is local."""


def _written_by(text: str, *, with_addresses: bool = True) -> list[str]:
    assigned = [next(filter(None, groups)) for groups in _WRITTEN.findall(text)]
    assigned += (name for names in _BOUND.findall(text) for name in words_in(names))
    return assigned + [name for name in _ADDRESS.findall(text) if with_addresses and not _LENGTH.fullmatch(name)]


def _variable(file: File, function: Node | None, name: str) -> Variable:
    return (name, file, function.start_byte) if function and is_local(file, function, name) else (name, None, 0)


def _mentions(index: Index, variable: Variable) -> list[tuple[File, int]]:
    name, file, start = variable
    if file and (function := function_at(file, start)):
        return [(file, offset) for offset in mentions_in(file, function, name)]
    return index.few_mentions(name) or []


class Answers:
    """The variables and functions that may hold what a device answered, each with the capabilities asked about."""

    def __init__(self, index: Index, words: Vocabulary) -> None:
        self._index, self._words = index, words

    @cached_property
    def topics(self) -> tuple[str, ...]:
        """All that the program asks about by name."""
        return tuple(sorted({topic for _, _, topic in self._named}))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for name, _, _ in self._topics_of)

    def are_used_in(self, file: File) -> bool:
        return file in self._files or not file.words.isdisjoint(self._shared_names)

    @cached_property
    def _files(self) -> frozenset[File | None]:
        return frozenset(file for _, file, _ in self._topics_of)

    @cached_property
    def _shared_names(self) -> frozenset[str]:
        return frozenset(name for name, file, _ in self._topics_of if file is None)

    def uses_in(self, file: File) -> list[int]:
        return self._uses.get(file, [])

    @cached_property
    def _uses(self) -> dict[File, list[int]]:
        found: dict[File, list[int]] = {}
        for file, offset in (place for variable in self._topics_of for place in _mentions(self._index, variable)):
            found.setdefault(file, []).append(offset)
        return found

    def may_be_in(self, name: str, file: File, offset: int) -> bool:
        return name in self.names and _variable(file, function_at(file, offset), name) in self._topics_of

    def topics_in(self, text: str, file: File, offset: int) -> tuple[str, ...]:
        """What an expression at the offset may tell of."""
        names = self.names.intersection(words_in(text))
        function = function_at(file, offset) if names else None
        kept = (name for name in names if not self._is_replaced(file, offset, name))
        variables = (_variable(file, function, name) for name in kept)
        return tuple(sorted({topic for variable in variables for topic in self._topics_of.get(variable, ())}))

    def _is_replaced(self, file: File, offset: int, name: str) -> bool:
        """Whether the statement just before sets the name to something that holds no answer."""
        before = statement_of(nodes_at(file, offset)).prev_named_sibling
        setting = re.fullmatch(rf"{name}\s*=(?!=)(.*)", Site(file, before).text, re.DOTALL) if before else None
        asking = {*self.names, *self._words.probes, *self._words.name_macros}
        return setting is not None and '"' not in setting[1] and asking.isdisjoint(words_in(setting[1]))

    @cached_property
    def _named(self) -> list[tuple[File, int, str]]:
        found: list[tuple[File, int, str]] = []
        asking = self._words.probes | self._words.name_macros
        for file in self._index.files:
            for one in QUOTED_FEATURE.finditer(file.host.code) if "has_feature" in file.words else ():
                found.append((file, one.start(), canonical(f"__opencl_c_{one[1]}")))
            if QUOTED_CAPABILITY.search(file.text):
                found += ((file, one.start(), canonical(one[1])) for one in QUOTED_CAPABILITY.finditer(file.host.code))
            if not file.words.isdisjoint(("fp16", "fp64", "_fp16", "_fp64", "khr_fp16", "khr_fp64")):
                found += ((file, one.start(1), f"cl_khr_{one[1]}") for one in PART_OF_NAME.finditer(file.host.code))
            for word in sorted(file.words & asking.keys()):
                found += ((file, offset, asking[word]) for offset in file.host.mentions(word))
        return found

    @cached_property
    def _topics_of(self) -> dict[Variable, set[str]]:
        queries = _TEXT_QUERIES | dict.fromkeys(_LIST_QUERIES, self.topics)
        waiting = deque((file, offset, frozenset({topic}), 0) for file, offset, topic in self._named)
        for query, topics in queries.items():
            waiting += ((file, offset, frozenset(topics), 0) for file, offset in self._index.mentions(query))
        for file in (one for one in self._index.files if '"cl' in one.text):
            looked_up = (one for one in QUOTED_COMMAND.finditer(file.host.code) if one[1] in self._words.commands)
            stored = (one for one in looked_up if _IS_STORED.search(file.host.before(one.start())))
            waiting += ((file, one.start(), frozenset(self._words.c[one[1]][0]), _MOST_STEPS) for one in stored)
        found: dict[Variable, set[str]] = {}
        while waiting:
            file, offset, carried, steps = waiting.popleft()
            receivers: list[Variable] = []
            # The scan of the file itself reports a place that lies too deep.
            with suppress(RecursionError):
                receivers += self._receivers(file, offset)
            for variable in receivers:
                if self._is_distinct(variable, steps) and (new := carried - found.setdefault(variable, set())):
                    found[variable] |= new
                    if steps < _MOST_STEPS:
                        waiting += ((*place, new, steps + 1) for place in _mentions(self._index, variable))
        return found

    def _is_distinct(self, variable: Variable, steps: int) -> bool:
        """A name that stands all over the code may hold an answer, but not one that has come a long way."""
        name, file, _ = variable
        if _NO_ANSWER.fullmatch(name) or not name.isidentifier():
            return False
        return file is not None or (len(name) > 1 and (steps < 2 or self._index.few_mentions(name) is not None))

    def _receivers(self, file: File, offset: int) -> Iterator[Variable]:
        """What takes a value from the one at the offset, or is set because of it."""
        if macro := file.host.macro_at(offset):
            yield macro.name, None, 0
            return
        nodes = nodes_at(file, offset)
        statement, function = statement_of(nodes), innermost(nodes, "function_definition")
        if member := innermost(nodes, "field_initializer"):
            if not holds(member.named_children[0], offset):
                yield last_name(member.named_children[0]), None, 0
            return
        if holds(part(loop := innermost(nodes, "for_range_loop"), "right"), offset):
            yield _variable(file, function, last_name(part(loop, "declarator")))
            return
        is_test = holds(part(statement, "condition"), offset)
        if declares(nodes) or (not is_test and statement.type in ("compound_statement", "for_statement")):
            return
        if not is_test and holds(part(innermost(nodes, "assignment_expression"), "left"), offset):
            return
        text = file.host.bare[statement.start_byte : min(statement.end_byte, statement.start_byte + _LONGEST_BRANCH)]
        if is_test:
            later = islice(following(statement), 2) if leaves(part(statement, "consequence")) else ()
            text += "".join(text_of(one)[:_LONGEST_BRANCH] for one in later)
            written, gives_back = _CHOSEN.findall(text), _CHOSEN_RESULT.search(text) is not None
        else:
            # What a query returns is its status, and not its answer.
            written = _written_by(_STATUS_OF_QUERY.sub("", text), with_addresses=bool(_FILLS.search(text)))
            gives_back = statement.type == "return_statement" and not _FILLS.search(text)
        for name in written:
            yield _variable(file, function, name)
            for owner, argument in self._index.passed_as(function, name):
                caller = function_at(owner, argument.start_byte)
                yield from (_variable(owner, caller, one) for one in words_in(text_of(argument))[-1:])
        if gives_back and (inner := innermost(nodes, "lambda_expression")):
            holders = _written_by(text_of(statement_of(nodes[: nodes.index(inner)])).partition("[")[0])
            yield from (_variable(file, function, name) for name in holders)
        elif gives_back and function and not is_main(name_of(function)):
            yield name_of(function), None, 0
        calls = [one for one in nodes[nodes.index(statement) :] if one.type == "call_expression"]
        for call in calls:
            yield from self._through_call(Site(file, call), function, offset, is_innermost=call == calls[-1])

    def _through_call(
        self, call: Site, function: Node | None, offset: int, *, is_innermost: bool
    ) -> Iterator[Variable]:
        arguments, name = arguments_of(call.node), last_name(call.node)
        positions = [position for position, one in enumerate(arguments) if holds(one, offset)]
        if positions and is_innermost and call.file.host.bare.startswith("CL_", offset):
            # The API's functions take the place for the answer two arguments after the query, and wrappers mostly last.
            for one in arguments[positions[0] + 1 :][:2][-1:]:
                yield from (_variable(call.file, function, word) for word in words_in(text_of(one))[-1:])
        # Through a helper that has many callers, one's answer would reach all.
        elif positions and 0 < len(self._index.calls(name) or ()) <= _MOST_CALLERS:
            for file, callee in self._index.functions(name):
                yield from ((one, file, callee.start_byte) for one in parameters_of(callee)[positions[0] :][:1] if one)


def origins(index: Index, start: Site) -> Iterator[Site]:
    """The expressions and statements from which a text may come, itself first."""
    seen: set[Variable] = set()
    waiting = deque([start])
    while waiting and len(seen) < _MOST_NAMES:
        site = waiting.popleft()
        code = text_of(site.node)
        if _DECLARES_NUMBER.match(code):
            continue
        yield site
        function = function_at(site.file, site.node.start_byte)
        for name in dict.fromkeys(_NAME.findall(_NO_TEXT.sub(" ", code))):
            is_text = not (_NO_ANSWER.fullmatch(name) or _LENGTH.fullmatch(name))
            if is_text and (variable := _variable(site.file, function, name)) not in seen:
                seen.add(variable)
                waiting += index.passed_as(function, name)
                waiting += _settings(index, variable)


def _settings(index: Index, variable: Variable) -> Iterator[Site]:
    name, is_shared = variable[0], variable[1] is None
    for file, function in index.functions(name) if is_shared else ():
        yield from (Site(file, statement_of(nodes_at(file, at))) for at in mentions_in(file, function, "return"))
    for file, offset in _mentions(index, variable):
        if file.host.macro_at(offset):
            continue
        if is_shared and not re.match(r"\w+(?:\[[^\]]*\])*\s*(?:\+?=(?!=)|\{)", file.host.bare[offset : offset + 80]):
            continue
        nodes = nodes_at(file, offset)
        statement = statement_of(nodes)
        if is_shared and is_local(file, innermost(nodes, "function_definition"), name):
            continue
        # A function of the program may fill its first argument, as one that unpacks a text does.
        call = innermost(nodes[nodes.index(statement) :], "call_expression")
        is_filled = (
            call and not last_name(call).startswith("cl") and any(holds(one, offset) for one in arguments_of(call)[:1])
        )
        if statement.type in ("declaration", "expression_statement"):
            text = text_of(statement)
            if (declares(nodes) or name in _written_by(text) or is_filled) and not re.search(
                r"\bcl[A-Z]\w*\s*\(", text
            ):
                yield Site(file, statement)
