"""The numeric macros and `constant` scalars of a program, and whether a build can change them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from clang.cindex import Cursor, CursorKind

from clefgen.kernels.branches import guard_macro
from clefgen.kernels.libclang import evaluate, is_invalid
from clefgen.kernels.model import Constant
from clefgen.kernels.places import Places
from clefgen.kernels.read_types import SCALARS, comment_of, unqualified
from clefgen.kernels.sources import Sources

_DEFINITION = re.compile(r"\s*(\w+)(\([^)]*\))?(.*)", re.DOTALL)
_WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")
# The macros by which a device's compiler describes itself.
_DEVICES_OWN = re.compile(r"cl_|__opencl_|__[A-Z]")
_MOST_EXPANSIONS = 200
_PROBE = "clef_value_of_"


class Constants:
    def __init__(self, sources: Sources, places: Places, defines: Mapping[str, str], fixed: Mapping[str, str]) -> None:
        """Build options may override `defines`, and not `fixed`."""
        self._places = places
        self._bodies: dict[str, set[str]] = defaultdict(set)
        self._candidates: dict[str, None] = {}
        changeable = {name.partition("(")[0] for name in defines}
        for name, value in (*defines.items(), *fixed.items()):
            self._define(f"{name} {value}")
        for file in sources.files:
            for one in file.scan.directives:
                if one.keyword == "undef":
                    changeable.update(one.argument.split()[:1])
                # A template's macro is always defined, so the files' own default for it is never read.
                elif one.keyword == "define" and fixed.keys().isdisjoint(one.argument.split()[:1]):
                    name = self._define(one.argument)
                    if not places.branches.is_always_read(file, file.line_at(one.start)) or name == guard_macro(file):
                        changeable.add(name)
        changeable.update(name for name, bodies in self._bodies.items() if len(bodies) > 1)
        self._macros = set(self._bodies)
        self._unreadable = self._with_users(name for name, all in self._bodies.items() if any(map(_may_derail, all)))

        self._variables = [one for one in places.own if one.kind == CursorKind.VAR_DECL and _is_constant(one)]
        for variable in self._variables:
            self._bodies[variable.spelling].add(places.code_of(variable))
        declared = [*places.own, *(each for one in places.own for each in _enumerators(one))]
        changeable.update(one.spelling for one in declared if places.branches_around(one))
        words = {word for bodies in self._bodies.values() for body in bodies for word in _WORD.findall(body)}
        self._changeable = self._with_users((*changeable, *filter(_DEVICES_OWN.match, words)))
        types = (one for one in declared if one.kind not in (CursorKind.VAR_DECL, CursorKind.FUNCTION_DECL))
        self._derived = self._with_users(one.spelling for one in types)
        self.all = list(self._read())
        """Their C++ names are yet to be chosen."""

    @property
    def changeable_code(self) -> set[str]:
        """The macros that the device or the build's options may turn into other code, and not just another number."""
        return (self._changeable & self._macros) - {constant.c for constant in self.all}

    def _define(self, definition: str) -> str:
        found = _DEFINITION.match(definition)
        if not found:
            return ""
        name, parameters, body = found.groups()
        self._bodies[name].add(" ".join(body.split()))
        is_list = "," in re.sub(r"\(.*\)|'.*'", "", body)
        if body.strip() and not parameters and not is_list and not re.match("_[_A-Z]", name):
            self._candidates[name] = None
        return name

    def _with_users(self, names: Iterable[str]) -> set[str]:
        """The names, with every macro and constant that leads to one of them."""
        users = defaultdict(list)
        for name, bodies in self._bodies.items():
            for word in _WORD.findall(" ".join(bodies)):
                users[word].append(name)
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += users[name]
        return found

    def _is_small(self, macro: str) -> bool:
        """Whether it expands quickly. Each of a few lines can double a macro's length."""
        pending = [macro]
        for _ in range(_MOST_EXPANSIONS):
            pending += (
                word for body in self._bodies[pending.pop()] for word in _WORD.findall(body) if word in self._macros
            )
            if not pending:
                return True
        return False

    def _read(self) -> Iterator[Constant]:
        names = [name for name in self._candidates if name not in self._unreadable and self._is_small(name)]
        # A macro that is no constant expression makes only its own line an error.
        probes = "".join(
            f"#ifdef {name}\nconstant __typeof__(({name})) {_PROBE}{index} = ({name});\n#endif\n"
            for index, name in enumerate(names)
        )
        unit = self._places.compiler.declare(probes) if names else None
        for probe in unit.cursor.get_children() if unit else ():
            if probe.kind == CursorKind.VAR_DECL and probe.spelling.startswith(_PROBE):
                yield from self._constant(names[int(probe.spelling.removeprefix(_PROBE))], probe, "")
        for variable in self._variables:
            if variable.spelling not in self._macros:
                yield from self._constant(variable.spelling, variable, comment_of(variable))

    def _constant(self, name: str, variable: Cursor, comment: str) -> Iterator[Constant]:
        scalar = SCALARS.get(unqualified(variable.type.get_canonical()))
        if scalar and scalar.c != "half" and not is_invalid(variable) and (value := evaluate(variable)) is not None:
            is_default = name in self._changeable
            yield Constant(name, name, scalar.cpp, value, comment, is_default, not is_default and name in self._derived)


def _is_constant(variable: Cursor) -> bool:
    canonical = variable.type.get_canonical()
    return "__constant" in canonical.spelling and unqualified(canonical) in SCALARS and variable.is_definition()


def _enumerators(declaration: Cursor) -> Iterable[Cursor]:
    return declaration.get_children() if declaration.kind == CursorKind.ENUM_DECL else ()


def _may_derail(body: str) -> bool:
    """Whether a macro that is no expression could keep Clang from reading the lines after it."""
    return bool(re.search(r"[;{}]|_Pragma", body)) or any(body.count(a) != body.count(b) for a, b in ("()", "[]"))
