"""What every format but JSON prints."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Cell = str | int

NO = "no"
"""Begins the cell of a device that lacks the row's subject."""
NOT_KNOWN = "not known"
"""Begins the cell of a device whose report doesn't say."""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    devices: int = 0
    """How many of the last columns stand for a device each."""
    is_main: bool = False
    """Whether it is the table that answers its question best."""

    @property
    def first_device(self) -> int:
        return len(self.columns) - self.devices

    @property
    def remarks(self) -> Sequence[str]:
        return self.notes if self.rows or self.notes else ["None."]

    def tone(self, row: Sequence[Cell], column: int) -> Literal["has", "lacks", "unknown"] | None:
        """What a cell says of a device, for its colour. None for a cell that is no such answer."""
        if column < self.first_device and self.columns[column] != "Verdict":
            return None
        if str(row[column]).startswith((NOT_KNOWN, "unknown")):
            return "unknown"
        return "lacks" if str(row[column]).startswith((NO, "lacks")) else "has"

    def is_numeric(self, column: int) -> bool:
        return bool(self.rows) and all(isinstance(row[column], int) for row in self.rows)


def printable(cell: Cell) -> str:
    """Spells out control characters, so that a name from a report cannot steer a terminal or break a row."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(cell))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
