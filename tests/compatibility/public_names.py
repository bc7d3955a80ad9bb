"""Reads from Clang's syntax tree what the handwritten headers make public, and what a program uses of it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind, TranslationUnit

CLASSES = {
    CursorKind.CLASS_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.ENUM_DECL,
}
FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
}
OTHERS = {
    CursorKind.FIELD_DECL,
    CursorKind.VAR_DECL,
    CursorKind.ENUM_CONSTANT_DECL,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL,
    CursorKind.CONCEPT_DECL,
}


def place(cursor: Cursor) -> tuple[str, int]:
    """An instantiation has the place of its template."""
    return str(cursor.location.file), cursor.location.offset


def lies_in(cursor: Cursor, *folders: Path) -> bool:
    return str(cursor.location.file).startswith(tuple(map(str, folders)))


def parameters(function: Cursor) -> list[Cursor]:
    return [child for child in function.get_children() if child.kind == CursorKind.PARM_DECL]


def public_names(unit: TranslationUnit, *handwritten: Path) -> list[Cursor]:
    """All in namespace clef but clef::detail, with the members that public classes inherit from there."""
    found: dict[tuple[str, int], Cursor] = {}
    opened = set()

    def visit(scope: Cursor) -> None:
        for child in scope.get_children():
            if "/clef/impl/" in str(child.location.file):  # Bodies, whose declarations are elsewhere.
                continue
            if child.kind == CursorKind.FRIEND_DECL:
                friends = (one for one in child.get_children() if one.kind in FUNCTIONS and one.is_definition())
                found.update((place(friend.canonical), friend.canonical) for friend in friends)
            elif child.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED):
                continue
            elif child.kind == CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION or child.kind == CursorKind.NAMESPACE:
                if not _is_detail(child):
                    visit(child)
            elif child.kind == CursorKind.CXX_BASE_SPECIFIER:
                for base in _bases(child):
                    if place(base) not in opened:
                        opened.add(place(base))
                        visit(base)
            elif child.kind in CLASSES:
                if child.is_definition() and not _is_detail(child):
                    found[place(child)] = child
                    visit(child)
            elif child.kind in FUNCTIONS | OTHERS and lies_in(child, *handwritten) and not _is_left_out(child):
                found[place(child.canonical)] = child.canonical

    for top in unit.cursor.get_children():
        if top.kind == CursorKind.NAMESPACE and top.spelling == "clef":
            visit(top)
    return [cursor for cursor in found.values() if lies_in(cursor, *handwritten)]


def _is_detail(cursor: Cursor) -> bool:
    return "detail" in (cursor.spelling, cursor.semantic_parent.spelling)


def _bases(specifier: Cursor) -> Iterator[Cursor]:
    """A mixin may derive from its argument, so the templates among the arguments count too."""
    named = [child for child in specifier.get_children() if child.kind != CursorKind.NAMESPACE_REF]
    for reference in named[:1] + [child for child in named[1:] if child.kind == CursorKind.TEMPLATE_REF]:
        base = reference.referenced and reference.referenced.get_definition()
        if base and base.kind in CLASSES and _is_detail(base):
            yield base


def _is_left_out(cursor: Cursor) -> bool:
    """The program asserts copying and moving for whole classes, and users can't construct from Clef's details."""
    if cursor.kind not in FUNCTIONS:
        return False
    first = next((one.type.get_canonical().spelling for one in parameters(cursor)), "")
    return (
        (cursor.kind == CursorKind.CONSTRUCTOR and "detail::" in first and not first.endswith("Count"))
        or first.endswith("detail::Trusted")
        or [token.spelling for token in cursor.get_tokens()][-2:] == ["=", "delete"]
        or cursor.is_deleted_method()
        or (cursor.is_default_constructor() and _is_detail(cursor.semantic_parent))
        or cursor.is_copy_constructor()
        or cursor.is_move_constructor()
        or cursor.spelling == "operator="
        or cursor.spelling.startswith("<deduction guide")
    )


class Uses:
    """What the code in one folder names or calls, and with how many arguments."""

    def __init__(self, unit: TranslationUnit, folder: Path) -> None:
        self._constructors: set[tuple[str, int]] = set()
        self._counts: dict[tuple[str, int], set[int]] = defaultdict(set)
        for top in unit.cursor.get_children():
            if lies_in(top, folder):
                for node in top.walk_preorder():
                    if (node.kind.is_expression() or node.kind.is_reference()) and node.referenced:
                        self._note(node, node.referenced.canonical)

    def _note(self, node: Cursor, target: Cursor) -> None:
        counts = self._counts[place(target)]
        self._counts.setdefault(place(target.get_definition() or target), counts)
        if target.kind == CursorKind.CONSTRUCTOR:
            self._constructors.add((target.spelling, len(target.type.argument_types())))
        if node.kind == CursorKind.CALL_EXPR:
            # A default argument has no place in the source.
            counts.add(sum(argument.extent.start.file is not None for argument in node.get_arguments()))

    def lack(self, name: Cursor) -> str | None:
        # An inherited constructor has the place of its using-declaration, and the name of the base.
        is_inherited = name.kind == CursorKind.CONSTRUCTOR and _is_detail(name.semantic_parent)
        if is_inherited and (name.semantic_parent.spelling, len(parameters(name))) in self._constructors:
            return None
        # An instantiation has the place of its template's body, which may be apart from the declaration.
        places = {place(name), place(name.get_definition() or name)} & self._counts.keys()
        if not places:
            return "is not used"
        counts = set().union(*(self._counts[one] for one in places))
        # A StatementEnd is Clef's own last argument, which a user never gives.
        every = (
            [one for one in parameters(name) if "StatementEnd" not in one.type.spelling]
            if name.kind in FUNCTIONS
            else []
        )
        required = [one for one in every if "=" not in (token.spelling for token in one.get_tokens())]
        if len(required) < len(every):
            if len(every) not in counts:
                return "is not called with all of its arguments"
            if len(required) not in counts:
                return "is not called without its optional arguments"
        return None
