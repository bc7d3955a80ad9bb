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


def _refuse_unknown(name: str, known: set[str]) -> None:
    if name not in known:
        by_lower_case = {other.lower(): other for other in known}
        near = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.6)
        near = near or sorted(other for other in by_lower_case if other.endswith(f"_{name.lower()}"))
        hint = f"; did you mean {by_lower_case[near[0]]}?" if near else ""
        raise InputError(f"--require {name}: neither the registry nor any reported device has such an extension{hint}")


def check(api: Api, devices: Sequence[Device], required: Sequence[str]) -> list[Verdict]:
    known = known_extensions(api).union(api.versions, *(device.extensions for device in devices))
    verdicts = []
    for name in dict.fromkeys(name.strip() for argument in required for name in argument.split(",")):
        if not name:
            raise InputError("--require was given an empty name")
        _refuse_unknown(name, known)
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
