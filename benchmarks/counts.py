"""Instructions, allocations and driver calls for a few operations in each binding, from callgrind."""

from pathlib import Path

from callgrind import Cost, costs, table


def cell(cost: Cost | None) -> str:
    return f"{cost.instructions} / {cost.allocations:g} / {sum(cost.driver_calls.values()):g}" if cost else ""


def report(program: Path) -> str:
    rows = costs(program)
    bindings = list(next(iter(rows.values())))
    lines = [[operation, *(cell(row.get(binding)) for binding in bindings)] for operation, row in rows.items()]
    return table(["Instructions / allocations / driver calls", *bindings], lines)
