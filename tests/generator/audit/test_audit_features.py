"""A device has what its report says, what its version guarantees, and nothing else."""

import json
import shutil
import subprocess

import pytest
from audit_samples import Card, amd_clinfo, clef_info, clinfo_json, clinfo_plain, clinfo_raw
from checkout import ROOT

from clefgen.audit import features as f
from clefgen.audit.reports import parse_report

OF_VERSION_2 = [f.SVM, f.PIPES, f.DEVICE_ENQUEUE, f.GENERIC_ADDRESS_SPACE, f.WORK_GROUP_FUNCTIONS, f.NON_UNIFORM]
C_VERSIONS = [(1, 1), (1, 2), (2, 0), (3, 0)]


def device(version, extensions=(), **values):
    queries = {f"CL_DEVICE_{name.upper()}": {"value": value} for name, value in values.items()}
    card = Card("GPU", dict.fromkeys(extensions, "1.0.0"), version, queries)
    return parse_report(clef_info([[card]]).encode())[0]


@pytest.mark.parametrize(("version", "answer"), [("1.2", False), ("2.0", True), ("2.2", True), ("3.0", None)])
def test_only_2x_has_the_features_of_2x_by_its_number(version, answer):
    assert [device(version).supports(name) for name in OF_VERSION_2] == [answer] * len(OF_VERSION_2)


@pytest.mark.parametrize(
    ("name", "answer", "version", "extensions", "values"),
    [
        (f.IMAGES, None, "2.0", [], {}),
        (f.IMAGE_WRITES_3D, False, "2.0", [], {"image_support": False}),
        (f.IMAGE_WRITES_3D, False, "1.2", [], {"image_support": True}),
        (f.IMAGE_WRITES_3D, True, "1.2", ["cl_khr_3d_image_writes"], {"image_support": True}),
        (f.DOUBLES, False, "1.2", [], {}),
        (f.DOUBLES, True, "1.1", ["cl_khr_fp64"], {}),
        (f.HALVES, False, "3.0", [], {}),
        (f.INT64, True, "1.2", [], {"profile": "FULL_PROFILE"}),
        (f.INT64, False, "1.2", [], {"profile": "EMBEDDED_PROFILE"}),
        (f.INT64, True, "1.2", ["cles_khr_int64"], {"profile": "EMBEDDED_PROFILE"}),
        (f.SVM, False, "3.0", [], {"svm_capabilities": "0x0"}),
        (f.SVM, False, "1.2", [], {"svm_capabilities": f.SVM}),
        (f.SVM_ATOMICS, None, "2.0", [], {}),
        (f.PIPES, False, "3.0", [], {"pipe_support": True, "opencl_c_features": []}),
        (f.PIPES, False, "2.0", [], {"opencl_c_version": "OpenCL C 1.2"}),
        (f.PIPES, None, "1.2", [], {"opencl_c_version": "OpenCL C 2.0", "max_pipe_args": 16}),
        (f.PIPES, False, "1.2", [], {"opencl_c_version": "OpenCL C 2.0", "max_pipe_args": 0}),
        (f.SUB_GROUPS, False, "2.0", [], {}),
        (f.SUB_GROUPS, True, "2.0", ["cl_khr_subgroups"], {}),
        (f.SUB_GROUPS, False, "3.0", [], {"max_num_sub_groups": 0}),
        (f.IL, True, "2.1", [], {}),
        (f.IL, False, "3.0", ["cl_khr_il_program"], {"il_version": ""}),
        ("__opencl_c_acme", False, "2.0", [], {}),
        ("__opencl_c_acme", None, "3.0", [], {}),
    ],
)
def test_rules(name, answer, version, extensions, values):
    assert device(version, extensions, **values).supports(name) is answer


@pytest.mark.parametrize(
    ("version", "values", "answers"),
    [
        ("1.1", {}, [True, False, False, False]),
        ("2.1", {}, [True, True, True, False]),
        ("3.0", {}, [True, True, None, True]),
        ("3.0", {"opencl_c_version": "OpenCL C 1.2 Acme"}, [True, True, False, True]),
        ("3.0", {"compiler_available": False}, [False] * 4),
    ],
)
def test_versions_of_opencl_c(version, values, answers):
    assert [device(version, **values).compiles(wanted) for wanted in C_VERSIONS] == answers


def test_a_platform_lends_no_feature():
    report = clinfo_raw([[Card("GPU", {"cl_khr_spir": "1.0.0"})]]).replace("cl_khr_icd", "cl_khr_fp64")
    assert parse_report(report.encode())[0].supports(f.DOUBLES) is False


PLAIN = """\
  Device OpenCL C Version         OpenCL C 1.2
  Device OpenCL C all versions    OpenCL C    0x402000 (1.2.0)
                                  OpenCL C    0x800000 (2.0.0)
                                  OpenCL C    0xc00000 (3.0.0)
  Device OpenCL C features        __opencl_c_images    0xc00000 (3.0.0)
                                  __opencl_c_pipes     0xc00000 (3.0.0)
  Shared Virtual Memory (SVM) capabilities    (core)
    Coarse-grained buffer sharing    Yes
    Atomics                          No
  Max number of pipe args    16
  IL version                 <ask:1: get CL_DEVICE_IL_VERSION : error -30>
"""
RAW = """\
[A/0] CL_DEVICE_OPENCL_C_ALL_VERSIONS  OpenCL C:0x402000 OpenCL C:0x800000 OpenCL C:0xc00000
[A/0] CL_DEVICE_OPENCL_C_FEATURES      __opencl_c_images:0xc00000 __opencl_c_pipes:0xc00000
[A/0] CL_DEVICE_SVM_CAPABILITIES       CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
"""
JSON = """\
"CL_DEVICE_OPENCL_C_ALL_VERSIONS": {"OpenCL C": {"version": "2.0.0"}, "OpenCL C": {"version": "3.0.0"}},
"CL_DEVICE_OPENCL_C_FEATURES": {"__opencl_c_images": {}, "__opencl_c_pipes": {}},
"CL_DEVICE_SVM_CAPABILITIES": {"raw": 1, "capabilities": ["CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"]},
"""
AMD = """\
  Image support:\t Yes
  Max pipe arguments:\t 16
  Max on device queues:\t 0
  SVM capabilities:
    Coarse grain buffer:\t Yes
    Atomics:\t No
  Device OpenCL C version:\t OpenCL C 2.0
"""


@pytest.mark.parametrize(
    ("write", "before", "lines"),
    [
        (clinfo_plain, "  Driver Version", PLAIN),
        (clinfo_raw, "[ACME/0]    CL_DRIVER_VERSION", RAW),
        (clinfo_json, '"CL_DRIVER_VERSION"', JSON),
        (amd_clinfo, "  Driver version", AMD),
    ],
    ids=["plain", "raw", "json", "amd"],
)
def test_each_format(write, before, lines):
    (found,) = parse_report(write([[Card("GPU", {"cl_khr_fp64": "1.0.0"})]]).replace(before, lines + before).encode())
    names = [f.IMAGES, f.PIPES, f.SVM, f.SVM_ATOMICS, f.DEVICE_ENQUEUE, f.IL]
    assert [found.supports(name) for name in names] == [True, True, True, False, False, None]
    assert found.compiles((2, 0))


def test_a_whole_report_of_clef_info():
    (found,) = parse_report((ROOT / "tests" / "info" / "format-1.json").read_bytes())
    assert [name for name in f.TITLES if not found.supports(name)] == []


@pytest.mark.skipif(not shutil.which("clinfo"), reason="clinfo is not installed")
def test_what_clinfo_prints_of_a_real_driver():
    answers = set()
    for options in ([], ["--raw"], ["--json"], ["-d", "0:0"], ["--raw", "-d", "0:0"], ["--json", "-d", "0:0"]):
        done = subprocess.run([ROOT / "scripts" / "on-driver", "rusticl", "clinfo", *options], capture_output=True)
        if done.returncode == 77:
            pytest.skip(done.stderr.decode())
        found = parse_report(done.stdout)[0]
        answers.add(json.dumps([*map(found.supports, f.TITLES), *map(found.compiles, C_VERSIONS)]))
    (answer,) = answers
    assert set(json.loads(answer)) == {True, False}
