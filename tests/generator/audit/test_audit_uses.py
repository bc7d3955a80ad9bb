"""What the scan sees in host code and in kernels, and whether it takes each use for a need."""

import re
import time
from pathlib import Path

import pytest
from audit_runner import vocabulary
from hypothesis import given, settings
from hypothesis import strategies as st

from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.scan import scan_code
from clefgen.audit.source.text import File

MARKS = {"required": "", "one of several": "", "guarded": "guarded ", "unclear": "unclear "}
DOUBLE_KERNEL = '"kernel void k(global double* x) {}"'
HAS_DOUBLES = 'strstr(list, "cl_khr_fp64")'


def scanned(files, **defines):
    return scan_code(vocabulary(), CodeBase([File(Path(name), text) for name, text in files.items()]), defines)


def short(use):
    names = (
        re.sub(r"CL_VERSION_|cl_khr_|__opencl_c_|CL_DEVICE_|OPENCL_|_GRAIN_BUFFER", "", n) for n in use.demand.any_of
    )
    return MARKS[use.demand.kind] + "|".join(names)


def needs(files, **defines):
    return ", ".join(sorted({short(use) for use in scanned(files, **defines).uses} - {"1_0"}))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("clCreatePipe(); get(CL_DEVICE_DOUBLE_FP_CONFIG);", "1_2|fp64, 2_0, pipes"),
        ("clCreateCommandQueueWithProperties();", "2_0"),
        ("clCreateImage2D();", "images"),
        ("clSVMAlloc(c, CL_MEM_SVM_FINE_GRAIN_BUFFER);", "2_0, SVM_COARSE, SVM_FINE"),
        ("// clCreatePipe \\\nclCreatePipe\n/* clSVMAlloc\n*/ double x;", ""),
        ('puts("http://x"); \'"\'; 1\'000; puts("clCreatePipe failed, double it"); myclSVMAlloc();', ""),
        ("\n#ifndef CL_DEVICE_UUID\n#define CL_DEVICE_UUID 1\n#endif\nx = CL_INVALID_PIPE_SIZE;", ""),
        ("cl_semaphore_type_khr t; if (type == CL_MEM_OBJECT_PIPE) {}", "guarded 2_0, guarded semaphore"),
        ('look_up("clCreateCommandBufferKHR");', "unclear command_buffer"),
        ("d.get<clef::DeviceInfo::uuid>();", "3_1"),
        ("d.try_get<clef::DeviceInfo::uuid>();", "guarded 3_1"),
        ("clef::api::create_pipe();", "2_0, pipes"),
        ("clef::Svm<int> s{q, 1};", "2_0, SVM_COARSE"),
        ("clef::Image image{c, f, d};", "images"),
        ("namespace c = clef; c::UserEvent e;", "1_1"),
        ("using namespace clef; Pipe<int> p;", "2_0, pipes"),
        ("clef::Device d; v.size(); v.offset(); d.uuid();", "3_1"),
        ("user.uuid(); d->warp_size_nv();", "cl_nv_device_attribute_query"),
        ("clef::CommandBuffer c{q};", "command_buffer"),
        ('\n#include "clef/ext/semaphore.hpp"\n', "guarded semaphore"),
        ("clef::detail::anything();", ""),
        ("clef::Queue q; q.fill(x, 0); q.read(x);", "1_2"),
        ("clef::Queue q; std::array<int, 4> a; a.fill(0);", ""),
        ("clef::Kernel k; k.clone();", ""),
        ("clef::Context c; c.on_destroy(f);", "3_0"),
        ("auto q = clef::make(); q.fill(x, 0);", "unclear 1_2"),
        ("clef::Program::from_il(c, il);", "2_1|il_program, IL_VERSION"),
        ("cl::Kernel k; k.clone();", "2_1"),
        ("cl::Buffer b; Sheep dolly; dolly.clone(); queue().enqueueFillBuffer(b);", "1_2"),
        ("cl::Pipe p(c, 4, 4); cl::coarse_svm_vector<int> v;", "2_0, SVM_COARSE, pipes"),
        ("std::vector<char> il; cl::Program p(c, il);", "2_1, IL_VERSION"),
        ("std::string text; cl::Program p(c, text);", ""),
        # Kernels and options in strings.
        (f"build({DOUBLE_KERNEL});", "fp64"),
        ('build("kernel void k(global int* x) {\\n" "// double\\n" "double y;\\n}");', "fp64"),
        ('build("kernel void k(global int* x) {\\n" "// a " "double y;\\n}");', ""),
        ('build(R"x(kernel void k() { printf("double /*"); half h; })x");', "C_1_2, fp16"),
        ('s = "kernel void k() {"; s += "double x;"; s += "}";', "fp64"),
        ('s = "kernel void k(global " + type + "* x) {}"; type = "double";', "unclear fp64"),
        ('s << "kernel void k(int n, " << "double a, " << "int m) {}"; puts("half done");', "fp64"),
        ('build("kernel void k(global T* x) {}", "-DT=" + type); type = "double";', "unclear fp64"),
        ('s = "__global__ void k(double* x) {}";', ""),
        ("build(STRINGIFY(kernel void k(global double* x) {}));", "fp64"),
        ("double x; build(STRINGIFY(kernel void k(global int* x) {}));", ""),
        ('build("kernel void k(global T* x) {}", "-DT=double -cl-std=CL2.0");', "C_2_0, fp64"),
        # Tests at run time.
        (f"if ({HAS_DOUBLES}) build({DOUBLE_KERNEL});", "guarded fp64"),
        (f"if (!{HAS_DOUBLES}) build({DOUBLE_KERNEL});", "fp64"),
        (f"if ({HAS_DOUBLES} == NULL) other(); else build({DOUBLE_KERNEL});", "guarded fp64"),
        (f"if ({HAS_DOUBLES} || forced) build({DOUBLE_KERNEL});", "fp64"),
        (f'build({HAS_DOUBLES} ? {DOUBLE_KERNEL} : "");', "guarded fp64"),
        (f"if (argc > 1) build({DOUBLE_KERNEL});", "fp64"),
        (f"if (use_double) build({DOUBLE_KERNEL});", "unclear fp64"),
        (f"bool ok = {HAS_DOUBLES} != 0; if (ok) build({DOUBLE_KERNEL});", "guarded fp64"),
        (f"bool ok = {HAS_DOUBLES}; ok = other(); if (ok) build({DOUBLE_KERNEL});", "fp64"),
        (f'bool ok = false; if (!strcmp(e, "cl_khr_fp64")) ok = true; if (ok) build({DOUBLE_KERNEL});', "guarded fp64"),
        (f'if (s.find("cl_khr_fp64") == std::string::npos) return; build({DOUBLE_KERNEL});', "guarded fp64"),
        (f"if (!{HAS_DOUBLES}) throw error(); build({DOUBLE_KERNEL});", "fp64"),
        (f"if (!{HAS_DOUBLES}) {{ log(); exit(1); }}", "fp64"),
        (f"if (!{HAS_DOUBLES}) return in_floats(); build({DOUBLE_KERNEL});", "guarded fp64"),
        (f"if (!{HAS_DOUBLES}) return fail(); build({DOUBLE_KERNEL});", "unclear fp64"),
        (f"if (!{HAS_DOUBLES}) return false; build({DOUBLE_KERNEL});", "unclear fp64"),
        (f"const char* text = {DOUBLE_KERNEL}; if ({HAS_DOUBLES}) build(text);", "guarded fp64"),
        (f"auto p = make({DOUBLE_KERNEL}); if ({HAS_DOUBLES}) run(p);", "fp64"),
        ("clGetDeviceInfo(d, CL_DEVICE_IMAGE_SUPPORT, 4, &yes, 0); if (yes) clCreateImage2D();", "guarded images"),
        ("int e = clGetDeviceInfo(d, CL_DEVICE_IMAGE_SUPPORT, 4, &yes, 0); if (e) clCreateImage2D();", "images"),
        ("if (d.image_support()) clef::Image image{c};", "guarded images"),
        ("if (d.api_version() >= clef::Version{2, 1}) clCloneKernel();", "guarded 2_1"),
        ("if (major < 2) clCreateCommandQueue(); else clCreateCommandQueueWithProperties();", "guarded 2_0"),
        (
            "if (vendor == NVIDIA) CHECK(clGetDeviceInfo(d, CL_DEVICE_WARP_SIZE_NV));",
            "guarded cl_nv_device_attribute_query",
        ),
        ("if (vendor != NVIDIA) CHECK(clGetDeviceInfo(d, CL_DEVICE_WARP_SIZE_NV));", "cl_nv_device_attribute_query"),
        ("clGetDeviceInfo(d, CL_DEVICE_UUID, 16, id, 0);", "guarded 3_1"),
        ("e = clGetDeviceInfo(d, CL_DEVICE_UUID, 16, id, 0); if (e) exit(1);", "3_1"),
        ("try { clef::UserEvent e{c}; } catch (...) { other(); }", "unclear 1_1"),
        ("try { clef::UserEvent e{c}; } catch (...) { throw; }", "1_1"),
        ("if (false) clCloneKernel(); return; clCreatePipe();", ""),
        ("\n#if 0\nclCreatePipe();\n#elif 1\nclCloneKernel();\n#else\nclSVMAlloc();\n#endif\n", "2_1"),
    ],
)
def test_host_code(code, expected):
    assert needs({"a.cpp": f"void f() {{ {code} }}"}) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("float x = 1.0; /* double */ int my_double; ctx256.h[0] = 1;", ""),
        ("x = convert_float4(convert_double4(y));", "fp64"),
        ("void f(global const half* p) { x = vload_half(0, p); vstore_half(x, 0, &p[1]); }", ""),
        ("void f(global half* p) { vload_half(0, p); } void g(global float* p) { p[0] = 1; }", ""),
        ("void f(global half* p) { x = p[0]; }", "fp16"),
        ("void f(global half* p) { x = *p; }", "fp16"),
        ("x = ((global half*)p)[1];", "fp16"),
        ("x = 1.5h;", "fp16"),
        ("#pragma\xa0OPENCL\xa0EXTENSION cl_khr_fp16 : enable", "fp16"),
        ("half4 x;", "fp16"),
        ("typedef half real; void f(global real* p) { vload_half(0, p); }", ""),
        ("#define real half\nvoid f() { real x; }", "fp16"),
        ("void f(read_only image3d_t i) {}", "images"),
        ("void f(__write_only image3d_t i) {}", "3d_image_writes, images"),
        ("void f(read_write image2d_t i) {}", "C_2_0|C_3_0, images, read_write_images"),
        ("void f(read_only pipe int p) {}", "C_2_0|C_3_0, pipes"),
        ("int pipe = 1, generic = 2, ctz = 3;", ""),
        ("int ctz(int x) { return x; } int y = ctz(1);", ""),
        ("x = sub_group_reduce_add(y);", "cl_intel_subgroups|subgroups"),
        ("x = work_group_reduce_add(y);", "work_group_collective_functions"),
        (
            "global int counter; void f(global int* p) { global int* q = p; }",
            "C_2_0|C_3_0, program_scope_global_variables",
        ),
        ("# pragma OPENCL EXTENSION cl_khr_fp16: enable", "fp16"),
        ('_Pragma("OPENCL EXTENSION cl_a : enable")', "cl_a"),
        ("#pragma OPENCL EXTENSION cl_khr_fp16 : disable\n#pragma OPENCL EXTENSION all : enable", ""),
        ('R"(\n#pragma OPENCL EXTENSION cl_khr_fp64: enable\n)"', "fp64"),
        ("#ifdef __opencl_c_fp64\ndouble x;\n#endif", "guarded fp64"),
        ("#if defined(cl_khr_fp64) || defined(cl_khr_fp16)\nint x;\n#else\n#error\n#endif", "fp16|fp64"),
        ("#ifdef cl_khr_fp16\nhalf x;\n#else\ndouble x;\n#endif", "fp16|fp64, guarded fp16"),
        ("#ifdef cl_khr_fp64\n#define WIDE 1\n#endif\n#if WIDE\ndouble x;\n#endif", "guarded fp64"),
        ("#define BITS 32\n#if BITS == 64\ndouble x;\n#endif", ""),
        ("#define A\n#undef A\n#ifndef A\ndouble x;\n#endif", "fp64"),
        ("#ifndef BITS\n#define BITS 32\n#endif\n#if BITS == 64\ndouble x;\n#endif", "guarded fp64"),
        ("#ifndef GUARD\n#define GUARD\ndouble x;\n#endif", "fp64"),
        ("#ifdef A\ndouble x;\n#endif", "guarded fp64"),
        ("#define JOIN(a, b) a##b\n#define T_1 double\nJOIN(T_, 1) x;", "unclear fp64"),
        ("S(\n\\n#ifdef cl_khr_fp64\ndouble x;\n\\n#endif\n)", "guarded fp64"),
        ("constant int a = 1;\nint counter = 0;\nkernel void k() {}", "C_2_0|C_3_0, program_scope_global_variables"),
        ("#define UNUSED(x) (double)(x)", ""),
        ("#define USED(x) (double)(x)\n#define OUTER USED(1)\nfloat y = OUTER;", "fp64"),
    ],
)
def test_kernels(code, expected):
    assert needs({"a.cl": code}) == expected


@pytest.mark.parametrize(
    ("operand", "expected"),
    [
        ("narrow", set()),
        ("&wide[i]", {"int64_base_atomics"}),
        ("named + 1", {"int64_base_atomics"}),
        ("(global ulong*)narrow", {"int64_base_atomics"}),
        ("unknown", {"unclear int64_base_atomics"}),
    ],
)
def test_an_atomic_s_size_is_its_operand_s(operand, expected):
    code = f"typedef ulong N; void f(global int* narrow, global long* wide, global N* named) {{ atom_inc({operand}); }}"
    assert {short(use) for use in scanned({"a.cl": code}).uses if "|" not in short(use)} - {"int64"} == expected


WIDE_IF_ASKED = "#ifdef WIDE\ndouble x;\n#endif"


@pytest.mark.parametrize(
    ("host", "kernel", "expected"),
    [
        ('void f() { build("k.cl", "-D WIDE"); }', WIDE_IF_ASKED, "fp64"),
        (f'void f() {{ if ({HAS_DOUBLES}) options += " -DWIDE"; }}', WIDE_IF_ASKED, "guarded fp64"),
        ('void f() { if (big) options += " -DWIDE"; }', WIDE_IF_ASKED, "unclear fp64"),
        ('void f() { build("-DN=32"); build("-DN=64"); }', "#if N == 32\n#else\ndouble x;\n#endif", "guarded fp64"),
        (f'void f() {{ if ({HAS_DOUBLES}) load("dir/k.cl"); }}', "double x;", "guarded fp64"),
        (f'auto text =\n#include "k.cl"\n; void f() {{ if ({HAS_DOUBLES}) b(text); }}', "double x;", "guarded fp64"),
        ("int main() { if (!has(CL_KHR_SEMAPHORE_EXTENSION_NAME)) return 1; }", "", "semaphore"),
        ("void f() {}", '#include "shared.h"', "fp64"),
        ('#include "shared.h"', "int x;", ""),
        (f"void g() {{ b({DOUBLE_KERNEL}); }} void f() {{ if ({HAS_DOUBLES}) g(); }}", "", "guarded fp64"),
        (f"void g() {{ b({DOUBLE_KERNEL}); }} void f() {{ if ({HAS_DOUBLES}) g(); g(); }}", "", "fp64"),
        (f"bool ok() {{ return {HAS_DOUBLES}; }} void f() {{ if (ok()) b({DOUBLE_KERNEL}); }}", "", "guarded fp64"),
        (f'auto kName = "cl_khr_fp64"; void f() {{ if (has(kName)) b({DOUBLE_KERNEL}); }}', "", "guarded fp64"),
        (f"int main() {{ if (!{HAS_DOUBLES}) return 77; b({DOUBLE_KERNEL}); }}", "", "fp64"),
        (f"int main() {{ if (!{HAS_DOUBLES}) return 0; b({DOUBLE_KERNEL}); }}", "", "guarded fp64"),
        ("static void unused() { clCloneKernel(); }", "", ""),
        ("static void g() { clCloneKernel(); } Table table = {g};", "", "2_1"),
        ("void g() { h(); clCloneKernel(); } void h() { g(); }", "", "2_1"),
    ],
)
def test_across_functions_and_files(host, kernel, expected):
    assert needs({"a.cpp": host, "k.cl": kernel, "shared.h": "struct S { double x; };"}) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("queue.read(x); queue.write(x, v); queue.read_one(x); queue.write_one(x, 1); queue.copy(x, y);", ""),
        ("clef::Staging staging{queue}; staging.write(x, v); staging.read(x); queue.map(x); queue.launch(k, 1);", ""),
        ("clef::Buffer<int> x{c, 1}; x.reinterpret<char>(); clef::Buffer<int>::wrap(c, v); x.slice(1, 2);", ""),
        ("clef::Profiler profiler; profiler.summary();", ""),
        ("queue.fill(x, 1);", "1_2"),
        (f'if (device.has_feature("__opencl_c_fp64")) build({DOUBLE_KERNEL});', "guarded fp64"),
        ('if (device.has_feature("__opencl_c_pipes")) clef::Pipe<int> p{c, 1};', "guarded 2_0, guarded pipes"),
        ('if (!device.has_feature("__opencl_c_images")) throw 1;', "images"),
    ],
)
def test_clef_s_methods(code, expected):
    assert needs({"a.cpp": f"void f(clef::Queue queue, clef::Device device) {{ {code} }}"}) == expected


@pytest.mark.parametrize(
    ("files", "gap"),
    [
        ({"a.cpp": "void f() { sim::Kernels kernels{context}; }"}, "no kernel was found"),
        ({"a.cpp": "void f() { cache.build(context, clef::load_source(names)); }"}, "no kernel was found"),
        ({"a.cpp": 'void f() { clef::load_source({"k.cl", "b.txt"}, {"v1.0"}); }', "k.cl": ""}, "b.txt, named at"),
        ({"a.cpp": 'void f() { clef::load_source({"k.cl"}, {"v1.0"}); }', "k.cl": ""}, None),
        ({"a.cpp": 'auto s = join({{"k.cl", "kernel void k() {}\\n"}});'}, None),
        ({"k.cl": "#define PART STRING(dir/b.h)\n#include PART"}, "b.h, named at"),
        ({"k.cl": "#define PART STRING(dir/b.h)\n#include PART", "b.h": ""}, None),
        ({"k.cl": "typedef REAL real;"}, "nothing defines the type REAL"),
        ({"k.cl": "kernel void k(global T* x) {}"}, "nothing defines the type T"),
        ({"k.cl": "typedef struct { int x; } T; kernel void k(global T* x) {}"}, None),
        ({"k.cl": "kernel void k(global T* x) {}", "a.c": 'void f() { build("-DT=int"); }'}, None),
        ({"a.cpp": "void f() { compute::sort(first, last); }"}, "no use of OpenCL was found"),
    ],
)
def test_code_that_was_not_seen_is_a_gap(files, gap):
    assert [found[: len(gap or "")] for found in scanned(files).gaps] == ([gap] if gap else [])


@pytest.mark.parametrize(("real", "expected"), [("float", ""), ("double", "fp64"), ("half", "fp16")])
def test_a_type_can_be_given(real, expected):
    files = {"k.cl": "typedef REAL real; kernel void k(global real* x) { x[0] *= 2; }"}
    assert (needs(files, REAL=real), scanned(files, REAL=real).gaps) == (expected, [])


def test_a_type_s_name_in_a_message_is_no_use():
    files = {"k.cl": "", "text.cpp": 'void f() { fail("double"); print("a;"); }'}
    assert needs(files) == ""


def test_a_private_name_is_not_dropped_silently():
    scan = scanned({"a.c": "void f() { ask(CL_DEVICE_SECRET_NV, CL_PLATFORM_NOT_FOUND_KHR, CL_VENDOR_NV); }"})
    assert scan.unchecked == ["CL_DEVICE_SECRET_NV at a.c:1, which the registry doesn't have"]


def test_a_kernel_s_own_test_of_the_vendor_guards_only_that_vendor_s_extensions():
    code = "#if VENDOR == 1\n#define IS_AMD\n#endif\n#ifdef IS_AMD\nx = amd_bitalign(a, b, c); double y;\n#endif"
    may_fail = {use.name: use.demand.when is not None for use in scanned({"k.cl": code}).uses}
    assert may_fail == {"amd_bitalign": False, "double": True}
    assert needs({"k.cl": code}) == "guarded cl_amd_media_ops, guarded fp64"


def test_a_switch_can_be_given():
    assert (needs({"k.cl": WIDE_IF_ASKED}, WIDE="1"), needs({"k.cl": WIDE_IF_ASKED}, WIDE=None)) == ("fp64", "")


def test_a_use_in_a_string_has_the_line_that_it_is_written_on():
    code = 'f("é kernel void k() {\\n\\n"\n  "double x; \\\n half y; }",\nR"(\n\nkernel void k(image2d_t i) {})");'
    assert [(use.name, use.line) for use in scanned({"a.c": code}).uses] == [
        ("double", 2),
        ("half", 3),
        ("image2d_t", 6),
    ]


PIECES = [
    '"',
    "'",
    "\\",
    "\n",
    "//",
    "/*",
    "*/",
    'R"(',
    ")",
    "(",
    "{",
    "}",
    ";",
    "\\n",
    "x",
    "=",
    "&",
    "!",
    ",",
    "?",
    ":",
]
PIECES += ["#if ", "#else", "#endif", "#define x", "#undef x", "if ", "return ", "kernel void ", "half", "S(", "cl::"]
PIECES += ['"cl_khr_fp64"', "CL_DEVICE_UUID", "clCreatePipe", "atom_add(", "-D", "void f()", ".clone()", " "]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=40), st.sampled_from(["a.cpp", "a.cl"]))
def test_any_text_is_scanned_and_shifts_no_line(pieces, name):
    text = "".join(pieces)
    uses = scanned({name: f"{text} \nclFinish"}).uses
    assert {use.line for use in uses if use.name == "clFinish"} <= {text.count("\n") + 2}


@pytest.mark.parametrize("piece", ["(", "{", "if (a) ", "\n#if A", '"', 'R"(', "half ", "a || ", "S("])
def test_endless_repetition_is_quick_and_no_use_is_lost_silently(piece):
    start = time.process_time()
    scan = scanned({"a.cpp": f"#if B\nvoid f() {{ {piece * 3000}\n clCloneKernel(); }}", "a.cl": piece * 3000})
    assert scan.uses or scan.gaps or piece == 'R"('
    assert time.process_time() - start < 5
