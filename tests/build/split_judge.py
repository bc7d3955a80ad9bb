"""An independent judge of the split's proof: what Clang's syntax tree says that each kernel reaches."""

import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from clang.cindex import Config, Cursor, CursorKind, Diagnostic, Index, TypeKind

GROUP_FUNCTION = re.compile(
    r"get_(global_(size|offset|linear)|local_|group_|num_|enqueued)|.*(work|sub)_group|barrier|.*fence|printf"
)
LOOPS = (CursorKind.FOR_STMT, CursorKind.WHILE_STMT, CursorKind.GOTO_STMT)


@dataclass(frozen=True)
class Facts:
    is_independent: bool
    may_loop: bool
    private_bytes: int


@dataclass
class Reached:
    sees_groups: bool = False
    shares: bool = False
    loops: bool = False
    array_bytes: int = 0

    def add(self, other: "Reached") -> None:
        self.sees_groups |= other.sees_groups
        self.shares |= other.shares
        self.loops |= other.loops
        self.array_bytes += other.array_bytes

    def facts(self) -> Facts:
        return Facts(not self.sees_groups and not (self.loops and self.shares), self.loops, self.array_bytes)


def is_loop(node: Cursor) -> bool:
    if node.kind == CursorKind.DO_STMT:
        return [*node.get_children()][-1].kind not in (CursorKind.INTEGER_LITERAL, CursorKind.CXX_BOOL_LITERAL_EXPR)
    return node.kind in LOOPS


def of_variable(node: Cursor) -> Reached:
    type_ = node.type.get_canonical()
    is_large = type_.kind in (TypeKind.CONSTANTARRAY, TypeKind.RECORD)
    is_private = node.kind == CursorKind.COMPOUND_LITERAL_EXPR or "__private" in type_.spelling
    return Reached(
        sees_groups="__local" in type_.spelling,
        shares="volatile" in type_.spelling,
        array_bytes=type_.get_size() if is_large and is_private else 0,
    )


def judge(path: Path, options: list[str]) -> dict[str, Facts]:
    """The facts of each function that the file defines."""
    flags = ["-x", "cl", "-cl-std=CL1.2", "-target", "spir64", "-w", "-isystem", f"{Config.resource_dir}/include"]
    unit = Index.create().parse(path, [*flags, "-Wno-implicit-int", "-Wno-incompatible-pointer-types", *options])
    errors = [str(diagnostic) for diagnostic in unit.diagnostics if diagnostic.severity >= Diagnostic.Error]
    assert not errors, "\n".join([*errors, path.read_text()])
    functions = [node for node in unit.cursor.get_children() if node.kind == CursorKind.FUNCTION_DECL]
    bodies = {node.mangled_name: node for node in functions if node.is_definition()}

    @cache
    def of_function(symbol: str) -> Reached:
        reached = Reached()
        for node in bodies[symbol].walk_preorder():
            reached.loops |= is_loop(node)
            if node.kind in (CursorKind.VAR_DECL, CursorKind.PARM_DECL, CursorKind.COMPOUND_LITERAL_EXPR):
                reached.add(of_variable(node))
            elif node.kind == CursorKind.DECL_REF_EXPR and node.referenced.kind == CursorKind.FUNCTION_DECL:
                reached.add(of_callee(node.referenced))
        return reached

    def of_callee(callee: Cursor) -> Reached:
        if body := callee.get_definition():
            return of_function(body.mangled_name)
        return Reached(bool(GROUP_FUNCTION.match(callee.spelling)), callee.spelling.startswith("atom"))

    return {body.spelling: of_function(symbol).facts() for symbol, body in bodies.items()}


def prove(program: Path, path: Path, options: list[str], names: list[str]) -> dict[str, Facts]:
    """What tests/build/prove.cpp says of these functions."""
    done = subprocess.run([program, path, " ".join(options), *names], capture_output=True, text=True, check=False)
    rows = [[int(word) for word in line.split()] for line in done.stdout.splitlines()]
    return {name: Facts(bool(row[0]), bool(row[1]), row[2]) for name, row in zip(names, rows, strict=True)}


def claims_too_much(proved: Facts, true: Facts) -> bool:
    """The proof leaves out padding, and counts a quarter of a variable that could lie in registers."""
    underrates_stack = proved.private_bytes * 4 < true.private_bytes or (
        true.private_bytes > 4096 and proved.private_bytes * 2 < true.private_bytes
    )
    return proved.is_independent and (not true.is_independent or true.may_loop > proved.may_loop or underrates_stack)
