"""Reads a condition in host code as a test of the device, following the variables and functions that it names."""

import re
from functools import cache
from itertools import islice

from tree_sitter import Node

from clefgen.audit import features
from clefgen.audit.capabilities import canonical
from clefgen.audit.source.data_flow import QUOTED_CAPABILITY, QUOTED_COMMAND, QUOTED_FEATURE, Answers
from clefgen.audit.source.exits import Exits, leaves
from clefgen.audit.source.held_truths import HeldTruths
from clefgen.audit.source.index import Index, nodes_at, tree_of
from clefgen.audit.source.logic import (
    ALWAYS,
    NEVER,
    About,
    Condition,
    all_of,
    any_of,
    both,
    either,
    fact,
    is_about,
    negated,
)
from clefgen.audit.source.preprocessor import COMPARISONS, Preprocessor
from clefgen.audit.source.settings import Settings
from clefgen.audit.source.syntax import down_to, holds, last_name, part, text_of, unwrapped
from clefgen.audit.source.text import File, words_in
from clefgen.audit.source.topics import is_about_devices, names_a_vendor
from clefgen.audit.source.values import Values
from clefgen.audit.source.version_tests import version_comparison
from clefgen.audit.source.vocabulary import Vocabulary

_FALSE = re.compile(r"0[uUlL]*|false|CL_FALSE|NULL|nullptr|.*\bnpos|.*\bend\(\)|-1|[\w:]+\{\}|[\w:]+::none", re.DOTALL)
_TRUE = re.compile(r"1[uUlL]*|true|CL_TRUE")
_TRUE_IF_ABSENT = frozenset({"strcmp", "strncmp", "compare", "empty"})
_STATUS_CALL = re.compile(r"clGet\w+Info")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_PROFILE = re.compile(r'"(FULL|EMBEDDED)(?:_PROFILE)?"')
_TEST_IN_MACRO = re.compile(r"\bif\s*\(([^;{]*)\)")
_MOST_TESTS = 32
_LONGEST_TEST = 2000


def _spelling(file: File, node: Node) -> str:
    return file.host.code[node.start_byte : min(node.end_byte, node.start_byte + _LONGEST_TEST)]


def _looked_into(node: Node) -> Node | None:
    """The table of `table[key]` or `table.at(key)`."""
    if node.type == "call_expression" and last_name(node) == "at":
        return part(node, "function")
    return part(node, "argument") if node.type == "subscript_expression" else None


def _says_something(condition: Condition) -> bool:
    return bool(condition) and all(any(one.about != About.FLOW for one in way) for way in condition)


class DeviceTests:
    def __init__(
        self, index: Index, words: Vocabulary, preprocessor: Preprocessor, answers: Answers, exits: Exits
    ) -> None:
        self._index, self._words, self._preprocessor = index, words, preprocessor
        self._answers, self._exits = answers, exits
        self.values = Values(index, answers, preprocessor.defines, self.truth, self.reached)
        self._asking = {"has_feature", *words.probes, *words.name_macros}
        self._in_progress: set[tuple[str, int]] = set()
        self._truths: dict[tuple[File, int, int], Condition] = {}
        self._leaving_tests = cache(self._leaving_tests_uncached)
        self._constant = cache(self._constant_uncached)
        self._held = HeldTruths(index, answers, self)
        self._macros = Settings(index, preprocessor)
        self.probes_in = cache(self._probes_in)

    def _probes_in(self, file: File) -> bool:
        """Whether the file asks what a device has, or uses the answer."""
        asks = not file.words.isdisjoint(self._asking) or QUOTED_CAPABILITY.search(file.text) or '"cl' in file.text
        return bool(asks) or "_PROFILE" in file.text or self._answers.are_used_in(file)

    def may_ask(self, text: str) -> bool:
        """Whether a text has any word of a question to the device, or of its answer."""
        words = words_in(text)
        return bool(QUOTED_CAPABILITY.search(text) or _PROFILE.search(text) or QUOTED_COMMAND.search(text)) or not (
            self._asking.isdisjoint(words) and self._answers.names.isdisjoint(words)
        )

    def asks(self, text: str) -> bool:
        """Whether it has the question itself."""
        return bool(QUOTED_CAPABILITY.search(text)) or not self._asking.isdisjoint(words_in(text))

    def may_tell(self, file: File, node: Node) -> tuple[str, ...]:
        """The capabilities whose answers may have reached an expression."""
        return self._answers.topics_in(text_of(node), file, node.start_byte)

    def questions_in(self, file: File) -> list[int]:
        """Where the file asks what a device has, or may use the answer."""
        named = (offset for word in file.words & self._asking for offset in file.host.mentions(word))
        quoted = (match.start() for match in QUOTED_CAPABILITY.finditer(file.host.code))
        return sorted((*named, *quoted, *self._answers.uses_in(file)))

    def unread(self, file: File, node: Node, text: str) -> Condition:
        """A test whose meaning is not known."""
        place = file.place(node.start_byte)
        if _STATUS_CALL.search(text):
            return fact(About.FLOW, text, place)
        hint = fact(About.HINT, text, place) if is_about_devices(text) else None
        topics = self._answers.topics_in(text_of(node), file, node.start_byte)
        if topics and not (hint and names_a_vendor(text)):
            return fact(About.ANSWER, text, place, topics=topics)
        if off := self._macros.switched_off(file, node.start_byte, text_of(node)):
            return fact(About.DOUBT, f"`{text}` depends on {off}, which is 0", place)
        return hint or fact(About.FLOW, text, place)

    def hinted(self, file: File, node: Node, text: str) -> Condition:
        """That a test which stands for the text may be about the capabilities or answers that the text names."""
        named = map(canonical, QUOTED_CAPABILITY.findall(text))
        topics = tuple(sorted({*named, *self._answers.topics_in(text, file, node.start_byte)}))
        is_told = topics and not _STATUS_CALL.search(text)
        return (
            fact(About.ANSWER, _spelling(file, node), file.place(node.start_byte), topics=topics) if is_told else ALWAYS
        )

    def in_macro(self, file: File, offset: int, body: str) -> Condition:
        """A doubt, if the start of a macro's body has a test of the device or of a setting that is off."""
        place = file.place(offset)
        for test in _TEST_IN_MACRO.findall(body):
            if test.strip() in ("0", "false"):
                return fact(About.DOUBT, "a macro may skip it", place)
            if named := QUOTED_CAPABILITY.findall(test):
                return fact(About.ANSWER, test, place, topics=tuple(map(canonical, named)))
            if off := self._macros.switched_off(file, offset, test):
                return fact(About.DOUBT, f"a macro tests {off}, which is 0", place)
        return ALWAYS

    def reached(self, file: File, offset: int) -> Condition:
        """The tests around an offset, and that no earlier `if` of its function has left."""
        blocks = (one for one in nodes_at(file, offset) if one.type == "compound_statement")
        earlier = (test for block in blocks for end, test in self._leaving_tests(file, block) if end <= offset)
        tests = list(islice(earlier, _MOST_TESTS + 1))
        key = (file.name, offset)
        if key in self._in_progress:
            return fact(About.FLOW, file.place(offset))
        if len(tests) > _MOST_TESTS:
            return fact(About.DOUBT, f"many tests stand before {file.place(offset)}", file.place(offset))
        self._in_progress.add(key)
        try:
            return both(self.enclosing(file, offset), all_of(negated(self.truth(file, test)) for test in tests))
        finally:
            self._in_progress.remove(key)

    def _leaving_tests_uncached(self, file: File, block: Node) -> list[tuple[int, Node]]:
        """The tests of the device in a block whose branch leaves it, each with the end of its statement."""
        tests = ((one, part(one, "condition")) for one in block.named_children if leaves(part(one, "consequence")))
        return [(one.end_byte, test) for one, test in tests if test and self.may_ask(_spelling(file, test))]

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
        elif node.type in ("while_statement", "for_statement") and holds(part(node, "body"), offset):
            if (test := part(node, "condition")) and self._macros.switched_off(file, test.start_byte, text_of(test)):
                return self.truth(file, test)
        elif node.type == "case_statement":
            return self._case(file, node)
        elif node.type == "initializer_list" and (topics := QUOTED_CAPABILITY.findall(_spelling(file, node))):
            # A table's row may say what its kernel needs.
            if not any(one.type == "initializer_list" for one in node.named_children):
                return fact(About.ANSWER, topics[0], file.place(node.start_byte), topics=tuple(map(canonical, topics)))
        elif holds(_looked_into(node), offset):
            chosen = self.unread(file, node.named_children[-1], _spelling(file, node))
            return chosen if is_about(chosen, About.ANSWER) else ALWAYS
        return ALWAYS

    def _case(self, file: File, case: Node) -> Condition:
        """When a switch takes a case, or one that falls through to it."""
        body = case.parent
        subject = part(body.parent, "condition") if body else None
        if not body or not subject:
            return ALWAYS
        if self.values.of(file, subject) is None:
            return self._unread_case(file, subject, case)
        labels = [part(one, "value") for one in body.named_children if one.type == "case_statement"]
        ways = []
        current: Node | None = case
        while (
            current
            and current.named_children
            and (current == case or not (leaves(current.named_children[-1]) or self._exits.of(file, current)))
        ):
            if label := part(current, "value"):
                ways.append(self._equality(file, subject, label))
            else:
                others = [self._equality(file, subject, one) for one in labels if one]
                ways.append(None if None in others else negated(any_of(filter(None, others))))
            current = current.prev_named_sibling
        if None not in ways:
            return any_of(filter(None, ways))
        return self._unread_case(file, subject, case)

    def _unread_case(self, file: File, subject: Node, case: Node) -> Condition:
        label, name = text_of(part(case, "value")) or "default", text_of(unwrapped(subject))
        if all(word.isalnum() or word.isidentifier() for word in (name, label)) and self._macros.is_setting(name):
            if self._macros.is_setting(label):
                return self._preprocessor.test(file.host, subject.start_byte, f"{name} == {label}")
            return fact(About.SWITCH, f"{name} == {label}", file.place(subject.start_byte), name)
        return self.unread(file, subject, f"{_spelling(file, unwrapped(subject))} == {label}")

    def _equality(self, file: File, left: Node, right: Node, sign: str = "==") -> Condition | None:
        """Compares two expressions of which each can only be one of a few constants."""
        first = self.values.of(file, left)
        second = self.values.of(file, right) if first else None
        if not first or not second:
            return None
        pairs = [(one, other, both(when, also)) for one, when in first for other, also in second]
        if all(isinstance(one, int) and isinstance(other, int) for one, other, _ in pairs):
            return any_of(when for one, other, when in pairs if COMPARISONS[sign](int(one), int(other)))
        are_names = all(isinstance(one, str) and isinstance(other, str) for one, other, _ in pairs)
        return (
            any_of(when for one, other, when in pairs if one == other)
            if are_names and sign == "==" and len(pairs) > 1
            else None
        )

    def truth(self, file: File, node: Node) -> Condition:
        key = (file, node.start_byte, node.end_byte)
        if key not in self._truths:
            self._truths[key] = self._read(file, node)
        return self._truths[key]

    def _read(self, file: File, node: Node) -> Condition:
        node = unwrapped(node)
        sign, left, right = text_of(part(node, "operator")), part(node, "left"), part(node, "right")
        if (setting := self._macros.truth(file, node)) is not None:
            return setting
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
        if node.type in ("declaration", "init_declarator", "assignment_expression") and (
            value := part(node, "value") or part(node, "right")
        ):
            return self.truth(file, value)
        text = _spelling(file, node)
        if _TRUE.fullmatch(text) or (not node.named_children and _FALSE.fullmatch(text)):
            return ALWAYS if _TRUE.fullmatch(text) else NEVER
        if giver := self.values.macro_behind(file, node):
            return self.truth(*giver)
        cases = self.values.of(file, node)
        if cases and all(isinstance(value, int) for value, _ in cases):
            return any_of(when for value, when in cases if value)
        if known := self._operand(file, node):
            return known
        # `!nvidia_name.empty()` speaks for NVIDIA.
        return (
            negated(self.unread(file, node, f"!{text}"))
            if last_name(node) == "empty"
            else self.unread(file, node, text)
        )

    def _comparison(self, file: File, left: Node, sign: str, right: Node) -> Condition:
        if sign == "!=":
            return negated(self._comparison(file, left, "==", right))
        if (compared := self._equality(file, left, right, sign)) is not None:
            return compared
        for subject, way, limit in ((left, sign, right), (right, _MIRRORED.get(sign, sign), left)):
            other = _spelling(file, limit)
            if (versions := version_comparison(_spelling(file, subject), way, other)) is not None:
                return versions
            is_false, is_true = _FALSE.fullmatch(other), _TRUE.fullmatch(other)
            if (is_false or is_true or way in (">", ">=")) and (truth := self._operand(file, subject)):
                if is_false and way in ("==", "<=", ">"):
                    return truth if way == ">" else negated(truth)
                # A number that isn't 0 need not be 1, unless it is the result of a test.
                if is_true and way in ("==", ">=", "<") and (other != "1" or not is_about(truth, About.ANSWER)):
                    return negated(truth) if way == "<" else truth
                if way in (">", ">="):
                    return both(truth, fact(About.FLOW, f"{_spelling(file, subject)} {way} {other}"))
        if sign == "==" and text_of(part(left, "operator")) == "&" and (bits := self._operand(file, right)):
            return bits
        return self.unread(file, left.parent or left, f"{_spelling(file, left)} {sign} {_spelling(file, right)}")

    def _operand(self, file: File, node: Node) -> Condition | None:
        """When a value is other than zero, if that tells of the device."""
        name = last_name(node)
        if _STATUS_CALL.search(name):
            return None
        if named := self.capabilities(file, node):
            return negated(named) if name in _TRUE_IF_ABSENT else named
        if node.type == "assignment_expression" and (value := part(node, "right")):
            return self._operand(file, unwrapped(value))
        if len(macros := self._index.macros(name) if name in self._answers.names else []) == 1:
            return _in_macro(macros[0].body)
        if node.type == "binary_expression" and text_of(part(node, "operator")) in ("&", "*"):
            known = [truth for side in node.named_children if (truth := self._operand(file, unwrapped(side)))]
            return all_of(known) if known else None
        if name in ("value", "value_or", "has_value") and (holder := part(node, "function", "argument")):
            return self._operand(file, holder)
        if node.type == "identifier" and name in self._words.commands:
            return self._having(self._words.c[name][0])
        truth = self._held.of(file, node, name) if self._answers.may_be_in(name, file, node.start_byte) else NEVER
        return truth if _says_something(truth) else None

    def capabilities(self, file: File, node: Node) -> Condition | None:
        """What an expression asks about by name."""
        text = _spelling(file, node)
        words = words_in(text)
        names = {self._words.probes[word] for word in words if word in self._words.probes}
        names.update(map(canonical, QUOTED_CAPABILITY.findall(text)))
        names.update(canonical(f"__opencl_c_{name}") for name in QUOTED_FEATURE.findall(text))
        found = [fact(About.DEVICE, name) for name in sorted(names)]
        found += (
            self._having(self._words.c[one][0])
            for one in QUOTED_COMMAND.findall(text)
            if one in self._words.c and not last_name(node).startswith(("check", "CHECK"))
        )
        # Code takes the full profile for a sign of 64-bit integers.
        full = fact(About.DEVICE, features.INT64)
        found += (full if profile == "FULL" else negated(full) for profile in _PROFILE.findall(text))
        if not found and (arguments := part(node, "arguments")):
            constants = (last_name(argument) for argument in arguments.named_children)
            held = (name for name in constants if name in self._answers.names or name in self._words.name_macros)
            found = [truth for name in held if (truth := self._constant(name))]
        return all_of(found) if found else None

    @staticmethod
    def _having(choice: tuple[str, ...]) -> Condition:
        return any_of(fact(About.DEVICE, name) for name in choice)

    def _constant_uncached(self, name: str) -> Condition:
        """The extension whose name a constant or a macro holds."""
        if extension := self._words.name_macros.get(name):
            return fact(About.DEVICE, extension)
        holding = re.compile(rf"{name}(?<!\w{name})(?:\[\])?\s*[={{(]?\s*{QUOTED_CAPABILITY.pattern}")
        held = (match[1] for file in self.asking_with(name) for match in holding.finditer(file.host.code))
        return any_of(fact(About.DEVICE, canonical(extension)) for extension in held)

    def asking_with(self, word: str) -> list[File]:
        return [file for file in self._index.with_word(word) if self.probes_in(file)]


def _in_macro(body: str) -> Condition | None:
    """Reads `#define HAS_DOUBLES(d) has(d, "cl_khr_fp64")`."""
    names = QUOTED_CAPABILITY.findall(body)
    is_plain = len(names) == 1 and not re.search(r"!(?!=)|==|&&|\|\||\?|cmp", body)
    return fact(About.DEVICE, canonical(names[0])) if is_plain else None
