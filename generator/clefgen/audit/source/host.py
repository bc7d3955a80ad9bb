"""The uses of OpenCL in host code: through the C API, opencl.hpp and Clef."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from clefgen.audit.capabilities import FIRST_VERSION
from clefgen.audit.source.exits import QUERY_CALL, Exit, Exits, queries_in
from clefgen.audit.source.fallbacks import handler_of
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import arguments_of, innermost, mentions_in, nodes_at, statement_of, tree_of
from clefgen.audit.source.loaders import Loaders
from clefgen.audit.source.logic import ALWAYS, About, both, fact
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import last_name, part, text_of
from clefgen.audit.source.text import File
from clefgen.audit.source.uses import Hit, Needs
from clefgen.audit.source.vocabulary import Vocabulary, any_overload

_C_NAME = re.compile(r"(?:CL_|cl[A-Z_])(?<!\w...)\w*")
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
_DEFINED = re.compile(r"\w+\s*=(?!=)")
_EXCEPTION_MACROS = ("CL_HPP_ENABLE_EXCEPTIONS", "__CL_ENABLE_EXCEPTIONS")

_ONLY_NAMED = "only named"
_SOFT_QUERY = "a query whose failure stops nothing"


class HostScanner:
    def __init__(
        self, base: CodeBase, words: Vocabulary, preprocessor: Preprocessor, flow: Flow, exits: Exits, loaders: Loaders
    ) -> None:
        self._exits, self._loaders = exits, loaders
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
        for offset, command, is_call, doubt in self._loaders.mentions(file):
            needs = self._words.c[command]
            if is_call:
                yield self._hit(file, offset, command, needs, doubt)
            else:
                yield Hit(file, offset, command, needs, self._preprocessor.at(file.host, offset), _ONLY_NAMED)

    def _hit(self, file: File, offset: int, name: str, needs: Needs, doubt: str) -> Hit:
        compiled = self._preprocessor.at(file.host, offset)
        if needs == ((FIRST_VERSION,),):
            # Every device has it, so only whether it is dead matters.
            return Hit(file, offset, name, needs, compiled)
        if self._is_only_named(file, offset, name):
            return Hit(file, offset, name, needs, compiled, _ONLY_NAMED)
        failure = self._after_query(file, offset) if name in self._words.queries else Exit.STOPS
        if failure == Exit.MOVES_ON:
            return Hit(file, offset, name, needs, compiled, _SOFT_QUERY)
        if failure == Exit.FAILS:
            doubt = "the query's failure may end the program"
        if _HELD_FOR_LATER.search(file.host.before(offset)) or _TRIED.match(file.host.bare, offset):
            doubt = "the code may do without the object"
        doubted = fact(About.DOUBT, doubt, file.place(offset)) if doubt else ALWAYS
        return Hit(file, offset, name, needs, both(self._flow.at(file, offset), doubted))

    def _c_names(self, file: File) -> Iterator[tuple[int, str, Needs | None, str]]:
        """Those of constants and types."""
        unit, words = file.host, self._words
        for match in _C_NAME.finditer(unit.bare):
            if match[0] in words.c and match[0] not in words.commands and unit.is_code(match.start()):
                yield match.start(), match[0], words.c[match[0]], ""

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

    def _is_only_named(self, file: File, offset: int, name: str) -> bool:
        code, before = file.host.bare, file.host.before(offset)
        if name in self._words.passive or name.startswith("<"):
            return True
        is_class = "::" in name and name.partition("::")[2][0].isupper()
        if is_class and _REFERENCE.match(code, offset):
            return True
        is_constant = name.startswith("CL_") or name[0].isupper()
        is_compared = _COMPARED_WITH.search(before) or _COMPARED.match(code, offset)
        return is_constant and bool(is_compared or _DEFINED.match(code, offset))

    def _after_query(self, file: File, offset: int) -> Exit:
        """What follows if a device fails the query that is named at the offset."""
        if _TRY_GET.search(file.host.before(offset)):
            return Exit.MOVES_ON
        if file.host.macro_at(offset):
            return Exit.FAILS
        nodes = nodes_at(file, offset)
        if handler_of(self._exits, file, nodes, offset):
            return Exit.MOVES_ON
        if not file.host.bare.startswith("CL_", offset):
            return Exit.STOPS  # Clef's getters throw.
        call = innermost(nodes[nodes.index(statement_of(nodes)) :], "call_expression")
        call = call or _only_taker(file, nodes)
        if call is None:
            return self._after_listed_query(file) if innermost(nodes, "initializer_list") else Exit.STOPS
        if (
            re.fullmatch(r"get\w*Info", last_name(call))
            and "cl" in self._namespaces
            and not QUERY_CALL.search(text_of(call))
        ):
            return Exit.STOPS if self._hpp_throws else self._exits.after_status(file, call)
        return self._exits.after_query(file, call)

    def _after_listed_query(self, file: File) -> Exit:
        """A query in a table is taken to be asked by the calls of its file that don't name theirs."""
        calls = list(queries_in(file, tree_of(file)))
        open_calls = (call for call in calls if not any(text_of(one).startswith("CL_") for one in arguments_of(call)))
        ends = [self._exits.after_query(file, call) for call in open_calls]
        return min(ends) if ends and len(set(ends)) == 1 else Exit.FAILS


def _only_taker(file: File, nodes: list[Node]) -> Node | None:
    """The call that is given the local variable which the last node initializes, if nothing else uses that."""
    function, name = innermost(nodes, "function_definition"), last_name(part(nodes[-2], "declarator"))
    later = [at for at in mentions_in(file, function, name) if at > nodes[-1].start_byte] if function and name else []
    return innermost(nodes_at(file, later[0]), "call_expression") if len(later) == 1 else None
