"""Gives each use in a kernel its condition: its own #if, and when the host builds that text."""

import re
from collections.abc import Iterator
from functools import cached_property

from clefgen.audit import features
from clefgen.audit.capabilities import LANGUAGE, version_name
from clefgen.audit.source import kernel
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.kernel_text import Kernels, strings
from clefgen.audit.source.logic import ALWAYS, NEVER, About, Condition, any_of, both, fact, negated
from clefgen.audit.source.options import KernelPreprocessor
from clefgen.audit.source.preprocessor import LANGUAGE_MACRO
from clefgen.audit.source.text import File, Unit, words_in
from clefgen.audit.source.uses import Hit

_DEEPEST = 30
_IN_PROSE = re.compile(r"(?:double|half|long)[-.:]")


class KernelScanner:
    def __init__(self, base: CodeBase, kernels: Kernels, preprocessor: KernelPreprocessor, flow: Flow) -> None:
        self._base, self._kernels, self._preprocessor, self._flow = base, kernels, preprocessor, flow
        self._known: dict[tuple[Unit, str], Condition] = {}
        self._depth = 0
        self._is_opencl = bool(kernels.sure)

    def hits(self, unit: Unit) -> Iterator[Hit]:
        if unit in self._kernels.doubtful and not self._is_opencl:
            return
        seen = set()
        for offset, name, needs, doubt in kernel.find(unit):
            # 64-bit integers are everywhere, and nearly every device has them.
            place = (
                (unit.branch_at(offset), unit.macro_at(offset)) if needs == ((features.INT64,),) else (offset, needs)
            )
            if place not in seen and not (unit.is_embedded and _IN_PROSE.match(unit.bare, offset)):
                seen.add(place)
                own = (
                    any_of(one.condition for one in self._preprocessor.definitions(unit, offset, name))
                    if name.isidentifier()
                    else NEVER
                )
                doubted = fact(About.DOUBT, doubt) if doubt else ALWAYS
                yield Hit(unit.file, offset, name, needs, both(self._at(unit, offset), negated(own), doubted))
        for macro, value in self._preprocessor.defines.items():
            if macro in unit.file.words and (needs := kernel.vocabulary().get(value or "", ())):
                for offset in unit.mentions(macro):
                    yield Hit(unit.file, offset, f"-D {macro}={value}", needs, self._at(unit, offset))
        for alias, definitions in self._half_aliases.items():
            defined = any_of(when for owner, when in definitions if owner is unit) or any_of(w for _, w in definitions)
            for offset, name, needs, _ in kernel.half_values(unit, alias) if alias in unit.file.words else ():
                yield Hit(unit.file, offset, name, needs, both(self._at(unit, offset), defined))

    def host_hits(self) -> Iterator[Hit]:
        """Those of the host's options, and of the strings that it may splice into kernels."""
        splicing = {option.file for option in self._preprocessor.options if not option.value}
        splicing |= {unit.file for unit in self._kernels.sure if unit.is_embedded}
        for file in self._base.files if self._is_opencl else ():
            yield from self._type_names(file) if file in splicing else ()
        for file, offset, spelling, macro, value in self._preprocessor.options:
            if macro == LANGUAGE_MACRO and value:
                language = version_name(LANGUAGE, (int(value[0]), int(value[1])))
                yield Hit(file, offset, spelling, ((language,),), self._preprocessor.chosen(file, offset))
            elif self._is_opencl and (needs := kernel.vocabulary().get(value)):
                yield Hit(file, offset, spelling, needs, self._preprocessor.chosen(file, offset))

    def _type_names(self, file: File) -> Iterator[Hit]:
        """A string that is only a type's name, beside kernels, may be spliced into one."""
        for start, text in strings(file.host):
            if (name := text.strip()).startswith(("double", "half")) and (needs := kernel.vocabulary().get(name)):
                doubt = fact(About.DOUBT, "the string may become part of a kernel")
                yield Hit(file, start, f'"{name}"', needs, both(self._flow.at(file, start), doubt))

    @cached_property
    def _half_aliases(self) -> dict[str, list[tuple[Unit | None, Condition]]]:
        """Each other name of half, with where and when it is given. A name for such a name counts too."""
        found: dict[str, list[tuple[Unit | None, Condition]]] = {
            macro: [(None, ALWAYS)] for macro, value in self._preprocessor.defines.items() if value == "half"
        }
        for option in self._preprocessor.options:
            if option.value == "half":
                chosen = self._preprocessor.chosen(option.file, option.offset)
                found.setdefault(option.macro, []).append((None, chosen))
        names = ["half", *found]
        for name in names:
            is_half = any_of(when for _, when in found[name]) if name != "half" else ALWAYS
            for unit in self._units_with(name):
                for offset, alias in kernel.aliases_of(unit, name):
                    when = both(is_half, self._preprocessor.at(unit, offset), self._built(unit, offset))
                    found.setdefault(alias, []).append((unit, when))
                    names += [alias] if alias not in names else []
        return found

    def _units_with(self, word: str) -> list[Unit]:
        return [unit for file in self._base.with_word(word) if (unit := self._kernels.units.get(file))]

    def _at(self, unit: Unit, offset: int) -> Condition:
        compiled = self._preprocessor.at(unit, offset)
        if compiled == NEVER:
            return NEVER
        macro = unit.macro_at(offset)
        return both(compiled, self._built(unit, offset), self._remembered(unit, macro.name) if macro else ALWAYS)

    def _built(self, unit: Unit, offset: int) -> Condition:
        if not unit.is_embedded:
            return self._remembered(unit, "")
        is_doubtful = unit in self._kernels.doubtful
        doubt = fact(About.DOUBT, "the string may not be OpenCL C") if is_doubtful else ALWAYS
        return both(self._flow.at(unit.file, offset), doubt)

    def _remembered(self, unit: Unit, macro: str) -> Condition:
        """When a macro of the unit is expanded, or without one, when the unit is built. In a cycle, always."""
        if (unit, macro) not in self._known and self._depth < _DEEPEST:
            self._known[unit, macro] = ALWAYS
            self._depth += 1
            try:
                self._known[unit, macro] = self._expanded(unit, macro) if macro else self._loaded(unit)
            finally:
                self._depth -= 1
        return self._known.get((unit, macro), ALWAYS)

    def _expanded(self, unit: Unit, macro: str) -> Condition:
        """A file that defines the macro for itself uses its own."""
        users = (other for other in self._units_with(macro) if other is unit or macro not in other.macros)
        expanded = any_of(self._at(user, offset) for user in users for offset in user.mentions(macro))
        prefixes = (macro[:length] for length in range(2, len(macro)))
        if expanded == NEVER and "##" in unit.bare and not unit.file.words.isdisjoint(prefixes):
            return fact(About.DOUBT, f"## may form the name {macro}")
        return expanded

    def _loaded(self, unit: Unit) -> Condition:
        """A file that nothing names is loaded in a way that can't be seen."""
        ways = self._ways_to(unit)
        first = next(ways, ALWAYS)
        return first if first == ALWAYS else any_of([first, any_of(ways)])

    def _ways_to(self, unit: Unit) -> Iterator[Condition]:
        name = unit.file.path.name
        for other in self._units_with(max(words_in(name), key=len, default=name)):
            yield from (self._at(other, start) for start, included in other.includes if included == name)
        if unit not in self._kernels.only_included:
            yield from self._flow.naming(unit.file)
