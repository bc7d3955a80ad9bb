"""Fixtures that the generator's tests share."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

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


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, length, body = self.server.answers.get(self.path, (404, 0, b""))
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def loopback(monkeypatch):
    """A server whose `answers` give, by path, the status, the promised length and the body."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answers, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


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
