"""Obtains the model: from a registry if one is at hand, else from api.json."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from clefgen import api_json
from clefgen.consistency import check_model
from clefgen.diff import retired_breaks
from clefgen.diff.formats import as_line
from clefgen.errors import InputError, Problem, SymbolError
from clefgen.files import decode, read_limited
from clefgen.model import Api
from clefgen.overlay import FORMAT, OTHER_RELEASES_FILE, Overlay, extended, read_overlay, read_user_overlay
from clefgen.parse import parse_registry
from clefgen.project import Project
from clefgen.registry_xml import SIZE_LIMIT
from clefgen.resolve import resolve
from clefgen.resolve.stale import stale_entries
from clefgen.retired import Retired

Notify = Callable[[str], None]

_SUGGESTED_FOLDER = Path("overlay")


def model_source(project: Project, registry_file: Path | None) -> Path:
    """The cl.xml or api.json that `load_model` reads."""
    return _registry_at_hand(project, registry_file) or project.model_file


def _registry_at_hand(project: Project, registry_file: Path | None) -> Path | None:
    if registry_file is None and (named := os.environ.get("CLEF_REGISTRY")):
        return Path(named)
    if registry_file is None and project.registry_file.exists():
        return project.registry_file
    return registry_file


def load_model(project: Project, registry_file: Path | None, notify: Notify) -> Api:
    registry_file = _registry_at_hand(project, registry_file)
    if registry_file is None:
        return _from_api_json(project, notify)
    if registry_file.suffix.lower() == ".json":
        if project.user_overlay:
            raise InputError(f"--overlay needs a cl.xml, and {registry_file} is a finished model")
        api, retired = api_json.read_with_retired(registry_file)
        list_retired(registry_file, retired, api, notify)
        return api
    return _from_registry(project, registry_file, notify)


def list_retired(source: object, retired: Retired, api: Api, notify: Notify) -> None:
    if breaks := retired_breaks(retired, api):
        notify(f"{source} has retired names, which are no longer generated:")
        for change in breaks:
            notify(as_line(change))


def load_for_comparison(project: Project, path: Path, notify: Notify) -> tuple[Api, Retired]:
    """A model as it stands, or a registry as upstream has it: with no retired name, and pending where facts lack."""
    data = read_limited(path, api_json.SIZE_LIMIT)
    if decode(data).lstrip().startswith("{"):
        return api_json.read_with_retired(path)
    registry = parse_registry(read_limited(path, SIZE_LIMIT), str(path), notify)
    overlay, pin = extended(read_overlay(project.overlay_folder), _additions(project)), project.pin
    with blaming(path):
        return resolve(registry, overlay, pin).api, Retired()


@contextmanager
def blaming(source: object, additions: dict[Path, Overlay] | None = None) -> Iterator[None]:
    """Names the registry in whatever goes wrong while it is resolved, or the user's file that types the symbol."""
    try:
        yield
    except RecursionError as error:
        raise InputError(f"{source}: its types or values are nested too deeply") from error
    except InputError as error:
        for path, held in (additions or {}).items():
            if isinstance(error, SymbolError) and error.symbol in {*held.queries, *held.properties, *held.groups}:
                source = path
        raise InputError(f"{source}: {error}") from error


def _additions(project: Project) -> dict[Path, Overlay]:
    return read_user_overlay(project.user_overlay) if project.user_overlay else {}


def _advice(project: Project, additions: dict[Path, Overlay], problems: list[Problem]) -> list[str]:
    """The lines to add, and where. Outside a checkout the built-in overlay is not the user's to edit."""
    if project.is_checkout and not project.user_overlay:
        return list(map(str, problems))
    folder = project.user_overlay or _SUGGESTED_FOLDER

    def file_for(problem: Problem) -> Path:
        table = problem.table.partition(".")[0]
        return next((path for path, held in additions.items() if getattr(held, table)), folder / problem.file)

    lines = [str(replace(problem, file=str(file_for(problem)))) for problem in problems]
    if not all(file_for(problem).exists() for problem in problems):
        lines.append(f"begin each new file with the line: format = {FORMAT}")
    if problems and not project.user_overlay:
        lines.append(f"then run this again with --overlay {folder}")
    return lines


def _from_registry(project: Project, path: Path, notify: Notify) -> Api:
    pin, additions = project.pin, _additions(project)
    overlay = extended(read_overlay(project.overlay_folder), additions)
    data = read_limited(path, SIZE_LIMIT)
    registry = parse_registry(data, str(path), notify)
    with blaming(path, additions):
        resolution = resolve(registry, overlay, pin)
        api = resolution.api
        unexpected = [
            problem for problem in resolution.problems if problem.rival or problem.symbol not in overlay.pending
        ]
        if not unexpected:
            check_model(api)

    is_pinned = hashlib.sha256(data).hexdigest() == pin.sha256
    faults = _advice(project, additions, unexpected)
    if additions:
        # A misspelt name is the likely cause of a fault, so it is told even then.
        for stale in stale_entries(registry, overlay, resolution.api):
            for file in (file for file, held in additions.items() if stale.key in getattr(held, stale.table)):
                notify(f"{file}: [{stale.table}] has an entry that does nothing: {path} has no {stale.lacking}")
    elif is_pinned:
        own = read_overlay(project.overlay_folder, without=OTHER_RELEASES_FILE)
        faults += map(str, stale_entries(registry, own, resolution.api))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    for problem in dict.fromkeys(resolution.problems):
        notify(f"pending: {problem}")
    list_retired("the overlay", overlay.retired(), api, notify)
    if not is_pinned and not project.user_overlay:
        notify(f"{path} is not byte for byte the pinned registry, {pin.tag}")
    return api


def _from_api_json(project: Project, notify: Notify) -> Api:
    if project.user_overlay:
        raise InputError("--overlay needs a cl.xml: name yours with --registry, or run `clefgen fetch`")
    if not project.model_file.exists():
        raise InputError(f"there is no cl.xml and no {project.model_file}; run `clefgen fetch`")
    api, retired = api_json.read_with_retired(project.model_file)
    if api.inputs.overlay != read_overlay(project.overlay_folder).digest(project.pin):
        raise InputError(f"the overlay has changed since {project.model_file} was written; run `clefgen fetch`")
    notify(f"no cl.xml at hand; starting from {project.model_file}")
    list_retired(project.model_file, retired, api, notify)
    return api
