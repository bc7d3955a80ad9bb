"""A verdict is what happens: small programs use each optional feature, guarded and not, and run on real drivers."""

import json
import re
import shutil
import subprocess
import sys
from functools import partial

import pytest
from audit_runner import committed_api, saved
from checkout import ROOT

from clefgen.audit.capabilities import has
from clefgen.audit.reports import read_reports
from clefgen.audit.source.files import LeftOut, read_code_base
from clefgen.audit.source.scan import scan_code
from clefgen.audit.source.vocabulary import build_vocabulary
from clefgen.audit.verdict import judge

PROGRAM = """
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <string.h>

static cl_device_id device;
static cl_context context;

static int build(const char* text, const char* options) {
    cl_int error = 0;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    return clBuildProgram(program, 1, &device, options, NULL, NULL) || !clCreateKernel(program, "k", &error);
}

int main(void) {
    cl_platform_id platform;
    char extensions[16384];
    cl_ulong answer = 0;
    int failed = 0;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    BODY
    return failed;
}
"""
# One process runs them all, as starting a driver costs more than a program does.
RUNNER = "import ctypes, sys\nfor path in sys.argv[1:]: print('status', ctypes.CDLL(path).main(), flush=True)"
ENABLE = "#pragma OPENCL EXTENSION {} : enable\n"

# For each feature: its macro or extension, its query if it has no extension, and a kernel's parameter and statement.
IN_KERNELS = {
    "doubles": ("cl_khr_fp64", None, "global double* p", "p[0] *= p[1];"),
    "halves": ("cl_khr_fp16", None, "global half* p", "p[0] = p[1] * p[2];"),
    "64-bit atomics": ("cl_khr_int64_base_atomics", None, "global long* p", "atom_add(p, 1L);"),
    "3D writes": ("cl_khr_3d_image_writes", None, "write_only image3d_t p", "write_imagei(p, (int4)0, (int4)1);"),
    "shuffles": ("cl_khr_subgroup_shuffle", None, "global int* p", "p[0] = sub_group_shuffle(p[1], 0);"),
    "sub-groups": ("__opencl_c_subgroups", "MAX_NUM_SUB_GROUPS", "global int* p", "p[0] = sub_group_reduce_add(p[1]);"),
    "pipes": ("__opencl_c_pipes", "PIPE_SUPPORT", "read_only pipe int p", "int x; read_pipe(p, &x);"),
    "work-group functions": (
        "__opencl_c_work_group_collective_functions",
        "WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT",
        "global int* p",
        "p[0] = work_group_reduce_add(p[1]);",
    ),
    "generic pointers": (
        "__opencl_c_generic_address_space",
        "GENERIC_ADDRESS_SPACE_SUPPORT",
        "global int* p",
        "generic int* q = p; *q = 1;",
    ),
    "read-write images": (
        "__opencl_c_read_write_images",
        "MAX_READ_WRITE_IMAGE_ARGS",
        "read_write image2d_t p",
        "write_imagei(p, (int2)0, read_imagei(p, (int2)1));",
    ),
}
WITHOUT_A_NAME = {
    "a static variable": "kernel void k(global int* p) { static global int count; *p = count++; }",
    "a table that is not constant": "static const int t[] = {1, 2}; kernel void k(global int* p) { *p = t[p[1]]; }",
    "a default scope": "kernel void k(global atomic_int* p) { atomic_store_explicit(p, 1, memory_order_relaxed); }",
    "a default order": "kernel void k(global atomic_int* p) { atomic_store(p, 1); }",
    "a pointer without an address space": "void f(int* q) { *q = 1; } kernel void k(global int* p) { f(p); }",
    "a built-in of AMD's": "kernel void k(global int* p) { *p = __builtin_amdgcn_readfirstlane(p[1]); }",
}
# For each feature: its query, and a call that fails without it.
IN_HOST_CODE = {
    "SVM": ("SVM_CAPABILITIES", "!clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0)"),
    "pipe objects": ("PIPE_SUPPORT", "!clCreatePipe(context, CL_MEM_READ_WRITE, 4, 16, NULL, NULL)"),
    "samplers": ("IMAGE_SUPPORT", "!clCreateSampler(context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL)"),
    "device queues": (
        "MAX_ON_DEVICE_QUEUES",
        # rusticl answers the request with a host queue, so the program has to use it as a device queue.
        "0 != clSetDefaultDeviceCommandQueue(context, device, clCreateCommandQueueWithProperties(context, device, "
        "(cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0}, "
        "NULL))",
    ),
}


def asking(query):
    return f"clGetDeviceInfo(device, CL_DEVICE_{query}, sizeof answer, &answer, NULL); if (answer)"


def building(kernel, options=""):
    return f'failed = build({json.dumps(kernel)}, "{options}");'


def bodies():
    for feature, (macro, query, parameter, statement) in IN_KERNELS.items():
        kernel = f"{'' if query else ENABLE.format(macro)}kernel void k({parameter}) {{ {statement} }}\n"
        options = "-cl-std=CL3.0" if query else ""
        test = asking(query) if query else f'if (strstr(extensions, "{macro}"))'
        yield feature, building(kernel, options)
        yield (
            f"{feature} under #if",
            building(f"#ifdef {macro}\n{kernel}#else\nkernel void k() {{}}\n#endif\n", options),
        )
        yield f"{feature} if present", f"{test} {building(kernel, options)}"
    for feature, (query, call) in IN_HOST_CODE.items():
        yield feature, f"failed = {call};"
        yield f"{feature} if present", f"{asking(query)} failed = {call};"
    yield "halves as storage", building("kernel void k(global half* p) { vstore_half(vload_half(1, p) * 2, 0, p); }")
    yield (
        "doubles under the wrong test",
        f"{asking('IMAGE_SUPPORT')} {building('kernel void k(global double* p) { *p = 1; }')}",
    )
    yield "a pragma alone", building(ENABLE.format("cl_khr_fp64") + "kernel void k() {}")
    yield "a vendor's pragma", building(ENABLE.format("cl_amd_printf") + "kernel void k() {}")
    halves = "union { uint bits; half two[2]; } u = {*p}; *p = vload_half(1, u.two);"
    yield "halves in a union", building(f"kernel void k(global uint* p) {{ {halves} }}")
    for name, kernel in WITHOUT_A_NAME.items():
        yield name, building(kernel, "-cl-std=CL3.0")
    numbers = ", ".join(map(hex, b"kernel void k(global double* p) { *p = 1; }"))
    yield "doubles in bytes", f'static const char text[] = {{{numbers}, 0}}; failed = build(text, "");'
    yield "doubles in dead code", building("#if 0\ndouble x;\n#endif\nkernel void k() {}")


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """Each program's library and scan, by name."""
    if not all(map(shutil.which, ("gcc", "clinfo"))):
        pytest.skip("gcc and clinfo are not both installed")
    folder, words, made = tmp_path_factory.mktemp("programs"), build_vocabulary(committed_api()), {}
    for number, (name, body) in enumerate(bodies()):
        source = saved(folder, PROGRAM.replace("BODY", body), f"{number}.c")
        library = source.with_suffix(".so")
        subprocess.run(["gcc", "-w", "-shared", "-fPIC", source, "-o", library, "-lOpenCL"], check=True)
        made[name] = library, scan_code(words, read_code_base([source], LeftOut()), {})
    return made


def on_driver(driver, *command):
    run = subprocess.run([ROOT / "scripts/on-driver", driver, *command], capture_output=True, text=True)
    if run.returncode == 77:
        pytest.skip(run.stderr.strip())
    return run.stdout


def failures_on(driver, libraries):
    failures = []
    while len(failures) < len(libraries):
        output = on_driver(driver, sys.executable, "-c", RUNNER, *libraries[len(failures) :])
        failures += [status != "0" for status in re.findall(r"^status (\d+)$", output, re.MULTILINE)]
        # PoCL ends the process when it is asked for a device queue.
        failures += [True] * (len(failures) < len(libraries))
    return failures


@pytest.mark.parametrize("driver", ["pocl", "intel", "rusticl"])
def test_the_verdict_is_what_happens(driver, programs, tmp_path):
    (device,) = read_reports([str(saved(tmp_path, on_driver(driver, "clinfo")))], print)
    failures = failures_on(driver, [library for library, _ in programs.values()])
    happened = {name: "lacks" if failed else "runs" for name, failed in zip(programs, failures, strict=True)}
    device_has = partial(has, committed_api(), device)
    assert {name: judge(scan, driver, device_has).verdict for name, (_, scan) in programs.items()} == happened
