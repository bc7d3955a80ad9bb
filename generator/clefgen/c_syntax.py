"""The little of C that the registry and the overlay use: declarations and integer expressions.

Text that does not fit these grammars is refused, so nothing unchecked reaches a header.
"""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from clefgen.errors import InputError

IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]{0,199}"

_TYPE = (
    rf"(?P<const>const )?(?P<base>(?:struct |unsigned )?{IDENTIFIER})"
    r"(?P<pointers>(?: ?\*){0,3})"
)
_ARRAY = rf"(?: ?\[(?P<length>[0-9]{{0,6}}|{IDENTIFIER})\])?"
_TYPE_ALONE = re.compile(_TYPE + _ARRAY)
_VARIABLE = re.compile(rf"{_TYPE}(?:(?<=\*) ?| )(?P<name>{IDENTIFIER}){_ARRAY}")
_CALLBACK = re.compile(rf"void ?\( ?CL_CALLBACK ?\* ?(?P<name>{IDENTIFIER}) ?\) ?\((?P<parameters>[^()]*)\)")
_CAST = re.compile(r"\( ?(cl_[a-z0-9_]+|size_t|intptr_t) ?\)")
_INTEGER_SUFFIX = re.compile(r"\b(0[xX][0-9a-fA-F]+|[0-9]+)[uUlL]+\b")
# Python would also take 1_000, 0o7 and `1if x else y`.
_NOT_A_C_NUMBER = re.compile(r"\b(?!(?:0[xX][0-9a-fA-F]+|[0-9]+)[uUlL]*\b)[0-9]")
_LONGEST_EXPRESSION = 200


@dataclass(frozen=True)
class CType:
    base: str
    const: bool = False
    pointers: int = 0
    length: str | None = None
    """What stands between the brackets of an array; empty for `T[]`, None for no array."""

    def __str__(self) -> str:
        brackets = "" if self.length is None else f"[{self.length}]"
        return f"{'const ' if self.const else ''}{self.base}{'*' * self.pointers}{brackets}"

    @property
    def is_scalar(self) -> bool:
        return self.pointers == 0 and self.length is None


@dataclass(frozen=True)
class Callback:
    parameters: tuple[CType, ...]

    def __str__(self) -> str:
        return f"void (CL_CALLBACK*)({', '.join(map(str, self.parameters))})"


@dataclass(frozen=True)
class Variable:
    name: str
    type: CType | Callback


@dataclass(frozen=True)
class Integer:
    value: int
    cast: str | None = None


def _squeeze(text: str) -> str:
    return " ".join(text.split())


def _type_of(match: re.Match[str]) -> CType:
    return CType(match["base"], bool(match["const"]), match["pointers"].count("*"), match["length"])


def parse_type(text: str) -> CType:
    if match := _TYPE_ALONE.fullmatch(_squeeze(text)):
        return _type_of(match)
    raise InputError(f"{_squeeze(text)[:80]!r} is not a C type")


def parse_variable(text: str) -> Variable:
    text = _squeeze(text)
    if match := _CALLBACK.fullmatch(text):
        return Variable(match["name"], Callback(tuple(map(_callback_parameter, match["parameters"].split(",")))))
    if match := _VARIABLE.fullmatch(text):
        return Variable(match["name"], _type_of(match))
    raise InputError(f"{text[:80]!r} is not a C declaration")


def _callback_parameter(text: str) -> CType:
    named = _VARIABLE.fullmatch(_squeeze(text))
    return _type_of(named) if named else parse_type(text)


_BINARY: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.LShift: operator.lshift,
}
_UNARY: dict[type[ast.unaryop], Callable[[int], int]] = {
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}


def evaluate(expression: str, look_up: Callable[[str], int]) -> Integer:
    """Computes an integer constant expression. Without casts and suffixes, it is Python's syntax too."""
    expression = _squeeze(expression)
    if expression == "SIZE_MAX":
        return Integer(-1, "size_t")
    refusal = InputError(f"{expression[:80]!r} is not an integer expression")

    def compute(node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(value)) if not isinstance(value, bool):
                return value
            case ast.Name(id=name):
                return look_up(name)
            case ast.UnaryOp(op=unary, operand=operand) if type(unary) in _UNARY:
                return _UNARY[type(unary)](compute(operand))
            case ast.BinOp(left=left, op=binary, right=right) if type(binary) in _BINARY:
                amount = compute(right)
                if isinstance(binary, ast.LShift) and not 0 <= amount < 64:
                    raise refusal
                result = _BINARY[type(binary)](compute(left), amount)
                # Products of products would otherwise grow until memory runs out.
                if result.bit_length() > 64:
                    raise InputError(f"{expression[:80]!r} does not fit 64 bits")
                return result
        raise refusal

    if len(expression) > _LONGEST_EXPRESSION or not re.fullmatch(r"[\w ()+\-*|&<~]+", expression, re.ASCII):
        raise refusal
    if _NOT_A_C_NUMBER.search(expression):
        raise refusal
    try:
        tree = ast.parse(_INTEGER_SUFFIX.sub(r"\1", _CAST.sub("", expression)).strip(), mode="eval")
    except SyntaxError:
        raise refusal from None
    cast = _CAST.search(expression)
    return Integer(compute(tree.body), cast[1] if cast else None)
