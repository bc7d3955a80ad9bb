"""The macros for numbers by which a project switches host code on and off in plain `if` statements."""

import re
from functools import cache

from tree_sitter import Node

from clefgen.audit.source.index import Index, Site
from clefgen.audit.source.logic import ALWAYS, NEVER, About, Condition, fact
from clefgen.audit.source.preprocessor import TRUTHS, Preprocessor
from clefgen.audit.source.text import File, words_in

_ARITHMETIC = re.compile(r"[\w\s()!<>=&|+*/%-]+")
_ZERO_BY_NAME = re.compile(r"NULL|FALSE|SUCCESS|OK|NONE|ZERO|MIN|FIRST|ERR")
_OF_CONSTANTS = re.compile(r"([A-Z]\w*)\s*\([A-Z0-9_, ]+\)")
_SIZES_COMPARED = re.compile(r"sizeof\s*\(\s*(\w+)\s*\)\s*([=!]=)\s*(?:([248])|sizeof\s*\(\s*(?:cl_)?(\w+)\s*\))")
_SIZES = {"half": 2, "float": 4, "double": 8}
_LONGEST_TEST = 2000


class Settings:
    def __init__(self, index: Index, preprocessor: Preprocessor) -> None:
        self._index, self._preprocessor = index, preprocessor
        self.is_setting = cache(self._is_setting_uncached)

    def _is_setting_uncached(self, name: str, depth: int = 0) -> bool:
        """Whether a name is a macro for a number, which the source or its build sets."""
        if name in self._preprocessor.defines or name in TRUTHS or name[0].isdigit():
            return True
        if macros := self._index.macros(name):
            return depth < 4 and all(
                _ARITHMETIC.fullmatch(macro.body)
                and not macro.directive.argument.strip().startswith(f"{name}(")
                and all(self.is_setting(word, depth + 1) for word in words_in(macro.body))
                for macro in macros
            )
        if not re.fullmatch(r"(?:USE|ENABLE|DISABLE|WITH|HAVE|CONFIG)_[A-Z0-9_]+", name):
            return False
        declared = re.compile(rf"\b{name}\s*(?:=(?!=)|[,;}}])")
        return not any(declared.search(file.host.bare) for file in self._index.with_word(name))

    def truth(self, file: File, node: Node) -> Condition | None:
        """A test of macros alone is read as an #if."""
        text = Site(file, node).text[:_LONGEST_TEST]
        names = [word for word in words_in(text) if not word[0].isdigit()] if _ARITHMETIC.fullmatch(text) else []
        if names and all(self._is_macro(file, node, name) and self.is_setting(name) for name in names):
            return self._preprocessor.test(file.host, node.start_byte, " ".join(text.split()))
        if (call := _OF_CONSTANTS.fullmatch(text)) and self._is_computed_by_macros(call[1]):
            return fact(About.DOUBT, f"it depends on `{text}`", file.place(node.start_byte))
        sizes = _SIZES_COMPARED.fullmatch(text)
        return self._compared_sizes(file, node, sizes) if sizes else None

    def _is_macro(self, file: File, node: Node, name: str) -> bool:
        """A name in lower case may be a macro in one file and a variable in another."""
        return name.upper() == name or bool(
            self._index.macros(name) and self._preprocessor.definitions(file.host, node.start_byte, name)
        )

    def _is_computed_by_macros(self, name: str) -> bool:
        """Whether a macro with parameters, such as IS_ENABLED(x), names no variable and no function."""
        macros = self._index.macros(name)
        return bool(macros) and all(
            word.upper() == word or word in words_in(macro.directive.argument.partition(")")[0])
            for macro in macros
            for word in words_in(macro.body)
        )

    def _compared_sizes(self, file: File, node: Node, test: re.Match[str]) -> Condition | None:
        """Reads `sizeof(real) == 8`, where a typedef or a macro says what the type is."""
        name, wanted = test[1], _SIZES.get(test[4]) or int(test[3] or 0)
        alias = re.compile(rf"typedef\s+(\w+)\s+{name}\s*;|using\s+{name}\s*=\s*(\w+)\s*;")
        aliases = (match for one in self._index.with_word(name) for match in alias.finditer(one.host.bare))
        types = {match[1] or match[2] for match in aliases} | {macro.body for macro in self._index.macros(name)}
        sizes = {_SIZES.get(one.removeprefix("cl_")) for one in types}
        if not wanted or not sizes or None in sizes:
            return None
        if len(sizes) > 1 or self._index.is_default(name):
            return fact(About.DOUBT, f"it depends on the type {name}", file.place(node.start_byte))
        return ALWAYS if (sizes == {wanted}) == (test[2] == "==") else NEVER

    def switched_off(self, file: File, offset: int, test: str) -> str:
        """A setting in a test that is 0, unless it is one of the values that something is compared with."""
        code = test[:_LONGEST_TEST]
        names = [] if re.search(r"[=!]=", code) else [word for word in words_in(code) if word.isidentifier()]
        settings = (
            name for name in names if name.isupper() and not _ZERO_BY_NAME.search(name) and self.is_setting(name)
        )
        return next((name for name in settings if not self._preprocessor.test(file.host, offset, name)), "")
