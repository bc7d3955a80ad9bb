"""Obtains the model: from a registry if one is at hand, else from api.json."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from clefgen.api_json import read_api
from clefgen.consistency import check_model
from clefgen.errors import InputError
from clefgen.files import read_limited
from clefgen.model import Api
from clefgen.overlay import read_overlay
from clefgen.parse import parse_registry
from clefgen.project import Project
from clefgen.registry_xml import SIZE_LIMIT
from clefgen.resolve import resolve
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


def _from_registry(project: Project, path: Path, notify: Notify) -> Api:
    pin, overlay = project.pin, read_overlay(project.overlay_folder)
    data = read_limited(path, SIZE_LIMIT)
    registry = parse_registry(data, str(path), notify)
    try:
        resolution = resolve(registry, overlay, pin)
        if not resolution.problems:
            check_model(resolution.api)
    except RecursionError as error:
        raise InputError(f"{path}: its types or values are nested too deeply") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error

    is_pinned = hashlib.sha256(data).hexdigest() == pin.sha256
    faults = list(dict.fromkeys(map(str, resolution.problems)))
    if is_pinned:
        faults += stale_entries(registry, overlay, resolution.api)
    if faults:
        raise InputError("\n".join(faults))
    if not is_pinned:
        notify(f"{path} is not byte for byte the pinned registry, {pin.tag}")
    return resolution.api


def _from_api_json(project: Project, notify: Notify) -> Api:
    if not project.model_file.exists():
        raise InputError(f"there is no cl.xml and no {project.model_file}; run `clefgen fetch`")
    api = read_api(project.model_file)
    if api.inputs.overlay != read_overlay(project.overlay_folder).digest(project.pin):
        raise InputError(f"the overlay has changed since {project.model_file} was written; run `clefgen fetch`")
    notify(f"no cl.xml at hand; starting from {project.model_file}")
    return api
