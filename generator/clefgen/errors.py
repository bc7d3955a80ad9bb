"""The failures that clefgen reports to its user."""

from dataclasses import dataclass


class InputError(Exception):
    """Something the user must mend. The command prints the message and exits with 2."""


@dataclass(frozen=True)
class Problem:
    """A fact that the registry lacks and the overlay has yet to supply."""

    symbol: str
    cause: str
    file: str
    table: str
    line: str

    def __str__(self) -> str:
        return f"{self.symbol} {self.cause}; add to {self.file} under [{self.table}]: {self.line}"
