"""Fits tables to a terminal without breaking a name, which people search for, or a file:line, which they click."""

import shutil
import sys
from collections.abc import Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from clefgen.audit.table import Table, printable

# In a pipe or a file, a row stays on one line for grep unless a cell is a long list.
_PIPE_WIDTH = 1000
_CELL_WIDTH = 100
_DEVICE_WIDTH = 28
_FOLDED_WIDTH = 10
_GAP = 2
_COLOURS = {"lacks": "red", "unknown": "yellow"}


def _unbroken_width(word: str) -> int:
    """Only a device's name, such as cpu-skylake-avx512, may fold inside a word."""
    return min(cell_len(word), _FOLDED_WIDTH) if "-" in word and "/" not in word else cell_len(word)


class _Layout:
    def __init__(self, table: Table, width: int) -> None:
        self._table, self._width = table, width
        columns = [list(map(printable, cells)) for cells in zip(table.columns, *table.rows, strict=True)]
        self._least = [max(map(_unbroken_width, " ".join(cells).split()), default=1) for cells in columns]
        self._most = [min(max(map(cell_len, cells)), _CELL_WIDTH) for cells in columns]
        if "Verdict" in table.columns:
            # A verdict and its file:line stay together, however long the path.
            verdict = table.columns.index("Verdict")
            self._most[verdict] = max(map(cell_len, columns[verdict]))
        for column in range(table.first_device, len(columns)):
            self._most[column] = min(self._most[column], _DEVICE_WIDTH)

    def parts(self) -> Iterator[RenderableType]:
        """One grid; or several, each with some of the devices; or, where no grid fits, a paragraph for each row."""
        fixed = list(range(self._table.first_device))
        groups: list[list[int]] = [[]]
        for device in range(self._table.first_device, len(self._table.columns)):
            if groups[-1] and self._spare([*fixed, *groups[-1], device]) < 0:
                groups.append([])
            groups[-1].append(device)
        if all(self._spare(fixed + group) >= 0 for group in groups):
            yield from (self._grid(fixed + group) for group in groups)
            return
        for first, *others in self._table.rows:
            fields = zip(self._table.columns[1:], others, strict=True)
            lines = [str(first), *(f"  {name}: {cell}" for name, cell in fields if cell != "")]
            yield Text("\n".join(map(printable, lines)))

    def _spare(self, columns: list[int]) -> int:
        return self._width - sum(self._least[column] + _GAP for column in columns) + _GAP

    def _widths(self, columns: list[int]) -> dict[int, int]:
        """Shares the spare room equally, and passes on what a column has no use for."""
        wanted = {column: max(0, self._most[column] - self._least[column]) for column in columns}
        spare = self._spare(columns)
        widths: dict[int, int] = {}
        for column in sorted(columns, key=wanted.__getitem__):
            given = min(wanted[column], spare // (len(columns) - len(widths)))
            widths[column] = self._least[column] + given
            spare -= given
        return widths

    def _grid(self, columns: list[int]) -> Grid:
        table, widths = self._table, self._widths(columns)
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
        for column in columns:
            head = Text(printable(table.columns[column]))
            is_numeric = table.is_numeric(column)
            grid.add_column(head, justify="right" if is_numeric else "left", overflow="fold", width=widths[column])
        for row in table.rows:
            grid.add_row(*(Text(printable(row[c]), _COLOURS.get(table.tone(row, c) or "", "")) for c in columns))
        return grid


def for_terminal(tables: Sequence[Table]) -> str:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    console = Console(file=sys.stdout, width=width)
    with console.capture() as captured:
        for table in tables:
            parts = _Layout(table, width).parts() if table.rows else ()
            for part in (Text(printable(table.title), "bold"), *parts, *(Text(printable(r)) for r in table.remarks)):
                console.print(part)
                console.print()
    return "".join(f"{line.rstrip()}\n" for line in captured.get().rstrip().split("\n"))
