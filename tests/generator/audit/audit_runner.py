"""`clefgen audit`, run in this checkout."""

import functools
import json
from unittest import mock

from checkout import ROOT, run

from clefgen.api_json import read_api
from clefgen.audit.source.vocabulary import build_vocabulary


@functools.cache
def committed_api():
    return read_api(ROOT / "generated" / "api.json")


@functools.cache
def vocabulary():
    return build_vocabulary(committed_api())


def audit(*arguments):
    """On the committed model: resolving the registry again would be most of each test's time."""
    with mock.patch("clefgen.audit.run.load_model", return_value=committed_api()):
        return run(ROOT, "audit", *arguments)


def answers(*arguments):
    outcome = audit(*arguments, "--format", "json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def refusal(*arguments):
    outcome = audit(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    return outcome.err


def saved(folder, text, name="report.txt"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
