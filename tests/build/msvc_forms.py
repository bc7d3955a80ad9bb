"""Finds forms that GCC and Clang take and MSVC is known to refuse or warn of. It proves nothing of the rest."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import Config, Cursor, CursorKind, Diagnostic, TranslationUnit, TypeKind, conf

from clefgen.c_text import CText

# After the system's headers, the code sees MSVC's macros and so takes its branches for MSVC.
DISGUISE = """
#undef __clang__
#undef __GNUC__
#undef __GLIBC__
#undef __linux__
#define _MSC_VER 1944
#define _WIN32
#define _WIN64
#define CLEF_NO_FMT
"""
EXTENSION = re.compile(
    r"\b(?:__(?:builtin|atomic|sync)_\w+|__(?:attribute|typeof|asm|restrict)__|__int128|gnu|clang)\b"
)
UNSAFE = "fopen getenv gmtime localtime sprintf sscanf strcat strcpy strdup strerror strncat strncpy strtok".split()  # noqa: SIM905
TEXT_FORMS = {
    "C2888: specialize a variable inside its own namespace": r"\bconstexpr\s+[\w:]+\s+(?:\w+::)+\w+<[^;(]*>\s*[={]",
    "C2510: name the decltype before its member": r"\bdecltype\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*::",
    "C4996: it is called unsafe": rf"(?<!4996\)\n)(?<!4996\)\n#endif\n)^.*\b(?:{'|'.join(UNSAFE)})\(",
    "C2146: __VA_OPT__ needs /Zc:preprocessor": r"\b__VA_OPT__\b",
}
LONGEST_LITERAL = 16380
VARIABLES = {CursorKind.VAR_DECL, CursorKind.PARM_DECL}
# libclang exposes neither structured bindings nor variable templates.
VALUES = {*VARIABLES, CursorKind.UNEXPOSED_DECL}
UNSIGNED = {TypeKind.UINT, TypeKind.ULONG, TypeKind.ULONGLONG}
CLASSES = {"CLASS_DECL", "STRUCT_DECL", "CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION"}

Fault = tuple[Cursor, str]


@functools.cache
def text_of(path: str) -> bytes:
    return Path(path).read_bytes()


def source_of(cursor: Cursor) -> str:
    return text_of(cursor.location.file.name)[cursor.extent.start.offset : cursor.extent.end.offset].decode()


def parse(codes: dict[Path, str], folders: list[Path], headers: list[Path]) -> TranslationUnit:
    everything = "\n".join(codes.values())
    standard = sorted(set(re.findall(r"^#include <(\w+)>", everything, re.MULTILINE)) - {"format"})
    lines = [f"#include <{name}>" for name in (*standard, "CL/cl.h")]
    lines += [DISGUISE, *(f"#pragma GCC poison {name}" for name in set(EXTENSION.findall(everything)))]
    lines += [f'#include "{header}"' for header in headers]
    flags = ["-std=c++20", "-fms-extensions", "-isystem", f"{Config.resource_dir}/include"]
    files = [("all.cpp", "\n".join(lines))]
    return TranslationUnit.from_source("all.cpp", [*flags, *(f"-I{folder}" for folder in folders)], files)


def members(namespace: Cursor, scope: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Cursor]]:
    """Each declaration in a namespace or the namespaces inside it, with the names of those around it."""
    scope = (*scope, namespace.spelling)
    for member in namespace.get_children():
        yield from members(member, scope) if member.kind == CursorKind.NAMESPACE else [(scope, member)]


def is_constant(expression: Cursor) -> bool:
    """Whether it uses nothing but types, literals, template parameters and constexpr variables."""
    if expression.kind == CursorKind.CXX_UNARY_EXPR:
        return True
    if expression.kind in (CursorKind.CALL_EXPR, CursorKind.CXX_THIS_EXPR, CursorKind.MEMBER_REF_EXPR):
        return False
    named = expression.referenced if expression.kind == CursorKind.DECL_REF_EXPR else None
    if named and named.kind == CursorKind.OVERLOADED_DECL_REF:
        named = Cursor.from_cursor_result(conf.lib.clang_getOverloadedDecl(named, 0), named)
    if named and named.kind in VALUES:
        return bool(re.match(r"[^=]*\bconstexpr\b", source_of(named)))
    return all(map(is_constant, expression.get_children()))


def faults_in(declaration: Cursor, outer_variables: set[str]) -> Iterator[Fault]:
    for cursor in declaration.walk_preorder():
        kind = cursor.kind
        if kind in VARIABLES and cursor.spelling in outer_variables:
            if cursor != declaration and cursor.semantic_parent.kind.name not in CLASSES:
                yield cursor, f"C4459: {cursor.spelling} hides a variable of a namespace"
        elif kind == CursorKind.IF_STMT and source_of(cursor).startswith("if ("):
            condition = next(cursor.get_children())
            if condition.kind.is_expression() and is_constant(condition):
                yield cursor, "C4127: a constant condition needs `if constexpr`"
        elif kind == CursorKind.UNARY_OPERATOR and re.match("-[^-]", source_of(cursor)):
            if cursor.type.get_canonical().kind in UNSIGNED:
                yield cursor, "C4146: it negates an unsigned number"
        elif kind == CursorKind.STRING_LITERAL and max(map(len, source_of(cursor).split("\n"))) > LONGEST_LITERAL:
            yield cursor, "C2026: the literal is too long"


def faults(folders: list[Path]) -> list[str]:
    """Reads every header in the folders that is outside detail/ and impl/, and what those include."""
    codes = {path: CText(path.read_text()).bare for folder in folders for path in sorted(folder.rglob("*.hpp"))}
    found = [
        f"{path}:{code.count(chr(10), 0, match.start()) + 1}: {fault}"
        for path, code in codes.items()
        for fault, pattern in TEXT_FORMS.items()
        for match in re.finditer(pattern, code, re.MULTILINE)
    ]
    unit = parse(codes, folders, [path for path in codes if not {"detail", "impl"} & set(path.parts)])
    found += [str(error) for error in unit.diagnostics if error.severity >= Diagnostic.Error]

    spaces = (one for one in unit.cursor.get_children() if one.kind == CursorKind.NAMESPACE)
    declarations = [member for space in spaces if Path(space.location.file.name) in codes for member in members(space)]
    # MSVC reads a template's body at its use, so variables that are declared later count too.
    variables = defaultdict(set)
    for scope, declaration in declarations:
        if declaration.kind == CursorKind.VAR_DECL and declaration.semantic_parent.kind == CursorKind.NAMESPACE:
            variables[scope].add(declaration.spelling)
    for scope, declaration in declarations:
        outer = set().union(*(variables[scope[: depth + 1]] for depth in range(len(scope))))
        found += [f"{at.location.file}:{at.location.line}: {fault}" for at, fault in faults_in(declaration, outer)]
    return sorted(set(found))
