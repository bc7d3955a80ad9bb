"""Small programs, and their verdict on a device that has nothing optional."""

import re
from pathlib import Path

from audit_runner import vocabulary

from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.scan import scan_code
from clefgen.audit.source.text import File
from clefgen.audit.verdict import judge

RUNS, LACKS, NOT_KNOWN = "runs", "lacks", "not known"
WIDE_TEXT = "kernel void k(global double* x) { x[0] *= x[0]; }\n"
WORDS = {
    "WIDE_KERNEL": '"kernel void k(global double* x) { x[0] *= x[0]; }"',
    "PLAIN_KERNEL": '"kernel void k(global float* x) { x[0] *= x[0]; }"',
    "HAS": 'strstr(extensions(d), "cl_khr_fp64")',
    "WARP": "clGetDeviceInfo(d, CL_DEVICE_WARP_SIZE_NV, 4, &lanes, NULL)",
}
EITHER = 'build(d, WIDE_KERNEL, ""); else build(d, PLAIN_KERNEL, "");'
PLAIN = 'build(d, PLAIN_KERNEL, "");'
IF_WIDE = f"#if BITS == 64\n{WIDE_TEXT}#endif\n"
HELPERS = """
cl_device_id first_device(void) { cl_platform_id p; clGetPlatformIDs(1, &p, NULL); return device_of(p); }
const char* extensions(cl_device_id d) {
    static char names[999];
    clGetDeviceInfo(d, CL_DEVICE_EXTENSIONS, 999, names, NULL);
    return names;
}
void build(cl_device_id d, const char* text, const char* options) {
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    if (clBuildProgram(program, 1, &d, options, NULL, NULL) != CL_SUCCESS) exit(1);
}
"""


def bare_device(name):
    """OpenCL 1.2 and OpenCL C 3.0, and nothing that is optional."""
    return re.fullmatch(r"CL_VERSION_1_.|OPENCL_C_(1_.|3_0)", name) is not None


def judged(files, has=bare_device, *, with_clang=False, product=None, **defines):
    texts = {name: re.sub(r"\w+", lambda word: WORDS.get(word[0], word[0]), text) for name, text in files.items()}
    base = CodeBase([File(Path(name), text) for name, text in texts.items()])
    scan = scan_code(vocabulary(), base, defines, product)
    scan.clang = scan.clang if with_clang else None
    return judge(scan, "", has)


def program(body, before="", other="", **files):
    """`other` is another file of host code. In the names of further files, _ stands for the dot."""
    main = f"{before}\nint main(int argc, char** argv) {{\ncl_device_id d = first_device();\n{body}\nreturn 0;\n}}\n"
    named = {".".join(name.rsplit("_", 1)): text for name, text in files.items()}
    return {"main.cpp": main, "other.cpp": other, "helpers.cpp": HELPERS, **named}


def in_kernel(statement, before=""):
    return {"k.cl": f"{before}\nkernel void k(global uint* x, global atomic_uint* a) {{\n{statement}\n}}\n"}
