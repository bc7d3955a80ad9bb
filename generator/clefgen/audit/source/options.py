"""What the host passes to its builds of kernels: -cl-std, -D, and #define lines in its strings."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from clefgen.audit.source.device_tests import DeviceTests
from clefgen.audit.source.files import CodeBase, has_kernel_suffix
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.kernel_text import Kernels, strings
from clefgen.audit.source.logic import ALWAYS, About, Condition, Fact, both, fact, rewritten
from clefgen.audit.source.preprocessor import LANGUAGE_MACRO, Defines, Definition, Preprocessor
from clefgen.audit.source.text import File, Unit

_OPTION = re.compile(r"(?<!\S)(?:-D ?(?P<name>[A-Za-z_]\w*)(?P<value>=\S*)?|-cl-std=(?P<language>\S*))")
_LANGUAGE = re.compile(r"CL([1-9])\.([0-9])")


class Option(NamedTuple):
    file: File
    offset: int
    spelling: str
    macro: str
    value: str
    """Empty if it is only known at run time."""


def find_options(base: CodeBase) -> Iterator[Option]:
    for file in base.files:
        if not has_kernel_suffix(file) and ("-D" in file.text or "-cl-std" in file.text):
            for start, text in strings(file.host):
                for match in _OPTION.finditer(text):
                    if match["name"]:
                        macro, value = match["name"], (match["value"] or "=1")[1:]
                    else:
                        version = _LANGUAGE.fullmatch(match["language"])
                        macro, value = LANGUAGE_MACRO, f"{version[1]}{version[2]}0" if version else ""
                    yield Option(file, start + match.start(), match[0], macro, value)


def _as_doubt(one: Fact) -> Fact:
    if one.about not in (About.FLOW, About.HINT):
        return one
    return Fact(About.DOUBT, f"it depends on `{one.text}`", one.holds)


class KernelPreprocessor(Preprocessor):
    def __init__(self, base: CodeBase, defines: Defines, kernels: Kernels, flow: Flow, tests: DeviceTests) -> None:
        super().__init__(base, defines)
        self._kernels, self._flow, self._tests = kernels, flow, tests
        self.options = list(find_options(base))
        self._preludes = [unit for unit in kernels.units.values() if unit.is_embedded and unit.macros]
        self.chosen = cache(self._chosen)

    def _chosen(self, file: File, offset: int) -> Condition:
        """When the host takes an option. Here ordinary control flow counts, as options exclude each other."""
        return both(rewritten(self._tests.enclosing(file, offset), _as_doubt), self._flow.at(file, offset))

    def _passed(self, unit: Unit, name: str) -> Iterable[Definition]:
        for option in self.options:
            if option.macro == name:
                given = fact(About.OPTION, option.spelling)
                yield Definition(option.value, both(given, self.chosen(option.file, option.offset)))
        for prelude in self._preludes:
            for macro in prelude.macros.get(name, ()) if prelude is not unit else ():
                if macro.directive.keyword == "define":
                    start = macro.directive.start
                    given = fact(About.OPTION, f"#define {name} {macro.body}")
                    yield Definition(macro.body, both(given, self.at(prelude, start), self.chosen(prelude.file, start)))

    def _emitted(self, unit: Unit, offset: int) -> Condition:
        return rewritten(self._tests.enclosing(unit.file, offset), _as_doubt) if unit.is_embedded else ALWAYS

    def _view(self, unit: Unit) -> Unit:
        return self._kernels.units.get(unit.file, unit)
