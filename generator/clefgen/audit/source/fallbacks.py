"""Finds code that is only tried: if it fails, the program does the job in another way."""

import re
from itertools import islice

from tree_sitter import Node

from clefgen.audit.source.exits import Exit, Exits, following, leaves
from clefgen.audit.source.index import Index, innermost, statement_of
from clefgen.audit.source.logic import ALWAYS, About, Condition, fact
from clefgen.audit.source.stoppers import only_reports
from clefgen.audit.source.syntax import holds, last_name, part, text_of, unwrapped
from clefgen.audit.source.text import File, words_in

_PREPARES = re.compile(r"read|load|str|print", re.I)
_NEXT_STATEMENTS = 8
_LOOPS = ("for_statement", "for_range_loop", "while_statement")
# `(!f(x))` and `(f(x) != 0)`, once the call is taken out.
_FAILED = re.compile(r"\(\s*(?:!\s*@|@\s*(?:!=\s*(?:0|CL_SUCCESS)|<\s*0|==\s*(?:NULL|nullptr|false)))\s*\)")
_SUCCEEDED = re.compile(r"\(\s*@\s*(?:==\s*(?:0|CL_SUCCESS|true)|!=\s*(?:NULL|nullptr))?\s*\)")
_TRIES = re.compile(r"[tT]ry_?(?:[cC]ompile|[bB]uild)")


def fallback_at(index: Index, exits: Exits, file: File, nodes: list[Node], offset: int) -> Condition:
    """A doubt, if the program may go on after a failure at the offset."""
    if handler := handler_of(exits, file, nodes, offset):
        return fact(About.DOUBT, "a handler catches its failure", file.place(handler.start_byte))
    if (
        retry := _second_try(nodes, offset)
        or _next_attempt(nodes, offset)
        or _other_way(index, exits, file, nodes, offset)
    ):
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
    names = {name for name in again if not _PREPARES.search(name)}
    return check if branch and not names.isdisjoint(words_in(text_of(branch))) else None


def _next_attempt(nodes: list[Node], offset: int) -> Node | None:
    """Reads `make(a) || make(b)`, and a success that leaves a loop of attempts, or returns before the next one."""
    statement, loop = statement_of(nodes), innermost(nodes, "for_range_loop")
    if holds(part(loop, "right"), offset):
        body, item = part(loop, "body"), last_name(part(loop, "declarator"))
        checks = body.named_children if body and body.type == "compound_statement" else [body]
        tests = (one for one in checks if one and item in words_in(text_of(part(one, "condition"))))
        return next((one for one in tests if _leaves_on_success(one, _tested_call(one))), None)
    calls = (one for one in nodes[nodes.index(statement) :] if one.type == "call_expression")
    call = next((one for one in calls if holds(part(one, "arguments"), offset)), None)
    if call is None or _PREPARES.search(name := last_name(call)):
        return None
    is_negated = call.parent is not None and text_of(part(call.parent, "operator")) == "!"
    operand = call.parent if is_negated else call
    joint = operand.parent if operand else None
    is_joined = text_of(part(joint, "operator")) == ("&&" if is_negated else "||") and operand == part(joint, "left")
    if is_joined and name in words_in(text_of(part(joint, "right"))):
        return joint
    is_stored = statement.type != "if_statement"
    check = statement.next_named_sibling if is_stored else statement
    setting = call.parent if is_stored else None
    if not (check and _leaves_on_success(check, part(setting, "left") or part(setting, "declarator") or call)):
        return None
    is_repeated = any(name in words_in(text_of(one)) for one in islice(following(check), _NEXT_STATEMENTS))
    is_in_loop = innermost(nodes, *_LOOPS) and "continue" not in text_of(check)
    return check if is_repeated or is_in_loop else None


def _tested_call(check: Node) -> Node | None:
    test = part(check, "condition")
    value = unwrapped(test) if test else None
    value = part(value, "left") or part(value, "argument") or value
    return value if value and value.type == "call_expression" else None


def _with_mark(check: Node, result: Node | None) -> str:
    """The test of an `if`, with @ in place of a call or of the variable that holds its result."""
    spelling = text_of(result) if result and result.type == "call_expression" else last_name(result)
    is_if = check.type == "if_statement" and spelling
    return text_of(part(check, "condition")).replace(spelling, "@") if is_if else ""


def _leaves_on_success(check: Node, result: Node | None) -> bool:
    """A bare test may also be that of an error code, but then the branch reports it or hands it on."""
    test, branch = _with_mark(check, result), part(check, "consequence")
    hands_on_error = re.search(
        r"err|fail|status|\b(?:rc|ret|res|result|goto)\b|return\s+-?[1-9]", text_of(branch), re.I
    )
    return bool(_SUCCEEDED.fullmatch(test)) and leaves(branch) and not ("=" not in test and hands_on_error)


def _other_way(index: Index, exits: Exits, file: File, nodes: list[Node], offset: int) -> Node | None:
    """Reads `if (start_exact(d) != 0) start_fast(d);`, where the branch calls the program's own code and goes on."""
    check = statement_of(nodes)
    call, branch = _tested_call(check), part(check, "consequence")
    if not (branch and holds(call, offset) and _FAILED.fullmatch(_with_mark(check, call))):
        return None
    called = re.findall(r"(\w+)\s*\(", text_of(branch))
    is_work = not only_reports([branch]) and any(map(index.functions, called))
    return check if is_work and exits.of(file, branch) in (None, Exit.MOVES_ON) else None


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
