"""Fixtures that the generator's tests share."""

import json

import jinja2
import pytest
from checkout import ROOT, Checkout, files_in, run

_compiled = {}


@pytest.fixture(scope="module", autouse=True)
def _compile_templates_once():
    """Compiling them is most of a small run's time."""
    compile_template = jinja2.Environment.compile

    def cached(environment, source, *arguments):
        if source not in _compiled:
            _compiled[source] = compile_template(environment, source, *arguments)
        return _compiled[source]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Environment, "compile", cached)
        yield


@pytest.fixture
def small(tmp_path, monkeypatch) -> Checkout:
    monkeypatch.delenv("CLEF_REGISTRY", raising=False)
    return Checkout(tmp_path / "checkout")


@pytest.fixture(scope="session")
def pinned_files(registry, tmp_path_factory) -> dict[str, bytes]:
    folder = tmp_path_factory.mktemp("pinned")
    outcome = run(ROOT, "generate", "--registry", registry, "--out", folder)
    assert (outcome.status, outcome.err) == (0, "")
    return files_in(folder)


@pytest.fixture(scope="session")
def api() -> dict:
    """The committed model."""
    return json.loads((ROOT / "generated" / "api.json").read_bytes())
