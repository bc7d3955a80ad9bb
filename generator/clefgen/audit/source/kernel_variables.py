"""Finds a kernel's variables that outlive its launch: static ones, and those outside any function."""

import re
from collections.abc import Iterator
from itertools import pairwise

from clefgen.audit import features
from clefgen.audit.capabilities import language_from
from clefgen.audit.source.kernel_names import BUILT_IN_TYPE, Meanings
from clefgen.audit.source.text import Unit, bracket_balance, words_in
from clefgen.audit.source.uses import Found, Needs
from clefgen.c_text import blanked

_NEEDS: Needs = (language_from((2, 0)), (features.GLOBAL_VARIABLES,))
_NAME = "a global variable"

_ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)")
_MEMBERS = re.compile(r"\b(?:struct|union|enum)\b\s*\w*\s*\{[^{}]*\}|\b(?:struct|union|enum)\s+\w+")
_DECLARATOR = re.compile(r"[\w\s*]+(?=[\[=;,])")
_STATIC_VARIABLE = re.compile(
    r"\w+\s+(?:__attribute__|struct|union|enum|[\w\s*]{1,200}+(?:[\[=;,#]|\(\(|\Z)|(?:__)?global\b)"
)
_STATEMENT = re.compile(r"\S[^;]*;?")
_BODY = re.compile(r"\)\s*\{\s*\}")
_ONLY_IN_FUNCTIONS = re.compile(r"(?:if|for|while|switch|do|return)\b|\w+\s*(?:\[[^\]]*\]\s*)?[-+*|^]?=")
_QUALIFIERS = frozenset({"static", "const", "volatile", "restrict", "global", "__global"})
_ELSEWHERE = frozenset({"constant", "__constant", "local", "__local", "sampler_t", "channel", "pipe"})
_NO_VARIABLE = frozenset({"typedef", "inline", "extern", "using", "class", "namespace", "template", "return"})
_LONGEST_DECLARATION = 400


class Variables:
    def __init__(self, meanings: Meanings) -> None:
        self._meanings = meanings

    def find(self, unit: Unit, *, is_outside_functions: bool) -> Iterator[Found]:
        """`is_outside_functions` says that the unit is known not to be included in the body of one."""
        yield from self._static(unit)
        for offset, text in _outside_functions(unit):
            is_sure = is_outside_functions if not unit.is_embedded else _is_whole(unit, offset)
            words = words_in(text.partition("=")[0])
            names_space = not {"global", "__global"}.isdisjoint(words_in(text.partition("=")[0].rpartition("*")[2]))
            if (is_sure or names_space) and "static" not in words and self._is_variable(text):
                yield offset, _NAME, _NEEDS, ""

    def _static(self, unit: Unit) -> Iterator[Found]:
        code = unit.bare
        aliases = [name for name, macros in unit.macros.items() if all(one.body == "static" for one in macros)]
        for keyword in ("static", *aliases) if "static" in unit.file.words else ():
            for offset in (at for at in unit.mentions(keyword) if _STATIC_VARIABLE.match(code, at)):
                text = code[offset + len(keyword) : offset + _LONGEST_DECLARATION]
                if macro := unit.macro_at(offset):
                    before, text = code[macro.body_start : offset], text[: macro.directive.end - offset - len(keyword)]
                    # Its user may go on with the parameters of a function.
                    text += ";" if re.match(r"\s*(?:__)?global\b[\w\s]*\Z", text) else ""
                else:
                    before = _without_directives(unit.before(offset, _LONGEST_DECLARATION))
                if self._is_variable(re.split(r"[;{}:)]", before)[-1] + " static " + text):
                    is_sure = not unit.is_embedded or _is_whole(unit, offset) or re.match(r"\s*(?:__)?global\b", text)
                    yield offset, _NAME, _NEEDS, "" if is_sure else "another string may make the variable constant"

    def _is_variable(self, declaration: str) -> bool:
        """Whether it declares one in the global address space, which is also the one if none is named."""
        declarator = _DECLARATOR.match(_MEMBERS.sub("int ", _ATTRIBUTE.sub(" ", declaration)))
        if not declarator:
            return False
        *words, name = words_in(declarator[0]) or [""]
        types = [word for word in words if word not in _QUALIFIERS]
        if not types or not name.isidentifier() or BUILT_IN_TYPE.fullmatch(name) or not _NO_VARIABLE.isdisjoint(words):
            return False
        if self._meanings.of(name):
            return False  # A macro after a struct's closing brace gives it an attribute.
        # Before a star, an address space is that of what is pointed to.
        for word in words_in(declarator[0].rpartition("*")[2])[:-1]:
            meaning = self._meanings.of(word)
            # Beside a type, a word that nothing defines may stand for `constant`.
            is_unknown = not meaning and word in types and len(types) > 1 and not BUILT_IN_TYPE.fullmatch(word)
            if is_unknown or not _ELSEWHERE.isdisjoint({word, *meaning}) or not _NO_VARIABLE.isdisjoint(meaning):
                return False
        return True


def _without_directives(text: str) -> str:
    return re.sub(r"#(?:.*\\\n)*.*", " ", text)


def _outside_functions(unit: Unit) -> list[tuple[int, str]]:
    """The statements outside all braces, with what their own braces hold left out.

    There are none in a function's fragment, and none can be told where macros open blocks.
    """
    if any(one.body.count("{") != one.body.count("}") for named in unit.macros.values() for one in named):
        return []
    edges = [*unit.outer_braces, *[len(unit.bare)] * (len(unit.outer_braces) % 2)]
    inside = ((start + 1, end - 1) for start, end in list(pairwise(edges))[::2] if end - start > 2)
    code = blanked(blanked(unit.bare, inside), ((one.start, one.end) for one in unit.directives))
    code = _BODY.sub(lambda body: ");".ljust(len(body[0])), code)
    statements = [(one.start(), " ".join(one[0].split())) for one in _STATEMENT.finditer(code)]
    is_fragment = not unit.is_embedded and any(_ONLY_IN_FUNCTIONS.match(text) for _, text in statements)
    return [] if is_fragment else [(offset, text[:_LONGEST_DECLARATION]) for offset, text in statements]


def _is_whole(unit: Unit, offset: int) -> bool:
    """Whether the string around the offset holds whole kernels."""
    start, end = unit.pieces[unit.piece_at(offset) - 1]
    return re.search(r"kernel\s+void", unit.bare[start:end]) is not None and bracket_balance(unit.bare[start:end]) == 0
