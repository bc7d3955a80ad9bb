"""The questions about code: Clef's own, the C headers and the user's."""

import functools
import shutil
from pathlib import Path

import pytest
from audit_runner import answers, audit, committed_api, refusal, saved
from audit_samples import MACHINE, clinfo_plain
from checkout import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from clefgen.audit.c_text import code_of
from clefgen.audit.source import find_uses
from clefgen.audit.vocabulary import build_vocabulary

KHRONOS = Path("/usr/include/CL")


@functools.cache
def vocabulary():
    return build_vocabulary(committed_api())


def needs(text):
    return {
        (" or ".join(use.origins).removeprefix("CL_VERSION_"), use.line) for use in find_uses(text, "", vocabulary())
    }


def test_coverage_accounts_for_every_symbol(api):
    coverage = answers()["coverage"]
    current = {name: symbol for name, symbol in api["symbols"].items() if "retired_in" not in symbol}
    excluded = {name: symbol["reason"] for name, symbol in current.items() if symbol["kind"] == "excluded"}
    assert (coverage["total"]["bound"], coverage["total"]["excluded"]) == (len(current) - len(excluded), excluded)
    shares = {share["name"]: share for share in coverage["origins"]}
    assert shares.keys() >= api["versions"].keys() | api["extensions"].keys()
    assert {"clFinish", "clGetDeviceInfo", "clRetainEvent"} <= set(shares["CL_VERSION_1_0"]["wrapped"])
    assert "clSetCommandQueueProperty" in shares["CL_VERSION_1_0"]["unwrapped"]


def test_a_command_that_the_classes_fall_back_on_is_wrapped():
    wrapped = answers()["coverage"]["total"]["wrapped"]
    assert {"clCreateProgramWithILKHR", "clGetKernelSuggestedLocalWorkSizeKHR"} <= set(wrapped)


def test_a_copy_of_another_release_of_clef_is_passed_over(tmp_path):
    copies = [saved(tmp_path, "clSVMAlloc", f"vendor/clef/{name}") for name in ("clef.hpp", "detail/since_renamed.hpp")]
    saved(tmp_path, "clFinish", "app/clef/detail/own.hpp")
    source = answers("--source", tmp_path)["source"]
    assert (source["version"], source["files"], source["copies"]) == ("1.0", 1, list(map(str, copies)))


def test_headers(tmp_path):
    text = """#define CL_DEVICE_NAME 0x102C
        #define CL_TRUE 1 /* yes */
        #define CL_BLOCKING CL_TRUE
        #define CL_MEM_READ_ONLY \\
            ((cl_bitfield)1 << 2)
        #define CL_FALSE CL_FALSE
        // #define CL_SUCCESS 0, clFlush()
        typedef cl_uint cl_device_info;
        cl_int clFinish(cl_command_queue);"""
    saved(tmp_path, text, "CL/cl.h")
    found = {entry["name"]: entry for entry in answers("--headers", tmp_path)["headers"]["differences"]}
    assert found.keys().isdisjoint(["CL_TRUE", "CL_BLOCKING", "CL_MEM_READ_ONLY", "clFinish", "cl_device_info"])
    assert {found[name]["problem"] for name in ("CL_SUCCESS", "clFlush", "cl_mem_flags")} == {"missing"}
    assert (found["CL_FALSE"]["problem"], found["CL_FALSE"]["line"]) == ("unreadable value", 6)
    assert (found["CL_DEVICE_NAME"]["registry"], found["CL_DEVICE_NAME"]["header"]) == (0x102B, "0x102C")
    assert "no cl.h" in refusal("--headers", tmp_path.parent)


def test_the_installed_headers_have_the_core_and_are_no_use_of_it(tmp_path):
    if not KHRONOS.is_dir():
        pytest.skip(f"no {KHRONOS}")
    differences = answers("--headers", KHRONOS)["headers"]["differences"]
    assert not [d for d in differences if "CL_VERSION_1_2" in d["origins"] or d["problem"] == "unreadable value"]
    shutil.copytree(KHRONOS, tmp_path / "third_party")
    shutil.copy(KHRONOS / "cl.h", tmp_path / "renamed.h")
    source = answers("--source", tmp_path, ROOT / "include/clef/pipe.hpp", ROOT / "generated")["source"]
    assert (source["files"], source["needs"]) == (0, [])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("\nclCreatePipe(); CL_DEVICE_DOUBLE_FP_CONFIG", {("2_0", 2), ("1_2 or cl_khr_fp64", 2)}),
        ("cl_semaphore_type_khr t;", {("cl_khr_semaphore", 1)}),
        ("// clCreatePipe \\\nclCreatePipe\n/* clSVMAlloc\n*/ clFinish", {("1_0", 4)}),
        ('"http://x" \'"\' 1\'000 clFinish("clCreatePipe failed") myclSVMAlloc', {("1_0", 1)}),
        ('look_up("clCreateCommandBufferKHR")', {("cl_khr_command_buffer", 1)}),
        ("#ifndef CL_DEVICE_UUID\n#define CL_DEVICE_UUID 1\n#endif\ncase CL_INVALID_PIPE_SIZE:", set()),
        ("# pragma OPENCL EXTENSION cl_khr_fp16: enable", {("cl_khr_fp16", 1)}),
        ("#pragma OPENCL EXTENSION cl_khr_fp16 : disable\n#pragma OPENCL EXTENSION all : enable", set()),
        ('\n"// x\\n#pragma OPENCL EXTENSION cl_a : enable\\n"\nclFinish', {("cl_a", 2), ("1_0", 3)}),
        ('_Pragma("OPENCL EXTENSION cl_a : enable")', {("cl_a", 1)}),
        ('R"x(\n//#pragma OPENCL EXTENSION cl_a:enable\n#pragma OPENCL EXTENSION cl_b:enable\n)x"', {("cl_b", 3)}),
        ('R"(printf("/*");\n)" clFinish', {("1_0", 2)}),
        ("d.get<clef::DeviceInfo::uuid>();", {("1_0", 1), ("3_1", 1)}),
        ("clef::api::create_pipe();\nclef::Pipe<int> p;\nclef::Svm<int> s;", {("2_0", 1), ("2_0", 2), ("2_0", 3)}),
        ("namespace c = clef;\nc::UserEvent e;", {("1_1", 2)}),
        ("using namespace clef;\nPipe<int> p;", {("2_0", 2)}),
        ("#include <clef/clef.hpp>\nv.size(); v.offset();\nd.uuid();", {("3_1", 3)}),
        ("user.uuid();\nd->warp_size_nv();", {("cl_nv_device_attribute_query", 2)}),
        ('#include "clef/ext/semaphore.hpp"', {("cl_khr_semaphore", 1)}),
        ("clef::CommandBuffer c{q};", {("cl_khr_command_buffer", 1)}),
        ("#include <clef/ext/usm.hpp>", {("cl_intel_unified_shared_memory", 1)}),
        ("clef::detail::anything();", set()),
        ("clef::MutableLaunch<int> m;", {("cl_khr_command_buffer_mutable_dispatch", 1)}),
    ],
)
def test_uses(text, found):
    assert needs(text) == found


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(['"', "'", "\\", "\n", "//", "/*", "*/", 'R"(', ')"', "\\n", "OPENCL", "x"])))
def test_no_text_shifts_a_line_number(pieces):
    text = "".join(pieces)
    assert code_of(text).count("\n") == text.count("\n")
    assert needs(f"{text} \nclFinish") <= {("1_0", text.count("\n") + 2)}


def test_which_devices_lack_what_the_code_needs(tmp_path):
    saved(tmp_path, "clFinish(q);\nclSVMAlloc(c);\nCL_DEVICE_DOUBLE_FP_CONFIG", "src/main.c")
    (tmp_path / "src/kernel.cl").write_text("\r\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable", encoding="utf-16")
    saved(tmp_path, "clCloneKernel", "src/.git/old.c")
    saved(tmp_path, "clCloneKernel", "src/notes.md")
    (tmp_path / "src/loop").symlink_to(tmp_path / "src")
    arguments = ("--source", tmp_path / "src", "--report", saved(tmp_path, clinfo_plain(MACHINE)))
    source = answers(*arguments)["source"]
    assert (source["version"], source["files"], source["lines"]) == ("2.0", 2, 5)
    unmet = {need["any_of"][0]: (need["lacking"], need["uses"]) for need in source["needs"] if need["lacking"]}
    assert unmet == {
        "CL_VERSION_2_0": (["Old CPU"], [{"name": "clSVMAlloc", "file": f"{tmp_path}/src/main.c", "line": 2}]),
        "cl_khr_fp16": (
            ["Big GPU", "Old CPU"],
            [{"name": "#pragma cl_khr_fp16", "file": f"{tmp_path}/src/kernel.cl", "line": 2}],
        ),
    }
    assert "Device Old CPU lacks OpenCL 2.0; cl_khr_fp16." in audit(*arguments).out


def test_sources_that_cannot_be_scanned(tmp_path, monkeypatch):
    assert "no such folder" in refusal("--source", tmp_path / "gone")
    assert "found no C" in refusal("--source", tmp_path)
    monkeypatch.setattr("clefgen.audit.c_text.SIZE_LIMIT", 1 << 20)
    saved(tmp_path, " " * (2 << 20), "huge.c")
    assert "huge.c: larger than the limit" in audit("--source", tmp_path).err
