"""A fact that is missing, stale or malformed stops `generate` with what to do about it."""

import re

import pytest
from checkout import edit


def follow_advice(small, line, value):
    """Adds the line that a message asks for, with `value` for its placeholder."""
    file, table, entry = re.search(r"add to (\S+) under (\[.*?\]): (.*)", line).groups()
    small.overlay.with_name(file).write_text(f"format = 1\n{table}\n{re.sub('<.*>', value, entry)}\n")


@pytest.mark.parametrize(
    ("entry", "cause", "value"),
    [
        ('CL_TITLE_SIZE = ["constant"]', "CL_TITLE_SIZE has no type", "constant"),
        ('CL_KETTLE_BRAND = "char[]"', "CL_KETTLE_BRAND has no return type", "char[]"),
        ('CL_KETTLE_HEAT = "cl_uint"', "CL_KETTLE_HEAT has no value type", "cl_uint"),
        ('MUG = "void*"', "MUG is a type that clBrewEXT needs", "void*"),
    ],
)
def test_a_missing_fact_names_the_line_that_mends_it(small, entry, cause, value):
    expected = small.generate()
    edit(small.overlay, entry, "")
    line = small.refusal()
    assert cause in line
    follow_advice(small, line, value)
    assert small.generate() == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("CL_KETTLE_WHISTLES", "CL_KETTLE_WIRELESS", "would be clef::KettleFlags::wireless"),
        ("cl_recipe", "cl_error", "as is a handwritten name"),
        ("cl_recipe", "cl_kettle_properties_key", "as is the key type of KettleProperties"),
        ("cl_recipe", "cl_kettle_info_view", "as is the view of KettleInfo"),
        ("clBrewEXT", "clRevision", "as is a member of every table"),
    ],
)
def test_a_collision_names_the_line_that_mends_it(small, old, new, cause):
    edit(small.xml, old, new)
    edit(small.overlay, "[renames]\nCL_KETTLE_CORDLESS", "[renames]\nCL_UNUSED")
    edit(small.xml, "CL_KETTLE_CORDLESS", "CL_WIRELESS")
    line = small.refusal()
    assert cause in line
    follow_advice(small, line, "other")
    assert b'other"' in small.generate()["api.json"]


@pytest.mark.parametrize(
    ("table", "value"),
    [
        ('queries."made up"', '"cl_uint"'),
        ('properties."made up"', '"cl_uint"'),
        ("groups", '["constant"]'),
        ("kinds", '"bool"'),
        ("foreign", '"int"'),
        ("prefixes", '"CL_"'),
        ("renames", '"gone"'),
        ("exclusions", '"a reason"'),
    ],
)
def test_a_stale_entry_is_an_error_only_for_the_pinned_registry(small, table, value):
    edit(small.overlay, f"[{table}]", f"[{table}]\nCL_GONE = {value}")
    assert f"CL_GONE; mend or remove it in the overlay's [{table.partition('.')[0]}]" in small.refusal()
    edit(small.xml, "1.2.3", "1.2.4")
    assert "CL_GONE" not in small.symbols()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "it has format 2, and this clefgen reads format 1"),
        ("format = 1", "", "it must begin with `format = 1`"),
        ("format = 1", 'format = "1"', "it must begin with `format = 1`"),
        ("[kinds]", "[kinds", "not valid TOML"),
        ('"number"', "[" * 5000, "not valid TOML"),
        ("[kinds]", "[kind]", "unknown field `kind`"),
        ("returns =", "return =", "unknown field `return`"),
        ("[groups]", '[queries.again]\nCL_KETTLE_BRAND = "int"\n[groups]', "stands twice"),
        ('returns = "cl_uint"', 'returns = "cl_uint", sizes = "CL_GONE"', "which is not a query"),
        ("[exclusions]", '[exclusions]\nclReleaseKettle = "no"', "needs both its retain and its release"),
        ("[exclusions]", '[exclusions]\n"a\\nb" = 1', "is not a name"),
        ('"wireless"', '"class"', "which C++ cannot use"),
        ('"wireless"', '"__attribute__"', "which C++ cannot use"),
        ('"void*"', '"return"', "MUG"),
        ('"void*"', '"struct int"', "a struct cannot be named int"),
        ('"char[]"', '"char[]; int x"', "is not a C type"),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_overlay_is_refused(small, old, new, message):
    edit(small.overlay, old, new)
    assert message in small.refusal()
