"""Gives each use in a kernel its condition: its own #if, and when the host builds that text."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from clefgen.audit import features
from clefgen.audit.source import kernel, kernel_atomics
from clefgen.audit.source.data_flow import Answers
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import Index, declares, nodes_at, statement_of
from clefgen.audit.source.kernel_names import Meanings
from clefgen.audit.source.kernel_text import ENTRY_POINT, Kernels
from clefgen.audit.source.kernel_variables import Variables
from clefgen.audit.source.logic import ALWAYS, NEVER, About, Condition, any_of, both, either, fact, negated, rewritten
from clefgen.audit.source.options import KernelPreprocessor
from clefgen.audit.source.text import File, Unit, words_in
from clefgen.audit.source.uses import Hit

_DEEPEST = 30
_AFTER_PROSE = re.compile(r"\b(?:a|an|the|of|to|in|as|is|with|use|\d+-(?:byte|bit))\Z")
_IN_PROSE = re.compile(r"(?:double|half|long)[-.:]")


def _is_prose(unit: Unit, offset: int) -> bool:
    """Whether a word is in a message or a text of help: "double-buffered", "for 2-byte half float"."""
    return bool(_IN_PROSE.match(unit.bare, offset) or _AFTER_PROSE.search(unit.before(offset, 40)))


class KernelScanner:
    def __init__(
        self,
        base: CodeBase,
        kernels: Kernels,
        preprocessor: KernelPreprocessor,
        flow: Flow,
        index: Index,
        answers: Answers,
    ) -> None:
        self._index, self._answers = index, answers
        self._named_by_stem = cache(self._named_by_stem_uncached)
        self.unreplaced = cache(self._unreplaced_uncached)
        self._suppliers = cache(self._suppliers_uncached)
        self._base, self._kernels, self._preprocessor, self._flow = base, kernels, preprocessor, flow
        self._known: dict[tuple[Unit, str], Condition] = {}
        self._defined: dict[str, list[tuple[Unit, int]]] = {}
        self._depth = 0
        self._meanings = Meanings(self._units_with)
        self._variables = Variables(self._meanings)
        self._is_opencl = bool(kernels.sure)

    def hits(self, unit: Unit) -> Iterator[Hit]:
        if unit in self._kernels.doubtful and not self._is_opencl:
            return
        seen = set()
        variables = self._variables.find(unit, is_outside_functions=self._is_outside_functions(unit))
        for offset, name, needs, doubt in (*kernel.find(unit), *kernel_atomics.find(unit, self._meanings), *variables):
            # 64-bit integers are everywhere, so one use stands for the others that are compiled with it.
            is_common = needs == ((features.INT64,),)
            place = (
                (unit.branch_at(offset), unit.macro_at(offset), unit.piece_at(offset), doubt)
                if is_common
                else (offset, needs)
            )
            if place not in seen and not (unit.is_embedded and _is_prose(unit, offset)):
                seen.add(place)
                is_built_in = self._is_built_in(unit, offset, name) if name.isidentifier() else ALWAYS
                doubted = fact(About.DOUBT, doubt, unit.file.place(offset)) if doubt else ALWAYS
                yield Hit(unit.file, offset, name, needs, both(self.at(unit, offset), is_built_in, doubted))
        for macro, value in self._preprocessor.defines.items():
            if macro in unit.file.words and (needs := kernel.vocabulary().get(value or "", ())):
                for offset in unit.mentions(macro):
                    yield Hit(unit.file, offset, f"-D {macro}={value}", needs, self.at(unit, offset))
        for alias, definitions in self._half_aliases.items():
            defined = any_of(when for owner, when in definitions if owner is unit) or any_of(w for _, w in definitions)
            for offset, name, needs, _ in kernel.half_values(unit, alias) if alias in unit.file.words else ():
                yield Hit(unit.file, offset, name, needs, both(self.at(unit, offset), defined))

    def _is_outside_functions(self, unit: Unit) -> bool:
        """Whether it has a kernel, or stands before the kernel of a file that includes it."""
        includers = ((self._kernels.units.get(file), at) for file, at in self._base.includers(unit.file))
        return bool(ENTRY_POINT.search(unit.bare)) or any(
            one and not one.is_embedded and ENTRY_POINT.search(one.bare, at) and not one.is_in_braces(at)
            for one, at in includers
        )

    def _is_built_in(self, unit: Unit, offset: int, name: str) -> Condition:
        """When the name is the compiler's, and the program has not defined one in its place."""
        own = [one.condition for one in self._preprocessor.definitions(unit, offset, name)]
        given = rewritten(any_of(own), lambda one: None if one.about == About.OPTION else one)
        return both(negated(given), self._suppliers(unit, name))

    def _suppliers_uncached(self, unit: Unit, name: str) -> Condition:
        """When no other file supplies the name. One that is not surely built with the unit leaves a doubt."""
        unsupplied = self.unreplaced(name)
        for other, offset in self._definitions(name):
            # The macros in the host's strings are among the unit's own definitions.
            if other is not unit and not (other.is_embedded and name in other.macros):
                missing = negated(self._preprocessor.at(other, offset))
                if not self._are_joined(unit, other):
                    doubt = fact(About.DOUBT, f"another file may supply {name}", other.file.place(offset))
                    missing = either(missing, doubt)
                elif name in other.macros and other.file in self._base.included_by(unit):
                    continue
                unsupplied = both(unsupplied, missing)
        return unsupplied

    def _unreplaced_uncached(self, name: str) -> Condition:
        """A doubt, if the host replaces the name in a text, as in `replace_all(source, "double", "float")`."""
        replaces = re.compile(rf'replace\w*\s*\([^;"]{{0,80}}"{name}"\)?\s*,', re.I)
        for file in self._index.with_word(name):
            if f'{name}"' in file.text and (match := replaces.search(file.host.code)):
                return fact(About.DOUBT, f"the host may replace {name}", file.place(match.start()))
        return ALWAYS

    def _definitions(self, name: str) -> list[tuple[Unit, int]]:
        if name not in self._defined:
            # A keyword is no function, and a file that redefines one is not built with every other.
            units = [] if name in ("double", "half", "long", "ulong") else self._units_with(name)
            macros = [(unit, one.directive) for unit in units for one in unit.macros.get(name, ())]
            self._defined[name] = [(unit, one.start) for unit, one in macros if one.keyword == "define"]
            self._defined[name] += [(unit, at) for unit in units for at in kernel.definitions_of(unit, name)]
        return self._defined[name]

    def _are_joined(self, unit: Unit, other: Unit) -> bool:
        """Whether one includes the other, a third includes both, or one statement of the host names both."""
        roots = [unit.file, *(file for file, _ in self._base.includers(unit.file))]
        if any(other.file is root or other.file in self._base.included_by(root.host) for root in roots):
            return True
        first, second = (
            {(file, statement_of(nodes_at(file, at)).start_byte) for file, at in self._index.naming(one.file)}
            for one in (unit, other)
        )
        return not first.isdisjoint(second)

    @cached_property
    def _half_aliases(self) -> dict[str, list[tuple[Unit | None, Condition]]]:
        """Each other name of half, with where and when it is given. A name for such a name counts too."""
        found: dict[str, list[tuple[Unit | None, Condition]]] = {
            macro: [(None, ALWAYS)] for macro, value in self._preprocessor.defines.items() if value == "half"
        }
        for option in self._preprocessor.options:
            if option.value == "half":
                chosen = self._preprocessor.taken(option)
                found.setdefault(option.macro, []).append((None, chosen))
        names = ["half", *found]
        for name in names:
            is_half = any_of(when for _, when in found[name]) if name != "half" else ALWAYS
            for unit in self._units_with(name):
                for offset, alias in kernel.aliases_of(unit, name):
                    when = both(is_half, self._preprocessor.at(unit, offset), self.built(unit, offset))
                    found.setdefault(alias, []).append((unit, when))
                    names += [alias] if alias not in names else []
        return found

    def _units_with(self, word: str) -> list[Unit]:
        return [unit for file in self._base.with_word(word) if (unit := self._kernels.units.get(file))]

    def at(self, unit: Unit, offset: int) -> Condition:
        compiled = self._preprocessor.at(unit, offset)
        if compiled == NEVER:
            return NEVER
        macro = unit.macro_at(offset)
        return both(compiled, self.built(unit, offset), self._remembered(unit, macro.name) if macro else ALWAYS)

    def built(self, unit: Unit, offset: int) -> Condition:
        if not unit.is_embedded:
            return self._remembered(unit, "")
        if unit.file.is_typed_kernels and (
            namespace := re.search(r"^namespace (\w+)", unit.file.host.bare, re.MULTILINE)
        ):
            places = self._typed_kernels(namespace[1])
            return any_of(self._flow.at(*place) for place in places) if places else ALWAYS
        is_doubtful = unit in self._kernels.doubtful
        doubt = fact(About.DOUBT, "the string may not be OpenCL C", unit.file.place(offset)) if is_doubtful else ALWAYS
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
        expanded = any_of(self.at(user, offset) for user in users for offset in user.mentions(macro))
        prefixes = (macro[:length] for length in range(2, len(macro)))
        if expanded == NEVER and "##" in unit.bare and not unit.file.words.isdisjoint(prefixes):
            return fact(About.DOUBT, f"## may form the name {macro}")
        return expanded

    def _loaded(self, unit: Unit) -> Condition:
        ways = self._ways_to(unit)
        first = next(ways, None)
        if first is None:
            return self._loaded_unseen(unit)
        return first if first == ALWAYS else any_of([first, any_of(ways)])

    def _named_by_stem_uncached(self, unit: Unit) -> list[tuple[File, int]]:
        """Where the host names a file without its suffix, or a variable or typed kernels that the build makes of it."""
        stem = re.sub(r"\W", "_", unit.file.path.name.partition(".")[0])
        variables = (f"{stem}_{suffix}" for suffix in ("cl", "ocl", "src", "source"))
        places = [*(place for name in variables for place in self._index.mentions(name)), *self._typed_kernels(stem)]
        for file in self._index.with_word(stem) if not places else ():
            places += ((file, match.start()) for match in re.finditer(rf'["/]{stem}"', file.host.code))
        return [(file, offset) for file, offset in places if not declares(nodes_at(file, offset))]

    def _loaded_unseen(self, unit: Unit) -> Condition:
        """When a file is built that nothing names in full."""
        if used := self._named_by_stem(unit):
            return any_of(self._flow.at(*place) for place in used)
        place = unit.file.place(0)
        if self._names_its_kernels:
            return fact(About.DOUBT, "the host names other files of kernels, and not this one", place)
        topics = self._answers.topics
        return (
            fact(About.ANSWER, f"loading {unit.file.path.name}", place, topics=topics)
            if topics and self._has_choice
            else ALWAYS
        )

    def _typed_kernels(self, namespace: str) -> list[tuple[File, int]]:
        """Where the host names the typed kernels of a namespace."""
        places = (place for place in self._index.mentions("Kernels") if not place[0].is_typed_kernels)
        return [(file, at) for file, at in places if re.search(rf"\b{namespace}::\Z", file.host.before(at))]

    @cached_property
    def _programs(self) -> list[Unit]:
        """The files of kernels that no other includes."""
        return [
            unit
            for unit in self._kernels.sure
            if not unit.is_embedded and ENTRY_POINT.search(unit.bare) and unit not in self._kernels.only_included
        ]

    @cached_property
    def _has_choice(self) -> bool:
        return len(self._programs) > 1

    @cached_property
    def _names_its_kernels(self) -> bool:
        return any(self._index.naming(unit.file) or self._named_by_stem(unit) for unit in self._programs)

    def _ways_to(self, unit: Unit) -> Iterator[Condition]:
        name = unit.file.path.name
        for other in self._units_with(max(words_in(name), key=len, default=name)):
            yield from (self.at(other, start) for start, included in other.includes if included == name)
        if unit not in self._kernels.only_included:
            for file, offset in self._index.naming(unit.file):
                # A file that the host includes among its strings may stand under an #if of theirs.
                around = self._kernels.units.get(file) if file.host.directive_at(offset) else None
                yield both(self._flow.at(file, offset), self._preprocessor.at(around, offset) if around else ALWAYS)
