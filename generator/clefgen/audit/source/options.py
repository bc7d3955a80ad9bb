"""What the host passes to its builds of kernels: -cl-std, -D, and #define lines in its strings."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from tree_sitter import Node

from clefgen.audit.source.data_flow import origins
from clefgen.audit.source.definitions import Definition
from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import Index, Site, arguments_of, innermost, nodes_at
from clefgen.audit.source.kernel_text import Kernels, strings
from clefgen.audit.source.logic import ALWAYS, About, Condition, Fact, both, fact, is_about, negated, rewritten
from clefgen.audit.source.preprocessor import LANGUAGE_MACRO, Preprocessor
from clefgen.audit.source.syntax import holds, last_name, part, text_of
from clefgen.audit.source.text import File, Unit, words_in
from clefgen.audit.source.topics import names_a_vendor

_OPTION = re.compile(r"(?<!\S)(?:-D *(?P<name>[A-Za-z_]\w*)(?P<value>= ?\"[\w ]+\"|=\S*)?|-cl-std=(?P<language>\S*))")
_LANGUAGE = re.compile(r"CL([1-9])\.([0-9])")
# What is joined to a string: `" REAL`, `" TEXT_OF(REAL)`, `" + std::to_string(BITS)`.
_JOINED_MACRO = re.compile(r"[\s)]*(?:\+|<<)?\s*(?:[\w:]+\(\s*)*([A-Z_][A-Z0-9_]*)\b(?!\s*\()")
# A string that is compared or searched for is not passed.
_SOUGHT = re.compile(r"(?:[=!]=|\b(?:find|compare|starts_with)\s*\(|\bstr(?:str|n?cmp)\s*\([^()]*,)\Z")
_PROSE = re.compile(r"(?<!\S)[A-Za-z]+ [a-z]+ [a-z]+\b")
_FORMAT = re.compile(r"%[-+ #0-9.]*(?:hh?|ll?|z)?[a-zA-Z]")
_COMPUTED_NAME = re.compile(r"-D ?(?:\w*%|\w*_\s*\Z)|#define \w*%")


class Option(NamedTuple):
    file: File
    offset: int
    spelling: str
    macro: str
    value: str
    """Empty if it is only known at run time."""
    condition: Condition = ALWAYS
    """When the host's macro that gives the value is so defined."""
    undefined: str = ""
    """The macro that gives the value, if only the build defines it."""


def host_values(preprocessor: Preprocessor, file: File, offset: int, name: str, depth: int = 0) -> list[Definition]:
    """What a macro of the host may stand for in the end, without quotes."""
    given = preprocessor.defines.get(name)
    found = [Definition(given, ALWAYS)] if given is not None else preprocessor.definitions(file.host, offset, name)
    values = []
    for value, condition in found:
        inner = _JOINED_MACRO.fullmatch(value.rstrip(")")) if depth < 4 else None
        further = host_values(preprocessor, file, offset, inner[1], depth + 1) if inner else []
        values += [Definition(one.value, both(condition, one.condition)) for one in further]
        values += [] if further else [Definition(value.strip('"() '), condition)]
    return values


def _giver(file: File, start: int, text: str, end: int) -> str:
    """The host's macro that gives the value which is missing at `end` of a string."""
    if not text[end:].strip():
        joined = _JOINED_MACRO.match(file.host.bare, start + len(text))
        return joined[1] if joined else ""
    joined = _JOINED_MACRO.match(text_of(_filler(file, start, text, end)))
    return joined[1] if joined else ""


def _filler(file: File, start: int, text: str, end: int) -> Node | None:
    """The expression that is printed at `end` of a string, or joined to its end."""
    nodes = nodes_at(file, start)
    if _FORMAT.match(text, end):
        later = [one for one in arguments_of(innermost(nodes, "call_expression")) if one.start_byte > start]
        return next(iter(later[len(_FORMAT.findall(text, 0, end)) :]), None)
    joints = (one for one in reversed(nodes) if one.type == "binary_expression" and holds(part(one, "left"), start))
    joined = None if text[end:].strip() else part(next(joints, None), "right")
    return next(iter(arguments_of(joined)), None) if last_name(joined) == "to_string" else joined


def _answered(tests: DeviceTests, file: File, value: Node | None) -> list[Definition]:
    """The values of an option that follow from the device. Of a test that holds, only that is known."""
    cases = tests.values.of(file, value) if value else None
    if cases and all(isinstance(one, int) for one, _ in cases) and any(is_about(w, About.DEVICE) for _, w in cases):
        return [Definition(str(one), rewritten(when, _as_doubt)) for one, when in cases]
    truth = rewritten(tests.truth(file, value), _as_doubt) if value else ALWAYS
    is_test = is_about(truth, About.DEVICE) or is_about(truth, About.VENDOR)
    return [Definition("", truth), Definition("0", negated(truth))] if is_test else []


def option_strings(index: Index, sign: str) -> Iterator[tuple[File, int, str]]:
    """The strings with this sign of an option that may be passed to a build, as a text of help is not."""
    for file in (one for one in index.files if sign in one.text):
        for start, text in strings(file.host):
            if sign in text and not _PROSE.search(text) and not _SOUGHT.search(file.host.before(start)):
                yield file, start, text


def find_options(index: Index, preprocessor: Preprocessor, tests: DeviceTests) -> Iterator[Option]:
    for sign in ("-D", "-cl-std"):
        for file, start, text in option_strings(index, sign):
            for match in (one for one in _OPTION.finditer(text) if one[0].startswith(sign)):
                offset, macro = start + match.start(), match["name"] or LANGUAGE_MACRO
                value = (match["value"] or "=1")[1:] if match["name"] else match["language"]
                values = [Definition("" if "%" in value else value.strip('" '), ALWAYS)]
                giver = "" if values[0].value else _giver(file, start, text, match.end() - len(value))
                given = host_values(preprocessor, file, offset, giver) if giver else []
                undefined = giver if giver and not given and len(list(index.mentions(giver))) == 1 else ""
                if match["name"] and not (values[0].value or giver):
                    given = _answered(tests, file, _filler(file, start, text, match.end() - len(value)))
                for one, condition in given or values:
                    spelling = match[0].removesuffix(value) + one if one and one != value else match[0]
                    version = _LANGUAGE.fullmatch(one)
                    number = f"{version[1]}{version[2]}0" if version else ""
                    yield Option(file, offset, spelling, macro, one if match["name"] else number, condition, undefined)


def _as_doubt(one: Fact) -> Fact:
    if one.about == About.HINT and names_a_vendor(one.text):
        return Fact(About.VENDOR, one.text, one.holds, place=one.place)
    if one.about not in (About.FLOW, About.HINT, About.ANSWER):
        return one
    return Fact(About.DOUBT, f"it depends on `{one.text}`", one.holds, place=one.place)


class KernelPreprocessor(Preprocessor):
    def __init__(
        self, base: CodeBase, index: Index, host: Preprocessor, kernels: Kernels, flow: Flow, tests: DeviceTests
    ) -> None:
        super().__init__(base, host.defines)
        self.host, self._index, self._kernels, self._flow, self._tests = host, index, kernels, flow, tests
        self.options = list(find_options(index, host, tests))
        self._options_of: dict[str, list[Option]] = {}
        for option in self.options:
            self._options_of.setdefault(option.macro, []).append(option)
        self._preludes = [unit for unit in kernels.units.values() if unit.is_embedded and unit.macros]
        self.chosen = cache(self._chosen)
        self._is_named_by_host = cache(self._is_named_by_host_uncached)

    @cached_property
    def shows_its_options(self) -> bool:
        """Whether the host's source shows all that it gives its kernels: it names them, and spells out each -D."""
        is_named = any(map(self._is_taken_as_it_is, self._kernels.sure))
        builds = [call for name in ("clBuildProgram", "clCompileProgram") for call in self._builds(name)]
        given = [Site(file, one) for file, call in builds for one in arguments_of(call)[3:4]]
        texts = [site.text for one in given for site in origins(self._index, one)]
        return is_named and bool(given) and not any(map(self._is_open, texts))

    def _is_taken_as_it_is(self, unit: Unit) -> bool:
        """Whether the host has the text, or names its file or the array that `xxd -i` makes of it."""
        array = re.sub(r"\W", "_", unit.file.path.name)
        return unit.is_embedded or bool(self._index.naming(unit.file) or self._index.with_word(array))

    def _builds(self, name: str) -> Iterator[Site]:
        for file, offset in self._index.few_mentions(name) or ():
            if call := innermost(nodes_at(file, offset), "call_expression"):
                yield Site(file, call)

    def _is_open(self, text: str) -> bool:
        """Whether a part of the options comes from the build, a file or a name that is put together."""
        bare = re.sub(r'"[^"]*"', "", text)
        is_text = '"' in text or bare.strip().isidentifier()
        macros = (word for word in words_in(bare) if word.isupper() and (is_text or re.search("OPT|FLAG|DEF", word)))
        macros = (word for word in macros if not word.startswith(("CL_", "NULL")))
        is_undefined = any(not self._base.defines(word) and len(self._index.with_word(word)) < 2 for word in macros)
        return is_undefined or bool(
            _COMPUTED_NAME.search(text) or re.search(r"fread|getline|ifstream|fgets|read_?file", bare, re.I)
        )

    def _may_be_given(self, name: str) -> bool:
        """A kernel's macros come from the driver and from the host, and never from the host's build script."""
        if name.startswith(("_", "CL_", "cl_", "FP_")) or self._is_named_by_host(name):
            return True
        return not self.shows_its_options and super()._may_be_given(name)

    def _is_named_by_host_uncached(self, name: str) -> bool:
        word = re.compile(rf"{name}\b(?:(?<!\w{name})|(?<=-D{name}))")
        for file in (*self._index.with_word(name), *self._index.with_word(f"D{name}")):
            in_kernels = len(word.findall(unit.code)) if (unit := self._kernels.units.get(file)) else 0
            if len(word.findall(file.host.code)) > in_kernels:
                return True
        return False

    def _chosen(self, file: File, offset: int) -> Condition:
        """When the host takes an option. Here ordinary control flow counts, as options exclude each other."""
        return both(rewritten(self._tests.enclosing(file, offset), _as_doubt), self._flow.at(file, offset))

    def taken(self, option: Option) -> Condition:
        return both(option.condition, self.chosen(option.file, option.offset))

    def _passed(self, unit: Unit, name: str) -> Iterable[Definition]:
        for option in self._options_of.get(name, ()):
            given = fact(About.OPTION, option.spelling, option.file.place(option.offset), name)
            yield Definition(option.value, both(given, self.taken(option)))
        for prelude in self._preludes:
            for macro in prelude.macros.get(name, ()) if prelude is not unit else ():
                if macro.directive.keyword == "define":
                    start = macro.directive.start
                    given = fact(About.OPTION, f"#define {name} {macro.body}", prelude.file.place(start), name)
                    yield Definition(macro.body, both(given, self.at(prelude, start), self.chosen(prelude.file, start)))

    def _emitted(self, unit: Unit, offset: int) -> Condition:
        return rewritten(self._tests.enclosing(unit.file, offset), _as_doubt) if unit.is_embedded else ALWAYS

    def _view(self, unit: Unit) -> Unit:
        return self._kernels.units.get(unit.file, unit)
