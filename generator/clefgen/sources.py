"""Obtains the model: from a registry if one is at hand, else from api.json."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from clefgen import api_json
from clefgen.consistency import check_model
from clefgen.errors import InputError
from clefgen.files import read_limited
from clefgen.model import Api
from clefgen.overlay import OTHER_RELEASES_FILE, read_overlay
from clefgen.parse import parse_registry
from clefgen.project import Project
from clefgen.registry_xml import SIZE_LIMIT
from clefgen.resolve import resolve
from clefgen.resolve.retired import keep_retired
from clefgen.resolve.stale import stale_entries

Notify = Callable[[str], None]


def load_model(project: Project, registry_file: Path | None, notify: Notify) -> Api:
    if registry_file is None and (named := os.environ.get("CLEF_REGISTRY")):
        registry_file = Path(named)
    if registry_file is None and project.registry_file.exists():
        registry_file = project.registry_file
    if registry_file is None:
        return _from_api_json(project, notify)
    return _from_registry(project, registry_file, notify)


def load_for_comparison(project: Project, path: Path, notify: Notify) -> Api:
    """A model as it stands, or a registry as upstream has it: with no retired name, and pending where facts lack."""
    data = read_limited(path, api_json.SIZE_LIMIT)
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return api_json.read_api(path)
    registry = parse_registry(read_limited(path, SIZE_LIMIT), str(path), notify)
    overlay, pin = read_overlay(project.overlay_folder), project.pin
    with blaming(path):
        return resolve(registry, overlay, pin).api


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Names the registry in whatever goes wrong while it is resolved."""
    try:
        yield
    except RecursionError as error:
        raise InputError(f"{source}: its types or values are nested too deeply") from error
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def _from_registry(project: Project, path: Path, notify: Notify) -> Api:
    pin, overlay = project.pin, read_overlay(project.overlay_folder)
    data = read_limited(path, SIZE_LIMIT)
    registry = parse_registry(data, str(path), notify)
    with blaming(path):
        resolution = resolve(registry, overlay, pin)
        api = keep_retired(resolution.api, overlay)
        unexpected = [
            problem for problem in resolution.problems if problem.rival or problem.symbol not in overlay.pending
        ]
        if not unexpected:
            check_model(api)

    is_pinned = hashlib.sha256(data).hexdigest() == pin.sha256
    faults = list(map(str, unexpected))
    if is_pinned:
        own = read_overlay(project.overlay_folder, without=OTHER_RELEASES_FILE)
        faults += map(str, stale_entries(registry, own, resolution.api))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    for problem in dict.fromkeys(resolution.problems):
        notify(f"pending: {problem}")
    if not is_pinned:
        notify(f"{path} is not byte for byte the pinned registry, {pin.tag}")
    return api


def _from_api_json(project: Project, notify: Notify) -> Api:
    if not project.model_file.exists():
        raise InputError(f"there is no cl.xml and no {project.model_file}; run `clefgen fetch`")
    api = api_json.read_api(project.model_file)
    if api.inputs.overlay != read_overlay(project.overlay_folder).digest(project.pin):
        raise InputError(f"the overlay has changed since {project.model_file} was written; run `clefgen fetch`")
    notify(f"no cl.xml at hand; starting from {project.model_file}")
    return api
