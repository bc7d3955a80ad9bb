"""Works out when a line is compiled, from the #if around it and the macros that the source defines."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from clefgen.audit.capabilities import API, canonical, language_from, version_name, version_of
from clefgen.audit.origins import Version
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.logic import (
    ALWAYS,
    NEVER,
    About,
    Condition,
    any_of,
    both,
    either,
    fact,
    negated,
    rewritten,
)
from clefgen.audit.source.syntax import integer, parse, part, text_of, unwrapped
from clefgen.audit.source.text import Branch, Unit, words_in
from clefgen.audit.source.topics import names_a_vendor

Defines = Mapping[str, str | None]
"""What -D and -U say. None is for a macro that is not defined."""

LANGUAGE_MACRO = "__OPENCL_C_VERSION__"
_DEVICE_VERSION_MACRO = "__OPENCL_VERSION__"
_DEVICE_MACRO = re.compile(r"cl(?:es)?_[a-z]+_\w+|__opencl_c_\w+|__IMAGE_SUPPORT__")
_IN_KERNELS: Defines = dict.fromkeys(
    (
        "__cplusplus",
        "__CUDACC__",
        "__HIPCC__",
        "__CUDA_ARCH__",
        "__METAL_VERSION__",
        "__METAL__",
        "__METAL_MACOS__",
        "_MSC_VER",
    )
)
_IN_HOST_CODE: Defines = dict.fromkeys((LANGUAGE_MACRO, _DEVICE_VERSION_MACRO))
_VERSIONS = [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)]

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Definition(NamedTuple):
    value: str
    """Empty if it is not known."""
    condition: Condition


def number_of(version: Version) -> int:
    return version[0] * 100 + version[1] * 10


def version_test(passes: Callable[[Version], bool], at_least: Callable[[Version], Condition]) -> Condition:
    """The versions that pass, as ranges."""
    ranges = []
    for index, version in enumerate(_VERSIONS):
        if passes(version) and not (index and passes(_VERSIONS[index - 1])):
            end = next((later for later in _VERSIONS[index:] if not passes(later)), None)
            ranges.append(both(at_least(version) if index else ALWAYS, negated(at_least(end)) if end else ALWAYS))
    return any_of(ranges)


def api_from(version: Version) -> Condition:
    return fact(About.DEVICE, version_name(API, version))


def language_test(version: Version) -> Condition:
    return any_of(fact(About.DEVICE, name) for name in language_from(version))


class _Place(NamedTuple):
    unit: Unit
    offset: int


class Preprocessor:
    """One serves host code, where no macro tells of the device, and another serves kernels."""

    def __init__(self, base: CodeBase, defines: Defines) -> None:
        self._base, self.defines = base, defines
        self._in_progress: set[str] = set()
        self._entered = cache(self._entered_uncached)
        self._compiled = cache(self._compiled_uncached)

    def at(self, unit: Unit, offset: int) -> Condition:
        return self._compiled(unit, unit.branch_at(offset))

    def definitions(self, unit: Unit, offset: int, name: str) -> list[Definition]:
        """Those that may be in force at the offset."""
        passed = list(self._passed(unit, name))
        return [*self._in_source(_Place(unit, offset), name, passed), *passed]

    def _passed(self, unit: Unit, name: str) -> Iterable[Definition]:
        """What reaches the unit from outside its includes."""
        return ()

    def _emitted(self, unit: Unit, offset: int) -> Condition:
        """When the line is part of the unit's text at all."""
        return ALWAYS

    def _view(self, unit: Unit) -> Unit:
        """An included file, as this compiler sees it."""
        return unit

    def _compiled_uncached(self, unit: Unit, branch: Branch | None) -> Condition:
        entered = self._entered(unit, branch)
        return rewritten(entered, lambda one: None if one.about == About.OPTION and one.holds else one)

    def _entered_uncached(self, unit: Unit, branch: Branch | None) -> Condition:
        if branch is None:
            return ALWAYS
        condition = both(self._entered(unit, branch.outer), ALWAYS if branch.sets_default else self._test(unit, branch))
        while condition != NEVER and (branch := branch.earlier):
            condition = both(condition, negated(self._test(unit, branch)))
        return condition

    def _test(self, unit: Unit, branch: Branch) -> Condition:
        keyword, argument = branch.directive.keyword, branch.directive.argument.strip()
        if keyword == "else":
            return ALWAYS
        if keyword.endswith("def"):
            argument = f"{'!' * keyword.endswith('ndef')}defined({argument})"
        root = parse(f"#if {argument}\n#endif\n")
        expression = None if root.has_error else part(root.children[0], "condition")
        place = _Place(unit, branch.directive.start)
        return self._truth(expression, place) if expression else fact(About.SWITCH, argument)

    def _truth(self, node: Node, place: _Place) -> Condition:
        node = unwrapped(node)
        sign, left, right = text_of(part(node, "operator")), part(node, "left"), part(node, "right")
        if node.type == "preproc_defined":
            return self._macro(place, text_of(node.named_children[0]), text_of(node.named_children[0]), None)
        if sign == "!":
            return negated(self._truth(node.named_children[0], place))
        if left and right and sign in ("&&", "||"):
            return (both if sign == "&&" else either)(self._truth(left, place), self._truth(right, place))
        if left and right and sign in COMPARISONS:
            if sign == "!=":
                return negated(self._comparison(place, text_of(unwrapped(left)), "==", text_of(unwrapped(right))))
            return self._comparison(place, text_of(unwrapped(left)), sign, text_of(unwrapped(right)))
        if (number := {"true": 1, "false": 0}.get(text_of(node), integer(text_of(node)))) is not None:
            return ALWAYS if number else NEVER
        if node.type == "identifier":
            return self._macro(place, text_of(node), text_of(node), bool)
        return fact(About.SWITCH, text_of(node))

    def _comparison(self, place: _Place, left: str, sign: str, right: str) -> Condition:
        compare, text = COMPARISONS[sign], f"{left} {sign} {right}"
        first, second = _constant(left), _constant(right)
        if first is not None and second is not None:
            return ALWAYS if compare(first, second) else NEVER
        if second is not None and left.isidentifier():
            return self._macro(place, left, text, lambda value: compare(value, second))
        if first is not None and right.isidentifier():
            return self._macro(place, right, text, lambda value: compare(first, value))
        return fact(About.SWITCH, text)

    def _macro(self, place: _Place, name: str, text: str, passes: Callable[[int], bool] | None) -> Condition:
        """When the macro's value passes the test, or without a test, when it is defined."""
        unknown = fact(About.SWITCH, text)
        if name in self._in_progress:
            return unknown
        if place.unit.is_kernel and (known := self._predefined(place, name, text, passes)) is not None:
            return known
        fixed = {**(_IN_KERNELS if place.unit.is_kernel else _IN_HOST_CODE), **self.defines}
        self._in_progress.add(name)
        try:
            if (value := fixed.get(name)) is not None:
                definitions = [Definition(value, ALWAYS)]
            elif not (definitions := self.definitions(*place, name)) and name not in fixed:
                return unknown
            defined = any_of(definition.condition for definition in definitions)
            if passes is None:
                return self._as_vendor_test(place, name, defined) if value is None else defined
            cases = [both(one.condition, self._value(place, one.value, text, passes)) for one in definitions]
            return any_of([*cases, negated(defined) if passes(0) else NEVER])
        finally:
            self._in_progress.remove(name)

    @staticmethod
    def _as_vendor_test(place: _Place, name: str, defined: Condition) -> Condition:
        """A macro such as IS_AMD, which a kernel derives from its build's options, is taken to mean what it says."""
        subjects = {one.about for way in defined for one in way}
        is_derived = About.SWITCH in subjects and About.DEVICE not in subjects
        return fact(About.VENDOR, name) if place.unit.is_kernel and is_derived and names_a_vendor(name) else defined

    def _value(self, place: _Place, value: str, text: str, passes: Callable[[int], bool]) -> Condition:
        if (number := _constant(value)) is not None:
            return ALWAYS if passes(number) else NEVER
        return self._macro(place, value, text, passes) if value.isidentifier() else fact(About.SWITCH, text)

    def _predefined(
        self, place: _Place, name: str, text: str, passes: Callable[[int], bool] | None
    ) -> Condition | None:
        """The macros by which a kernel learns of its device."""
        if name not in (LANGUAGE_MACRO, _DEVICE_VERSION_MACRO):
            is_presence = passes is None or (passes(1) and not passes(0))
            return fact(About.DEVICE, canonical(name)) if is_presence and _DEVICE_MACRO.fullmatch(name) else None
        if passes is None:
            return ALWAYS
        if name == _DEVICE_VERSION_MACRO:
            return version_test(lambda version: passes(number_of(version)), api_from)
        # The language is the one that -cl-std asks for, which the device must take.
        least = next((version for version in _VERSIONS if passes(number_of(version))), None)
        if least is None:
            return NEVER
        asked = self.definitions(*place, name)
        chosen = any_of(both(one.condition, self._value(place, one.value, text, passes)) for one in asked)
        if least == _VERSIONS[0]:
            return either(chosen, fact(About.SWITCH, text))
        return both(language_test(least), chosen if asked else fact(About.SWITCH, text))

    def _in_source(self, place: _Place, name: str, passed: list[Definition]) -> Iterator[Definition]:
        headers = (file for file in self._base.included_by(place.unit) if name in file.words)
        for unit in (place.unit, *(self._view(file.host) for file in headers)):
            found: list[Definition] = []
            for directive, _, _, body in unit.macros.get(name, ()):
                if unit is place.unit and directive.end > place.offset:
                    break
                branch = unit.branch_at(directive.start)
                condition = both(self._entered(unit, branch), self._emitted(unit, directive.start))
                is_default = branch and branch.sets_default and name in words_in(branch.directive.argument)
                if directive.keyword == "undef":
                    found = [Definition(one.value, both(one.condition, negated(condition))) for one in found]
                elif is_default and passed:
                    found.append(Definition(body, both(condition, negated(any_of(one.condition for one in passed)))))
                else:
                    # A default is there to be overridden, by a build that can't be seen.
                    found.append(Definition("" if is_default and name not in self.defines else body, condition))
            yield from found


def _constant(text: str) -> int | None:
    version = version_of(text, API)
    return number_of(version) if version else integer(text)
