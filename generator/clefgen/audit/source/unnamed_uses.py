"""Tells whether code that nothing names may be used all the same: by a library, by C++ itself or by a made-up name."""

import re
from enum import StrEnum
from functools import cache, cached_property

from tree_sitter import Node

from clefgen.audit.source.files import is_compiled_alone
from clefgen.audit.source.index import Index, declares, innermost, name_of, nodes_at
from clefgen.audit.source.logic import ALWAYS, NEVER, About, Condition, fact
from clefgen.audit.source.syntax import part, text_of
from clefgen.audit.source.text import File

PRODUCT_FLAGS = "--source-is program or --source-is library"

_EXPORTED = re.compile(r"extern|export|visibility|\b[A-Z][A-Z0-9_]{2,}\b")
_RUNS_BY_ITSELF = re.compile(r"\b(?:__)?(?:con|de)structor")
_PASTED = re.compile(r"\b(\w+)\s*##|(?<=##)\s*(\w+)")
_CALLED_BY_THE_LIBRARY = re.compile(
    r"c?r?(?:begin|end)|(?:try_|un)?lock\w*|(?:de)?allocate|construct|destroy|push_\w+|insert|get|data|size|await_\w+"
    r"|swap|hash_value|(?:to|from)_json|serialize|format_as|PrintTo|\w+_"
)
_SCOPES = ("namespace_definition", "declaration_list", "linkage_specification")
_BESIDE_A_LIBRARY = re.compile(r"(?<![a-z])(?:example|sample|demo|(?:unit|self)?test|tutorial|tool|bench|fuzz)", re.I)
_LOADER = frozenset({"dlsym", "GetProcAddress"})
_FORWARDS = re.compile(r"\{[^;]*\bcl[A-Z]\w*\s*\([^;]*;\s*\}")
_LOOKED_UP = re.compile(r'(?:dlsym|GetProcAddress)\s*\([^;"]*"(\w+)"')


class Product(StrEnum):
    """What the source is built into."""

    PROGRAM = "program"
    """What nothing names is never used."""
    LIBRARY = "library"
    """Its users may name anything."""


def runs_by_itself(file: File, function: Node) -> bool:
    """Whether an attribute makes it run before or after main()."""
    declarator = part(function, "declarator") or function
    return _RUNS_BY_ITSELF.search(file.host.bare, function.start_byte, declarator.start_byte) is not None


def _is_example_of(example: File, file: File) -> bool:
    return any(map(_BESIDE_A_LIBRARY.search, set(example.path.parts).difference(file.path.parts)))


class UnnamedUses:
    def __init__(self, index: Index, product: Product | None) -> None:
        """`product` is None for code that has a main() and may be a library all the same."""
        self._index, self._product = index, product
        self.is_only_shown = cache(self._is_only_shown_uncached)
        self._is_made = cache(self._is_made_uncached)
        self._stands_alone = cache(self._stands_alone_uncached)

    def of_function(self, file: File, nodes: list[Node], function: Node, owner: str) -> Condition:
        """When it is called, if nothing names it. `owner` is its class, if it has one."""
        if self._product == Product.LIBRARY or self._may_call(file, nodes, function, owner):
            return ALWAYS
        if not file.words.isdisjoint(_LOADER) and _FORWARDS.fullmatch(text_of(part(function, "body"))):
            return NEVER  # A loader wraps every command, whatever its users need.
        name = name_of(function)
        # Another library's template may call a method of any object that it is given.
        is_offered = self._is_offered(file, name) or bool(owner and self._is_made(owner))
        return self._if_offered(f"{name}()", file.place(function.start_byte), is_offered=is_offered)

    def of_constant(self, file: File, declaration: Node | None, name: str) -> Condition:
        """The same for one that is read."""
        if self._product == Product.LIBRARY or declaration is None or self._may_read(declaration, name):
            return ALWAYS
        is_private = is_compiled_alone(file) and (
            text_of(declaration).startswith("static") or (declaration.parent or declaration).type.endswith("statement")
        )
        is_offered = not is_private and self._is_offered(file, name)
        return self._if_offered(name, file.place(declaration.start_byte), is_offered=is_offered)

    def of_header(self, file: File) -> Condition:
        """The same for one that is included."""
        if self._product == Product.LIBRARY or not self._index.base.is_left_over(file):
            return ALWAYS
        is_offered = self._index.base.is_among_headers(file) or self._has_only_examples(file)
        return self._if_offered(file.path.name, file.place(0), is_offered=is_offered)

    def _if_offered(self, name: str, place: str, *, is_offered: bool) -> Condition:
        if self._product == Product.PROGRAM or not is_offered:
            return NEVER
        reason = f"nothing here uses {name}, though a library's users may"
        return fact(About.DOUBT, reason, place, PRODUCT_FLAGS)

    def _is_offered(self, file: File, name: str) -> bool:
        headers = (one for one in self._index.with_word(name) if not is_compiled_alone(one))
        return any(self.of_header(one) for one in headers) or self._has_only_examples(file)

    def _has_only_examples(self, file: File) -> bool:
        """Whether each main() lies apart from the file, and by its path may be an example, a test or a tool."""
        return all(_is_example_of(main.file, file) for main in self._index.functions("main"))

    def _is_only_shown_uncached(self, file: File, name: str) -> bool:
        """Whether only examples use a name, so that their guards say nothing of a library's users."""
        mains = {main.file for main in self._index.functions("main") if self._product == Product.LIBRARY} - {file}
        examples = {one for one in self._index.with_word(name) if one in mains or _is_example_of(one, file)}
        others = (place for place in self._index.mentions(name) if place[0] not in examples)
        return bool(examples) and all(declares(nodes_at(*place)) for place in others)

    def _is_made_uncached(self, owner: str) -> bool:
        places = self._index.mentions(owner)
        return any(
            not file.host.before(at, 20).endswith(("class", "struct"))
            and not file.host.bare.startswith("::", at + len(owner))
            for file, at in places
        )

    def _may_call(self, file: File, nodes: list[Node], function: Node, owner: str) -> bool:
        head = file.host.bare[function.start_byte : function.named_children[-1].start_byte].partition("(")[0]
        name = name_of(function)
        if _EXPORTED.search(head) or self.may_be_formed(name) or innermost(nodes, "ERROR"):
            return True
        if _CALLED_BY_THE_LIBRARY.fullmatch(name):
            return True
        if not owner:
            return any(one.type not in _SCOPES for one in nodes[1 : nodes.index(function)])
        return not self._stands_alone(owner) or len(self._index.functions(name)) > 1

    def _stands_alone_uncached(self, owner: str) -> bool:
        without_base = re.compile(rf"(?:class|struct)\s+{owner}\s*(?:final\s*)?\{{")
        return any(without_base.search(one.host.bare) for one in self._index.with_word(owner))

    def _may_read(self, declaration: Node, name: str) -> bool:
        """Anything but a text may also act when it is constructed."""
        is_text = "char" in text_of(part(declaration, "type"))
        return not is_text or bool(_EXPORTED.search(text_of(declaration).partition("=")[0])) or self.may_be_formed(name)

    def may_be_formed(self, name: str) -> bool:
        """Whether ## may form the name, or the program looks it up as a string."""
        pieces = self._pasted_words
        if any(name.startswith(piece) or name.endswith(piece) for piece in pieces if len(piece) > 1):
            return True
        for first, second in ((name[:cut], name[cut:]) for cut in range(1, len(name)) if pieces):
            is_piece = first in pieces or second in pieces or first.endswith("_") or second.startswith("_")
            if is_piece and self._index.with_word(first) and self._index.with_word(second):
                return True
        return name in self._looked_up

    @cached_property
    def _looked_up(self) -> frozenset[str]:
        files = (file for word in _LOADER for file in self._index.with_word(word))
        return frozenset(name for file in files for name in _LOOKED_UP.findall(file.text))

    @cached_property
    def _pasted_words(self) -> frozenset[str]:
        """The pieces that macros join to their arguments with ##."""
        pasting = (file.host.bare for file in self._index.files if "##" in file.text)
        return frozenset(one or other for code in pasting for one, other in _PASTED.findall(code))
