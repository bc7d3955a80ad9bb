"""Generating without a cl.xml."""

import msgspec
import pytest
from checkout import ROOT, copy_of_project, edit, files_in, run

from clefgen.api_json import dump_api, read_api


@pytest.fixture
def offline(small):
    small.generate()
    small.xml.unlink()
    return small


def test_api_json_alone_gives_the_same_files_and_says_so(tmp_path, monkeypatch):
    monkeypatch.delenv("CLEF_REGISTRY", raising=False)
    copy_of_project(tmp_path)
    assert "no cl.xml at hand; starting from" in run(tmp_path, "generate").err
    assert files_in(tmp_path / "generated") == files_in(ROOT / "generated")


def test_a_changed_overlay_asks_for_fetch(offline):
    edit(offline.overlay, "wireless", "portable")
    assert offline.refusal().endswith("was written; run `clefgen fetch`")


def test_comments_and_layout_are_no_change(offline):
    edit(offline.overlay, "[groups]", "# A comment\n[groups]")
    offline.api_json.write_bytes(b"\xef\xbb\xbf" + offline.api_json.read_bytes().replace(b"\n", b"\r\n "))
    assert offline.run("generate").status == 0


def test_no_model_asks_for_fetch(offline):
    offline.api_json.unlink()
    assert "run `clefgen fetch`" in offline.refusal()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "it has format 2, and this clefgen reads format 1"),
        ('"symbols"', '"things"', "not a model written by clefgen"),
        ("\n}", "", "cut off"),
        ('"value": 16', '"value": 61', "damaged"),
        ('"passes": "kept"', '"passes": "abort()"', "damaged"),
        ('"release": "clReleaseKettle"', '"release": "clGone"', "damaged"),
        ('"checksum"', '"sum"', "damaged"),
    ],
)
def test_damage_is_refused(offline, old, new, message):
    edit(offline.api_json, old, new)
    assert message in offline.refusal()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"clef/api/ext_brew.hpp", b"clef/api/../../../escaped.hpp"),
        (b"KettleFlags::whistles", b"KettleFlags::x;}"),
        (b"KettleFlags::whistles", b"KettleFlags::class"),
        (b'"release":"clReleaseKettle"', b'"release":"clGone"'),
        (b'["clef::api::create_kettle"]', b"[]"),
    ],
)
def test_a_matching_checksum_does_not_excuse_a_bad_model(offline, old, new):
    encoded = msgspec.json.encode(read_api(offline.api_json))
    assert old in encoded
    offline.api_json.write_text(dump_api(msgspec.json.decode(encoded.replace(old, new))))
    line = offline.refusal()
    assert "damaged" in line
    assert "checksum does not match" not in line
