"""What the body of a kernel does, as far as that is sure for every device and all build options."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from clang.cindex import BinaryOperator, Cursor, CursorKind, TypeKind

from clefgen.kernels.libclang import Unary, evaluate, unary_operator
from clefgen.kernels.places import Places

_ARRAYS = (TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY)
_ADDRESSES = (TypeKind.POINTER, *_ARRAYS)
_WRAPPERS = (CursorKind.PAREN_EXPR, CursorKind.UNEXPOSED_EXPR)
_ACCESSES = (CursorKind.ARRAY_SUBSCRIPT_EXPR, CursorKind.MEMBER_REF_EXPR)
_JUMPS = (CursorKind.RETURN_STMT, CursorKind.BREAK_STMT, CursorKind.CONTINUE_STMT, CursorKind.GOTO_STMT)
_LOGICAL = (BinaryOperator.LAnd, BinaryOperator.LOr)
_COMPARISONS = tuple(BinaryOperator[name] for name in ("LT", "GT", "LE", "GE", "EQ", "NE"))
_STEPS = (Unary.POST_INCREMENT, Unary.POST_DECREMENT, Unary.PRE_INCREMENT, Unary.PRE_DECREMENT)

_INDEX = re.compile(r"get_(?:global|local|group)_(?:linear_)?id")
_SEES_GROUPS = re.compile(
    r"get_(?:local|group|num_groups|enqueued|global_size|global_offset)|barrier|.*(?:work|sub)_group"
)
_WRITES_FIRST = re.compile(r"atom(?:ic)?_(?:fetch_|add|sub|inc|dec|xchg|exchange|min|max|and|or|xor|store)")
_DEEPEST = 120
_READS = re.compile(r"vload|prefetch")


@dataclass
class Effects:
    """Those of a function with all that it calls. Parameters go by their index."""

    written: set[int] = field(default_factory=set)
    """It writes through these unless a work-item is out of range."""
    escaped: set[int] = field(default_factory=set)
    """It may write through these."""
    sees_groups: bool = False
    private_bytes: int = 0
    """Of the arrays and structs on a work-item's stack."""
    casts: set[Cursor] = field(default_factory=set)
    """The structs as which it reads global memory."""
    is_complete: bool = True
    """Whether no device and no option can give it code that Clang hasn't seen."""


class _TooDeepError(Exception):
    """An expression has so many terms, or calls nest so deeply, that Python's stack would not hold them."""


class EffectsReader:
    def __init__(self, places: Places, changeable_code: Collection[str]) -> None:
        self.places = places
        self.changeable_code = changeable_code
        self._known: dict[Cursor, Effects | None] = {}
        self._depth = 0

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._depth += 1
        try:
            if self._depth > _DEEPEST:
                raise _TooDeepError
            yield
        finally:
            self._depth -= 1

    def of_kernel(self, kernel: Cursor) -> Effects:
        try:
            return self.of(kernel) or Effects(is_complete=False)
        except _TooDeepError:
            return Effects(is_complete=False)

    def of(self, function: Cursor) -> Effects | None:
        """None if the device may have another function of that name, or if it calls itself."""
        if function not in self._known:
            self._known[function] = None
            has_rival = len(self.places.branches.declarations_of(function.spelling)) > 1
            if not (has_rival and self.places.branches_around(function)):
                self._known[function] = _Walk(self, function).effects
        return self._known[function]


class _Walk:
    """Visits each node of one function once. A root is the index of the parameter that a pointer comes from."""

    def __init__(self, reader: EffectsReader, function: Cursor) -> None:
        self.effects = Effects()
        self._reader = reader
        self._branches = set(reader.places.branches_around(function))
        self._roots = {one: index for index, one in enumerate(function.get_arguments()) if _is_address(one)}
        self._moved: set[int] = set()
        self._indices: set[Cursor] = set()
        self._is_reached = True
        self._may_have_left = False
        self._end_of_sure_lines = self._first_doubt(function)
        self.effects.is_complete = self._end_of_sure_lines is None and not reader.places.unchecked_in(function)
        self._visit([*function.get_children()][-1])
        self.effects.written -= self._moved
        self.effects.escaped |= self._moved

    def _first_doubt(self, function: Cursor) -> int | None:
        """The first line whose code a device or an option may change."""
        places, (start, end) = self._reader.places, (function.extent.start, function.extent.end)
        file = places.compiler.file_at(start)
        if not file or file is not places.compiler.file_at(end):
            return 0
        last = places.branches.first_conditional(file, function.location.line, end.line)
        body = [*function.get_children()][-1].extent.start.line
        for line in range(body, (last or end.line) + 1):
            if any(word in self._reader.changeable_code for word in re.findall(r"\w+", file.code_of_lines(line, line))):
                return line
        return last

    def _is_sure_line(self, node: Cursor) -> bool:
        return self._end_of_sure_lines is None or node.location.line < self._end_of_sure_lines

    def _write(self, root: int | None, node: Cursor) -> None:
        self._escape(root)
        if root is not None and self._is_reached and not self._may_have_left and self._is_sure_line(node):
            self.effects.written.add(root)

    def _escape(self, root: int | None) -> None:
        if root is not None:
            self.effects.escaped.add(root)

    def _visit_all(self, nodes: list[Cursor], is_reached: bool = True) -> None:
        outer = self._is_reached
        self._is_reached &= is_reached
        for node in nodes:
            self._visit(node)
        self._is_reached = outer

    def _visit(self, node: Cursor) -> None:
        with self._reader.deeper():
            self._visit_kind(node)

    def _pointer(self, node: Cursor) -> int | None:
        """Visits an expression, and gives the root of its value."""
        with self._reader.deeper():
            return self._root_of_value(node)

    def _object(self, node: Cursor) -> int | None:
        """Visits an expression, and gives the root of the memory that it stands for."""
        with self._reader.deeper():
            return self._root_of_object(node)

    def _visit_kind(self, node: Cursor) -> None:
        kind, children = node.kind, list(node.get_children())
        unary = unary_operator(node) if kind == CursorKind.UNARY_OPERATOR else None
        binary = node.binary_operator if kind == CursorKind.BINARY_OPERATOR else None
        if kind == CursorKind.COMPOUND_ASSIGNMENT_OPERATOR or unary in _STEPS or binary == BinaryOperator.Assign:
            if binary is None and _is_address(node) and children[0].kind == CursorKind.DECL_REF_EXPR:
                self._escape(self._pointer(children[0]))  # A pointer that steps keeps its root.
            else:
                self._write(self._object(children[0]), node)
            self._visit_all(children[1:])
        elif kind in _ACCESSES or unary == Unary.DEREFERENCE:
            root = self._object(node)
            self._escape(root if node.type.get_canonical().kind in _ARRAYS else None)
        elif kind == CursorKind.DECL_REF_EXPR or unary == Unary.ADDRESS_OF:
            self._escape(self._pointer(node))
        elif kind == CursorKind.CALL_EXPR and node.referenced is not None:
            self._call(node, node.referenced, children[1:])
        elif kind == CursorKind.VAR_DECL:
            self._declare(node, children)
        elif kind != CursorKind.CXX_UNARY_EXPR:  # That is sizeof.
            self._visit_control(node, children, binary)

    def _visit_control(self, node: Cursor, children: list[Cursor], binary: BinaryOperator | None) -> None:
        kind = node.kind
        if kind in (CursorKind.IF_STMT, CursorKind.WHILE_STMT):
            self._visit(children[0])
            self._visit_all(children[1:], self._is_range_check(children[0]))
        elif kind == CursorKind.FOR_STMT and len(children) == 4:
            self._visit_all(children[:2])
            self._visit_all(children[2:], self._is_range_check(children[1]) or _has_constant_bound(children[1]))
        elif (
            kind in (CursorKind.FOR_STMT, CursorKind.SWITCH_STMT, CursorKind.CONDITIONAL_OPERATOR) or binary in _LOGICAL
        ):
            self._visit_all(children, is_reached=False)
        else:
            self.effects.is_complete &= kind != CursorKind.ASM_STMT
            self._note_cast(node)
            self._visit_all(children)
            self._may_have_left |= kind in _JUMPS and not self._is_reached

    def _declare(self, variable: Cursor, children: list[Cursor]) -> None:
        canonical = variable.type.get_canonical()
        if canonical.kind in (TypeKind.CONSTANTARRAY, TypeKind.RECORD) and "__private" in canonical.spelling:
            self.effects.private_bytes += max(canonical.get_size(), 0)
        if not children or not children[-1].kind.is_expression():
            return
        if canonical.kind != TypeKind.POINTER:
            self._visit(children[-1])
            if self._depends_on_index(children[-1]):
                self._indices.add(variable)
        elif (root := self._pointer(children[-1])) is not None:
            self._roots[variable] = root

    def _call(self, call: Cursor, function: Cursor, arguments: list[Cursor]) -> None:
        roots = [self._pointer(argument) for argument in arguments]
        definition, name = function.get_definition(), function.spelling
        if definition is not None and not definition.location.is_in_system_header:
            is_steady = set(self._reader.places.branches_around(definition)) <= self._branches
            called = (self._reader.of(definition) if is_steady else None) or Effects(
                set(), set(range(len(roots))), is_complete=False
            )
        elif name.startswith("vstore") or _WRITES_FIRST.match(name):
            called = Effects({len(roots) - 1 if name.startswith("vstore") else 0}, set(range(len(roots))))
        else:
            called = Effects(
                set(), set() if _READS.match(name) else set(range(len(roots))), bool(_SEES_GROUPS.match(name))
            )
        for index, root in enumerate(roots):
            if index in called.written:
                self._write(root, call)
            elif index in called.escaped or not called.is_complete:
                self._escape(root)
        self.effects.is_complete &= called.is_complete
        if self._is_sure_line(call):
            self.effects.sees_groups |= called.sees_groups
            self.effects.casts |= called.casts
            self.effects.private_bytes = max(self.effects.private_bytes, called.private_bytes)

    def _root_of_value(self, node: Cursor) -> int | None:
        kind, children = node.kind, list(node.get_children())
        if kind == CursorKind.DECL_REF_EXPR:
            return self._roots.get(node.referenced)
        if node.type.get_canonical().kind in _ARRAYS:
            return self._object(node)
        addresses = [child for child in children if child.kind.is_expression() and _is_address(child)]
        unary = unary_operator(node) if kind == CursorKind.UNARY_OPERATOR else None
        is_sum = kind == CursorKind.BINARY_OPERATOR and node.binary_operator in (BinaryOperator.Add, BinaryOperator.Sub)
        if unary == Unary.ADDRESS_OF:
            return self._object(children[0])
        is_step = unary in _STEPS and children[0].kind == CursorKind.DECL_REF_EXPR
        if (
            len(addresses) == 1
            and _is_address(node)
            and (is_sum or is_step or kind in (*_WRAPPERS, CursorKind.CSTYLE_CAST_EXPR))
        ):
            self._note_cast(node)
            self._visit_all([child for child in children if child is not addresses[0]])
            return self._pointer(addresses[0])
        self._visit(node)
        return None

    def _root_of_object(self, node: Cursor) -> int | None:
        kind, children = node.kind, list(node.get_children())
        if kind == CursorKind.DECL_REF_EXPR:
            if (root := self._roots.get(node.referenced)) is not None:
                self._moved.add(root)  # The pointer itself is assigned to, or may be.
            return None
        is_dereference = kind == CursorKind.UNARY_OPERATOR and unary_operator(node) == Unary.DEREFERENCE
        # A component of a vector is among the expressions that libclang doesn't expose.
        if children and (is_dereference or kind in (*_ACCESSES, *_WRAPPERS)):
            self._visit_all(children[1:])
            is_through_pointer = kind != CursorKind.PAREN_EXPR and _is_address(children[0])
            return self._pointer(children[0]) if is_through_pointer else self._object(children[0])
        self._visit_all(children if kind in _ACCESSES else [node])
        return None

    def _note_cast(self, node: Cursor) -> None:
        if node.kind == CursorKind.CSTYLE_CAST_EXPR:
            pointee = node.type.get_canonical().get_pointee()
            is_shared = pointee.kind == TypeKind.RECORD and re.search("__global|__constant", pointee.spelling)
            if is_shared and self._is_sure_line(node):
                self.effects.casts.add(pointee.get_declaration())

    def _is_range_check(self, condition: Cursor) -> bool:
        """Whether it only compares a work-item's index, as `i < n` does, so that some work-item is meant to pass."""
        children = list(condition.get_children())
        if condition.kind in _WRAPPERS and len(children) == 1:
            return self._is_range_check(children[0])
        if condition.kind != CursorKind.BINARY_OPERATOR:
            return False
        if condition.binary_operator in _LOGICAL:
            return all(map(self._is_range_check, children))
        return condition.binary_operator in _COMPARISONS and self._depends_on_index(condition)

    def _depends_on_index(self, expression: Cursor) -> bool:
        """Whether it is arithmetic on a work-item's index, and reads no memory."""
        found = False
        for node in expression.walk_preorder():
            kind = node.kind
            if kind == CursorKind.DECL_REF_EXPR and _is_address(node):
                return False
            found = found or (kind == CursorKind.CALL_EXPR and bool(_INDEX.fullmatch(node.spelling)))
            found = found or (kind == CursorKind.DECL_REF_EXPR and node.referenced in self._indices)
        return found


def _is_address(node: Cursor) -> bool:
    return node.type.get_canonical().kind in _ADDRESSES


def _has_constant_bound(condition: Cursor) -> bool:
    """Whether it is like `k < 4`."""
    is_below = condition.kind == CursorKind.BINARY_OPERATOR and condition.binary_operator == BinaryOperator.LT
    return is_below and (evaluate([*condition.get_children()][1]) or 0) > 0
