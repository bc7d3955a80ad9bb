"""The uses of OpenCL in host code: through the C API, opencl.hpp and Clef."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from clefgen.audit.capabilities import FIRST_VERSION
from clefgen.audit.source.device_tests import tree_of
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.flow import Exit, Flow, exit_of, function_name
from clefgen.audit.source.logic import ALWAYS, About, Condition, both, fact
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import down_to, holds, last_name, part, text_of
from clefgen.audit.source.text import File
from clefgen.audit.source.uses import Hit, Needs
from clefgen.audit.source.vocabulary import Vocabulary, any_overload

_C_NAME = re.compile(r"(?:CL_|cl[A-Z_])(?<!\w...)\w*")
_QUOTED_COMMAND = re.compile(r'"(cl[A-Z]\w+)"')
_CLEF_HEADER = re.compile(r"clef/[\w/]+\.hpp")
_SCOPED = re.compile(r"::(\w+)")
_LAST_WORD = re.compile(r"(?<!\w)\w+\Z")
_MEMBER = re.compile(r"(?:\.|->|::)\s*(?:template\s+)?([a-z]\w*)(?=\s*[(<])")
_ALIAS = re.compile(r"namespace\s+(\w+)\s*=\s*(?:::)?(clef|cl)(?:::(api))?\s*;")
_USING = re.compile(r"using\s+namespace\s+(?:::)?(clef|cl)(?:::(api))?\s*;")
_BARE_NAME = re.compile(r"(?<![\w:.>])\w+")
_TEMPLATE_ARGUMENTS = r"(?:<[^;(){}]{0,200}?>)?"
_REFERENCE = re.compile(rf"\w+{_TEMPLATE_ARGUMENTS}\s*(?:const\s*)?[&*]")
_COMPARED = re.compile(r"\w+\s*[=!]=")
_COMPARED_WITH = re.compile(r"(?:\bcase|[=!]=|(?<!&)&)\s*[\w:]*\Z")
_HELD_FOR_LATER = re.compile(r"(?:optional|_ptr)<\s*[\w:]*\Z")
_TRIED = re.compile(rf"\w+{_TEMPLATE_ARGUMENTS}::try_")
_TRY_GET = re.compile(r"try_get<\s*[\w:]*\Z")
_FROM_IL = re.compile(r"Program\s*\w*\s*[({]\s*(?:\w+\s*,\s*)?(\w+)\s*[,)}]")
_CHECKS_STATUS = re.compile(r"check|assert|safe|verify|error|throw|call|try", re.I)
_EXCEPTION_MACROS = ("CL_HPP_ENABLE_EXCEPTIONS", "__CL_ENABLE_EXCEPTIONS")

_ONLY_NAMED = "only named"
_SOFT_QUERY = "a query whose failure stops nothing"


class HostScanner:
    def __init__(self, base: CodeBase, words: Vocabulary, preprocessor: Preprocessor, flow: Flow) -> None:
        self._base, self._words, self._preprocessor, self._flow = base, words, preprocessor, flow
        self._hpp_throws = any(map(base.with_word, _EXCEPTION_MACROS))
        self._namespaces = [
            name for name in ("clef", "cl") if any(self._mentions(f, name) for f in base.with_word(name))
        ]
        self._telling = {"clef", "cl", *words.c, *words.vendor_getters}
        self._telling.update(*(words.methods[name] for name in self._namespaces))
        self._types_of = cache(self._types_of_uncached)

    @staticmethod
    def _mentions(file: File, namespace: str) -> bool:
        return re.search(rf"{namespace}(?:::|/|\s*;)(?<!\w{namespace}.)", file.host.code) is not None

    def hits(self, file: File) -> Iterator[Hit]:
        if not file.words.isdisjoint(self._telling):
            for offset, name, needs, doubt in (*self._c_names(file), *self._cpp_names(file)):
                if needs:
                    yield self._hit(file, offset, name, needs, doubt)
        for offset, condition in self._flow.refusals(file):
            yield Hit(file, offset, "a refusal to run", ((),), condition)

    def _hit(self, file: File, offset: int, name: str, needs: Needs, doubt: str) -> Hit:
        compiled = self._preprocessor.at(file.host, offset)
        if needs == ((FIRST_VERSION,),):
            # Every device has it, so only whether it is dead matters.
            return Hit(file, offset, name, needs, compiled)
        if harmless := self._why_harmless(file, offset, name):
            return Hit(file, offset, name, needs, compiled, harmless)
        if _HELD_FOR_LATER.search(file.host.before(offset)) or _TRIED.match(file.host.bare, offset):
            doubt = "the code may do without the object"
        doubted = fact(About.DOUBT, doubt) if doubt else _caught(file, offset)
        return Hit(file, offset, name, needs, both(self._flow.at(file, offset), doubted))

    def _c_names(self, file: File) -> Iterator[tuple[int, str, Needs | None, str]]:
        unit = file.host
        for match in _C_NAME.finditer(unit.bare):
            if match[0] in self._words.c and unit.is_code(match.start()):
                yield match.start(), match[0], self._words.c[match[0]], ""
        for match in _QUOTED_COMMAND.finditer(unit.code):
            yield match.start(), match[1], self._words.c.get(match[1]), "the code may test the address that it looks up"

    def _cpp_names(self, file: File) -> Iterator[tuple[int, str, Needs | None, str]]:
        unit, words = file.host, self._words
        for directive in unit.directives if "clef" in file.words else ():
            if directive.keyword == "include" and (header := _CLEF_HEADER.search(directive.argument)):
                yield directive.start, f"<{header[0]}>", words.headers.get(header[0]), ""
        found = dict(self._scoped_names(file)) if self._namespaces else {}
        for offset, name in found.items():
            yield offset, name, words.scoped[name], ""
            # Only the type of its argument tells the constructor that takes IL from the one that takes source.
            source = _FROM_IL.match(unit.bare, offset) if name == "cl::Program" else None
            if source and re.search(rf"vector<char>[\s&]*{source[1]}\b", unit.bare):
                yield offset, "cl::Program from IL", words.c.get("clCreateProgramWithIL"), ""
        # Names like uuid() are Clef's only in a file that mentions Clef; those with a vendor's suffix are anywhere.
        uses_clef = "clef" in file.words or any("clef" in header.words for header in self._base.included_by(unit))
        for match in _MEMBER.finditer(unit.bare):
            name, offset = match[1], match.start(1)
            if offset in found:
                continue
            if name in words.getters and match[0][0] != ":" and (uses_clef or name in words.vendor_getters):
                yield offset, f"{name}()", words.getters[name], ""
            for namespace in self._namespaces:
                if name in words.methods[namespace]:
                    yield offset, f"{name}()", *self._method(file, match, namespace)

    def _scoped_names(self, file: File) -> Iterator[tuple[int, str]]:
        unit, words = file.host, self._words
        aliases = {match[1]: match[3] or match[2] for match in _ALIAS.finditer(unit.bare)}
        # Looking for the colons first is several times faster than trying every word.
        for match in _SCOPED.finditer(unit.bare):
            scope = _LAST_WORD.search(unit.before(match.start(), 40)) if match[1] in words.last_parts else None
            if scope and (name := f"{aliases.get(scope[0], scope[0])}::{match[1]}") in words.scoped:
                yield match.start(1), name
        for namespace in sorted({match[2] or match[1] for match in _USING.finditer(unit.bare)}):
            for match in _BARE_NAME.finditer(unit.bare):
                name = f"{namespace}::{match[0]}"
                if name in words.scoped and unit.is_code(match.start()):
                    yield match.start(), name

    def _method(self, file: File, call: re.Match[str], namespace: str) -> tuple[Needs | None, str]:
        """What a call needs if the method is the namespace's, and any doubt that it is."""
        before, by_class = file.host.before(call.start()), self._words.methods[namespace][call[1]]
        receiver = _LAST_WORD.search(before)
        if call[0][0] == ":":
            return by_class.get(receiver[0]) if receiver else None, ""
        types = self._types_of(file, receiver[0]) if receiver else set()
        classes = {name for scope, name in types if scope in (namespace, "") and name in self._words.classes[namespace]}
        # A class that lacks the method inherits it.
        needs = any_overload([by_class[name] for name in classes & by_class.keys() or by_class])
        is_telling = "_" in call[1] or not call[1].islower() or re.search(r"async\([^()]*\)\Z", before)
        if needs == ((FIRST_VERSION,),) or (types and not classes and ("", "auto") not in types):
            return None, ""
        if classes or is_telling:
            return needs, ""
        return needs if namespace in file.words else None, f"it may be another class's {call[1]}()"

    def _types_of_uncached(self, file: File, variable: str) -> set[tuple[str, str]]:
        """The namespace and the class of each declaration of that name, in the file or else in its headers."""
        declared = re.compile(rf"(?<!\w)(?:(\w+)::)?(\w+){_TEMPLATE_ARGUMENTS}[\s&*]*\Z")
        for files in ([file], self._base.included_by(file.host)):
            places = ((one.host, at) for one in files if variable in one.words for at in one.host.mentions(variable))
            matches = (declared.search(unit.before(at, 80)) for unit, at in places)
            types = {(one[1] or "", one[2]) for one in matches if one and one[2] not in ("return", "else", "co_return")}
            if types:
                return types
        return set()

    def _why_harmless(self, file: File, offset: int, name: str) -> str:
        code, before = file.host.bare, file.host.before(offset)
        if name in self._words.passive or name.startswith("<"):
            return _ONLY_NAMED
        is_class = "::" in name and name.partition("::")[2][0].isupper()
        if is_class and _REFERENCE.match(code, offset):
            return _ONLY_NAMED
        is_constant = name.startswith("CL_") or name[0].isupper()
        if is_constant and (_COMPARED_WITH.search(before) or _COMPARED.match(code, offset)):
            return _ONLY_NAMED
        if name in self._words.queries and (_TRY_GET.search(before) or self._is_soft_query(file, offset)):
            return _SOFT_QUERY
        return ""

    def _is_soft_query(self, file: File, offset: int) -> bool:
        """Whether the call that the query is passed to only gives a status, on which the program doesn't give up."""
        nodes = list(down_to(tree_of(file), offset))
        calls = [index for index, node in enumerate(nodes) if node.type == "call_expression"]
        callee = last_name(nodes[calls[-1]]) if calls else ""
        if re.fullmatch(r"get\w*Info", callee) and "cl" in self._namespaces:
            return not self._hpp_throws
        if not re.fullmatch(r"clGet\w+Info\w*", callee) or len(calls) > 1:
            return False
        statement = next(one for one in nodes[calls[-1] :: -1] if one is nodes[0] or _is_statement(one))
        if statement.type == "return_statement":
            return False
        is_tested = statement.type == "if_statement"
        is_kept = nodes[calls[-1] - 1].type in ("assignment_expression", "init_declarator")
        check = statement if is_tested else statement.next_named_sibling if is_kept else None
        if check and check.type == "if_statement":
            exits = {exit_of(part(check, name), function_name(nodes)) for name in ("consequence", "alternative")}
            returns_answer = text_of(part(check, "consequence")).rstrip("; }\n").endswith("false")
            return Exit.STOPS not in exits and (Exit.FAILS not in exits or returns_answer)
        return not (check and _CHECKS_STATUS.search(text_of(check).partition("(")[0]))


def _is_statement(node: Node) -> bool:
    return node.type.endswith("statement") or node.type == "declaration"


def _caught(file: File, offset: int) -> Condition:
    """A doubt, if a handler around the offset lets the program go on."""
    nodes = list(down_to(tree_of(file), offset))
    function = function_name(nodes)
    for node in nodes:
        if node.type == "try_statement" and holds(part(node, "body"), offset):
            handlers = [part(one, "body") for one in node.named_children if one.type == "catch_clause"]
            ends_main = function == "main" and node.parent and node.parent.type == "function_definition"
            if not ends_main and all(exit_of(one, function) != Exit.STOPS for one in handlers):
                return fact(About.DOUBT, "a handler catches its failure")
    return ALWAYS
