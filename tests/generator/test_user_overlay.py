"""--overlay outside a checkout, and registries that lack what the classes need."""

import json

import msgspec
import pytest
from checkout import ROOT, run
from private_extension import with_private_extension

from clefgen.api_json import read_api
from clefgen.class_needs import missing_names
from clefgen.single_header import read_headers

FACTS = """\
format = 1
[queries."cl_acme_power"]
CL_DEVICE_TEMPERATURE_ACME = "cl_uint"
CL_DEVICE_POWER_MODE_ACME = "cl_power_mode_acme"
"""
MINE = ["--registry", "cl.xml", "--overlay", "mine"]


@pytest.fixture
def vendor(registry, tmp_path, monkeypatch):
    monkeypatch.delenv("CLEF_REGISTRY", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "cl.xml").write_bytes(with_private_extension(registry))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "acme.toml").write_text(FACTS)
    return tmp_path


def refusal(folder, *arguments):
    outcome = run(folder, *arguments)
    assert outcome.status == 2, outcome
    assert not (folder / "generated").exists()
    return outcome.err


def test_it_only_adds_names(vendor, api):
    (vendor / "mine" / "same.toml").write_text('format = 1\n[queries."x"]\nCL_DEVICE_NAME = "char[]"\n')
    outcome = run(vendor, "generate", *MINE)
    assert (outcome.status, outcome.err) == (0, "")
    symbols = json.loads((vendor / "generated" / "api.json").read_bytes())["symbols"]
    assert {name: symbols.pop(name) for name in api["symbols"]} == api["symbols"]
    assert symbols["CL_POWER_MODE_ECO_ACME"]["cpp"] == ["clef::PowerModeAcme::eco"]
    assert run(vendor, "diff", "generated/api.json", "cl.xml", "--overlay", "mine", "--format", "json").out.count(
        '"changes": []'
    )


@pytest.mark.parametrize(("name", "encoding"), [("ACME.TOML", "utf-8"), ("acme.Toml", "utf-16")])
def test_a_file_is_read_as_windows_saves_it(vendor, name, encoding):
    (vendor / "mine" / "acme.toml").unlink()
    (vendor / "mine" / name).write_text(FACTS, encoding=encoding)
    assert run(vendor, "single-header", "api/acme_power.hpp", *MINE).status == 0
    assert "temperature_acme()" in (vendor / "clef.hpp").read_text()


def test_the_other_commands_take_it(vendor):
    assert run(vendor, "single-header", "api/acme_power.hpp", *MINE).status == 0
    assert "temperature_acme()" in (vendor / "clef.hpp").read_text()
    origins = json.loads(run(vendor, "audit", *MINE, "--format", "json").out)["coverage"]["origins"]
    assert [share["bound"] for share in origins if share["name"] == "cl_acme_power"] == [5]


def test_the_audit_knows_a_getter_by_the_private_suffix(vendor):
    # Nothing in the file names Clef, so only the suffix says whose getter it is.
    (vendor / "monitor.cpp").write_text("int heat(auto& device) { return device.temperature_acme(); }\n")
    outcome = run(vendor, "audit", *MINE, "--source", "monitor.cpp", "--allow", "CL_VERSION_1_2")
    assert outcome.status == 1
    assert "cl_acme_power" in outcome.out
    assert "monitor.cpp:1" in outcome.out


def test_without_it_the_advice_is_to_start_one(vendor):
    lines = refusal(vendor, "generate", "--registry", "cl.xml").splitlines()
    assert "add to overlay/queries.toml under" in lines[0]
    assert lines[-2].endswith("format = 1")
    assert lines[-1].endswith("--overlay overlay")


def test_a_misspelt_entry_is_named_with_the_line_to_add(vendor):
    (vendor / "mine" / "acme.toml").write_text(FACTS.replace("TEMPERATURE", "TEMPRATURE"))
    warning, error = refusal(vendor, "generate", *MINE).splitlines()
    assert "mine/acme.toml: [queries]" in warning
    assert "CL_DEVICE_TEMPRATURE_ACME" in warning
    assert 'add to mine/acme.toml under [queries."<document>"]: CL_DEVICE_TEMPERATURE_ACME = ' in error


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('CL_DEVICE_NAME = "cl_uint"', "mine/acme.toml: CL_DEVICE_NAME has another entry in [queries] of the built-in"),
        ("[querys]\nA = 1", "mine/acme.toml: A: "),
        ('[exclusions]\nclFinish = "no"', "what <clef/clef.hpp> needs: clFinish\n"),
    ],
)
def test_bad_entries(vendor, more, message):
    (vendor / "mine" / "acme.toml").write_text(FACTS + more)
    assert message in refusal(vendor, "generate", *MINE)


def test_a_bad_type_is_blamed_on_the_overlay(vendor):
    (vendor / "mine" / "acme.toml").write_text(FACTS.replace("cl_uint", "32 bits"))
    assert refusal(vendor, "generate", *MINE).startswith("clefgen: mine/acme.toml: ")


def test_it_is_never_ignored(vendor):
    assert "--overlay typo: not a folder" in refusal(vendor, "generate", "--registry", "cl.xml", "--overlay", "typo")
    assert "needs a cl.xml" in refusal(vendor, "generate", "--overlay", "mine")
    assert "needs a cl.xml" in refusal(vendor, "generate", "--overlay", "mine", "--registry", "api.json")


@pytest.mark.parametrize("command", ["generate", "single-header"])
def test_a_registry_that_lacks_a_name_of_its_own_version_is_refused(registry, tmp_path, command):
    (tmp_path / "cl.xml").write_bytes(registry.read_bytes().replace(b"clFlush", b"clDrain"))
    assert "what <clef/clef.hpp> needs: clFlush\n" in refusal(tmp_path, command, "--registry", "cl.xml")
    assert [path.name for path in tmp_path.iterdir()] == ["cl.xml"]


def test_api_only_takes_any_registry_as_it_is(registries, tmp_path):
    assert run(tmp_path, "generate", "--registry", registries / "v3.0.19" / "cl.xml", "--api-only").status == 0
    assert "CL_VERSION_3_1" not in read_api(tmp_path / "generated" / "api.json").versions


def test_an_older_release_is_given_the_later_names_that_the_classes_need(registries, tmp_path):
    outcome = run(tmp_path, "single-header", "--registry", registries / "v3.0.19" / "cl.xml")
    assert outcome.status == 0
    assert "taking clGetKernelSuggestedLocalWorkSize from" in outcome.err
    assert "struct GetKernelSuggestedLocalWorkSize {" in (tmp_path / "clef.hpp").read_text()


def test_what_counts_as_a_use():
    own = read_api(ROOT / "generated" / "api.json")
    uses = {
        "clFinish": "call<c::Finish>();",
        "CL_MEM_READ_ONLY": "using Bits = MemFlags; auto bits = Bits::read_only;",
        "CL_DEVICE_VENDOR_ID": "struct D : DeviceInfoGetters<B> { int f() { return vendor_id(); } };",
        "clRetainSemaphoreKHR": "void f(api::KhrSemaphore table) { table.retain_semaphore_khr(0); }",
    }
    others = {"clFlush": "// c::Flush", "CL_MEM_WRITE_ONLY": '"MemFlags::write_only"', "CL_DEVICE_TYPE": "x.type();"}
    headers = {f"clef/{name}.hpp": code for name, code in (uses | others).items()}
    headers["clef/outer.hpp"] = "#include <clef/clFinish.hpp>"
    other = msgspec.structs.replace(own, symbols={k: v for k, v in own.symbols.items() if k not in uses | others})
    expected = {f"clef/{name}.hpp": [name] for name in uses} | {"clef/outer.hpp": ["clFinish"]}
    assert missing_names(own, other, headers) == expected


def test_the_classes_do_without_the_extensions_of_vendors():
    own = read_api(ROOT / "generated" / "api.json")
    symbols = {name: symbol for name, symbol in own.symbols.items() if not name.endswith(("INTEL", "IMG", "QCOM"))}
    missing = missing_names(own, msgspec.structs.replace(own, symbols=symbols), read_headers(ROOT / "include"))
    assert "clef/clef.hpp" not in missing
    assert any("clHostMemAllocINTEL" in names for names in missing.values())
