"""Tells which names end the program when they are called: surely, on a condition, or for all that can be seen."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from tree_sitter import Node

from clefgen.audit.source.index import Index, Site, class_of, declares, function_at, nodes_at, parameters_of
from clefgen.audit.source.syntax import holds, last_name, part, text_of
from clefgen.audit.source.text import File, words_in

_STOPS = re.compile(
    r"throw|(?:quick_|_)?exit|abort|terminate|errx?|ExitProcess|\w*(?:fatal|panic|abort)\w*|die|__builtin_trap", re.I
)
ASSERTS = re.compile(r"\w*(?:assert|require|ensure|verify)\w*", re.I)
REPORTS = re.compile(r"print|puts|log|err|warn|what|c_str|message|string|flush|free|release|clean", re.I)
_CALLED = re.compile(r"\b(\w+)\s*(?:<[\w:]*>)?\(|\b(throw)\b")
_KEYWORDS = frozenset({"if", "while", "for", "switch", "sizeof", "return"})
_NO_RETURN = re.compile(r"no_?return[^;{}]*\Z", re.I)
_SOUNDS_LIKE_A_STOP = re.compile(r"quit|bail|halt|kill|raise|throw|fail|unsupported|give_?up|exit|refuse", re.I)
_OPERATOR = re.compile(r"operator\s*([^\w\s(]+)")
_SET_TO = re.compile(r"\w+\s*(?:\[\w*\]\s*)?(?:\)\s*\([^()]*\)\s*)?=(?!=)([^;]*)")
_DEEPEST = 4


def called_in(text: str) -> list[str]:
    return [
        name for name in dict.fromkeys(one or other for one, other in _CALLED.findall(text)) if name not in _KEYWORDS
    ]


def only_reports(statements: Iterable[Node]) -> bool:
    """Whether they call nothing but to print and to clean up."""
    return all(_only_reports(text_of(one)) for one in statements)


def _only_reports(text: str) -> bool:
    return all(REPORTS.search(name) or _STOPS.fullmatch(name) for name in called_in(text))


class Stoppers:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.never_returns = cache(self._never_returns_uncached)
        self.may_stop = cache(self._may_stop_uncached)
        self._classes_of = cache(self._classes_of_uncached)
        self.may_refuse = cache(self._may_refuse_uncached)
        self.may_stop_unseen = cache(self._may_stop_unseen_uncached)

    def ends_in(self, expression: str) -> bool:
        """Whether it calls something that never returns."""
        return any(self.never_returns(name) for name in called_in(expression))

    def is_named_in(self, expression: str) -> bool:
        """Whether it has something that never returns, called or not, as `handler = abort` does."""
        words = (one for one in words_in(expression) if one in ("exit", "abort") or self._index.functions(one))
        return self.ends_in(expression) or any(map(self.never_returns, words))

    def stops_unless(self, name: str) -> bool | None:
        """For a helper such as require(ok, text), the truth that its first argument must have."""
        bodies = [(macro.body, re.findall(r"\w+", macro.directive.argument)[1:]) for macro in self._index.macros(name)]
        bodies += ((text_of(part(one, "body")), parameters_of(one)) for _, one in self.callables(name))
        if not bodies:
            return True if ASSERTS.fullmatch(name) or name == "CHECK" else None
        for body, parameters in bodies if self.may_stop(name) else ():
            if parameters and (
                test := re.search(rf"\bif\s*\((\s*!)?[\s(]*{parameters[0]}[\s)]*\)[\s{{]*(return)?", body)
            ):
                return bool(test[1]) != bool(test[2])
        return True if ASSERTS.fullmatch(name) and self.may_stop(name) else None

    def callables(self, name: str) -> list[Site]:
        return [*self._index.functions(name), *self._index.lambdas(name)]

    def _never_returns_uncached(self, name: str, depth: int = 0) -> bool:
        if not name or depth > _DEEPEST:
            return False
        functions, macros = self.callables(name), self._index.macros(name)
        if _STOPS.fullmatch(name) and (name != "err" or not (functions or macros)):
            return True
        if any(_NO_RETURN.search(file.host.before(at, 80)) for file, at in self._index.few_mentions(name) or ()):
            return True
        endings = [macro.body for macro in macros if not re.search(r"\bif\b|\?", macro.body)]
        for _, function in functions:
            body = part(function, "body")
            if body and body.named_children and not re.search(r"\breturn\b", text_of(body)):
                last = body.named_children[-1]
                endings += [text_of(last)] if last.type in ("expression_statement", "throw_statement") else []
        stops = [any(self.never_returns(one, depth + 1) for one in called_in(ending)) for ending in endings]
        return 0 < sum(stops) == len(functions) + len(macros)

    def _may_stop_uncached(self, name: str, depth: int = 0) -> bool:
        if name == "assert" or _STOPS.fullmatch(name):
            return True
        called = (one for body in self._index.bodies(name) for one in called_in(body)) if depth < _DEEPEST - 1 else ()
        return any(self.may_stop(one, depth + 1) for one in called)

    def _may_refuse_uncached(self, name: str, depth: int = 0) -> bool:
        """Whether a call may be there to stop the program, unlike work that stops it only if the work fails."""
        if self.never_returns(name) or self.may_stop_unseen(name, depth):
            return True
        return self.may_stop(name) and all(map(_only_reports, self._index.bodies(name)))

    def _may_stop_unseen_uncached(self, name: str, depth: int = 0) -> bool:
        """Whether a call may stop in code that is not the name's: behind a pointer, in a destructor or in a library."""
        places = (self._index.few_mentions(name) or ()) if name and depth < _DEEPEST else ()
        destructors = (function_at(file, at) for file, at in places if file.host.before(at, 4).endswith("~"))
        if any(self._body_may_stop(one) for one in destructors):
            return True
        if self._index.functions(name) or self._index.macros(name):
            return False
        if not any(_is_variable(*place) for place in places):
            return bool(_SOUNDS_LIKE_A_STOP.search(name) or _STOPS.fullmatch(name))
        targets = list(self._targets(name))
        return not targets or any(self.may_refuse(word, depth + 1) for one in targets for word in words_in(one))

    def _targets(self, variable: str) -> Iterator[str]:
        """What a variable or a parameter is set to, other than nothing."""
        for file, offset in self._index.few_mentions(variable) or ():
            if setting := _SET_TO.match(file.host.bare, offset, offset + 1000):
                yield from [] if setting[1].strip() in ("0", "NULL", "nullptr") else [setting[1]]
            elif holds(part(function := function_at(file, offset), "declarator"), offset):
                yield from (text_of(one.node) for one in self._index.passed_as(function, variable))

    def _body_may_stop(self, function: Node | None) -> bool:
        return any(map(self.may_stop, called_in(text_of(part(function, "body")))))

    def in_operator(self, expression: Node) -> bool:
        """Whether it may call an operator of the program that may stop, as `check << status` does."""
        sign = text_of(part(expression, "operator"))
        if sign not in self._stopping_operators:
            return False
        while left := part(expression, "left"):
            expression = left
        return not self._stopping_operators[sign].isdisjoint(self._classes_of(last_name(expression)))

    def _classes_of_uncached(self, name: str) -> set[str]:
        """The words that may be the class of an object, of a function's result or of what a macro makes."""
        places = self._index.few_mentions(name) or () if name else ()
        types = (word for file, at in places for word in words_in(file.host.before(at, 60))[-1:])
        return {name, *types, *(word for macro in self._index.macros(name) for word in words_in(macro.body))}

    @cached_property
    def _stopping_operators(self) -> dict[str, set[str]]:
        """By their sign, the classes of their operands."""
        found: dict[str, set[str]] = {}
        for file in (one for one in self._index.with_word("operator") if any(map(_STOPS.fullmatch, one.words))):
            for match in _OPERATOR.finditer(file.host.bare):
                function = function_at(file, match.start())
                if holds(part(function, "declarator"), match.start()) and self._body_may_stop(function):
                    head = file.host.bare[match.end() : match.end() + 200].partition(",")[0]
                    scope = words_in(file.host.before(match.start(), 60))[-1:]
                    owner = class_of(nodes_at(file, match.start()), function)
                    named = [owner] if owner else [*scope, *words_in(head.partition(")")[0])]
                    found.setdefault(match[1], set()).update(one for one in named if self._is_class(one))
        return found

    def _is_class(self, name: str) -> bool:
        declared = re.compile(rf"(?:class|struct)\s+{name}\b")
        return any(declared.search(file.host.bare) for file in self._index.with_word(name))


def _is_variable(file: File, offset: int) -> bool:
    """The grammar takes some declarations of a pointer to a function for calls, so `(*name` is enough."""
    nodes = nodes_at(file, offset)
    is_declared = declares(nodes) and nodes[-2].type not in ("function_declarator", "qualified_identifier")
    return is_declared or "".join(file.host.before(offset, 8).split()).endswith("(*")
