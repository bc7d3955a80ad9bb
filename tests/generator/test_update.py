"""`clefgen update` on a made-up release of the small registry."""

import gzip
import io
import json
import tarfile
from pathlib import Path

import pytest
from checkout import ROOT, SMALL, compile_against, copy_of_project, edit, files_in, run

from clefgen.update import release

QUERIES = ["SERIAL", "SERIAL_EXT", "OWNERS", "VAGUE", "PAGES", "DISPUTED"]
SPOUT = """
<types>
  <type>typedef struct _cl_spout* <name>cl_spout</name>;</type>
  <type>typedef <type>cl_uint</type> <name>cl_spout_info</name>;</type>
  <type>typedef <type>cl_bitfield</type> <name>cl_spout_flags</name>;</type>
  <type category="struct" name="cl_spout_shape"><member><type>cl_uint</type> <name>width</name></member></type>
</types>
<enums name="cl_spout_flags"><enum bitpos="0" name="CL_SPOUT_DRIPS"/></enums>
<enums name="cl_spout_info"><enum value="1" name="CL_SPOUT_FLOW"/><enum value="2" name="CL_SPOUT_SHAPE"/></enums>
<commands><command>
  <proto><type>cl_int</type> <name>clGetSpoutInfoEXT</name></proto>
  <param>cl_spout spout</param><param>cl_spout_info param_name</param>
  <param>size_t input_value_size</param><param>const void* input_value</param>
  <param>size_t param_value_size</param><param>void* param_value</param><param>size_t* param_value_size_ret</param>
</command></commands>
<extensions>
  <extension name="cl_ext_spout"><require><command name="clGetSpoutInfoEXT"/></require></extension>
</extensions>
"""


def enums(block, values):
    return f"<enums {block}>" + "".join(f'<enum name="CL_{n}" value="{v}"/>' for n, v in values.items()) + "</enums>"


class Tree:
    """An OpenCL-Docs tree that starts out with the small registry."""

    def __init__(self, root):
        self.root, self.xml = root, root / "xml" / "cl.xml"
        self.xml.parent.mkdir(parents=True)
        self.xml.write_bytes((SMALL / "small.xml").read_bytes())
        (root / "api").mkdir()
        (root / "api" / "kettle.asciidoc").write_bytes((SMALL / "tables.asciidoc").read_bytes())

    def add(self, *markup):
        edit(self.xml, "</registry>", "".join(markup) + "</registry>")

    def grow(self):
        self.add(
            SPOUT,
            enums('name="cl_kettle_info"', {f"KETTLE_{name}": 32 + index for index, name in enumerate(QUERIES)}),
            enums('name="cl_kettle_properties"', {"KETTLE_STOPS": 64, "KETTLE_STOPS_LIST_END": 0}),
            enums('name="more" start="65" end="67"', {"KETTLE_UNFILED": 65, "MYSTERY": 66, "SPOUT_AGE": 67}),
        )


@pytest.fixture
def tree(small, tmp_path):
    small.pin("http://127.0.0.1/v1/cl.xml")
    small.generate()
    return Tree(tmp_path / "docs")


def update(small, tree, tag="v2"):
    """Also checks that the result is what `generate` makes, both from cl.xml and from api.json."""
    outcome = small.run("update", tag, "--from", tree.root)
    assert outcome.status == 0, outcome.err
    assert small.run("generate", "--check").status == 0
    small.xml.unlink()
    assert small.run("generate", "--check").status == 0
    return outcome, json.loads(small.api_json.read_text())["symbols"]


def test_new_types_and_families_need_no_hand_edit(small, tree):
    tree.grow()
    outcome, symbols = update(small, tree)
    types = {name: symbol.get("type") for name, symbol in symbols.items()}
    assert types["CL_KETTLE_BRAND"] == "std::string"
    assert types["CL_KETTLE_SERIAL"] == types["CL_KETTLE_SERIAL_EXT"] == "std::array<cl_uchar, 24>"
    assert types["CL_KETTLE_OWNERS"] == "std::vector<std::string>"
    assert types["CL_KETTLE_UNFILED"] == "std::vector<std::size_t>"
    assert (types["CL_SPOUT_FLOW"], symbols["CL_SPOUT_FLOW"]["input"]) == ("SpoutFlags", "List<std::size_t>")
    assert (types["CL_SPOUT_SHAPE"], symbols["CL_SPOUT_SHAPE"].get("input")) == ("SpoutShape", None)
    assert symbols["CL_SPOUT_AGE"]["cpp"] == ["clef::SpoutInfo::age"]
    assert symbols["CL_KETTLE_STOPS"]["setter"] == {"takes": "cl_uint[]", "type": "List<cl_uint>", "end": 0}
    assert "learned: CL_SPOUT_SHAPE returns cl_spout_shape (OpenCL-Docs/api/kettle.asciidoc)" in outcome.out
    assert '[queries."OpenCL-Docs/api/kettle.asciidoc"]' in small.overlay.with_name("queries.toml").read_text()
    assert 'tag = "v2"\nurl = "http://127.0.0.1/v2/cl.xml"' in small.overlay.with_name("pin.toml").read_text()


def test_what_cannot_be_learned_is_pending_until_its_line_is_written(small, tree):
    tree.grow()
    tree.add("<novelty/>")
    outcome, symbols = update(small, tree)
    assert "unknown element <novelty>" in outcome.err
    for name in ("CL_KETTLE_VAGUE", "CL_KETTLE_PAGES", "CL_KETTLE_DISPUTED"):
        assert symbols[name]["type"] == "std::vector<std::byte>"
        assert f"pending: {name} has no return type; add to queries.toml" in outcome.out
    assert symbols["CL_MYSTERY"]["reason"].startswith("pending")

    small.xml.write_bytes(tree.xml.read_bytes())
    edit(small.overlay, "[groups]", '[groups]\nCL_MYSTERY = ["constant"]')
    assert small.symbols()["CL_MYSTERY"]["kind"] == "constant"
    assert "3 pending" in update(small, tree)[0].out
    before = files_in(small.root)
    assert update(small, tree)[0].out.startswith("No changes.")
    assert files_in(small.root) == before


def test_a_newcomer_that_clashes_or_has_no_usable_value_is_held_back(small, tree):
    edit(tree.xml, '<enum bitpos="0"', '<enum bitpos="5" name="CL_KETTLE_WIRELESS"/><enum bitpos="0"')
    tree.add(enums('name="cl_kettle_flags"', {"KETTLE_HALF": "0.5f"}))
    outcome, symbols = update(small, tree)
    assert symbols["CL_KETTLE_CORDLESS"]["cpp"] == ["clef::KettleFlags::wireless"]
    assert symbols["CL_KETTLE_WIRELESS"]["kind"] == symbols["CL_KETTLE_HALF"]["kind"] == "excluded"
    assert 'CL_KETTLE_WIRELESS = "<name>"' in outcome.out


def test_dropped_and_renamed_names_go_and_are_reported_as_breaks(small, tree):
    edit(tree.xml, "CL_KETTLE_LITRES", "CL_KETTLE_OWNERS")
    edit(tree.xml, '<enum bitpos="0" name="CL_KETTLE_WHISTLES"/>', "")
    edit(tree.xml, "cl_ext_brew", "cl_khr_brew")
    outcome, symbols = update(small, tree)
    breaks = [line.split(maxsplit=3)[3] for line in outcome.out.splitlines() if line.startswith("BREAKING")]
    assert breaks == [
        "cl_ext_brew: now cl_khr_brew: clef::api::ExtBrew is gone; "
        "write clef::api::KhrBrew from <clef/api/khr_brew.hpp>",
        "CL_KETTLE_WHISTLES: clef::KettleFlags::whistles is gone with no successor; "
        "remove its uses, or write its value, 0x1",
        "CL_KETTLE_LITRES: now CL_KETTLE_OWNERS, if it shares more than the value: "
        "clef::KettleInfo::litres is gone; write clef::KettleInfo::owners",
        "clBrewEXT: clef::api::ExtBrew::brew_ext is gone; write clef::api::KhrBrew::brew_ext",
    ]
    assert symbols.keys().isdisjoint({"CL_KETTLE_WHISTLES", "CL_KETTLE_LITRES"})
    assert not (small.generated / "clef" / "api" / "ext_brew.hpp").exists()
    assert "CL_KETTLE_LITRES" in small.overlay.with_name("other_releases.toml").read_text()


def test_what_an_update_advises_compiles_and_a_header_that_it_breaks_is_named(registry, tmp_path, monkeypatch):
    monkeypatch.delenv("CLEF_REGISTRY", raising=False)
    root, tree = copy_of_project(tmp_path / "project"), Tree(tmp_path / "docs")
    (root / "include").symlink_to(ROOT / "include")
    tree.xml.write_bytes(registry.read_bytes())
    tree.add(SPOUT)
    edit(tree.xml, "CL_DEVICE_WARP_SIZE_NV", "CL_DEVICE_WAVE_SIZE_NV")
    edit(tree.xml, "cl_khr_terminate_context", "cl_khr_end_context")
    edit(tree.xml, "clTerminateContextKHR", "clEndContextKHR")
    edit(tree.xml, "cl_queue_priority_khr", "cl_queue_rank_khr")
    edit(tree.xml, "clCreateFromEGLImageKHR", "clWrapEGLImageKHR")
    outcome = run(root, "update", "v9", "--from", tree.root)
    assert outcome.status == 0, outcome.err
    assert "<clef/ext/egl.hpp> will not compile: it needs clCreateFromEGLImageKHR" in outcome.err
    for advice in ("DeviceInfo::wave_size_nv", "api::KhrEndContext::end_context_khr", "QueueRankKhr"):
        assert f"; write clef::{advice}\n" in outcome.out
    source = """#include <clef/api/ext_spout.hpp>
    #include <clef/api/khr_end_context.hpp>
    #include <clef/clef.hpp>
    void use(clef::Device device, clef::api::KhrEndContext table, clef::QueueRankKhr, clef::SpoutInfoView spout) {
        [[maybe_unused]] cl_uint size = device.wave_size_nv();
        (void)table.end_context_khr(nullptr);
        [[maybe_unused]] clef::SpoutShape shape = spout.shape();
    }"""
    done = compile_against(root / "generated", source)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("</registry>", "", "cut off"), ('value="0x10"', 'value="0.5"', "not an integer expression")],
)
def test_a_bad_registry_changes_nothing(small, tree, old, new, message):
    tree.grow()
    edit(tree.xml, old, new)
    assert message in small.refusal("update", "v2", "--from", tree.root)


def test_bad_arguments_change_nothing(small, tree):
    assert "needs a TAG" in small.refusal("update")
    assert "is not a tag" in small.refusal("update", "../v2")
    assert "needs `archive`" in small.refusal("update", "v2")
    assert "has no xml/cl.xml" in small.refusal("update", "--from", small.root)
    assert "run it in one" in run(tree.root, "update", "--from", tree.root).err


@pytest.mark.parametrize("failing", [0, 1, 5, 12])
def test_a_write_that_fails_midway_is_undone(small, tree, monkeypatch, failing):
    tree.grow()
    calls, replace = iter(range(1000)), Path.replace

    def flaky(self, target):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", flaky)
    assert "No space left" in small.refusal("update", "v2", "--from", tree.root)


def test_a_tree_without_a_tag_is_pinned_by_its_digest(small, tree):
    tree.grow()
    assert "pinned as local-" in small.run("update", "--from", tree.root).err


def archive(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            tar.addfile(member)
    return packed.getvalue()


@pytest.fixture
def serve(small, tree, loopback):
    edit(small.overlay.with_name("pin.toml"), "sha256", f'archive = "{loopback.url}/v1.tar.gz"\nsha256')
    return lambda body: loopback.answers.update({"/v2.tar.gz": (200, len(body), body)})


def test_a_tag_is_downloaded_and_nothing_is_extracted(small, tree, serve, tmp_path):
    tree.grow()
    files = {f"Docs-2/{name}": data for name, data in files_in(tree.root).items()}
    serve(archive({**files, "Docs-2/../../escaped": b"x", f"{tmp_path}/escaped": b"x"}))
    assert "learned: CL_SPOUT_FLOW" in small.run("update", "v2").out
    assert small.xml.read_bytes() == tree.xml.read_bytes()
    assert "/v2.tar.gz" in small.overlay.with_name("pin.toml").read_text()
    assert not list(tmp_path.rglob("escaped"))


def test_a_bad_archive_changes_nothing(small, tree, serve, monkeypatch):
    monkeypatch.setattr(release, "UNPACKED_LIMIT", 1 << 20)
    monkeypatch.setattr(release, "ENTRY_LIMIT", 10)
    assert "answered 404" in small.refusal("update", "v2")
    for body, message in [
        (b"<html>", "not a .tar.gz"),
        (archive({"d/xml/cl.xml": tree.xml.read_bytes()})[:-50], "cut off"),
        (gzip.compress(bytes(2 << 20)), "unpacks to more than"),
        (archive({f"d/{index}": b"" for index in range(11)}), "10 entries"),
        (archive({}, [("d/xml/cl.xml", tree.xml)]), "has no xml/cl.xml"),
    ]:
        serve(body)
        assert message in small.refusal("update", "v2")
