"""Works out when a line is compiled, from the #if around it and the macros that the source defines."""

import operator
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from ctypes import c_int64
from functools import cache, lru_cache
from typing import NamedTuple

from tree_sitter import Node

from clefgen.audit import features, vendors
from clefgen.audit.capabilities import API, canonical, language_from, version_name, version_of
from clefgen.audit.origins import Version
from clefgen.audit.source.definitions import MOST_SETTINGS, Definition, Setting, in_force, unread_setting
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
    is_about,
    negated,
    rewritten,
)
from clefgen.audit.source.syntax import integer, parse, part, text_of, unwrapped
from clefgen.audit.source.text import Branch, File, Macro, Unit, words_in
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
        "__NVCC__",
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

TRUTHS = {"true": 1, "false": 0, "CL_TRUE": 1, "CL_FALSE": 0}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "/": lambda one, other: int(one / other) if other else 0,
    "%": lambda one, other: one - int(one / other) * other if other else 0,
    "<<": lambda one, other: one << (other & 63),
    ">>": lambda one, other: one >> (other & 63),
}
_TARGET_MACROS = ("CL_TARGET_OPENCL_VERSION", "CL_HPP_TARGET_OPENCL_VERSION")
_HAS_BUILT_IN = re.compile(r"__has_builtin\s*\(\s*(\w+)\s*\)")
_ABOUT_HARDWARE = re.compile(r"vendor|platform|device|gpu|arch", re.I)
_UNSIGNED = re.compile(r"\b[0-9]\w*[uU]")
_MOST_INCLUDERS = 16
_MOST_VISITS = 3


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

    def switch(self, text: str, macro: str = "") -> Condition:
        """A test that the source doesn't decide."""
        names = (word for word in words_in(text) if word.isidentifier() and word != "defined")
        return fact(About.SWITCH, text, self.unit.file.place(self.offset), macro or next(names, ""))


@lru_cache(maxsize=4096)
def _expression(text: str) -> Node | None:
    root = parse(f"#if {text}\n#endif\n")
    return None if root.has_error else part(root.children[0], "condition")


class Preprocessor:
    """One serves host code, where no macro tells of the device, and another serves kernels."""

    def __init__(self, base: CodeBase, defines: Defines) -> None:
        self._base, self.defines = base, defines
        self._in_progress: set[str] = set()
        self._inheriting: set[Unit] = set()
        self._failed: dict[tuple[Unit, Branch], Condition] = {}
        self._inherited = cache(self._inherited_uncached)
        self._is_commented_out = cache(self._is_commented_out_uncached)
        self._entered = cache(self._entered_uncached)
        self._compiled = cache(self._compiled_uncached)

    def at(self, unit: Unit, offset: int) -> Condition:
        return self._compiled(unit, unit.branch_at(offset))

    def test(self, unit: Unit, offset: int, text: str) -> Condition:
        """When `#if text` would hold at the offset."""
        expression, place = _expression(text), _Place(unit, offset)
        return self._truth(expression, place) if expression else place.switch(text)

    def definitions(self, unit: Unit, offset: int, name: str) -> list[Definition]:
        """Those that may be in force at the offset."""
        # A macro's body is read where it is used, and the host joins its strings in any order.
        is_read_later = unit.macro_at(offset) is not None or unit.is_embedded
        outside = [*self._inherited(unit, name), *self._passed(unit, name)]
        return self._in_force(self._settings(unit, name, offset, with_later_headers=is_read_later), name, outside)

    def _inherited_uncached(self, unit: Unit, name: str) -> list[Definition]:
        """What the files that include the unit define before they do, if they agree."""
        includers = self._base.includers(unit.file) if self._base.defines(name) else []
        if unit in self._inheriting or len(includers) > _MOST_INCLUDERS:
            return []
        self._inheriting.add(unit)
        try:
            found = [self._before(self._view(file.host), offset, name, unit) for file, offset in includers]
        finally:
            self._inheriting.remove(unit)
        return found[0] if found and all(one == found[0] for one in found) else []

    def _before(self, includer: Unit, offset: int, name: str, unit: Unit) -> list[Definition]:
        return self._in_force(
            self._settings(includer, name, offset, but=unit.file), name, self._inherited(includer, name)
        )

    def _may_be_given(self, name: str) -> bool:
        """Whether a build that can't be seen may define the macro. One that is commented out is set by editing."""
        return not self._is_commented_out(name)

    def _is_commented_out_uncached(self, name: str) -> bool:
        line = re.compile(rf"^[ \t]*(?://|/\*)[ \t]*#[ \t]*(?:define|undef)[ \t]+{name}\b", re.MULTILINE)
        return any(line.search(file.text) for file in self._base.with_word(name)[:_MOST_INCLUDERS])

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
        return both(condition, self._passed_over(unit, branch.earlier)) if condition else NEVER

    def _passed_over(self, unit: Unit, branch: Branch | None) -> Condition:
        """When the tests fail, from the #if down to this branch."""
        unread = []
        while branch and (unit, branch) not in self._failed:
            unread.append(branch)
            branch = branch.earlier
        failed = self._failed[unit, branch] if branch else ALWAYS
        for one in reversed(unread):
            failed = self._failed[unit, one] = failed and both(failed, negated(self._test(unit, one)))
        return failed

    def _test(self, unit: Unit, branch: Branch) -> Condition:
        keyword, argument = branch.directive.keyword, branch.directive.argument.strip()
        if keyword == "else":
            return ALWAYS
        if keyword.endswith("def"):
            argument = f"{'!' * keyword.endswith('ndef')}defined({argument})"
        return self.test(unit, branch.directive.start, argument)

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
                return negated(self._comparison(place, unwrapped(left), "==", unwrapped(right)))
            return self._comparison(place, unwrapped(left), sign, unwrapped(right))
        text = text_of(node)
        if node.type == "identifier" and text not in TRUTHS:
            return self._macro(place, text, text, bool)
        if (number := self._fixed(place, node)) is not None:
            return ALWAYS if number else NEVER
        if (built_in := _HAS_BUILT_IN.fullmatch(text)) and (compiler := vendors.for_built_in(built_in[1])):
            return fact(About.DEVICE, compiler)
        return place.switch(text)

    def _comparison(self, place: _Place, left: Node, sign: str, right: Node) -> Condition:
        compared, text = self._compared(place, left, sign, right), f"{text_of(left)} {sign} {text_of(right)}"
        # In a kernel, `PLATFORM == NVIDIA` is taken to mean what it says.
        if place.unit.is_kernel and sign == "==" and is_about(compared, About.SWITCH) and names_a_vendor(text):
            return fact(About.VENDOR, text, place.unit.file.place(place.offset), text_of(left))
        return compared

    def _compared(self, place: _Place, left: Node, sign: str, right: Node) -> Condition:
        compare, text = COMPARISONS[sign], f"{text_of(left)} {sign} {text_of(right)}"
        first, second = self._fixed(place, left), self._fixed(place, right)
        if first is not None and second is not None:
            return ALWAYS if compare(first, second) else NEVER
        if second is not None and left.type == "identifier":
            return self._macro(place, text_of(left), text, lambda value: compare(value, second))
        if first is not None and right.type == "identifier":
            return self._macro(place, text_of(right), text, lambda value: compare(first, value))
        return place.switch(text)

    def _fixed(self, place: _Place, node: Node | None) -> int | None:
        """The value of an expression, if it has but one."""
        if node is None:
            return None
        node = unwrapped(node)
        text, sign = text_of(node), text_of(part(node, "operator"))
        if (number := _constant(text)) is not None:
            return number
        if node.type == "binary_expression" and sign in _ARITHMETIC:
            left, right = self._fixed(place, part(node, "left")), self._fixed(place, part(node, "right"))
            number = None if left is None or right is None else c_int64(_ARITHMETIC[sign](left, right)).value
            return None if number and number < 0 and _UNSIGNED.search(text) else number
        if node.type == "unary_expression" and sign == "-":
            return None if (number := self._fixed(place, part(node, "argument"))) is None else -number
        if node.type != "identifier" or text in self._in_progress or text.startswith(("__", "cl_")):
            return None
        self._in_progress.add(text)
        try:
            if (given := self.defines.get(text)) is not None:
                return self._fixed(place, _expression(given))
            found = self.definitions(*place, text)
            if not found and (text in self.defines or not self._may_be_given(text)):
                return 0
            is_single = len(found) == 1 and found[0].condition == ALWAYS
            return self._fixed(place, _expression(found[0].value)) if is_single else None
        finally:
            self._in_progress.remove(text)

    def _macro(self, place: _Place, name: str, text: str, passes: Callable[[int], bool] | None) -> Condition:
        """When the macro's value passes the test, or without a test, when it is defined."""
        unknown = place.switch(text, name)
        if name in self._in_progress:
            return unknown
        if place.unit.is_kernel and (known := self._predefined(place, name, text, passes)) is not None:
            return known
        if (
            not place.unit.is_kernel
            and name not in self.defines
            and (known := self._in_headers(place, name)) is not None
        ):
            return known
        fixed = {**(_IN_KERNELS if place.unit.is_kernel else _IN_HOST_CODE), **self.defines}
        self._in_progress.add(name)
        try:
            if (value := fixed.get(name)) is not None:
                definitions = [Definition(value, ALWAYS)]
            elif not (definitions := self.definitions(*place, name)) and name not in fixed and self._may_be_given(name):
                return self._undecided(place, name, text, passes)
            defined = any_of(definition.condition for definition in definitions)
            if passes is None:
                return self._as_vendor_test(place, name, defined) if value is None else defined
            cases = [both(one.condition, self._value(place, one.value, text, passes, name)) for one in definitions]
            return any_of([*cases, negated(defined) if passes(0) else NEVER])
        finally:
            self._in_progress.remove(name)

    @staticmethod
    def _undecided(place: _Place, name: str, text: str, passes: Callable[[int], bool] | None) -> Condition:
        """A macro such as IS_AMD, which a kernel's build is given, is taken to mean what it says. So is __APPLE__."""
        is_vendor_s = (place.unit.is_kernel or name == "__APPLE__") and passes in (None, bool) and names_a_vendor(name)
        if is_vendor_s and not re.match(r"NO|DISABLE|WITHOUT", name):
            return fact(About.VENDOR, name, place.unit.file.place(place.offset), name)
        return place.switch(text, name)

    @staticmethod
    def _as_vendor_test(place: _Place, name: str, defined: Condition) -> Condition:
        """The same for one that a kernel derives from a test of its hardware, as of VENDOR_ID."""
        is_derived = (
            not is_about(defined, About.DEVICE)
            and is_about(defined, About.SWITCH)
            and all(
                any(one.holds and (_ABOUT_HARDWARE.search(one.text) or names_a_vendor(one.text)) for one in way)
                for way in defined
            )
        )
        if place.unit.is_kernel and is_derived and names_a_vendor(name):
            return fact(About.VENDOR, name, place.unit.file.place(place.offset), name)
        return defined

    def _value(self, place: _Place, value: str, text: str, passes: Callable[[int], bool], name: str = "") -> Condition:
        expression = _expression(value) if value else None
        if (number := self._fixed(place, expression)) is not None:
            return ALWAYS if passes(number) else NEVER
        if value.isidentifier():
            return self._macro(place, value, text, passes)
        if expression and passes is bool:
            return self._truth(expression, place)
        return place.switch(text, name)

    def _in_headers(self, place: _Place, name: str) -> Condition | None:
        """Khronos's headers define CL_VERSION_2_0 and its like up to the version that the code targets."""
        version = version_of(name, API)
        for macro in _TARGET_MACROS if version else ():
            if version and (target := self._fixed(place, _expression(macro))):
                return ALWAYS if number_of(version) <= target else NEVER
        return None

    def _predefined(
        self, place: _Place, name: str, text: str, passes: Callable[[int], bool] | None
    ) -> Condition | None:
        """The macros by which a kernel learns of its device."""
        if name not in (LANGUAGE_MACRO, _DEVICE_VERSION_MACRO):
            is_presence = passes is None or (passes(1) and not passes(0))
            if is_presence and name == "__EMBEDDED_PROFILE__":
                return negated(fact(About.DEVICE, features.INT64))
            if is_presence and (compiler := vendors.for_macro(name)):
                return fact(About.DEVICE, compiler)
            if is_presence and name == "__has_builtin":
                return ALWAYS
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
            return either(chosen, place.switch(text))
        return both(language_test(least), chosen if asked else place.switch(text))

    def _settings(
        self, unit: Unit, name: str, end: int, *, but: File | None = None, with_later_headers: bool = False
    ) -> Iterator[Setting]:
        """Each #define and #undef of the name before `end`, in the order in which the compiler meets them."""
        visits: dict[File | None, list[Condition]] = {unit.file: [ALWAYS], but: [ALWAYS]}

        def walk(current: Unit, included: Condition) -> Iterator[Setting]:
            macros = current.macros.get(name, [])
            count = bisect_left(macros, end, key=lambda one: one.directive.start) if current is unit else len(macros)
            if count > MOST_SETTINGS:
                yield unread_setting(current, macros[0])
            named, leading = self._base.headers_of(current), self._base.leading_to(name)
            headers = [
                (at, file) for file in sorted(named.keys() & leading, key=lambda f: f.name) for at in named[file]
            ]
            last = macros[max(0, count - MOST_SETTINGS) : count]
            steps: list[tuple[int, Macro | File]] = [*((one.directive.start, one) for one in last), *headers]
            for offset, step in sorted(steps, key=lambda step: step[0]):
                is_later = current is unit and (offset >= end if isinstance(step, File) else step.directive.end > end)
                if is_later and not (with_later_headers and isinstance(step, File)):
                    continue
                branch = current.branch_at(offset)
                condition = both(included, self._entered(current, branch), self._emitted(current, offset))
                if isinstance(step, Macro):
                    if step.directive.keyword == "undef" and f'pop_macro("{name}")' in current.code:
                        condition = both(
                            condition, fact(About.DOUBT, f"pop_macro may restore {name}", current.file.place(offset))
                        )
                    is_default = branch and branch.sets_default and name in words_in(branch.directive.argument)
                    yield Setting(step, condition, bool(is_default))
                elif condition != NEVER:
                    earlier = visits.setdefault(step, [])
                    if ALWAYS not in earlier and condition not in earlier and len(earlier) < _MOST_VISITS:
                        earlier.append(condition)
                        yield from walk(self._view(step.host), condition)

        return walk(unit, ALWAYS)

    def _in_force(self, settings: Iterable[Setting], name: str, outside: list[Definition]) -> list[Definition]:
        return in_force(
            settings, outside, lambda: not outside and name not in self.defines and self._may_be_given(name)
        )


def _constant(text: str) -> int | None:
    if text.startswith("-"):
        return None if (number := integer(text[1:])) is None else -number
    version = version_of(text, API)
    return number_of(version) if version else TRUTHS.get(text, integer(text))
