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


def test_losing_a_former_name_is_a_break():
    old = read_api(ROOT / "tests/compatibility/stored/updated/generated/api.json")
    [found] = compare(old, replace(old, former={}))
    assert (found.detail, found.breaking) == ("clef::api::ExtBrew::brew_ext is gone", True)
