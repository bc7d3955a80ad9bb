// Builds, compiles and links on which some driver would crash, hang or go wrong in silence.
#include "real/feature_fixture.hpp"

#include <array>

namespace build_checks_test {

using clef::ErrorCode;
using clef::Program;
using clef_test::contains;
using clef_test::refusal;

constexpr const char* puts_sum = "kernel void put(global int* out) { *out = A + B; }";

struct Builds : clef_test::FeatureFixture {
    clef::Buffer<int> out{context, {-1}};

    [[nodiscard]] int result_of(const Program& program) const {
        queue.launch(program.kernel("put"), 1, out);
        return queue.read_one(out);
    }

    [[nodiscard]] std::string refusal_of(const char* options) const {
        return refusal([&] { return Program::build(context, puts_sum, options); });
    }
};

TEST_CASE_METHOD(Builds, "any white space separates options, and quotes keep a value together") {
    CHECK(result_of(Program::build(context, puts_sum, "\xEF\xBB\xBF-DA=3\r\n-D\tB=4\n")) == 7);
    CHECK(result_of(Program::build(context, puts_sum, "-DA=\"1 +\n2\" -D B=\"4\"")) == 7);
    CHECK(result_of(Program::link(context, Program::from_source(context, puts_sum).compile("-DA=3\n-DB=4"))) == 7);
}

TEST_CASE_METHOD(Builds, "an option's value may be one letter") {
    CHECK(result_of(Program::build(context, puts_sum, "-D A -I . -D \"B\"")) == 2);
}

TEST_CASE_METHOD(Builds, "malformed options are refused, with the cause", "[no-execution]") {
    CHECK_THAT(refusal_of("-DA=1 -DB=2 -I"), contains("CL_INVALID_BUILD_OPTIONS") && contains("-I has no folder"));
    CHECK_THAT(refusal_of("-DA=1 -I -DB=2"), contains("-I has no folder"));
    CHECK_THAT(refusal_of("-DA=1 -DB=2 -D"), contains("-D has no macro"));
    CHECK_THAT(refusal_of("-DA=\"1 -DB=2"), contains("the quote in '-DA=\"1 -DB=2' is never closed"));
    CHECK_THAT(refusal_of("-DA=1 B=2"), contains("B=2"));
    CHECK_THAT(refusal_of("-DA=1 -DB=2 -"), contains("clBuildProgram"));
    const auto compiled = Program::from_source(context, puts_sum).try_compile("-D");
    CHECK(compiled.error().code() == ErrorCode::invalid_compiler_options);
}

TEST_CASE_METHOD(Builds, "a program is built again only once its kernels are gone", "[no-execution]") {
    const Program program = Program::build(context, "typedef T real; kernel void put(real value) {}", "-DT=float");
    clef::Kernel kernel = program.kernel("put");
    CHECK_THAT(refusal([&] { return program.build("-DT=int"); }), contains("while it has kernels"));
    CHECK_THAT(refusal([&] { return program.compile("-DT=int"); }), contains("while it has kernels"));
    CHECK_THROWS_WITH(kernel.set_args(1), contains("real is float"));
    kernel = {};
    kernel = program.build("-DT=int").kernel("put");
    CHECK_THROWS_WITH(kernel.set_args(1.0F), contains("real is int"));
}

TEST_CASE_METHOD(Builds, "after a failed build, another works or says why it can't") {
    const Program program = Program::from_source(context, puts_sum);
    CHECK_THAT(refusal([&] { return program.build("-DA=1"); }), contains("CL_BUILD_PROGRAM_FAILURE"));
    if (clef_test::driver() == "intel") {
        CHECK_THAT(refusal([&] { return program.build("-DA=1 -DB=2"); }), contains("make a new Program"));
        CHECK_THAT(program.try_build("-DA=1").error().logs().at(0).text, contains("'B'"));
    } else {
        CHECK(result_of(program.build("-DA=1 -DB=2")) == 3);
    }
}

TEST_CASE_METHOD(Builds, "a program may have no kernels", "[no-execution]") {
    const Program program = Program::build(context, "int twice(int x) { return 2 * x; }");
    const clef_test::ExpectDriverErrors expected;
    CHECK(program.try_get<clef::ProgramInfo::kernel_names>().value_or("").empty());
    CHECK_THAT(refusal([&] { return program.kernel("twice"); }), contains("the program has no"));
}

TEST_CASE_METHOD(Builds, "asking a program that is only compiled for its kernels is no crash", "[no-execution]") {
    const Program compiled = Program::from_source(context, puts_sum).compile("-DA=1 -DB=2");
    if (clef_test::driver() == "intel") {
        CHECK_THAT(refusal([&] { return compiled.kernels(); }), contains("no built kernels"));
    }
    CHECK(Program::link(context, compiled).kernels().size() == 1);
}

TEST_CASE_METHOD(Builds, "a link takes distinct compiled programs of its context", "[no-execution]") {
    const auto compiled_in = [](const clef::Context& owner) {
        return Program::from_source(owner, puts_sum).compile("-DA=1 -DB=2");
    };
    const auto link_error = [&](clef::List<Program> inputs) { return Program::try_link(context, inputs).error(); };
    const Program compiled = compiled_in(context);
    CHECK_THAT(link_error({compiled, compiled}).what(), contains("programs 0 and 1 are the same"));
    CHECK_THAT(link_error({compiled, Program::from_source(context, puts_sum)}).what(),
               contains("program 1 isn't compiled"));
    CHECK_THAT(link_error(compiled_in(clef::Context{device})).what(), contains("belongs to another context"));
    const Program linked = Program::link(context, compiled);
    CHECK_THAT(linked.try_build().error().what(), contains("came from a link"));
    CHECK(linked.kernel_names() == "put");
    CHECK_THAT(link_error(linked).what(), contains("program 0 is built already"));
}

TEST_CASE_METHOD(Builds, "a binary of garbage is refused", "[no-execution]") {
    for (const std::size_t size : {1U, 99U}) {
        const std::array garbage{std::string(size, 'x')};
        CHECK_THAT(refusal([&] { return Program::from_binaries(context, device, garbage).build(); }),
                   contains("failed with CL_"));
    }
}

TEST_CASE_METHOD(Builds, "a packed struct that is passed by value arrives, or is refused") {
    const Program program = Program::build(context, R"(
        typedef struct __attribute__((packed)) { char tag; int number; } Packed;
        typedef struct { char letters[3], last; } Letters;
        kernel void packed(Packed given, global int* out) { *out = given.number; }
        kernel void letters(Letters given, global int* out) { *out = given.last; })");
#pragma pack(push, 1)
    struct Packed {
        cl_char tag;
        cl_int number;
    };
#pragma pack(pop)
    queue.launch(program.kernel("letters"), 1, cl_char4{{1, 2, 3, 4}}, out);
    CHECK(queue.read_one(out) == 4);
    if (driver_is("rusticl")) {
        CHECK_THROWS_WITH(queue.launch(program.kernel("packed"), 1, Packed{1, 77}, out), contains("in a buffer"));
    } else {
        queue.launch(program.kernel("packed"), 1, Packed{1, 77}, out);
        CHECK(queue.read_one(out) == 77);
    }
}

TEST_CASE_METHOD(Builds, "a type on which the compiler would end the process is refused") {
    if (!driver_is("rusticl")) {
        clef_test::skip_unsupported("a compiler that has this fault");
    }
    const char* const source = R"(
        typedef unsigned long long unused_t;
        typedef struct { int count; float rest[]; } Unused;
        #define NEVER long long
        #if WIDE
        kernel void wide(global long long* x) {}
        #elif OPEN
        struct Open { int count; float rest[]; };
        kernel void open(global struct Open* x) { x->rest[1] = 2; }
        #endif
        kernel void put(global int* out) { *out = 5; })";
    CHECK(result_of(Program::build(context, source)) == 5);
    CHECK_THAT(Program::try_build(context, source, "-DWIDE").error().what(), contains(":6:") && contains("long long"));
    CHECK_THAT(Program::from_source(context, source).try_compile("-DOPEN").error().what(), contains(":8:"));
}

TEST_CASE_METHOD(Builds, "a kernel's attributes are right, or refused") {
    const char* const source = "__attribute__((reqd_work_group_size(2, 1, 1))) kernel void k() {}";
    const auto attributes = Program::build(context, source).kernel("k").try_get<clef::KernelInfo::attributes>();
    if (driver_is("Oclgrind")) {
        CHECK_THAT(attributes.error().what(), contains("freed memory"));
    } else {
        CHECK_THAT(attributes.value(), contains("reqd_work_group_size"));
    }
}

TEST_CASE_METHOD(Builds, "what a remote device can't do with programs is refused", "[.][remote]") {
    const Program compiled = Program::from_source(context, puts_sum).compile("-DA=1 -DB=2");
    CHECK_THAT(Program::try_link(context, compiled).error().what(), contains("crashes in a link"));
    CHECK_THROWS_WITH(Program::from_built_in_kernels(context, device, "pocl.add.i8"), contains("crashes on built-in"));
    CHECK_THROWS_WITH(compiled.set_specialization_constant(1, 2), contains("ignores specialization constants"));
}

TEST_CASE("a build that would run in another driver's compiler is refused", "[.][two-compilers]") {
    for (const clef::Platform& platform : clef::platforms()) {
        const auto built = Program::try_build(clef::Context{platform.devices()}, puts_sum, "-DA=1 -DB=2");
        CHECK_THAT(built ? "built" : built.error().what(), contains(platform.name() == "rusticl" ? "LLVM" : "built"));
    }
    CHECK(clef::platforms().size() == 2);
}

} // namespace build_checks_test
