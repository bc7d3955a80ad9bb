"""--require: does every reported device have these extensions?"""

import difflib
from collections.abc import Sequence

from msgspec import Struct

from clefgen.audit.device import Device
from clefgen.audit.origins import known_extensions
from clefgen.audit.table import Table
from clefgen.errors import InputError
from clefgen.model import Api


class Verdict(Struct):
    name: str
    met: bool
    lacking: list[str]


def nearest(name: str, known: set[str]) -> str:
    """The end of a message that refuses `name`."""
    by_lower_case = {other.lower(): other for other in known}
    near = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.6)
    near = near or sorted(other for other in by_lower_case if other.endswith(f"_{name.lower()}"))
    return f"; did you mean {by_lower_case[near[0]]}?" if near else ""


def names_in(arguments: Sequence[str], flag: str) -> list[str]:
    names = list(dict.fromkeys(name.strip() for argument in arguments for name in argument.split(",")))
    if "" in names:
        raise InputError(f"{flag} was given an empty name")
    return names


def check(api: Api, devices: Sequence[Device], required: Sequence[str]) -> list[Verdict]:
    known = known_extensions(api).union(api.versions, *(device.extensions for device in devices))
    verdicts = []
    for name in names_in(required, "--require"):
        if name not in known:
            hint = nearest(name, known)
            raise InputError(
                f"--require {name}: neither the registry nor any reported device has such an extension{hint}"
            )
        lacking = [device.label for device in devices if not device.has(api, name)]
        # A machine that lost its driver must not pass the gate.
        verdicts.append(Verdict(name, met=bool(devices) and not lacking, lacking=lacking))
    return verdicts


def _outcome(verdict: Verdict) -> str:
    if verdict.lacking:
        return f"missing on {'; '.join(verdict.lacking)}"
    return "on every device" if verdict.met else "missing, since no device is reported"


def failures(verdicts: Sequence[Verdict]) -> list[str]:
    return [f"{verdict.name} is {_outcome(verdict)}" for verdict in verdicts if not verdict.met]


def tables(verdicts: Sequence[Verdict]) -> list[Table]:
    return [Table("require", "Required", ["Extension", "Result"], [[v.name, _outcome(v)] for v in verdicts])]
