"""A translation unit to the model."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from clang.cindex import (
    Cursor,
    CursorKind,
    PrintingPolicy,
    PrintingPolicyProperty,
    SourceLocation,
    TranslationUnit,
    TypeKind,
)
from clang.cindex import Type as ClangType

from clefgen.kernels.model import Kernel, Parameter, Program, Type
from clefgen.kernels.names import Scope
from clefgen.kernels.read_types import SCALARS, InexpressibleError, TypeReader, comment_of, unqualified

_TYPES = (CursorKind.TYPEDEF_DECL, CursorKind.ENUM_DECL, CursorKind.STRUCT_DECL, CursorKind.UNION_DECL)
_POINTERS = (TypeKind.POINTER, TypeKind.INCOMPLETEARRAY, TypeKind.CONSTANTARRAY)
_OBJECTS = {"sampler_t": "Sampler", "queue_t": "Queue"}
_TAKES = "clef::detail::takes"


def read(unit: TranslationUnit, place: Callable[[SourceLocation], str]) -> Program:
    program, scope, members = Program(), Scope(), Scope("clone", "program")
    types = TypeReader(program, scope)
    own = [cursor for cursor in unit.cursor.get_children() if not cursor.location.is_in_system_header]
    for cursor in own:
        # A struct with no name is read through the typedef that follows it.
        if cursor.kind in _TYPES and (cursor.kind == CursorKind.ENUM_DECL or not cursor.is_anonymous()):
            # Only a kernel that takes such a type is worth a warning.
            with suppress(InexpressibleError):
                types.read(cursor.type)
    for cursor in filter(_is_kernel, own):
        name = cursor.spelling
        parameters, signature = [], None
        try:
            for argument in cursor.get_arguments():
                parameters.append(_parameter(argument, types))
            signature = scope.add(f"{name}_signature")
        except InexpressibleError as error:
            program.warnings.append(
                f"{place(argument.location)}: warning: kernel '{name}' is left untyped, because of its parameter "
                f"'{argument.spelling}': {error}"
            )
            parameters = []
        program.kernels.append(
            Kernel(name, members.add(name), signature, parameters, _has_required_size(cursor), comment_of(cursor))
        )
    return program


def _is_kernel(cursor: Cursor) -> bool:
    is_function = cursor.kind == CursorKind.FUNCTION_DECL and cursor.is_definition()
    return bool(is_function and "__attribute__((device_kernel))" in cursor.type.get_canonical().spelling)


def _has_required_size(kernel: Cursor) -> bool:
    # libclang exposes this attribute only in print. It may stand on the prototype alone.
    policy = PrintingPolicy.create(kernel)
    policy.set_property(PrintingPolicyProperty.TerseOutput, True)
    return any("reqd_work_group_size(" in one.pretty_printed(policy) for one in (kernel, kernel.canonical))


def _parameter(argument: Cursor, types: TypeReader) -> Parameter:
    name, canonical = argument.spelling, argument.type.get_canonical()
    if canonical.kind in _POINTERS:
        return _pointer(name, _pointee(argument.type), types)
    plain = unqualified(canonical).replace("__read", "read").replace("__write", "write")
    if canonical.kind == TypeKind.PIPE:
        access, _, spelling = plain.partition(" pipe ")
        packet = _packet(argument, spelling, types)
        pipe = f"clef::Pipe<{packet.cpp}>"
        cpp = f"{_TAKES}::Object<{pipe}>"
        return Parameter(
            f"{access} pipe {packet.c} {name}", f"{access} pipe {packet.plain_c}", cpp, f"a {pipe}", packet
        )
    if owner := "Image" if canonical.kind.name.startswith("OCLIMAGE") else _OBJECTS.get(plain):
        return Parameter(f"{plain} {name}", plain, f"{_TAKES}::Object<clef::{owner}>", f"a clef::{owner}")

    value = types.read(argument.type)
    cpp, takes = f"{_TAKES}::Value<{value.cpp}>", f"the type {value.cpp}"
    if plain == "half":
        cpp, takes = f"{_TAKES}::Half", "a cl_half, which holds the bits of a half"
    elif plain in SCALARS:
        takes = "a number" if plain in ("float", "double") else "an integer"
    return Parameter(f"{value.c} {name}", value.plain_c, cpp, takes, value)


def _pointee(pointer: ClangType) -> ClangType:
    while pointer.kind not in _POINTERS:
        is_typedef = pointer.kind == TypeKind.TYPEDEF
        pointer = pointer.get_declaration().underlying_typedef_type if is_typedef else pointer.get_canonical()
    return pointer.get_pointee() if pointer.kind == TypeKind.POINTER else pointer.element_type


def _pointer(name: str, pointee: ClangType, types: TypeReader) -> Parameter:
    canonical = pointee.get_canonical()
    element = Type("void", "void", "void", 0, 0) if canonical.kind == TypeKind.VOID else types.read(pointee)
    if not element.plain_c:
        raise InexpressibleError("it points to pointers")
    words = re.findall(r"\w+", canonical.spelling)
    # A typedef of an array takes its address space with it, and its element has none.
    space = next((space for space in ("global", "constant", "local") if f"__{space}" in words), None)
    if not space:
        raise InexpressibleError("it is a typedef of an array; spell it as a pointer")
    qualifiers = " ".join([space, *(word for word in ("const", "volatile") if word in words)])

    def declare(spelling: str, declarator: str) -> str:
        if element.extents:
            return f"{qualifiers} {spelling} (*{declarator}){element.brackets}"
        return f"{qualifiers} {spelling}* {declarator}".rstrip()

    of = "any type" if element.cpp == "void" else element.cpp
    kind, takes = ("Local", "a clef::Local") if space == "local" else ("Pointer", "a Buffer, Svm, Usm or slice")
    cpp = f"{_TAKES}::{kind}<{element.cpp}>"
    value = replace(element, extents=())
    return Parameter(declare(element.c, name), declare(element.plain_c, ""), cpp, f"{takes} of {of}", value)


def _packet(argument: Cursor, spelling: str, types: TypeReader) -> Type:
    """libclang doesn't tell a pipe's element, but lists the type that its declaration names."""
    named = [child.type for child in argument.get_children() if child.kind == CursorKind.TYPE_REF]
    if named and named[0].get_canonical().kind != TypeKind.PIPE:
        return types.read(named[0])
    if spelling in SCALARS:
        return SCALARS[spelling]
    raise InexpressibleError(f"C++ has no type for packets of '{spelling}'")
