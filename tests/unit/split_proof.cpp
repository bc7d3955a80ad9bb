// Which kernels are proved not to tell a launch in parts from a whole one.
#include "support/error_of.hpp"
#include "support/kernel_disguises.hpp"
#include "support/test.hpp"

#include <clef/detail/split/proof.hpp>
#include <clef/source.hpp>

namespace split_proof_test {

using clef::detail::KernelFacts;
using clef_test::Disguised;
using clef_test::Disguiser;

KernelFacts facts_of(const std::string& source, const std::string& options = "", const char* kernel = "k") {
    return clef::detail::prove_kernels(source, options, {kernel}).kernels[0];
}

bool is_proved(const std::string& source, const std::string& options = "", const char* kernel = "k") {
    return facts_of(source, options, kernel).is_independent;
}

std::string kernel_with(const std::string& body) { return "kernel void k(global int* p) { " + body + " }"; }

TEST_CASE("no disguise hides a function that sees the range") {
    for (unsigned seed = 0; seed < 1500; ++seed) {
        const std::string& function = clef_test::revealing_functions[seed % clef_test::revealing_functions.size()];
        if (const Disguised sly = Disguiser{seed, seed % 4 == 0}.kernel(function); is_proved(sly.source, sly.options)) {
            FAIL(sly.options << '\n' << sly.source);
        }
    }
    SUCCEED();
}

TEST_CASE("ordinary macros, helpers and neighbours don't spoil the proof") {
    for (unsigned seed = 0; seed < 300; ++seed) {
        const Disguised plain = Disguiser{seed, true}.kernel("get_global_id");
        CAPTURE(plain.options, plain.source);
        REQUIRE(is_proved(plain.source, plain.options));
    }
}

TEST_CASE("a kernel may use only what acts on one work-item") {
    for (const char* const body :
         {"*p = mad24(1, 2, 3) + (int)native_sin(log1p(2.f)) + convert_int4_sat((float4)(0)).x;", "atomic_inc(p);",
          "for (int local_sum = 0, group = 1; group < 4; ++group) *p += local_sum;", "*p = get_work_dim();",
          "_Static_assert(__builtin_offsetof(S, a) == 0 & __builtin_types_compatible_p(real, float), \"\");"}) {
        CAPTURE(body);
        CHECK(is_proved(kernel_with(body)));
    }
    for (const char* const body :
         {"local int a[4];", "__local int a;", "barrier(0);", "mem_fence(0);", "*p = get_global_linear_id();",
          "*p = get_enqueued_local_size(0);", "*p = work_group_all(1);", "*p = get_sub_group_local_id();",
          "printf(\"a\");", R"(asm("mov.u32 %0, %%tid.x;" : "=r"(*p));)", "*p = __builtin_amdgcn_workitem_id_x();",
          "*p = _Z12get_local_idj(0);", "*p = lane_of_a_new_vendor();", "*p = (lane_of_a_new_vendor)();",
          "extern constant size_t _local_id_x;", "while (atomic_add(p, 0) == 0) {}",
          "again: if (!*(volatile global int*)p) goto again;"}) {
        CAPTURE(body);
        CHECK_FALSE(is_proved(kernel_with(body)));
    }
}

TEST_CASE("a form that the proof doesn't know spoils only the kernels that reach it") {
    for (const char* const total :
         {"ulong (total(void)) { return SIZE; }", "ulong (total)(void) { return SIZE; }",
          "typedef ulong real; real (total)(void) { return SIZE; }", "static new_t (total(void)) { return SIZE; }",
          "INLINE new_t (total(void)) { return SIZE; }", "total(void) { return SIZE; }",
          "ulong total(d) int d; { return SIZE; }", "ulong (*total(void))[2] { return SIZE; }",
          "ulong total(void) __attribute__((noinline)) { return SIZE; }",
          "ulong other(void) { return SIZE; } ulong total(void) __attribute__((alias(\"other\")));",
          "struct S { int a; } total(void) { return SIZE; }",
          "ulong\n#if B\nother\n#else\ntotal\n#endif\n(void) { return SIZE; }",
          "ulong total(void)\n#if B\n{ return 1; }\n#else\n{ return SIZE; }\n#endif",
          "#define DEFINE(a, b) ulong a##b(void) { return SIZE; }\nDEFINE(to, tal)"}) {
        CAPTURE(total);
        const std::string source = std::string{"#ifdef A\nuint total(void) { return 1; }\n#else\n"} + total +
                                   "\n#endif\nkernel void beside(global int* p) { *p = 1; }" +
                                   kernel_with("*p = total();");
        CHECK_FALSE(is_proved(source, "-DSIZE=get_global_size(0)"));
        CHECK(is_proved(source, "-DSIZE=get_global_size(0)", "beside"));
    }
    const std::string total = "uint total(void) { return get_global_size(0); }";
    for (const char* const body : {"*p = (total)();", "*p = (*total)();", "*p = (0, total)();", "*p = ((total))();",
                                   "*p = _Generic(0, int: total)();", "int i __attribute__((cleanup(total)));",
                                   "{ typedef int total; } *p = (total)();", "uint (*sin)(void) = total; sin();"}) {
        CAPTURE(body);
        CHECK_FALSE(is_proved(total + kernel_with(body)));
    }
    CHECK(is_proved(total + kernel_with("int total = *p; if (total) (*p)++; *p = (int)(total) * (total);")));
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long sources take two lines.
TEST_CASE("a kernel is judged by what its names stand for, and not by how they look") {
    for (const char* const before :
         {"int f(int barrier_height) { return barrier_height; }",
          "int to_pipeline(int fence) { return fence; }\n#define f to_pipeline\n",
          "int get_local_mean(int x) { return x; } int f(int x) { return get_local_mean(x); }",
          "#define CAT(a, b) a##b\n#define ID(w) CAT(get_global_, w)\n#define f ID(id)\n",
          "#ifdef D\n#define REAL double\n#else\n#define REAL float\n#endif\n#define CAT(a, b) a##b\n"
          "#define VECTOR(t) CAT(t, 4)\nREAL f(REAL x) { return ((VECTOR(REAL))(x)).y; }",
          "#if 0\nint f(int x) { return get_local_id(x); }\n#else\nint f(int x) { return x; }\n#endif\n",
          "#define DROP(x, ...) (__VA_ARGS__)\n#define f(x) DROP(barrier(0), x)\n",
          "int f(int x) {\n#if A\nif (x) {\n#else\nif (!x) {\n#endif\nreturn 1; } _Pragma(\"unroll\") return 0; }",
          "typedef local int* Shared; int f(int x) { return x; }",
          "void g(void) {\n#pragma of_a_vendor\n}\n#define f abs\n"}) {
        CAPTURE(before);
        CHECK(is_proved(before + kernel_with("*p = f(0);")));
    }
    for (const char* const before :
         {"#ifdef OF_A_DRIVER\n#define f get_local_id\n#else\n#define f abs\n#endif\n",
          "#ifndef V\n#define V 0\n#endif\nint f(int x) {\n#if V > 0\nx = get_local_id(0);\n#endif\nreturn x; }",
          "#if -1 > 0u\n#define f get_local_id\n#else\n#define f abs\n#endif\n",
          "#define CAT(a, b) a##b\n#define OF(v) CAT(F, v)\n#define F300 get_local_id(0)\n#define f(x) "
          "OF(__OPENCL_VERSION__)\n",
          "#ifndef cl_khr_subgroups\nint sub_group_all(int x) { return x; }\n#endif\n#define f sub_group_all\n",
          "__attribute__((overloadable)) int sin(int x) { return get_local_id(x); }\n#define f sin\n",
          "typedef local int* Shared; int f(int x) { Shared s; return x; }",
          "int f(int x) {\n#pragma of_a_vendor\nreturn x; }",
          "typedef struct S T; struct S { volatile int a; }; int f(global T* t) { while (t->a) {} return 0; }"}) {
        CAPTURE(before);
        CHECK_FALSE(is_proved(before + kernel_with("*p = f(0);")));
    }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST_CASE("a loop is found through helpers and macros") {
    CHECK(facts_of("int f(int n) { while (n) --n; return n; }" + kernel_with("*p = f(*p);")).may_loop);
    CHECK(facts_of(kernel_with("again: if (--*p) goto again;")).may_loop);
    CHECK_FALSE(facts_of("void unused(void) { for (;;) {} }" + kernel_with("do { *p = 1; } while (0);")).may_loop);
}

TEST_CASE("a kernel's stack is at least as large as its arrays, however they are declared") {
    const std::string types =
        "typedef struct Late Early; struct Late { int a[100][10]; }; typedef Early Big;"
        "typedef int Row[1000]; void quarter(void) { int a[250]; }\n"
        "#define ZEROED(name) int name[N] = {0}\n#if A\n#define N 1\n#else\n#define N 10 * 100\n#endif\n";
    for (const char* const body : {"int a[1000];",
                                   "int i = p[0], a[1000], j;",
                                   "global int* a[5][100];",
                                   "ZEROED(a);",
                                   "Big b;",
                                   "struct Late b;",
                                   "Row r;",
                                   "float4 v[250];",
                                   "int a[sizeof(Row) / 4];",
                                   "enum { M = 1000 }; int a[M];",
                                   "const a[1000];",
                                   "int a[] = {[999] = 1};",
                                   "int a[][500] = {{1}, {2}};",
                                   "*p = (int[1000]){0}[*p];",
                                   "*p = (Big){0}.a[*p][0];",
                                   "struct { int a[500], b[500]; } s;",
                                   "for (int a[1000];;) {}",
                                   "typeof(*(global Big*)p) copy;",
                                   "quarter(); quarter(); quarter(); quarter();",
                                   "char c __attribute__((aligned(4096)));",
                                   "int a<:1000:>;",
                                   "int\n#if A\na\n#else\nb[1000]\n#endif\n;",
                                   "new_t a[1000];",
                                   "enum { K = 1 }; { enum { J = 999, K }; int a[K]; }"}) {
        CAPTURE(body);
        const KernelFacts facts = facts_of(types + kernel_with(body));
        CHECK(facts.is_independent);
        CHECK(facts.private_bytes >= 4000);
    }
    for (const char* const body :
         {"int i = p[0], j = max(p[1000], 2) * p[2]; p[p[i]] ^= i * p[j]; p[1000]++;",
          "global Big* b = (global Big*)p; *p = b->a[99][9];", "float m[3][3], w[] = {1, 2, 1};",
          "constant int table[1000] = {0};", "enum { R, G = 2, COUNT }; float c[COUNT];",
          "global int (*const rows)[1000] = (global int (*)[1000])p;"}) {
        CAPTURE(body);
        CHECK(facts_of(types + "constant int far[1000] = {0};" + kernel_with(body)).private_bytes < 100);
    }
}

TEST_CASE("what Clef can't see spoils the proof") {
    const std::string plain = kernel_with("*p = VALUE;");
    CHECK(is_proved("\xEF\xBB\xBF" + plain, "-cl-std=CL3.0 -cl-fast-relaxed-math -w -I a -Ib -DVALUE=1 -D A"));
    CHECK(is_proved(plain, R"(-I "a folder" -IC:\b -DVALUE="1 + 2")"));
    CHECK_FALSE(is_proved(plain, "", "other"));
    CHECK_FALSE(is_proved(""));
    for (const char* const options :
         {"-include a.h", "-cl-std=CLC++", "-x spir", "-DVALUE=\"get_local_id(0)\"", "-DA=/*", "@file",
          "-I \"a -DVALUE=get_local_id(0) b\"", "-D_cl_abs=get_local_id"}) {
        CAPTURE(options);
        CHECK_FALSE(is_proved(plain, options));
    }
    for (const std::string& before :
         {std::string{"#include \"a.h\"\n"}, std::string{"#import <a.h>\n"}, std::string{"#pragma weak a = b\n"},
          std::string{"// \0\n", 5}, std::string{"/*"}, std::string{"#if 1\n"}, std::string{"#endif\n"},
          std::string{"int\xC2\xA0g(void);"}, std::string{"#define F(...) __VA_OPT__(;)\nF()"},
          std::string{"int f(void) asm(\"g\");"}, std::string{"#if A\nvoid f(void) {\n#endif\n}"},
          std::string(clef::detail::longest_proved_source, ' ')}) {
        CAPTURE(before.substr(0, 40));
        CHECK_FALSE(is_proved(before + plain));
    }
    CHECK_FALSE(is_proved("int linked(void);" + kernel_with("*p = linked();")));
    CHECK_FALSE(is_proved("#define F lane\n#define G F\n" + kernel_with("*p = G();")));
    CHECK_FALSE(
        is_proved("unsigned (^step)(void) = ^uint(void) { return get_local_id(0); };" + kernel_with("step();")));
}

TEST_CASE("a long chain of macros or of helpers is followed to its end") {
    const auto chain = [](const char* before, const char* between, const char* after, const char* last) {
        std::string source;
        for (int i = 0; i < 1000; ++i) {
            source +=
                clef::detail::concat(before, "f", i, between, i < 999 ? "f" + std::to_string(i + 1) : last, after);
        }
        return source + kernel_with("*p = f0(0);");
    };
    CHECK(is_proved(chain("#define ", " ", "\n", "get_global_id")));
    CHECK_FALSE(is_proved(chain("#define ", " ", "\n", "get_local_id")));
    CHECK(is_proved(chain("int ", "(int d) { return ", "(d); }", "get_global_id")));
    CHECK_FALSE(is_proved(chain("int ", "(int d) { return ", "(d); }", "get_local_id")));
}

TEST_CASE("a source that nests or expands without bound is given up") {
    std::string doubling = "#define M0 " + std::string(1000, ';') + "\n";
    for (int i = 1; i < 60; ++i) {
        doubling += clef::detail::concat("#define M", i, " M", i - 1, " M", i - 1, '\n');
    }
    std::string nested;
    for (int i = 0; i < 300; ++i) {
        nested = clef::detail::concat("F(", nested, ")");
    }
    const auto obstacle = [](const std::string& source) {
        return clef::detail::prove_kernels(source, "", {}).obstacle;
    };
    CHECK_THAT(obstacle(doubling + "M59"), clef_test::contains("too many steps"));
    CHECK_THAT(obstacle("#define F(x) x\n" + nested), clef_test::contains("nest too deeply"));
    CHECK_THAT(obstacle(nested), clef_test::contains("nest too deeply"));
}

TEST_CASE("each kernel of joined files is judged for itself") {
    const std::string source = clef::join_source(
        {{"move.cl", "#include \"real.h\"\nkernel void move(global real* x) { x[get_global_id(0)] += (real)(1); }"},
         {"sum.cl", "#include \"real.h\"\nkernel void sum(global real* x) { x[LANE] = 0; }"}},
        {{"real.h", "#pragma once\n#ifndef __OPENCL_VERSION__\n#include <cstdint>\n#endif\ntypedef float real;\n"
                    "#define LANE get_local_id(0)\n"}});
    CHECK(is_proved(source, "", "move"));
    CHECK_FALSE(is_proved(source, "", "sum"));
}

} // namespace split_proof_test
