// Which kernels are proved not to tell a launch in parts from a whole one.
#include "support/kernel_disguises.hpp"
#include "support/test.hpp"

#include <clef/detail/split/proof.hpp>
#include <clef/source.hpp>

namespace split_proof_test {

using clef::detail::SplitProof;
using clef_test::Disguised;
using clef_test::Disguiser;

bool is_proved(const std::string& source, const std::string& options = "", const char* kernel = "k") {
    return SplitProof{source.data(), source.size(), options.c_str()}.holds_for(kernel);
}

std::string kernel_with(const std::string& body) { return "kernel void k(global int* p) { " + body + " }"; }

TEST_CASE("no disguise hides a function that sees the range") {
    for (unsigned seed = 0; seed < 3000; ++seed) {
        const std::string& function = clef_test::revealing_functions[seed % clef_test::revealing_functions.size()];
        if (const Disguised sly = Disguiser{seed, seed % 4 == 0}.kernel(function); is_proved(sly.source, sly.options)) {
            FAIL(sly.options << '\n' << sly.source);
        }
    }
    SUCCEED();
}

TEST_CASE("ordinary macros, helpers and neighbours don't spoil the proof") {
    for (unsigned seed = 0; seed < 500; ++seed) {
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

TEST_CASE("a declared array is told from a subscript") {
    const auto has_arrays = [](const std::string& source) {
        CAPTURE(source);
        SplitProof proof{source.data(), source.size(), ""};
        REQUIRE(proof.holds_for("k"));
        return !proof.holds_for("k", clef::detail::Effects::has_arrays);
    };
    for (const char* const body : {"int a[9];", "int i = p[0], a[9], j;", "int* a[2][3];", "int a[9] = {0};",
                                   "if (*p == 1) { int a[9] __attribute__((aligned(8))); }"}) {
        CHECK(has_arrays(kernel_with(body)));
    }
    CHECK(has_arrays("typedef struct { int a[9]; } Big;" + kernel_with("Big big;")));
    CHECK(has_arrays("#define DECLARE(a) int a[9]\n" + kernel_with("DECLARE(b);")));
    CHECK(has_arrays("int f(void) { int a[9]; return 0; }" + kernel_with("*p = f();")));
    CHECK_FALSE(has_arrays("constant int table[] = {1, 2}; int f(global int* p) { return p[0]; }"
                           "void unused(void) { int a[9]; }" +
                           kernel_with("int i = p[0], j = max(p[1], 2) * p[2]; p[p[i]] ^= f(p) + table[j]; p[0]++;")));
}

TEST_CASE("what Clef can't see spoils the proof") {
    const std::string plain = kernel_with("*p = VALUE;");
    CHECK(is_proved("\xEF\xBB\xBF" + plain, "-cl-std=CL3.0 -cl-fast-relaxed-math -w -I a -Ib -DVALUE=1 -D A"));
    CHECK_FALSE(is_proved(plain, "", "other"));
    CHECK_FALSE(is_proved(""));
    for (const char* const options : {"-include a.h", "-cl-std=CLC++", "-x spir", "-DVALUE=\"1\"", "-DA=/*", "@file"}) {
        CAPTURE(options);
        CHECK_FALSE(is_proved(plain, options));
    }
    for (const std::string& before :
         {std::string{"#include \"a.h\"\n"}, std::string{"#import <a.h>\n"}, std::string{"#pragma weak a = b\n"},
          std::string{"// \0\n", 5}, std::string{"/*"}, std::string{"#if 1\n"}, std::string{"#endif\n"},
          std::string{"typedef local int* Shared;"}, std::string(SplitProof::longest_source, ' ')}) {
        CAPTURE(before.substr(0, 40));
        CHECK_FALSE(is_proved(before + plain));
    }
    CHECK_FALSE(is_proved("int linked(void);" + kernel_with("*p = linked();")));
    CHECK_FALSE(is_proved("#define F lane\n#define G F\n" + kernel_with("*p = G();")));
    CHECK_FALSE(
        is_proved("unsigned (^step)(void) = ^uint(void) { return get_local_id(0); };" + kernel_with("step();")));
}

TEST_CASE("a chain of definitions that is too long to follow gives no proof") {
    const auto chain = [](int length, const std::string& end) {
        std::string source;
        for (int i = 0; i < length; ++i) {
            source += "#define M" + std::to_string(i) + " M" + std::to_string(i + 1) + "\n";
        }
        return source + "#define M" + std::to_string(length) + ' ' + end + '\n' + kernel_with("*p = M0;");
    };
    CHECK(is_proved(chain(100, "get_global_id(0)")));
    CHECK_FALSE(is_proved(chain(10, "get_local_id(0)")));
    CHECK_FALSE(is_proved(chain(100, "get_local_id(0)")));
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
