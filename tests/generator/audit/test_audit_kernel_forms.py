"""What a kernel needs by its form: a vendor's code, atomics, 64-bit integers and variables."""

import pytest
from audit_programs import IF_WIDE, LACKS, NOT_KNOWN, PLAIN, RUNS, in_kernel, judged, program

PTX = 'asm volatile("mov.u32 %0, %%laneid;" : "=r"(x[0]));'


@pytest.mark.parametrize(
    ("statement", "need"),
    [
        (PTX, "VENDOR_NV"),
        ("x[0] = __nvvm_read_ptx_sreg_laneid();", "VENDOR_NV"),
        ('__asm__("v_add_u32 %0, %0, %0" : "+v"(x[0]));', "VENDOR_AMD"),
        ("x[0] = __builtin_amdgcn_readfirstlane(x[1]);", "VENDOR_AMD"),
        ("x[0] = qcom_dot8_acc(x[1], x[2], 0);", "VENDOR_QCOM"),
        ('__asm("rdtsc" : "=a"(x[0]));', "VENDOR_UNKNOWN"),
        ('asm inline("exit;" "mov.u32 %0, 1;");', "VENDOR_NV"),
        ("x[0] = __hsail_bitalign_b32(x[1], x[0], 1);", "VENDOR_AMD"),
        ("x[0] = read_channel_intel(input);", "cl_intel_channels"),
        ("x[0] = x[0] * ULONG_MAX >> 40;", "__opencl_c_int64"),
        ("x[0] = x[0] * 0b100000000000000000000000000000000 >> 32;", "__opencl_c_int64"),
        ("x[0] = 037777777777;", None),
        ("union { uint bits; half two[2]; } u = {x[0]}; x[0] = vload_half(1, u.two);", None),
        ("union { uint bits; half two[2]; } u = {x[0]}; x[0] = u.two[1];", "cl_khr_fp16"),
        ('asm volatile("" ::: "memory"); x[0] = __builtin_popcount(x[1]);', None),
        (f"#ifdef __NV_CL_C_VERSION\n{PTX}\n#endif", None),
        (f"#ifdef cl_nv_pragma_unroll\n{PTX}\n#endif", None),
        (f"#if PLATFORM == PLATFORM_NVIDIA\n{PTX}\n#endif", None),
        (f"#if IS_NVIDIA\n{PTX}\n#endif", None),
        ("#if __has_builtin(__builtin_amdgcn_s_sleep)\n__builtin_amdgcn_s_sleep(0);\n#endif", None),
        ("atomic_load_explicit(a, memory_order_relaxed);", "__opencl_c_atomic_scope_device"),
        ("atomic_store_explicit(a, min(1u, x[0]), memory_order_relaxed);", "__opencl_c_atomic_scope_device"),
        ("atomic_fetch_add(a, 1u);", "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device"),
        ("atomic_load_explicit(a, memory_order_relaxed, memory_scope_work_group);", None),
        ("x[0] = x[0] * 5000000000 >> 32;", "__opencl_c_int64"),
        ("x[0] = x[0] * 3ul >> 32;", "__opencl_c_int64"),
        ("x[0] = as_ulong(vload2(0, x)) >> 7;", "__opencl_c_int64"),
        ("x[0] *= 0xFFFFFFFFu; x[1] = 4294967295u;", None),
        ("#ifndef __EMBEDDED_PROFILE__\nx[0] = (ulong)x[0] * x[1] >> 32;\n#endif", None),
        ("static global int count; x[0] = count++;", "__opencl_c_program_scope_global_variables"),
        ("static int count = 0; x[0] = count++;", "__opencl_c_program_scope_global_variables"),
        ("const int table[] = {1, 2}; static constant int other[] = {3}; global uint* p = x;", None),
    ],
)
@pytest.mark.parametrize("with_clang", [False, True])
def test_what_a_kernel_needs_without_naming_it(statement, need, with_clang):
    verdict = judged(in_kernel(statement), with_clang=with_clang)
    assert (verdict.verdict, " ".join(sorted(one.any_of[0] for one in verdict.lacks))) == (
        LACKS if need else RUNS,
        need or "",
    )


@pytest.mark.parametrize(
    ("declaration", "verdict"),
    [
        ("static const int table[] = {1, 2};", LACKS),
        ("const float scale = 2;", LACKS),
        ("    const int table[] = {1, 2};", LACKS),
        ("typedef struct { int n; } S; const S one = {1};", LACKS),
        ("struct { int n; } one;", LACKS),
        ("constant int table[] = {1}; constant int* first = table;", LACKS),
        ("void f() { static struct { int n; } one; }", LACKS),
        ("typedef float REAL; void f() { static REAL sum; }", LACKS),
        ("void f() { int static count __attribute__((aligned(16))); }", LACKS),
        ("#define KEPT static\nvoid f() { KEPT int count; }", LACKS),
        ("#define COUNTER(name) static global int name\nvoid f() { COUNTER(calls); }", LACKS),
        ("#ifdef cl_khr_fp16\nvoid f(int n) {\n#else\nvoid f(int n) {\n#endif\nint m = n;\n}\nint count;", LACKS),
        ("void f(int n) {\n#ifdef cl_khr_fp16\nif (n) { n = 1;\n#else\nif (!n) {\n#endif\n}\nint m = n;\n}", RUNS),
        ("constant int table[] = {1}; constant int* constant first = table;", RUNS),
        ("#define BEGIN(f) void f() {\n#define END }\nBEGIN(f)\nint a = 1;\nint b = 2;\nEND", RUNS),
        ("#define PACKED __attribute__((packed))\nstruct Pair { int first; } PACKED;", RUNS),
        ("typedef constant int Fixed; static Fixed table[] = {1};", RUNS),
        ("struct Pair;\nstruct Pair {\nint first;\n};\nenum Side { LEFT };", RUNS),
        ("static constant int table[] = {1, 2};", RUNS),
        ("__constant static int table[] = {1, 2};", RUNS),
        ("static const sampler_t nearest = 0;", NOT_KNOWN),
        ("#define ROM constant\nstatic ROM int table[] = {1, 2};", RUNS),
        ("static int twice(int n) { return n * 2; }", RUNS),
    ],
)
def test_a_variable_of_the_program_must_be_constant(declaration, verdict):
    assert judged(in_kernel("", declaration)).verdict == verdict


@pytest.mark.parametrize(
    "statement",
    [
        "x[0] = x[0] * 2654435761 >> 32;",
        "x[0] = upsample(x[0], x[1]) >> 7;",
        "atomic_load_explicit(a, memory_order_acquire, memory_scope_work_group);",
        "atomic_load_explicit(a, memory_order_relaxed, memory_scope_device);",
    ],
)
def test_what_may_compile_without_its_feature_is_not_known(statement):
    assert judged(in_kernel(statement), with_clang=True).verdict == NOT_KNOWN


@pytest.mark.parametrize(
    ("options", "verdict"), [("-cl-std=CL3.0", RUNS), ("", NOT_KNOWN), ("-cl-std=CL3.0 -cl-nv-verbose", LACKS)]
)
def test_the_options_of_a_build_count(options, verdict):
    kernel = in_kernel("atomic_load_explicit(a, memory_order_relaxed, memory_scope_work_group);")
    assert judged(program(f'build(d, read("k.cl"), "{options}");') | kernel).verdict == verdict


def test_an_option_that_is_only_spoken_of_is_not_passed():
    body = 'puts("pass such options as -cl-nv-verbose or -DBITS=64"); if (option == "-DBITS=64") warn();'
    assert judged(program(f'{body} build(d, read("k.cl"), "-DBITS=32");', k_cl=IF_WIDE)).verdict == RUNS


@pytest.mark.parametrize(
    ("test", "verdict"),
    [('strstr(vendor, "NVIDIA")', RUNS), ("!info.nvCompute.empty()", RUNS), ("info.nvCompute.empty()", NOT_KNOWN)],
)
def test_a_vendor_s_code_is_guarded_by_the_host_s_test_of_the_vendor(test, verdict):
    body = f'std::string o; if ({test}) o += " -DUSE_PTX"; build(d, read("k.cl"), o);'
    assert judged(program(body) | in_kernel(f"#ifdef USE_PTX\n{PTX}\n#endif")).verdict == verdict


@pytest.mark.parametrize(
    ("text", "verdict"),
    [('#include "part.h"\nkernel void k() {}', LACKS), ('kernel void k() {\n#include "part.h"\n}', RUNS)],
)
def test_a_header_s_variable_lives_where_the_header_is_included(text, verdict):
    assert judged({"k.cl": text, "part.h": "const int table[] = {1, 2};"}).verdict == verdict


@pytest.mark.parametrize(
    ("statement", "before", "verdict"),
    [
        ("ADD(a, 1u, memory_order_relaxed);", "#define ADD atomic_fetch_add_explicit", LACKS),
        ("atomic_load_explicit(a, NEAR);", "#define NEAR memory_order_relaxed, memory_scope_work_group", RUNS),
        ("LOAD(a, memory_order_relaxed);", "#define LOAD(...) atomic_load_explicit(__VA_ARGS__)", NOT_KNOWN),
        ("x[0] = x[0] * WIDE(3) >> 32;", "#define WIDE(n) n##UL", LACKS),
        ("x[0] = img_index(1);", "uint img_index(uint n) __attribute__((overloadable)) { return n; }", RUNS),
        ("", "#pragma OPENCL EXTENSION cl_amd_printf : enable", RUNS),
        ("", "#pragma OPENCL EXTENSION cl_acme_magic : enable", NOT_KNOWN),
    ],
)
def test_the_same_by_way_of_a_definition(statement, before, verdict):
    assert judged(in_kernel(statement, before)).verdict == verdict


@pytest.mark.parametrize("option", [r'"-DN=\"unsigned long\""', '"-DN=%luUL", seed'])
def test_an_option_may_bring_64_bits(option):
    assert judged(program(f'sprintf(o, {option}); build(d, read("k.cl"), o);') | in_kernel("f(N);")).verdict == LACKS


def test_apple_s_extensions_are_guarded_by_apple_s_macro():
    assert judged(program(f"{PLAIN}\n#ifdef __APPLE__\nclSetMemObjectDestructorAPPLE(m);\n#endif")).verdict == RUNS


@pytest.mark.parametrize(("type_", "verdict"), [("int", RUNS), ("unsigned long", LACKS)])
def test_the_size_of_an_atomic_operand_is_followed_through_typedefs(type_, verdict):
    files = in_kernel("local Counter n; atom_inc(&n);", '#include "types.h"\ntypedef Word Counter;')
    files["types.h"] = f"typedef {type_} Word;"
    assert judged(files, lambda name: "_int64_" not in name).verdict == verdict
