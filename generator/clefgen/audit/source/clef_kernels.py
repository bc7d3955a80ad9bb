"""What the kernels need that Clef builds for a program: those of clef::Algorithms, and templates of typed kernels."""

import re
from collections.abc import Iterator
from functools import cached_property

from clefgen.audit import features
from clefgen.audit.capabilities import DOUBLES
from clefgen.audit.source import kernel
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import Index, Site, arguments_of, function_at, innermost, mentions_in, name_of, nodes_at
from clefgen.audit.source.logic import ALWAYS, About, Condition, any_of, both, fact
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import last_name, part, text_of
from clefgen.audit.source.text import File, words_in
from clefgen.audit.source.uses import Hit

INSTANCE = re.compile(r"::Kernels\s*<\s*([\w: ]+?)\s*>")

_NAMED_AFTER_TYPE = re.compile(r"Algorithms\b[\s&*>]*(\w+)")
_CALL = re.compile(r"(?:\.|->)\s*(\w+)\s*\(")
_ELEMENTS = re.compile(r"\b(?:Buffer|Slice|Svm|SvmSlice|Usm\w*|Loan|lend|reinterpret)\s*<\s*(?:const\s+)?([\w:]+)\s*>")
_DOUBLE = re.compile(r"(?:\w+::)*(?:cl_)?[dD]ouble[0-9]*")
_DOUBLE_LITERAL = re.compile(r"-?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][+-]?[0-9]+)?")
# These only move elements, as sort_by_key does with its values.
_MOVING = frozenset({"gather", "scatter", "async"})
# Here a double as the initial value makes the sum one.
_SUMMING = frozenset({"reduce", "transform_reduce"})
_DEEPEST_ALIAS = 4


class ClefKernels:
    def __init__(self, index: Index, preprocessor: Preprocessor, flow: Flow) -> None:
        self._index, self._preprocessor, self._flow = index, preprocessor, flow

    def hits(self) -> Iterator[Hit]:
        if self._index.with_word("clef") or self._index.with_word("Kernels"):
            yield from self._instances()
            yield from self._algorithms()

    def _instances(self) -> Iterator[Hit]:
        for file in self._index.with_word("Kernels"):
            for match in INSTANCE.finditer(file.host.bare) if not file.is_typed_kernels else ():
                offset, argument = match.start(1), match[1]
                if not re.match(r"\s*(?:const\s*)?[&*]", file.host.bare[match.end() : match.end() + 20]):
                    name, reached = f"Kernels<{argument}>", self._flow.at(file, offset)
                    yield Hit(file, offset, name, ((DOUBLES,),), both(reached, self._is_double(file, offset, argument)))
                    if re.search(r"half|long|int64", argument, re.I):
                        need = features.HALVES if "half" in argument.lower() else features.INT64
                        yield Hit(file, offset, name, ((need,),), reached)

    def _algorithms(self) -> Iterator[Hit]:
        places = list(self._index.mentions("Algorithms")) if self._index.with_word("clef") else []
        receivers = {"Algorithms"}
        for file, offset in places:
            yield Hit(file, offset, "clef::Algorithms", ((features.INT64,),), self._flow.at(file, offset))
            named = _NAMED_AFTER_TYPE.match(file.host.bare, offset) or re.search(
                r"(\w+)\s*=[\w\s:<]*\Z", file.host.before(offset)
            )
            receivers.update([named[1]] if named else [])
        for file in (
            dict.fromkeys(file for name in sorted(receivers) for file in self._index.with_word(name)) if places else ()
        ):
            for match in _CALL.finditer(file.host.bare):
                if match[1] not in _MOVING and not receivers.isdisjoint(words_in(file.host.before(match.start(), 80))):
                    call = innermost(nodes_at(file, match.start(1)), "call_expression")
                    receiver = words_in(text_of(part(call, "function", "argument")))
                    if call and last_name(call) == match[1] and not receivers.isdisjoint(receiver):
                        arguments = arguments_of(call)[: 1 if match[1] == "sort_by_key" else None]
                        doubles = any_of(self._has_doubles(Site(file, one), match[1]) for one in arguments)
                        reached = self._flow.at(file, match.start(1))
                        yield Hit(
                            file, match.start(1), f"{match[1]}() of doubles", ((DOUBLES,),), both(doubles, reached)
                        )

    def _has_doubles(self, argument: Site, algorithm: str) -> Condition:
        """When an argument is a range of doubles, a double that reaches the kernel, or an expression that has one."""
        file, node = argument
        expressions = " ".join(re.findall(r'"([^"]*)"', argument.text))
        values = re.findall(r'with\s*\(\s*"[^"]*",\s*([^()]+?)\s*\)', argument.text)
        values += [argument.text] if algorithm in _SUMMING else []
        is_named = any((DOUBLES,) in kernel.vocabulary().get(word, ()) for word in words_in(expressions))
        if is_named or any(map(_DOUBLE_LITERAL.fullmatch, values)):
            return ALWAYS
        variable = re.match(r"\*?(?:\w+(?:\.|->)(?=\w+\b(?!\s*[(<])))*(\w+)", text_of(node))
        spelt = _ELEMENTS.findall(text_of(node))[-1:]
        elements = spelt or (self._elements_of(file, node.start_byte, variable[1]) if variable else [])
        return any_of(self._is_double(file, node.start_byte, element) for element in elements)

    def _elements_of(self, file: File, offset: int, variable: str) -> list[str]:
        """The type of a range's elements, from the nearest declaration of its name. Empty if it is no range."""
        function = function_at(file, offset)
        nearby = [(file, at) for at in mentions_in(file, function, variable) if at < offset] if function else []
        for owner, at in [*reversed(nearby), *(self._index.few_mentions(variable) or ())]:
            before = re.split(r"[;{}()]", owner.host.before(at, 160))[-1]
            if (declared := _ELEMENTS.findall(before)) and re.search(r">[\s&*]*\Z|>\s*\w+\s*,\Z", before):
                return declared[-1:]
            if re.search(r"\bauto[\s&]*\Z", before):
                return _ELEMENTS.findall(owner.host.bare[at : at + 200].partition(";")[0])[-1:] or ["auto"]
        return []

    def _is_double(self, file: File, offset: int, type_name: str, depth: int = 0) -> Condition:
        name = type_name.rpartition("::")[2]
        if _DOUBLE.fullmatch(type_name):
            return ALWAYS
        meanings = list(self._meanings(file, offset, name)) if depth < _DEEPEST_ALIAS and name.isidentifier() else []
        if meanings:
            return any_of(both(when, self._is_double(file, offset, one, depth + 1)) for one, when in meanings)
        is_open = name == "auto" or re.search(rf"\b(?:class|typename)\s+{name}\s*[,>=]", file.host.bare)
        places = self._double_arguments if is_open else []
        # A function that is given its type by name takes none from its arguments.
        function = name_of(function_at(file, offset))
        named = re.compile(rf"{function}\s*<")
        if places and any(named.match(owner.host.bare, at) for owner, at in self._index.mentions(function)):
            places = [(owner, at) for owner, at in places if named.match(owner.host.bare, at)]
        doubts = (
            both(self._flow.at(*place), fact(About.DOUBT, f"{name} may be double", place[0].place(place[1])))
            for place in places
        )
        return any_of(doubts)

    def _meanings(self, file: File, offset: int, name: str) -> Iterator[tuple[str, Condition]]:
        """What an alias or a macro stands for, and when."""
        if (given := self._preprocessor.defines.get(name)) is not None:
            yield given, ALWAYS
            return
        yield from self._preprocessor.definitions(file.host, offset, name)
        for owner, at in self._index.few_mentions(name) or ():
            before, after = owner.host.before(at, 60), owner.host.bare[at : at + 120]
            alias = re.match(r"\w+\s*=\s*([\w:]+)\s*;", after) if before.endswith("using") else None
            if found := alias or re.search(r"\btypedef\s+([\w:]+)\Z", before):
                yield found[1], self._preprocessor.at(owner.host, at)

    @cached_property
    def _double_arguments(self) -> list[tuple[File, int]]:
        """Where a template of the program is given double."""
        given = re.compile(r"\b(?!vector|array|span|static_cast|duration|numeric_limits)\w+\s*<\s*(?:cl_)?double\b")
        files = (file for name in ("double", "cl_double") for file in self._index.with_word(name))
        return [
            (file, match.start())
            for file in files
            if not file.is_typed_kernels
            for match in given.finditer(file.host.bare)
        ]
