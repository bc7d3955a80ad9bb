"""Moves a checkout to another release of the registry. All is worked out on a copy, and written in one step."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from clefgen import model
from clefgen.api_json import read_with_retired
from clefgen.consistency import check_model
from clefgen.diff import Change, compare
from clefgen.errors import InputError, Problem, SymbolError
from clefgen.files import write_together
from clefgen.output import find_drift
from clefgen.overlay import Overlay, Pin
from clefgen.parse import parse_registry
from clefgen.project import Project
from clefgen.registry import Registry
from clefgen.render import render
from clefgen.resolve import Resolution, resolve
from clefgen.resolve.stale import stale_entries
from clefgen.sources import Notify, blaming
from clefgen.update.draft import Draft
from clefgen.update.learn import Lesson, inherit, learn
from clefgen.update.release import Release, retagged
from clefgen.update.specification import read_tables


@dataclass(frozen=True)
class Outcome:
    pin: Pin
    old: model.Api
    new: model.Api
    changes: list[Change]
    learned: list[Lesson]
    pending: dict[str, str]
    """Each symbol that still needs a line in the overlay, with the advice."""


def update(project: Project, release: Release, tag: str | None, notify: Notify) -> Outcome:
    if not project.model_file.exists():
        raise InputError(f"there is no {project.model_file} to compare with; run `clefgen generate` first")
    old, retired = read_with_retired(project.model_file)
    registry = parse_registry(release.registry, release.source, notify)
    pin = _moved(project.pin, release, tag, notify)

    draft = Draft(project.overlay_folder)
    draft.forget_pending()
    with blaming(release.source):
        learned = learn(registry, draft.overlay(), read_tables(release.texts))
        draft.add(learned)
        overlay = draft.overlay()
        resolution, held_back = _resolve_what_can_be(registry, overlay, pin, old)
        if inherited := list(inherit(old, resolution.api, overlay)):
            learned += inherited
            draft.add(inherited)
            resolution, held_back = _resolve_what_can_be(registry, draft.overlay(), pin, old)
        pending = {problem.symbol: str(problem) for problem in resolution.problems} | held_back
        draft.record_pending(pending, held_back)
        draft.set_aside(stale_entries(registry, draft.overlay(own=True), resolution.api))

        overlay = draft.overlay()
        new = resolve(registry, overlay, pin).api
        check_model(new)

    files: dict[Path, bytes | None] = {project.registry_file: release.registry}
    write_together(files | draft.changes(pin) | find_drift(render(new), project.output_folder).changes())
    return Outcome(pin, old, new, compare(old, new, retired, overlay.retired()), learned, pending)


def _moved(pin: Pin, release: Release, tag: str | None, notify: Notify) -> Pin:
    sha256 = hashlib.sha256(release.registry).hexdigest()
    if tag is None and sha256 == pin.sha256:
        return pin
    if tag is None:
        tag = f"local-{sha256[:12]}"
        notify(f"pinned as {tag}, which `clefgen fetch` cannot download; give the tree's tag or commit to mend that")
    archive = retagged(pin.archive, pin.tag, tag) if pin.archive else None
    return Pin(tag=tag, url=retagged(pin.url, pin.tag, tag), sha256=sha256, archive=archive)


def _resolve_what_can_be(
    registry: Registry, overlay: Overlay, pin: Pin, old: model.Api
) -> tuple[Resolution, dict[str, str]]:
    """Excludes each new symbol whose name is taken or whose value is unusable. Returns the advice for those too."""
    released = {name for name, _ in old.bound()} | old.types.keys()
    held_back: dict[str, str] = {}
    while True:
        exclusions = overlay.exclusions | dict.fromkeys(held_back, "pending")
        try:
            resolution = resolve(registry, msgspec.structs.replace(overlay, exclusions=exclusions), pin)
        except SymbolError as error:
            if error.symbol in released or error.symbol in held_back:
                raise
            line = f'{error.symbol} = "<reason>"'
            found = [Problem(error.symbol, f"cannot be bound: {error}", "exclusions.toml", "exclusions", line)]
        else:
            found = [_on_newcomer(problem, released) for problem in resolution.problems if problem.rival]
            if not found:
                return resolution, held_back
        for problem in found:
            if problem.symbol in released or problem.symbol in exclusions:
                raise InputError(str(problem))
        held_back |= {p.symbol: f"{p}; then delete its exclusion from pending.toml" for p in found}


def _on_newcomer(collision: Problem, released: set[str]) -> Problem:
    """A released name stays with its owner, whichever of the two the registry lists first."""
    name, rival = collision.symbol, collision.rival
    if name not in released or not rival or not rival.isidentifier() or rival in released:
        return collision
    line = f'{rival} = "<name>"' if collision.table == "renames" else f'{rival} = "<the C type of {name}>"'
    return Problem(rival, f"clashes with {name}", collision.file, collision.table, line)
