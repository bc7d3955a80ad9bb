"""What one declaration is: whether it is public, what it is called, and its members and bases."""

import re
from collections.abc import Iterator

import source
from clang.cindex import AccessSpecifier, Cursor, CursorKind

# Within a user's reach only because Clef's own code needs them. docs/compatibility.md lists the same.
NOT_PUBLIC = {"added_to", "find_entry", "is_bare_handle"}
NOT_PUBLIC_CONSTRUCTORS = {"Answer", "Async", "BuildError", "PendingMapping"}
# A constructor whose first parameter is a type of clef::detail is not public, unless users pass a number or an object.
CONVERTING_PARAMETERS = re.compile(r"detail::(?:AnyCount|Count|Borrowed)\b")

# These bases derive from the first class among their arguments, the derived class aside.
DERIVES_FROM_ARGUMENT = re.compile(r"\w+Getters|Object|Queries")

FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.DESTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
}
ALIASES = {CursorKind.TYPE_ALIAS_DECL, CursorKind.TYPE_ALIAS_TEMPLATE_DECL}
REFERENCES = {CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF}
TYPES = source.CLASSES | ALIASES | {CursorKind.ENUM_DECL, CursorKind.CONCEPT_DECL}
DECLARATIONS = FUNCTIONS | TYPES | {CursorKind.FIELD_DECL, CursorKind.VAR_DECL}


def scopes(cursor: Cursor) -> list[str]:
    """The namespaces and classes around it, the outermost first."""
    parent = cursor.semantic_parent
    return [] if parent is None or parent.kind == CursorKind.TRANSLATION_UNIT else [*scopes(parent), parent.spelling]


def is_detail(cursor: Cursor) -> bool:
    return scopes(cursor)[:2] == ["clef", "detail"]


def is_hidden(member: Cursor) -> bool:
    return member.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED)


def class_name(cursor: Cursor) -> str:
    """Within namespace clef. A specialization has its arguments."""
    arguments = re.search(rf"\b{cursor.spelling}(<.*>);$", source.signature(cursor))
    return "::".join([*scopes(cursor)[1:], cursor.spelling]) + (arguments[1] if arguments else "")


def base_name(base: Cursor) -> str:
    """As a program within namespace clef spells it."""
    return "::".join([*(one for one in scopes(base) if one != "clef" and not one.startswith("__")), base.spelling])


def is_public(cursor: Cursor) -> bool:
    if cursor.kind not in DECLARATIONS or cursor.spelling in NOT_PUBLIC or "(anonymous" in cursor.spelling:
        return False
    # A definition of what was declared elsewhere, or a specialization of one of Clef's traits.
    if cursor.lexical_parent is not None and cursor.lexical_parent.spelling != cursor.semantic_parent.spelling:
        return cursor.lexical_parent.kind in source.CLASSES
    if cursor.kind in source.CLASSES | {CursorKind.ENUM_DECL}:
        return bool(cursor.is_definition())
    if source.is_constructor(cursor):
        first = next((one.type.get_canonical().spelling for one in source.parameters(cursor)), "")
        takes_detail = re.match(r"(const )?clef::detail::", first) and not CONVERTING_PARAMETERS.search(first)
        return not takes_detail and cursor.semantic_parent.spelling not in NOT_PUBLIC_CONSTRUCTORS
    return True


def needs_comment(cursor: Cursor) -> bool:
    return cursor.kind not in FUNCTIONS or not (
        cursor.is_copy_constructor()
        or cursor.is_move_constructor()
        or cursor.is_copy_assignment_operator_method()
        or cursor.is_move_assignment_operator_method()
        or cursor.kind == CursorKind.DESTRUCTOR
        or cursor.spelling.startswith("<deduction guide")
        or source.is_deleted(cursor)
    )


def heading(cursor: Cursor) -> str:
    if source.is_constructor(cursor) or cursor.spelling.startswith("<deduction guide"):
        return "Constructors" if cursor.semantic_parent.kind in source.CLASSES else "Deduction guides"
    if cursor.kind == CursorKind.DESTRUCTOR:
        return "Destructor"
    # Clang spells a conversion by its canonical type, which varies with the system's headers.
    if conversion := re.search(r"\boperator [^(]+", source.signature(cursor)):
        return conversion[0]
    namespaces = scopes(cursor)[1:] if cursor.lexical_parent.kind == CursorKind.NAMESPACE else []
    return "::".join([*namespaces, cursor.spelling])


def members(scope: Cursor, with_constructors: bool = True) -> Iterator[Cursor]:
    """A friend that is defined in the class counts as one."""
    for child in scope.get_children():
        if child.kind == CursorKind.FRIEND_DECL:
            friends = (one for one in child.get_children() if one.kind in FUNCTIONS)
            yield from (one for one in friends if one.is_definition() or source.is_defaulted(one))
        elif with_constructors or not source.is_constructor(child):
            yield child


def _classes_named(cursor: Cursor) -> Iterator[Cursor]:
    """From left to right, also through aliases."""
    for node in cursor.walk_preorder():
        if node.kind in REFERENCES:
            target = node.referenced.get_definition() or node.referenced
            if target.kind in ALIASES:
                yield from _classes_named(target)
            elif target.kind in source.CLASSES:
                yield target


def bases(derived: Cursor) -> Iterator[tuple[Cursor, Cursor]]:
    """Each base with its specifier. If a base derives from one of its arguments, that counts too."""
    for specifier in derived.get_children():
        if specifier.kind == CursorKind.CXX_BASE_SPECIFIER:
            for base in _classes_named(specifier):
                if base.spelling == derived.spelling:
                    continue
                yield base, specifier
                if not DERIVES_FROM_ARGUMENT.fullmatch(base.spelling):
                    break


def base_arguments(base: Cursor, specifier: Cursor) -> dict[str, str]:
    """What stands for a base's template parameters, if the arguments are plain names, and for their members."""
    names = [child.spelling for child in base.get_children() if child.kind in source.TEMPLATE_PARAMETERS]
    given = re.search(rf"\b{base.spelling}<([^<>]*)>", source.tidy(source.text(specifier)))
    words = dict(zip(names, given[1].split(", "), strict=False)) if given else {}
    classes = {one.spelling: one for one in _classes_named(specifier) if is_detail(one)}
    for parameter, argument in list(words.items()):
        for member in classes[argument].get_children() if argument in classes else ():
            if member.kind in (CursorKind.TYPE_ALIAS_DECL, CursorKind.VAR_DECL):
                value = source.tidy(source.text(member)).partition(" = ")[2]
                # A constant may be spelt with one of the aliases above it.
                first, colons, rest = value.partition("::")
                words[f"{parameter}::{member.spelling}"] = words.get(f"{parameter}::{first}", first) + colons + rest
    return words
