"""Holds every command and fixed-size query to the cost of error-checked C. The rows are in benchmarks/calls."""

import json
import shutil
import sys

import pytest
from compiler import ROOT

sys.path.append(str(ROOT / "benchmarks"))
from call_costs import LIMITS, MISSES, measure

pytestmark = pytest.mark.slow

API = json.loads((ROOT / "generated/api.json").read_text())


@pytest.fixture(scope="module")
def measured():
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    return measure()


@pytest.fixture
def rows(measured):
    return measured[0]


def is_core(item):
    return bool(API["versions"].keys() & item.get("origins", ()))


def test_every_row_keeps_to_its_limits_or_to_its_listed_miss(rows):
    faults = [f"{row.name}: {'; '.join(row.faults())}" for row in rows if row.faults()]
    assert not faults, "\n".join(faults)


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="it is listed in benchmarks/calls/misses.toml")
@pytest.mark.parametrize("name", MISSES)
def test_a_listed_miss_keeps_to_its_limit(rows, name):
    row = {row.name: row for row in rows}[name]
    assert row.extra <= row.most_extra


@pytest.mark.parametrize("through_async", [False, True])
def test_every_current_enqueue_function_has_a_row(rows, through_async):
    wanted = {
        name
        for name, symbol in API["symbols"].items()
        if name.startswith("clEnqueue") and is_core(symbol) and "deprecated_in" not in symbol
    }
    assert "clEnqueueFillBuffer" in wanted
    reached = {name for row in rows if row.name.endswith(", async") == through_async for name in row.clef.driver_calls}
    assert wanted - reached == set()


def test_every_fixed_size_query_of_a_core_family_has_a_row(rows):
    families = {each["cpp"] for each in API["types"].values() if each["kind"] == "info" and is_core(each)}
    wanted = {
        name
        for name, symbol in API["symbols"].items()
        if symbol["kind"] == "query" and any(cpp.split("::")[1] in families for cpp in symbol["cpp"])
        if not symbol["returns"].endswith(("[]", "void"))
    }
    assert {"CL_DEVICE_UUID", "CL_PROFILING_COMMAND_END"} <= wanted
    assert wanted - {row.name for row in rows} == set()


def test_c_makes_no_driver_call_that_clef_leaves_out(rows):
    padded = [
        f"{row.name}: {name}"
        for row in rows
        for name, count in row.c.driver_calls.items()
        if count > row.clef.driver_calls.get(name, 0)
    ]
    assert padded == []


@pytest.mark.parametrize("suffix", ["", ", async"])
def test_a_generated_kernel_costs_no_more_than_a_checked_one(rows, suffix):
    costs = {row.name: row.clef for row in rows}
    generated, checked = costs[f"launch, generated{suffix}"], costs[f"launch, checked{suffix}"]
    assert (generated.driver_calls, generated.allocations) == (checked.driver_calls, checked.allocations)
    # The two rows reach their objects differently, which may take a few instructions.
    assert generated.instructions <= checked.instructions + 5


def test_each_limit_of_its_own_has_a_row_and_a_reason(rows):
    assert [pattern for pattern, limit in LIMITS.items() if all(row.limit is not limit for row in rows)] == []
    assert all(limit.reason for limit in LIMITS.values())


def test_the_counts_see_strings_allocations_and_the_old_platform(measured):
    string, platforms = measured[1]
    assert (string.c.string_queries, string.c.allocations) == (0, 0)
    assert min(string.clef.string_queries, string.clef.allocations) >= 1
    assert len(string.faults()) >= 4
    assert [cost.driver_calls["clUnloadPlatformCompiler"] for cost in (platforms.clef, platforms.beside_old)] == [1, 2]
