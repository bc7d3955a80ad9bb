"""What every format but JSON prints."""

from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int

NO = "no"
"""Begins the cell of a device that lacks the row's subject."""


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

    def lacks(self, row: Sequence[Cell], column: int) -> bool:
        return column >= self.first_device and str(row[column]).startswith(NO)

    def is_numeric(self, column: int) -> bool:
        return bool(self.rows) and all(isinstance(row[column], int) for row in self.rows)


def printable(cell: Cell) -> str:
    """Spells out control characters, so that a name from a report cannot steer a terminal or break a row."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(cell))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
