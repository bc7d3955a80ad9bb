"""A list of changes as text, Markdown or JSON."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from clefgen.diff import Change


def _totals(changes: list[Change]) -> str:
    if not changes:
        return "No changes."
    counts = ", ".join(f"{count} {verb}" for verb, count in sorted(Counter(c.change for c in changes).items()))
    return f"{counts}; {sum(change.breaking for change in changes)} would break callers."


def as_line(change: Change) -> str:
    detail = f": {change.detail}" if change.detail else ""
    return f"{'BREAKING' * change.breaking:8} {change.change:10} {change.kind:10} {change.name}{detail}"


def as_text(changes: list[Change]) -> str:
    return "\n".join([*map(as_line, changes), _totals(changes)])


def as_markdown(changes: list[Change]) -> str:
    def code(text: str) -> str:
        return "`" + " ".join(text.replace("`", "'").replace("|", "\\|").split()) + "`" if text else ""

    rows = [
        f"| {code(c.name)} | {c.kind} | {c.change} | {code(c.detail)} | {'**yes**' if c.breaking else 'no'} |"
        for c in changes
    ]
    head = ["", "| Name | Kind | Change | Detail | Breaks callers |", "|---|---|---|---|---|"] if rows else []
    return "\n".join([_totals(changes), *head, *rows])


def as_json(changes: list[Change]) -> str:
    breaking = sum(change.breaking for change in changes)
    return json.dumps({"format": 1, "breaking": breaking, "changes": list(map(asdict, changes))}, indent=2)


FORMATS: dict[str, Callable[[list[Change]], str]] = {"text": as_text, "markdown": as_markdown, "json": as_json}
