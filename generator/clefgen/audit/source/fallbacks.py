"""Finds code that is only tried: if it fails, the program does the job in another way."""

import re

from tree_sitter import Node

from clefgen.audit.source.exits import Exit, Exits, following, only_reports
from clefgen.audit.source.index import innermost, statement_of
from clefgen.audit.source.logic import ALWAYS, About, Condition, fact
from clefgen.audit.source.syntax import holds, last_name, part, text_of
from clefgen.audit.source.text import File, words_in

_TRIES = re.compile(r"[tT]ry_?(?:[cC]ompile|[bB]uild)")


def fallback_at(exits: Exits, file: File, nodes: list[Node], offset: int) -> Condition:
    """A doubt, if the program may go on after a failure at the offset."""
    if handler := handler_of(exits, file, nodes, offset):
        return fact(About.DOUBT, "a handler catches its failure", file.place(handler.start_byte))
    if retry := _second_try(nodes, offset):
        return fact(About.DOUBT, "the program tries another way if it fails", file.place(retry.start_byte))
    statement = statement_of(nodes)
    calls = (one for one in nodes[nodes.index(statement) :] if one.type == "call_expression")
    if any(_TRIES.match(last_name(call)) and holds(part(call, "arguments"), offset) for call in calls):
        return fact(About.DOUBT, "the program only tries it", file.place(statement.start_byte))
    return ALWAYS


def handler_of(exits: Exits, file: File, nodes: list[Node], offset: int) -> Node | None:
    """The handler around the offset that lets the program go on. One that reports, with nothing left to do, doesn't."""
    for node in nodes:
        if node.type == "try_statement" and holds(part(node, "body"), offset):
            bodies = [body for one in node.named_children if one.type == "catch_clause" and (body := part(one, "body"))]
            ends = [exits.of(file, body) for body in bodies]
            is_last = node.parent is not None and node.parent.parent is not None and only_reports(following(node))
            gives_up = all(body.named_children for body in bodies) and only_reports(bodies)
            is_end = (
                is_last
                and gives_up
                and innermost(nodes[: nodes.index(node)], "for_statement", "for_range_loop") is None
            )
            if bodies and Exit.STOPS not in ends and not is_end:
                return bodies[0]
    return None


def _second_try(nodes: list[Node], offset: int) -> Node | None:
    """Reads `if (!build(a)) build(b);` and `p = make(a); if (!p) p = other();`."""
    statement = statement_of(nodes)
    within = nodes[nodes.index(statement) :]
    call = innermost(within, "call_expression")
    if call is None:
        return None
    if statement.type == "if_statement":
        check, again = statement, {last_name(one) for one in within if one.type == "call_expression"}
        is_checked = holds(part(statement, "condition"), offset)
    else:
        setting = innermost(within, "assignment_expression", "init_declarator")
        result = last_name(part(setting, "left") or part(setting, "declarator"))
        check = statement.next_named_sibling or statement
        tested = words_in(text_of(part(check, "condition"))) if check.type == "if_statement" else []
        statuses = re.findall(r"&\s*(\w+)", text_of(call))
        is_checked = result in tested or not set(statuses).isdisjoint(tested)
        again = {last_name(call)}
        if is_checked and result and _is_failure_test(check) and _sets_again(check, result):
            return check
    branch = part(check, "consequence") if is_checked and _is_failure_test(check) else None
    names = {name for name in again if not re.search(r"read|load|str|print", name, re.I)}
    return check if branch and not names.isdisjoint(words_in(text_of(branch))) else None


def _is_failure_test(check: Node) -> bool:
    """False for `if (status == CL_SUCCESS)`, whose branch is the next step."""
    return (
        re.search(r"==\s*CL_SUCCESS|CL_SUCCESS\s*==|!=\s*(?:NULL|nullptr)", text_of(part(check, "condition"))) is None
    )


def _sets_again(check: Node, variable: str) -> bool:
    is_status = re.fullmatch(r"err\w*|status|ret\w*|rc", variable)
    is_missing = re.search(rf"!\s*{variable}\b|==\s*(?:NULL|nullptr)", text_of(part(check, "condition")))
    is_set = re.search(rf"\b{variable}\s*=(?!=)[^;]*\(", text_of(part(check, "consequence")))
    return bool(is_set and is_missing and not is_status)
