"""Reads a condition in host code as a test of the device, following the variables and functions that it names."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from tree_sitter import Node

from clefgen.audit.capabilities import canonical
from clefgen.audit.origins import Version
from clefgen.audit.source.files import KERNEL_SUFFIX, CodeBase
from clefgen.audit.source.kernel_text import stringified
from clefgen.audit.source.logic import ALWAYS, NEVER, About, Condition, all_of, any_of, both, either, fact, negated
from clefgen.audit.source.preprocessor import COMPARISONS, api_from, language_test, version_test
from clefgen.audit.source.syntax import down_to, holds, last_name, parse, part, text_of, unwrapped
from clefgen.audit.source.text import File, words_in
from clefgen.audit.source.topics import is_about_devices
from clefgen.audit.source.vocabulary import Vocabulary
from clefgen.c_text import Directive, empty_literal, replaced

_QUOTED_CAPABILITY = re.compile(r'" ?(cl(?:es)?_[a-z]+_\w+|__opencl_c_\w+) ?"')
_QUOTED_COMMAND = re.compile(r'"(cl[A-Z]\w+)"')
_FALSE = re.compile(r"0[uUlL]*|false|CL_FALSE|NULL|nullptr|.*\bnpos|.*\bend\(\)|-1|[\w:]+\{\}|[\w:]+::none", re.DOTALL)
_TRUE = re.compile(r"1[uUlL]*|true|CL_TRUE")
_TRUE_IF_ABSENT = frozenset({"strcmp", "strncmp", "compare", "empty"})
_STATUS_CALL = re.compile(r"clGet\w+Info")
_VERSION_WORD = re.compile(r"version|major", re.I)
_OTHER_VERSION = re.compile(r"driver|cuda|sm_|compute|compiler|(?<![a-z])gl|hip|revision", re.I)
_LANGUAGE_WORD = re.compile(r"language|(?<![a-z])c_?version|clc", re.I)
_VERSION_NUMBER = re.compile(r"(?<![\w.])([1-3])(?:\s*[.,_]?\s*([0-2])(?:\s*,?\s*0)?)?[uf]?(?![\w.])")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MOST_SETTINGS = 12
_LONGEST_TEST = 2000


@lru_cache(maxsize=64)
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


def _spelling(file: File, node: Node) -> str:
    return file.host.code[node.start_byte : min(node.end_byte, node.start_byte + _LONGEST_TEST)]


def _unread(text: str) -> Condition:
    is_hint = is_about_devices(text) and not _STATUS_CALL.search(text)
    return fact(About.HINT if is_hint else About.FLOW, text)


def _says_something(condition: Condition) -> bool:
    return bool(condition) and all(any(one.about != About.FLOW for one in way) for way in condition)


class DeviceTests:
    def __init__(self, base: CodeBase, words: Vocabulary) -> None:
        self._base, self._words = base, words
        self._asking = {*words.probes, *words.name_macros}
        self._in_progress: set[tuple[str, int]] = set()
        self._constant = cache(self._constant_uncached)
        self._shared = cache(self._shared_uncached)
        self.probes_in = cache(self._probes_in)

    def _probes_in(self, file: File) -> bool:
        """Whether the file asks what a device has."""
        return not file.words.isdisjoint(self._asking) or _QUOTED_CAPABILITY.search(file.text) is not None

    def enclosing(self, file: File, offset: int) -> Condition:
        """The tests of the statements and operators around an offset."""
        return all_of(self.passed(file, node, offset) for node in down_to(tree_of(file), offset))

    def passed(self, file: File, node: Node, offset: int) -> Condition:
        """The test that `node` makes before it gets to the offset."""
        if node.type in ("if_statement", "conditional_expression"):
            if (test := part(node, "condition")) and offset >= test.end_byte:
                truth = self.truth(file, test)
                return negated(truth) if holds(part(node, "alternative"), offset) else truth
        elif node.type == "binary_expression" and holds(part(node, "right"), offset):
            sign = text_of(part(node, "operator"))
            if sign in ("&&", "and", "||", "or"):
                truth = self.truth(file, node.children[0])
                return truth if sign in ("&&", "and") else negated(truth)
        elif node.type == "case_statement":
            return _unread(f"case {text_of(part(node, 'value')) or 'default'}")
        return ALWAYS

    def truth(self, file: File, node: Node) -> Condition:
        node = unwrapped(node)
        sign, left, right = text_of(part(node, "operator")), part(node, "left"), part(node, "right")
        if sign in ("!", "not") and (argument := part(node, "argument")):
            return negated(self.truth(file, argument))
        if node.type == "binary_expression" and left and right:
            if sign in ("&&", "and", "||", "or"):
                return (both if sign in ("&&", "and") else either)(self.truth(file, left), self.truth(file, right))
            if sign in COMPARISONS:
                return self._comparison(file, unwrapped(left), sign, unwrapped(right))
        if node.type == "conditional_expression":
            test, first, second = (self.truth(file, child) for child in (node.named_children * 3)[:3])
            return either(both(test, first), both(negated(test), second))
        if node.type in ("declaration", "init_declarator") and (value := part(node, "value")):
            return self.truth(file, value)
        text = _spelling(file, node)
        if _TRUE.fullmatch(text) or (not node.named_children and _FALSE.fullmatch(text)):
            return ALWAYS if _TRUE.fullmatch(text) else NEVER
        return self._operand(file, node) or _unread(text)

    def _comparison(self, file: File, left: Node, sign: str, right: Node) -> Condition:
        if sign == "!=":
            return negated(self._comparison(file, left, "==", right))
        for subject, way, limit in ((left, sign, right), (right, _MIRRORED.get(sign, sign), left)):
            other = _spelling(file, limit)
            if (versions := _version_comparison(_spelling(file, subject), way, other)) is not None:
                return versions
            is_false, is_true = _FALSE.fullmatch(other), _TRUE.fullmatch(other)
            if (is_false or is_true or way in (">", ">=")) and (truth := self._operand(file, subject)):
                if is_false and way in ("==", "<=", ">"):
                    return truth if way == ">" else negated(truth)
                if is_true and way in ("==", ">=", "<"):
                    return negated(truth) if way == "<" else truth
                if way in (">", ">="):
                    return both(truth, fact(About.FLOW, f"{_spelling(file, subject)} {way} {other}"))
        if sign == "==" and text_of(part(left, "operator")) == "&" and (bits := self._operand(file, right)):
            return bits
        return _unread(f"{_spelling(file, left)} {sign} {_spelling(file, right)}")

    def _operand(self, file: File, node: Node) -> Condition | None:
        """When a value is other than zero, if that tells of the device."""
        text, name = _spelling(file, node), last_name(node)
        if _STATUS_CALL.search(name):
            return None
        if named := self._capabilities(file, node, text):
            return negated(named) if name in _TRUE_IF_ABSENT else named
        if node.type == "binary_expression" and text_of(part(node, "operator")) in ("&", "*"):
            known = [truth for side in node.named_children if (truth := self._operand(file, unwrapped(side)))]
            return all_of(known) if known else None
        if name in ("value", "value_or", "has_value") and (holder := part(node, "function", "argument")):
            return self._operand(file, holder)
        if node.type == "identifier" and name in self._words.commands:
            return self._having(self._words.c[name][0])
        truth = self._meaning(file, node, name) if name else NEVER
        return truth if _says_something(truth) else None

    def _capabilities(self, file: File, node: Node, text: str) -> Condition | None:
        """What an expression asks about by name."""
        words = words_in(text)
        names = {self._words.probes[word] for word in words if word in self._words.probes}
        names.update(map(canonical, _QUOTED_CAPABILITY.findall(text)))
        found = [fact(About.DEVICE, name) for name in sorted(names)]
        found += (self._having(self._words.c[one][0]) for one in _QUOTED_COMMAND.findall(text) if one in self._words.c)
        if not found and (arguments := part(node, "arguments")):
            constants = (last_name(argument) for argument in arguments.named_children)
            found = [truth for name in constants if name and (truth := self._constant(name))]
        return all_of(found) if found else None

    @staticmethod
    def _having(choice: tuple[str, ...]) -> Condition:
        return any_of(fact(About.DEVICE, name) for name in choice)

    def _constant_uncached(self, name: str) -> Condition:
        """The extension whose name a constant or a macro holds."""
        if extension := self._words.name_macros.get(name):
            return fact(About.DEVICE, extension)
        # A pattern that starts with plain text is searched for many times faster than one that starts with \b.
        holding = re.compile(rf"{name}(?<!\w{name})(?:\[\])?\s*[={{(]?\s*{_QUOTED_CAPABILITY.pattern}")
        held = (match[1] for file in self._asking_with(name) for match in holding.finditer(file.host.code))
        return any_of(fact(About.DEVICE, canonical(extension)) for extension in held)

    def _asking_with(self, word: str) -> list[File]:
        return [file for file in self._base.with_word(word) if self.probes_in(file)]

    def _meaning(self, file: File, node: Node, name: str) -> Condition:
        """When a variable or a function is true, from what it is set to or returns."""
        if node.type == "identifier" and self.probes_in(file):
            scopes = [one for one in down_to(tree_of(file), node.start_byte) if one.type == "function_definition"]
            key = (name, node.start_byte)
            if scopes and key not in self._in_progress:
                self._in_progress.add(key)
                local = self._settings(file, name, scopes[0].start_byte, node.start_byte)
                self._in_progress.remove(key)
                if local is not None:
                    return local
        return NEVER if (name, -1) in self._in_progress else self._shared(name)

    def _shared_uncached(self, name: str) -> Condition:
        """The same for a name that any file may set. The files that ask nothing of a device are not read."""
        self._in_progress.add((name, -1))
        truth = any_of(self._settings(file, name, 0, len(file.text)) or NEVER for file in self._asking_with(name))
        self._in_progress.remove((name, -1))
        return truth

    def _settings(self, file: File, name: str, start: int, end: int) -> Condition | None:
        """None if nothing between the offsets sets the name."""
        code = file.host.bare
        setting = re.compile(rf"{name}\b\s*(?:[|&]?=(?!=)|[{{(,)])")
        values: list[Condition] = []
        for match in setting.finditer(code, start, end):
            offset = match.start()
            before = code[max(0, offset - 60) : offset]
            is_query_result = match[0][-1] in ",)"
            if re.search(r"\w\Z", before) or (is_query_result and not re.search(r"&[\w.>\[\]-]*\Z", before)):
                continue
            values += self._values(file, name, offset)
            if len(values) > _MOST_SETTINGS:
                return fact(About.FLOW, name)
        return any_of(values) if values else None

    def _values(self, file: File, name: str, offset: int) -> Iterator[Condition]:
        """What the statement at the offset gives the name: an assignment, a query's result, or a function's."""
        for node in reversed(list(down_to(tree_of(file), offset))[-6:]):
            target = part(node, "left" if node.type == "assignment_expression" else "declarator")
            value = part(node, "right") or part(node, "value") or part(node, "default_value")
            if node.type == "function_definition" and holds(target, offset) and last_name(target) == name:
                yield from self._returned(file, node)
            elif node.type == "call_expression" and holds(part(node, "arguments"), offset):
                if "&" in file.host.before(offset, 60).rpartition(",")[2]:
                    yield self._capabilities(file, node, _spelling(file, node)) or fact(About.FLOW, name)
            elif value and holds(target, offset) and last_name(target) == name:
                if value.type in ("initializer_list", "argument_list"):
                    value = (value.named_children or [value])[0]
                truth = NEVER if text_of(value) == "{}" else self.truth(file, value)
                # Only a constant takes its meaning from where it is assigned.
                yield self.enclosing(file, offset) if truth == ALWAYS else truth
            else:
                continue
            return

    def _returned(self, file: File, function: Node) -> Iterator[Condition]:
        for match in re.compile(r"\breturn\b").finditer(file.host.bare, function.start_byte, function.end_byte):
            statements = [one for one in down_to(function, match.start()) if one.type == "return_statement"]
            if statements and statements[-1].named_children:
                truth = self.truth(file, statements[-1].named_children[0])
                if truth == ALWAYS:
                    truth = both(self.enclosing(file, match.start()), self._not_left(file, statements[-1]))
                yield truth

    def _not_left(self, file: File, statement: Node) -> Condition:
        """That none of the `if (...) return` before a statement was taken."""
        earlier = (
            (one for one in statement.parent.named_children if one.end_byte <= statement.start_byte)
            if statement.parent
            else ()
        )
        tests = (part(one, "condition") for one in earlier if one.type == "if_statement" and "return" in text_of(one))
        return all_of(negated(self.truth(file, test)) for test in tests if test)


def _version_comparison(subject: str, sign: str, limit: str) -> Condition | None:
    """Reads `major >= 2`, `version < 200` and `device.api_version() >= clef::Version{2, 1}`."""
    number = _VERSION_NUMBER.search(limit.replace("CL_VERSION_", " "))
    if not number or not _VERSION_WORD.search(subject) or _OTHER_VERSION.search(subject) or "minor" in subject.lower():
        return None
    if number[2] is None and "major" not in subject.lower() and "{" not in limit:
        return None

    def passes(version: Version) -> bool:
        if number[2] is None:
            return COMPARISONS[sign](version[0], int(number[1]))
        return COMPARISONS[sign](version[0] * 10 + version[1], int(number[1] + number[2]))

    return version_test(passes, language_test if _LANGUAGE_WORD.search(subject) else api_from)
