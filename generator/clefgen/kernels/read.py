"""A translation unit to the model."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from clang.cindex import Cursor, CursorKind, PrintingPolicy, PrintingPolicyProperty, TypeKind
from clang.cindex import Type as ClangType

from clefgen.kernels.constants import Constants
from clefgen.kernels.effects import Effects, EffectsReader
from clefgen.kernels.model import Kernel, Parameter, Program, Traits, Type
from clefgen.kernels.names import Scope
from clefgen.kernels.places import Places
from clefgen.kernels.read_types import SCALARS, InexpressibleError, TypeReader, comment_of, unqualified

_TYPES = (CursorKind.TYPEDEF_DECL, CursorKind.ENUM_DECL, CursorKind.STRUCT_DECL, CursorKind.UNION_DECL)
_POINTERS = (TypeKind.POINTER, TypeKind.INCOMPLETEARRAY, TypeKind.CONSTANTARRAY)
_OBJECTS = {"sampler_t": "Sampler", "queue_t": "Queue"}
_TAKES = "clef::detail::takes"


class Reader:
    """Reads one compilation. It can do so again with other spellings, once it is known which types are templates."""

    def __init__(self, places: Places, constants: Constants) -> None:
        self._places = places
        self._constants = constants
        self._effects = EffectsReader(places, constants.changeable_code)

    def read(self, spell: Callable[[str], str] = str) -> Program:
        program, scope, members = Program(), Scope(), Scope("clone", "program")
        types = TypeReader(program, scope, spell, self._places.condition)
        for cursor in self._places.own:
            # A struct with no name is read through the typedef that follows it.
            if cursor.kind in _TYPES and (cursor.kind == CursorKind.ENUM_DECL or not cursor.is_anonymous()):
                # Only a kernel that takes such a type is worth a warning.
                with suppress(InexpressibleError):
                    types.read(cursor.type)
        for cursor in filter(_is_kernel, self._places.own):
            name = cursor.spelling
            parameters, signature = [], None
            try:
                for argument in cursor.get_arguments():
                    parameters.append(_parameter(argument, types))
                signature = scope.add(f"{name}_signature")
            except InexpressibleError as error:
                program.warnings.append(
                    f"{self._places.compiler.place(argument.location)}: warning: kernel '{name}' is left untyped, "
                    f"because of its parameter '{argument.spelling}': {error}"
                )
                parameters = []
            effects = self._effects.of_kernel(cursor)
            program.kernels.append(
                Kernel(
                    c=name,
                    cpp=members.add(name),
                    signature=signature,
                    parameters=parameters,
                    has_required_size=self._has_required_size(cursor),
                    comment=comment_of(cursor),
                    condition=self._places.condition(cursor),
                    casts=frozenset().union(*map(types.uses_of, effects.casts)),
                    traits=_traits(effects, cursor),
                )
            )
        program.defaults = scope.add("defaults")
        program.constants = [replace(one, cpp=scope.add(one.c)) for one in self._constants.all]
        program.template_parameter = scope.add("T")
        return program

    def _has_required_size(self, kernel: Cursor) -> bool:
        # libclang exposes this attribute only in print. It may stand on the prototype alone.
        policy = PrintingPolicy.create(kernel)
        policy.set_property(PrintingPolicyProperty.TerseOutput, True)
        if any("reqd_work_group_size(" in one.pretty_printed(policy) for one in (kernel, kernel.canonical)):
            return True
        # Clang drops the attribute if a size is a macro of the build options.
        body = [*kernel.get_children()][-1]
        return any(place < body.extent.start for place in self._places.unchecked_in(kernel))


def _is_kernel(cursor: Cursor) -> bool:
    is_function = cursor.kind == CursorKind.FUNCTION_DECL and cursor.is_definition()
    return bool(is_function and "__attribute__((device_kernel))" in cursor.type.get_canonical().spelling)


def _traits(effects: Effects, kernel: Cursor) -> Traits:
    pointers = {index for index, one in enumerate(kernel.get_arguments()) if one.type.get_canonical().kind in _POINTERS}
    only_read = pointers - effects.escaped if effects.is_complete else set()
    return Traits(frozenset(effects.written), frozenset(only_read), effects.sees_groups, effects.private_bytes)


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
