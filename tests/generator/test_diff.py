"""`clefgen diff`, on the small registry and an edited copy."""

import json

import pytest
from checkout import ROOT, edit
from msgspec.structs import replace

from clefgen.api_json import read_api
from clefgen.diff import compare


@pytest.fixture
def newer(small, tmp_path):
    path = tmp_path / "newer.xml"
    path.write_bytes(small.xml.read_bytes())
    return path


@pytest.mark.parametrize(
    ("old", "new", "name", "change", "breaking"),
    [
        ('bitpos="0"', 'bitpos="4"', "CL_KETTLE_WHISTLES", "changed", True),
        ('<enum bitpos="0" name="CL_KETTLE_WHISTLES"/>', "", "CL_KETTLE_WHISTLES", "removed", True),
        ("CL_KETTLE_WHISTLES", "CL_KETTLE_SINGS", "CL_KETTLE_WHISTLES", "renamed", True),
        ("CL_KETTLE_WHISTLES", "CL_KETTLE_SINGS", "CL_KETTLE_SINGS", "added", False),
        ("<name>grams", "<name>ounces", "cl_recipe", "changed", True),
        ("<type>MUG", "<type>cl_uint", "clBrewEXT", "changed", True),
        ("1.2.3", "1.3.0", "cl_ext_brew", "changed", False),
        ("cl_ext_brew", "cl_khr_brew", "clBrewEXT", "changed", True),
    ],
)
def test_a_change_is_found_and_judged(small, newer, old, new, name, change, breaking):
    edit(newer, old, new)
    changes = json.loads(small.run("diff", small.xml, newer, "--format", "json").out)["changes"]
    first = next(found for found in changes if found["name"] == name)
    assert (first["change"], first["breaking"]) == (change, breaking)


def test_a_parameters_name_is_no_change(small, newer):
    edit(newer, "<name>mug", "<name>cup")
    outcome = small.run("diff", small.xml, newer, "--check")
    assert (outcome.status, outcome.out) == (0, "No changes.\n")


def test_models_compare_like_their_registries_in_every_format(small, newer, tmp_path):
    edit(newer, 'bitpos="0"', 'bitpos="4"')
    small.generate()
    assert small.run("generate", "--registry", newer, "--out", tmp_path / "out").status == 0
    models = (small.api_json, tmp_path / "out" / "api.json")
    text = small.run("diff", *models)
    assert text == small.run("diff", small.xml, newer)
    assert text.out.splitlines()[0] == "BREAKING changed    enumerator CL_KETTLE_WHISTLES: value: 0x1 -> 0x10"
    assert "| `value: 0x1 -> 0x10` | **yes** |" in small.run("diff", *models, "--format", "markdown").out
    assert (text.status, small.run("diff", *models, "--check").status) == (0, 1)


@pytest.mark.parametrize(("content", "message"), [("{", "cut off"), ("{}", "not a model"), ("", "empty")])
def test_a_bad_file_is_named(small, newer, content, message):
    newer.write_text(content)
    line = small.refusal("diff", small.xml, newer)
    assert message in line
    assert "newer.xml" in line


@pytest.mark.parametrize(
    ("name", "change", "detail"),
    [
        ("cl_profiling_info", {"view": None}, "view: ProfilingInfoView -> none"),
        ("cl_context_properties", {"key": "Other"}, "key: ContextPropertiesKey -> Other"),
    ],
)
def test_the_names_that_come_with_a_type_are_compared(name, change, detail):
    old = read_api(ROOT / "generated/api.json")
    new = replace(old, types=old.types | {name: replace(old.types[name], **change)})
    assert [(found.detail, found.breaking) for found in compare(old, new)] == [(detail, True)]


@pytest.mark.parametrize(
    ("old", "new", "name", "advice"),
    [
        ("CL_KETTLE_WHISTLES", "CL_KETTLE_SINGS", "CL_KETTLE_WHISTLES", "write clef::KettleFlags::sings"),
        ("CL_KETTLE_LITRES", "CL_KETTLE_VOLUME", "CL_KETTLE_LITRES", "write clef::KettleInfo::volume"),
        ("CL_KETTLE_HEAT", "CL_KETTLE_WARMTH", "CL_KETTLE_HEAT", "write clef::KettlePropertiesKey::warmth"),
        ('<enum bitpos="0" name="CL_KETTLE_WHISTLES"/>', "", "CL_KETTLE_WHISTLES", "or write its value, 0x1"),
        ("cl_kettle_flags", "cl_kettle_bits", "cl_kettle_flags", "write clef::KettleBits"),
        ("cl_kettle_flags", "cl_kettle_bits", "CL_KETTLE_WHISTLES", "write clef::KettleBits::whistles"),
        ("cl_recipe", "cl_formula", "cl_recipe", "write clef::Formula"),
        ("clBrewEXT", "clSteepEXT", "clBrewEXT", "write clef::api::ExtBrew::steep_ext"),
        ("cl_ext_brew", "cl_khr_brew", "clBrewEXT", "write clef::api::KhrBrew::brew_ext"),
        ("cl_ext_brew", "cl_khr_brew", "cl_ext_brew", "write clef::api::KhrBrew from <clef/api/khr_brew.hpp>"),
    ],
)
def test_a_lost_name_is_a_break_that_says_what_to_write(small, newer, old, new, name, advice):
    edit(newer, old, new)
    changes = json.loads(small.run("diff", small.xml, newer, "--format", "json").out)["changes"]
    details = [found["detail"] for found in changes if found["name"] == name and found["breaking"]]
    assert any(detail.endswith(advice) for detail in details), details


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("CL_DEVICE_HALF_FP_CONFIG", "or write its value, 0x1033"),
        ("CL_DEVICE_NUMERIC_VERSION_KHR", "write clef::DeviceInfo::numeric_version"),
        ("clCreateProgramWithILKHR", "write clef::api::create_program_with_il"),
        # clFlush has the same signature, and is no successor.
        ("clFinish", "or call clFinish through the C API"),
    ],
)
def test_a_name_that_was_already_there_succeeds_only_its_equal(name, advice):
    old = read_api(ROOT / "generated/api.json")
    [found] = compare(old, replace(old, symbols={key: one for key, one in old.symbols.items() if key != name}))
    assert found.breaking
    assert found.detail.endswith(advice)
