"""What do the bindings cover?"""

from msgspec import Struct

from clefgen.audit.origins import title
from clefgen.audit.table import Cell, Table
from clefgen.handwritten import handwritten
from clefgen.model import Api, Command, Excluded

_NO_ORIGIN = "(no version or extension)"


class Share(Struct):
    """The symbols of one version or extension, or of the whole registry."""

    name: str
    symbols: int
    bound: int
    excluded: dict[str, str]
    wrapped: list[str]
    unwrapped: list[str]


class Coverage(Struct):
    total: Share
    origins: list[Share]


def measure(api: Api) -> Coverage:
    symbols = api.symbols
    wrapped = handwritten().commands

    def share(origin: str, names: list[str]) -> Share:
        excluded = {name: symbol.reason for name in names if isinstance(symbol := symbols[name], Excluded)}
        commands = [name for name in names if isinstance(symbols[name], Command)]
        with_class, without = [c for c in commands if c in wrapped], [c for c in commands if c not in wrapped]
        return Share(origin, len(names), len(names) - len(excluded), excluded, with_class, without)

    members: dict[str, list[str]] = {origin: [] for origin in (*api.versions, *sorted(api.extensions))}
    for name, symbol in symbols.items():
        for origin in symbol.origins or (_NO_ORIGIN,):
            members.setdefault(origin, []).append(name)
    return Coverage(share("Total", list(symbols)), [share(*entry) for entry in members.items()])


def _counts(share: Share) -> list[Cell]:
    commands = len(share.wrapped) + len(share.unwrapped)
    return [title(share.name), share.symbols, share.bound, len(share.excluded), commands, len(share.wrapped)]


def tables(coverage: Coverage) -> list[Table]:
    reasons: dict[tuple[str, str], list[str]] = {}
    for share in coverage.origins:
        for name, reason in share.excluded.items():
            reasons.setdefault((title(share.name), reason), []).append(name)
    note = (
        "Symbols are enumerants and commands; the total counts each once. An extension with none changes only "
        "OpenCL C or a driver's behaviour. Every bound command is in clef::api, whether or not a class wraps it."
    )
    return [
        Table(
            "coverage",
            "Coverage",
            ["Version or extension", "Symbols", "Bound", "Excluded", "Commands", "Wrapped"],
            [_counts(share) for share in (*coverage.origins, coverage.total)],
            notes=[note],
            is_main=True,
        ),
        Table(
            "excluded",
            "Excluded symbols",
            ["Version or extension", "Reason", "Symbols"],
            [[origin, reason, " ".join(names)] for (origin, reason), names in reasons.items()],
        ),
        Table(
            "unwrapped",
            "Commands that no class wraps",
            ["Version or extension", "Commands"],
            [[title(share.name), " ".join(share.unwrapped)] for share in coverage.origins if share.unwrapped],
        ),
    ]
