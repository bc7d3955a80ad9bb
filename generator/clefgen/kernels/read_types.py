"""Clang's types to the model's, with the layout that the device gives them."""

import re
from collections.abc import Callable
from dataclasses import replace
from math import prod

from clang.cindex import Cursor, CursorKind, TypeKind
from clang.cindex import Type as ClangType

from clefgen.errors import InputError
from clefgen.kernels import portable
from clefgen.kernels.libclang import is_invalid
from clefgen.kernels.model import Alias, Body, Enum, Enumerator, Field, Program, Record, Type
from clefgen.kernels.names import Scope


def _scalar(c: str, cpp: str, size: int) -> Type:
    # 32-bit x86 aligns a long or a double to 4 bytes.
    return Type(c, c, cpp, size, size, host_aligns_it=size < 8, portable=c)


SCALARS = {
    "bool": _scalar("bool", "bool", 1),
    "char": _scalar("char", "std::int8_t", 1),
    "signed char": _scalar("signed char", "std::int8_t", 1),
    "unsigned char": _scalar("uchar", "std::uint8_t", 1),
    "short": _scalar("short", "std::int16_t", 2),
    "unsigned short": _scalar("ushort", "std::uint16_t", 2),
    "int": _scalar("int", "std::int32_t", 4),
    "unsigned int": _scalar("uint", "std::uint32_t", 4),
    "long": _scalar("long", "std::int64_t", 8),
    "unsigned long": _scalar("ulong", "std::uint64_t", 8),
    "half": _scalar("half", "cl_half", 2),
    "float": _scalar("float", "float", 4),
    "double": _scalar("double", "double", 8),
}
"""By Clang's spelling."""
NESTING_LIMIT = 63
_QUALIFIER = re.compile(r"\b(?:const|volatile|restrict|__(?:private|global|local|constant|generic))\b")


class InexpressibleError(Exception):
    """A type that C++ can't mirror."""


def unqualified(clang_type: ClangType) -> str:
    return " ".join(_QUALIFIER.sub("", clang_type.spelling).split())


def comment_of(cursor: Cursor) -> str:
    """The words of a declaration's comment, without its markers."""
    lines = (cursor.raw_comment or "").split("\n")
    bare = (re.sub(r"^\s*(?://+!?<?|/\*+!?<?|\*+(?!/)) ?|\s*\*+/\s*$", "", line).rstrip() for line in lines)
    return "\n".join(bare).strip()


def _is_opencl_own(declaration: Cursor) -> bool:
    return not declaration.location.file or bool(declaration.location.is_in_system_header)


def _stand_in(clang_type: ClangType, expression: str, cpp: str) -> tuple[str, str]:
    """Names for the type of an expression, or for its elements."""
    first = "[0]" * clang_type.get_canonical().spelling.count("[")
    # The comma drops the address space.
    return f"__typeof__(((void)0, {expression}{first}))", cpp


def _refuse_deep_nesting(record: Cursor) -> None:
    for _ in range(NESTING_LIMIT):
        record = record.lexical_parent
        if record.kind == CursorKind.TRANSLATION_UNIT:
            return
    raise InputError(f"a struct or union is defined more than {NESTING_LIMIT} deep within others")


class TypeReader:
    """Adds a declaration to the program for each typedef, enum, struct and union that it meets."""

    def __init__(
        self, program: Program, scope: Scope, spell: Callable[[str], str], condition: Callable[[Cursor], str]
    ) -> None:
        """`spell` adds the template argument to a name that needs one, and `condition` gives an Enumerator's."""
        self._spell = spell
        self._condition = condition
        self._declarations = program.declarations
        self._scope = scope
        self._known: dict[Cursor, Type | InexpressibleError] = {}

    def read(self, clang_type: ClangType, stand_in: tuple[str, str] | None = None) -> Type:
        """`stand_in` spells a type that has no name of its own, in OpenCL C and in C++."""
        canonical = clang_type.get_canonical()
        if canonical.kind == TypeKind.POINTER:
            address = SCALARS["unsigned long" if canonical.get_size() == 8 else "unsigned int"]
            return replace(address, c="", plain_c="")
        match clang_type.kind:
            case TypeKind.ELABORATED:
                return self.read(clang_type.get_named_type(), stand_in)
            case TypeKind.TYPEDEF | TypeKind.RECORD | TypeKind.ENUM:
                return self._declared(clang_type.get_declaration(), stand_in)
            case TypeKind.CONSTANTARRAY if clang_type.element_count > 0:
                element = self.read(clang_type.element_type, stand_in)
                return replace(element, extents=(clang_type.element_count, *element.extents))
            case TypeKind.EXTVECTOR if clang_type.element_count in (2, 3, 4, 8, 16):
                lane = SCALARS.get(unqualified(canonical.element_type))
                if lane and lane.c not in ("bool", "signed char"):
                    name, size = f"{lane.c}{clang_type.element_count}", clang_type.get_size()
                    return Type(name, name, f"cl_{name}", size, size, host_aligns_it=False, portable=name)
            case TypeKind.UNEXPOSED if canonical.kind != TypeKind.UNEXPOSED:
                return self.read(canonical, stand_in)
        spelling = unqualified(canonical)
        if scalar := SCALARS.get(spelling.removeprefix("_Atomic(").removesuffix(")")):
            return scalar
        raise InexpressibleError(f"C++ has no type for '{spelling}'")

    def uses_of(self, declaration: Cursor) -> frozenset[str]:
        """Type.uses, if the type has been read."""
        known = self._known.get(declaration)
        return known.uses if isinstance(known, Type) else frozenset()

    def _declared(self, declaration: Cursor, stand_in: tuple[str, str] | None) -> Type:
        if declaration not in self._known:
            try:
                if declaration.kind == CursorKind.TYPEDEF_DECL:
                    self._known[declaration] = self._typedef(declaration)
                elif declaration.kind == CursorKind.ENUM_DECL:
                    self._known[declaration] = self._enum(declaration, stand_in)
                else:
                    self._known[declaration] = self._record(declaration, stand_in)
            except InexpressibleError as error:
                self._known[declaration] = error
        known = self._known[declaration]
        if isinstance(known, InexpressibleError):
            raise known
        return known

    def _typedef(self, declaration: Cursor) -> Type:
        name = declaration.spelling
        if declaration != declaration.canonical:
            return self._declared(declaration.canonical, None)
        underlying = declaration.underlying_typedef_type
        target = self.read(underlying, _stand_in(underlying, f"(*({name}*)0)", f"{name}_element"))
        if _is_opencl_own(declaration):
            return replace(target, c=name, plain_c=name)
        if target.c == name:
            return target
        if target.c in (f"struct {name}", f"union {name}", f"enum {name}") and not target.extents:
            return replace(target, c=name)
        alias = Alias(name, self._spell(self._scope.add(name)), target, comment_of(declaration))
        self._declarations.append(alias)
        target = replace(target, uses=target.uses | {name})
        return target if target.extents else replace(target, c=name, cpp=alias.cpp)

    def _named(self, declaration: Cursor, stand_in: tuple[str, str] | None) -> Type | None:
        names = stand_in if declaration.is_anonymous() else (declaration.type.spelling, declaration.spelling)
        if not names:
            return None
        c, cpp = names
        size, align = declaration.type.get_size(), declaration.type.get_align()
        return Type(c, c, self._spell(self._scope.add(cpp)), size, align, uses=frozenset({c}))

    def _enum(self, declaration: Cursor, stand_in: tuple[str, str] | None) -> Type:
        if not declaration.is_definition():
            raise InexpressibleError(f"'{declaration.type.spelling}' has no definition")
        underlying = self.read(declaration.enum_type)
        if _is_opencl_own(declaration):
            return underlying
        named = self._named(declaration, stand_in)
        enumerators = [
            Enumerator(
                child.spelling,
                self._scope.add(child.spelling),
                child.enum_value,
                comment_of(child),
                self._condition(child),
            )
            for child in declaration.get_children()
            if child.kind == CursorKind.ENUM_CONSTANT_DECL
        ]
        enum = replace(named, host_aligns_it=underlying.host_aligns_it) if named else underlying
        enum = portable.with_enumerators(enum, underlying, enumerators)
        self._declarations.append(Enum(enum if named else None, underlying, enumerators, comment_of(declaration)))
        return enum

    def _record(self, declaration: Cursor, stand_in: tuple[str, str] | None) -> Type:
        if is_invalid(declaration):
            raise InexpressibleError("its struct needs a macro; give it with -D, in CMake DEFINES")
        if declaration.type.get_size() <= 0:
            lack = "is empty" if declaration.is_definition() else "has no definition"
            raise InexpressibleError(f"'{declaration.type.spelling}' {lack}")
        named = self._named(declaration, stand_in)
        if not named:
            raise InexpressibleError("its struct has no name")
        body = self._body(declaration, named, Scope(named.name), 0)
        named = portable.with_body(named, "" if declaration.is_anonymous() else declaration.spelling, body)
        self._declarations.append(Record(named, body, comment_of(declaration)))
        uses = named.uses.union(*(field.type.uses for field in body.fields))
        return replace(named, holds_unaligned=body.holds_unaligned, uses=uses)

    def _body(self, declaration: Cursor, owner: Type, scope: Scope, start: int) -> Body:
        _refuse_deep_nesting(declaration)
        is_union = declaration.kind == CursorKind.UNION_DECL
        body = Body("union" if is_union else "struct", declaration.type.get_align(), [])
        end = 0
        for member in declaration.type.get_fields():
            offset = member.get_field_offsetof() // 8
            inner = member.type.get_declaration()
            if inner.is_anonymous_record_decl():
                size, natural = inner.type.get_size(), inner.type.get_align()
                nested = self._body(inner, owner, scope, start + offset)
                # GCC allows no constructor in an anonymous struct, and clef::Unaligned has one.
                holds_packed = nested.keyword == "struct" and nested.holds_unaligned
                if size == 0 or holds_packed or _alignment(natural, body.align, end, offset) != natural:
                    raise InexpressibleError(f"'{owner.c}' has an anonymous member that is packed or empty; name it")
                body.members.append(nested)
            else:
                name = member.spelling
                value = self.read(
                    member.type, _stand_in(member.type, f"(({owner.c}*)0)->{name}", f"{owner.name}_{name}")
                )
                size = value.size * prod(value.extents)
                align = _alignment(value.align, body.align, end, offset)
                body.members.append(Field(name, scope.add(name), value, start + offset, align, comment_of(member)))
            end = 0 if is_union else offset + size
        return body


def _alignment(natural: int, most: int, end: int, offset: int) -> int:
    """The alignment, nearest to the natural one, that puts a member at `offset` when the one before stops at `end`.

    libclang tells where `packed` and `aligned` put a member, and not their values.
    """
    fitting = [align for power in range(most.bit_length()) if end + -end % (align := 1 << power) == offset]
    if not fitting:
        raise InexpressibleError(f"no alignment puts a member at offset {offset}")
    return min(fitting, key=lambda align: abs(align.bit_length() - natural.bit_length()))
