"""The functions of libclang that its Python bindings lack."""

from ctypes import CFUNCTYPE, POINTER, byref, c_double, c_int, c_longlong, c_uint, c_ulonglong, c_void_p
from enum import IntEnum
from functools import cache
from typing import Any

from clang.cindex import Cursor, File, SourceLocation, TranslationUnit, _CXString, c_object_p, conf

_INTEGER, _FLOAT = 1, 2


class Unary(IntEnum):
    POST_INCREMENT = 1
    POST_DECREMENT = 2
    PRE_INCREMENT = 3
    PRE_DECREMENT = 4
    ADDRESS_OF = 5
    DEREFERENCE = 6


@cache
def _function(name: str, result: Any, *parameters: Any) -> Any:
    function = conf.lib[name]
    function.restype, function.argtypes = result, parameters
    return function


def is_invalid(declaration: Cursor) -> bool:
    return bool(_function("clang_isInvalidDeclaration", c_uint, Cursor)(declaration))


def unary_operator(expression: Cursor) -> int:
    return int(_function("clang_getCursorUnaryOperatorKind", c_int, Cursor)(expression))


def presumed_place(location: SourceLocation) -> tuple[str, int, int]:
    """The file, the line and the column, as #line directives give them."""
    name, line, column = _CXString(), c_uint(), c_uint()
    ask = _function("clang_getPresumedLocation", None, SourceLocation, POINTER(_CXString), *[POINTER(c_uint)] * 2)
    ask(location, byref(name), byref(line), byref(column))
    return _CXString.from_result(name), line.value, column.value


def inclusions(unit: TranslationUnit) -> list[tuple[str, SourceLocation]]:
    """Each file that was included, and where. The places that the bindings give lie in memory that has been freed."""
    found = []

    def visit(file: Any, stack: Any, depth: int, _: Any) -> None:
        if depth > 0:
            found.append((File(file).name, SourceLocation.from_buffer_copy(stack[0])))

    visitor = CFUNCTYPE(None, c_object_p, POINTER(SourceLocation), c_uint, c_void_p)
    _function("clang_getInclusions", None, TranslationUnit, visitor, c_void_p)(unit, visitor(visit), None)
    return found


def evaluate(cursor: Cursor) -> int | float | None:
    """The value of an expression or of a variable's initializer, if that is a constant number."""
    result = _function("clang_Cursor_Evaluate", c_void_p, Cursor)(cursor)
    if not result:
        return None

    def part(name: str, kind: Any) -> Any:
        return _function(f"clang_EvalResult_{name}", kind, c_void_p)(result)

    value = None
    if part("getKind", c_int) == _FLOAT:
        value = part("getAsDouble", c_double)
    elif part("getKind", c_int) == _INTEGER:
        is_unsigned = part("isUnsignedInt", c_uint)
        value = part("getAsUnsigned", c_ulonglong) if is_unsigned else part("getAsLongLong", c_longlong)
    part("dispose", None)
    return value
