"""Syntax trees, from tree-sitter, which parses without the headers and gets past what it doesn't understand."""

import re
from collections.abc import Iterator

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

_PARSER = Parser(Language(tree_sitter_cpp.language()))
DEEPEST_NODE = 1000
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]{1,16}|[0-9]{1,20})[uUlL]*")


def parse(code: str) -> Node:
    return _PARSER.parse(code.encode()).root_node


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def part(node: Node | None, *fields: str) -> Node | None:
    for name in fields:
        node = node.child_by_field_name(name) if node else None
    return node


def holds(node: Node | None, offset: int) -> bool:
    return node is not None and node.start_byte <= offset < node.end_byte


def down_to(root: Node, offset: int) -> Iterator[Node]:
    """The nodes around an offset, from the root inwards. Each look-up costs as many steps, so there is a limit."""
    cursor = root.walk()
    yield root
    for _ in range(DEEPEST_NODE):
        if cursor.goto_first_child_for_byte(offset) is None or not (node := cursor.node) or not holds(node, offset):
            return
        yield node
    raise RecursionError


def unwrapped(node: Node) -> Node:
    """Without the parentheses and casts around it."""
    while node.type in ("parenthesized_expression", "condition_clause", "cast_expression") and node.named_children:
        node = node.named_children[-1]
    return node


def last_name(node: Node | None) -> str:
    """What a call, a member, a declarator or a qualified name ends in: f for a.b->f<int>(x)."""
    while node and node.named_children:
        inner = (part(node, name) for name in ("function", "field", "declarator", "name"))
        node = next(filter(None, inner), node.named_children[-1] if node.type.endswith("declarator") else None)
    return text_of(node) if node and node.type.endswith("identifier") else ""


def integer(text: str) -> int | None:
    number = _INTEGER.fullmatch(text.strip("() "))
    if not number:
        return None
    return int(number[1], 16 if number[1][:2] in ("0x", "0X") else 8 if re.fullmatch(r"0[0-7]+", number[1]) else 10)
