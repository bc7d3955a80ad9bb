"""Tells whether code that nothing names may be used all the same: by a library, by C++ itself or by a made-up name."""

import re
from functools import cached_property

from tree_sitter import Node

from clefgen.audit.source.index import Index, innermost, name_of
from clefgen.audit.source.syntax import part, text_of
from clefgen.audit.source.text import File

_EXPORTED = re.compile(r"extern|export|visibility|\b[A-Z][A-Z0-9_]{2,}\b")
_RUNS_BY_ITSELF = re.compile(r"\b(?:__)?(?:con|de)structor")
_PASTED = re.compile(r"\b(\w+)\s*##|(?<=##)\s*(\w+)")
_CALLED_BY_THE_LIBRARY = re.compile(
    r"c?r?(?:begin|end)|(?:try_|un)?lock\w*|(?:de)?allocate|construct|destroy|push_\w+|insert|get|data|size|await_\w+"
)
_SCOPES = ("namespace_definition", "declaration_list", "linkage_specification")


def runs_by_itself(file: File, function: Node) -> bool:
    """Whether an attribute makes it run before or after main()."""
    declarator = part(function, "declarator") or function
    return _RUNS_BY_ITSELF.search(file.host.bare, function.start_byte, declarator.start_byte) is not None


class UnnamedUses:
    def __init__(self, index: Index) -> None:
        self._index = index

    def may_call(self, file: File, nodes: list[Node], function: Node, owner: str) -> bool:
        """`owner` is the function's class, if it has one."""
        head = file.host.bare[function.start_byte : function.named_children[-1].start_byte].partition("(")[0]
        name = name_of(function)
        if _EXPORTED.search(head) or self._may_be_formed(name) or innermost(nodes, "ERROR"):
            return True
        if not owner:
            return any(one.type not in _SCOPES for one in nodes[1 : nodes.index(function)])
        without_base = re.compile(rf"(?:class|struct)\s+{owner}\s*(?:final\s*)?\{{")
        stands_alone = any(without_base.search(one.host.bare) for one in self._index.with_word(owner))
        return not stands_alone or len(self._index.functions(name)) > 1 or bool(_CALLED_BY_THE_LIBRARY.fullmatch(name))

    def may_read(self, declaration: Node | None, name: str) -> bool:
        """Anything but a text may also act when it is constructed."""
        is_text = "char" in text_of(part(declaration, "type"))
        return (
            not is_text or bool(_EXPORTED.search(text_of(declaration).partition("=")[0])) or self._may_be_formed(name)
        )

    def _may_be_formed(self, name: str) -> bool:
        """Whether ## may form the name, or the program looks it up as a string."""
        pieces = self._pasted_words
        if any(name.startswith(piece) or name.endswith(piece) for piece in pieces if len(piece) > 1):
            return True
        for first, second in ((name[:cut], name[cut:]) for cut in range(1, len(name)) if pieces):
            is_piece = first in pieces or second in pieces or first.endswith("_") or second.startswith("_")
            if is_piece and self._index.with_word(first) and self._index.with_word(second):
                return True
        looked_up = re.compile(rf'(?:dlsym|GetProcAddress)\s*\([^;"]*"{name}"')
        return any(looked_up.search(file.text) for file in self._index.with_word(name))

    @cached_property
    def _pasted_words(self) -> frozenset[str]:
        """The pieces that macros join to their arguments with ##."""
        pasting = (file.host.bare for file in self._index.files if "##" in file.text)
        return frozenset(one or other for code in pasting for one, other in _PASTED.findall(code))
