"""The questions about code: Clef's own, the C headers and the user's."""

import shutil
from pathlib import Path

import pytest
from audit_runner import answers, audit, refusal, saved
from audit_samples import MACHINE, clinfo_plain
from checkout import ROOT

KHRONOS = Path("/usr/include/CL")


def test_coverage_accounts_for_every_symbol(api):
    coverage = answers()["coverage"]
    current = api["symbols"]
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


def test_a_header_is_not_khronos_s_for_its_name_or_for_a_link(tmp_path):
    saved(tmp_path, "// See https://github.com/KhronosGroup\n#include <CL/cl_ext.h>\nclSVMAlloc();", "opencl.hpp")
    source = answers("--source", tmp_path)["source"]
    assert (source["version"], source["copies"]) == ("2.0", [])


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
    required = {"line": 2, "kind": "required", "reason": ""}
    in_host = (["Old CPU"], [{"name": "clSVMAlloc", "file": f"{tmp_path}/src/main.c", **required}])
    assert unmet == {
        "CL_VERSION_2_0": in_host,
        "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER": in_host,
        "cl_khr_fp16": (
            ["Big GPU", "Old CPU"],
            [{"name": "#pragma cl_khr_fp16", "file": f"{tmp_path}/src/kernel.cl", **required}],
        ),
    }
    assert (source["skipped_suffixes"], len(source["skipped_folders"])) == ({".md": 1}, 2)
    assert f"lacks OpenCL 2.0, needed at {tmp_path}/src/main.c:2" in audit(*arguments).out


def test_sources_that_cannot_be_scanned(tmp_path, monkeypatch):
    assert "no such folder" in refusal("--source", tmp_path / "gone")
    assert "found no C" in refusal("--source", tmp_path)
    monkeypatch.setattr("clefgen.audit.source.files.SIZE_LIMIT", 1 << 20)
    saved(tmp_path, " " * (2 << 20), "huge.c")
    assert "huge.c: larger than the limit" in audit("--source", tmp_path).err
