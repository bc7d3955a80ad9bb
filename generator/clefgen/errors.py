"""The failures that clefgen reports to its user."""

from dataclasses import dataclass


def printable(line: str) -> str:
    """A message may quote its input, which must not steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


class InputError(Exception):
    """Something the user must mend. The command prints the message and exits with 2."""


class SymbolError(InputError):
    """A fault that lies in one symbol, so that the others can be bound without it."""

    def __init__(self, symbol: str, message: str) -> None:
        super().__init__(message)
        self.symbol = symbol


@dataclass(frozen=True)
class Problem:
    """A fact that the registry lacks and the overlay has yet to supply."""

    symbol: str
    cause: str
    file: str
    table: str
    line: str
    rival: str | None = None
    """In a collision, what already has the name or the value."""

    def __str__(self) -> str:
        return f"{self.symbol} {self.cause}; add to {self.file} under [{self.table}]: {self.line}"
