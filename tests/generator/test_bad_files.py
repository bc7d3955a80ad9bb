"""A file that is not the registry gets one line and exit 2, and changes nothing."""

import gzip

import pytest
from checkout import SMALL, edit

XML = (SMALL / "small.xml").read_bytes()
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
FILES = {
    "empty": (b"", "the file is empty"),
    "truncated": (XML[: len(XML) // 2], "cut off"),
    "gl.xml": (XML.replace(b'api="opencl"', b'api="gl"'), "it describes 'gl'"),
    "other XML": (b"<svg/>", "its root element is 'svg'"),
    "HTML": (b"\n<!DOCTYPE html><html><body>Not found<br></body></html>", "an HTML page"),
    "error text": (b"404: Not Found", "not well-formed XML"),
    "compressed": (gzip.compress(XML, mtime=0), "not well-formed XML"),
    "hollow": (b'<registry><feature api="opencl" name="CL_VERSION_1_0" number="1.0"/></registry>', "not a whole"),
    "DTD": (XML.replace(b"<registry>", b'<!DOCTYPE registry SYSTEM "r.dtd"><registry>'), "DOCTYPE"),
    "entity bomb": (f'<!DOCTYPE registry [<!ENTITY e0 "ha">{LAUGHS}]><registry>&e10;</registry>'.encode(), "entity"),
}


@pytest.mark.parametrize("case", FILES)
def test_bad_file(small, case):
    content, message = FILES[case]
    small.generate()
    small.xml.write_bytes(content)
    line = small.refusal()
    assert message in line.removeprefix(f"clefgen: {small.xml}")
    assert str(small.xml) in line


def test_a_named_file_that_is_missing_is_not_replaced_by_api_json(small, monkeypatch):
    small.generate()
    assert "gone.xml: cannot read it" in small.refusal("generate", "--registry", "gone.xml")
    monkeypatch.setenv("CLEF_REGISTRY", "lost.xml")
    assert "lost.xml: cannot read it" in small.refusal()


def test_the_size_limit(small):
    small.xml.write_bytes(XML.ljust((16 << 20) + 1))
    assert "larger than the limit of 16 MiB" in small.refusal()


def test_an_external_entity_is_not_read(small, tmp_path):
    # If it were read, the parser would stop at it with another message.
    (tmp_path / "part.txt").write_text("<unclosed")
    doctype = f'<!DOCTYPE registry [<!ENTITY part SYSTEM "{(tmp_path / "part.txt").as_uri()}">]>'
    edit(small.xml, "<registry>", f"{doctype}<registry>&part;")
    assert "resolves no DTD or entity" in small.refusal()


def test_unknown_markup_is_noticed(small):
    edit(small.xml, "<commands>", '<commands colour="red">')
    outcome = small.run("generate")
    assert outcome.status == 0
    assert "unknown attribute 'colour' of <commands> is ignored" in outcome.err


def test_a_copy_of_clefgen_without_its_kernels_is_refused(small, monkeypatch, tmp_path):
    monkeypatch.setattr("clefgen.render.own_root", lambda: tmp_path / "incomplete")
    assert "the kernels of the algorithms are missing" in small.refusal()
