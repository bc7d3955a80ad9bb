"""The macros for numbers by which a project switches host code on and off in plain `if` statements."""

import re
from functools import cache

from tree_sitter import Node

from clefgen.audit.source.index import Index, Site
from clefgen.audit.source.logic import Condition
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import text_of
from clefgen.audit.source.text import File, words_in

_ARITHMETIC = re.compile(r"[\w\s()!<>=&|+*/%-]+")
_ZERO_BY_NAME = re.compile(r"NULL|FALSE|SUCCESS|OK|NONE|ZERO|MIN|FIRST|ERR")
_LONGEST_TEST = 2000


class Settings:
    def __init__(self, index: Index, preprocessor: Preprocessor) -> None:
        self._index, self._preprocessor = index, preprocessor
        self.is_setting = cache(self._is_setting_uncached)

    def _is_setting_uncached(self, name: str, depth: int = 0) -> bool:
        """Whether a name is a macro for a number, which the source or its build sets."""
        if name in self._preprocessor.defines or name in ("true", "false") or name[0].isdigit():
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
        if names and all(name.upper() == name and self.is_setting(name) for name in names):
            return self._preprocessor.test(file.host, node.start_byte, " ".join(text.split()))
        return None

    def switched_off(self, file: File, node: Node) -> str:
        """A setting in a test that is 0, unless it is one of the values that something is compared with."""
        code = text_of(node)[:_LONGEST_TEST]
        names = (
            (word for word in words_in(code) if word.isupper() and word.isidentifier())
            if not re.search(r"[=!]=", code)
            else ()
        )
        settings = (name for name in names if not _ZERO_BY_NAME.search(name) and self.is_setting(name))
        return next((name for name in settings if not self._preprocessor.test(file.host, node.start_byte, name)), "")
