"""`clefgen fetch` against a server on the loopback interface."""

import pytest
from checkout import SMALL

XML = (SMALL / "small.xml").read_bytes()
# The status, the promised length and the body.
ANSWERS = {
    "/good": (200, len(XML), XML),
    "/other": (200, 5, b"other"),
    "/gone": (404, 0, b""),
    "/cut": (200, len(XML), XML[:100]),
    "/huge": (200, (16 << 20) + 1, bytes((16 << 20) + 1)),
}


@pytest.fixture
def server(loopback):
    loopback.answers = ANSWERS
    return loopback


def test_fetch_downloads_once_and_generate_uses_the_file(small, server):
    small.pin(f"{server.url}/good")
    small.xml.unlink()
    assert "downloaded, verified" in small.run("fetch").out
    assert small.xml.read_bytes() == XML
    assert "already there" in small.run("fetch").out
    assert "clBrewEXT" in small.symbols()
    assert server.requests == ["/good"]


@pytest.mark.parametrize("size", [10, 17 << 20])
def test_a_wrong_file_is_replaced(small, server, size):
    small.pin(f"{server.url}/good")
    small.xml.write_bytes(bytes(size))
    assert small.run("fetch").status == 0
    assert small.xml.read_bytes() == XML


@pytest.mark.parametrize(
    ("path", "message"),
    [("/other", "but the pin says"), ("/gone", "answered 404"), ("/cut", "broke off after 100"), ("/huge", "16 MiB")],
)
def test_a_bad_download_is_not_kept(small, server, path, message):
    small.pin(server.url + path)
    small.xml.unlink()
    assert message in small.refusal("fetch")
