// Types that look alike, and that the argument check must tell apart. No kernel runs here.
#include "real/feature_fixture.hpp"
#include "support/temporary_folder.hpp"

#include <clef/program_cache.hpp>

#include <array>
#include <complex>

namespace argument_types_test {

using clef::Buffer;
using clef::Program;
using clef_test::contains;

struct Types : clef_test::FeatureFixture {
    /// Why a kernel doesn't take these arguments, or "taken".
    template <class... Arguments>
    static std::string verdict(const Program& program, const char* kernel) {
        try {
            static_cast<void>(program.kernel<Arguments...>(kernel));
        } catch (const clef::Error& error) {
            return error.what();
        }
        return "taken";
    }
};

TEST_CASE_METHOD(Types, "a host's arrays and structs must be made of the parameter's numbers", "[no-execution]") {
    const Program program = Program::build(context, R"(
        typedef float Row[4];
        typedef int2 Grid[2][3];
        typedef uchar uint08;
        typedef float real;
        kernel void quads(global float4* v) {}
        kernel void pairs(global float2* v) {}
        kernel void pair(float2 v) {}
        kernel void words(global ulong2* v) {}
        kernel void rows(global Row* rows) {}
        kernel void grids(global Grid* grids) {}
        kernel void small(uint08 value) {}
        kernel void number(real value) {})");
    struct Point {
        float x, y, z;
    };
    struct Segment {
        float from[4], to[4];
    };
    CHECK_THAT(verdict<Buffer<Point>>(program, "quads"), contains("can't take Buffer<a struct of 12 bytes>"));
    CHECK_THAT(verdict<Buffer<Point>>(program, "pairs"), contains("of 12 bytes"));
    CHECK(verdict<Buffer<Segment>>(program, "quads") == "taken");
    CHECK(verdict<Buffer<std::complex<float>>>(program, "quads") == "taken");
    CHECK(verdict<Buffer<std::complex<float>>>(program, "pairs") == "taken");
    CHECK_THAT(verdict<Buffer<std::complex<double>>>(program, "pairs"), contains("Buffer<double[2]>"));
    CHECK_THAT((verdict<Buffer<std::array<int, 2>>>(program, "pairs")), contains("Buffer<int[2]>"));
    CHECK_THAT(verdict<std::complex<double>>(program, "pair"), contains("can't take double[2]"));
    CHECK(verdict<Buffer<std::array<cl_uint, 4>>>(program, "words") == "taken");
    CHECK(verdict<Buffer<std::array<cl_uchar, 16>>>(program, "quads") == "taken");

    CHECK_THAT(verdict<Buffer<double>>(program, "rows"), contains("on the device, Row is float[]"));
    CHECK_THAT((verdict<Buffer<std::array<double, 2>>>(program, "rows")), contains("Row is float[]"));
    CHECK(verdict<Buffer<float>>(program, "rows") == "taken");
    CHECK(verdict<Buffer<cl_float4>>(program, "rows") == "taken");
    CHECK_THAT(verdict<Buffer<float>>(program, "grids"), contains("Grid is int2[]"));
    CHECK(verdict<Buffer<int>>(program, "grids") == "taken");

    CHECK(verdict<cl_uchar>(program, "small") == "taken");
    CHECK_THAT(verdict<cl_uint8>(program, "small"), contains("uint08 is uchar"));
    CHECK_THAT(verdict<clef::Sampler>(program, "number"), contains("real is float"));
}

TEST_CASE_METHOD(Types, "a struct's members must lie where the device has them", "[no-execution]") {
#ifndef CLEF_CLEAR_PADDING
    clef_test::skip_unsupported("a compiler that tells where a struct's padding is");
#endif
    const char* const source = R"(
        #define ALIGNED
        typedef struct __attribute__((aligned(4))) { uchar kind; uchar4 colour ALIGNED; int id, more[2]; } Hidden;
        typedef struct __attribute__((aligned(4))) { uchar kind; uchar4 colour; int id; } Item;
        struct Option { int is_on; global half* table; float4 weights; };
        typedef struct Option Option;
        #if 0
        typedef struct { int absent; } Twice;
        #else
        typedef struct { float present; } Twice;
        #endif
        kernel void items(global Item* items) {}
        kernel void options(global Option* options) {}
        kernel void others(global Hidden* hidden, global Twice* twice) {})";
    struct Shifted {
        cl_uchar kind;
        cl_uchar colour[4];
        cl_int id;
    };
    struct Item {
        cl_uchar kind;
        cl_uchar4 colour;
        cl_int id;
    };
    struct Spelt {
        cl_uchar kind, padding[3];
        cl_uchar4 colour;
        cl_int id;
    };
    struct WithBool {
        bool is_on;
        alignas(8) cl_ulong table;
        cl_float4 weights;
    };
    struct WithThree {
        cl_int is_on;
        alignas(8) cl_ulong table;
        alignas(16) float weights[3];
    };
    const clef_test::TemporaryFolder folder;
    const clef::ProgramCache cache{{.folder = folder.path}};
    for (const Program& program : {cache.build(context, source), cache.build(context, source)}) {
        CHECK_THAT(verdict<Buffer<Shifted>>(program, "items"), contains("uchar4 colour starts at byte 4"));
        CHECK(verdict<Buffer<Item>>(program, "items") == "taken");
        CHECK(verdict<Buffer<Spelt>>(program, "items") == "taken");
        CHECK_THAT(verdict<Buffer<WithBool>>(program, "options"), contains("int is_on starts at byte 0"));
        CHECK(verdict<Buffer<WithThree>>(program, "options") == "taken");
        CHECK_THAT((verdict<Buffer<Item>, Buffer<float>>(program, "others")),
                   contains("Hidden is a struct of 20 bytes"));
    }
    CHECK(cache.statistics().hits == 1);
}

TEST_CASE_METHOD(Types, "a typedef of an image takes only that kind", "[no-execution]") {
    if (!device.image_support()) {
        clef_test::skip_unsupported("images");
    }
    clef::Kernel kernel = Program::build(context, R"(
        typedef read_only image2d_t Picture;
        typedef write_only image1d_t Line;
        kernel void draw(Picture picture, Line line) {})")
                              .kernel("draw");
    const clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::float_};
    const clef::Image line{context, format, clef::image_1d(2)};
    const clef::Image picture{context, format, clef::image_2d(2, 2)};
    CHECK_NOTHROW(kernel.set_args(picture, line));
    CHECK_THROWS_WITH(kernel.set_arg(0, line), contains("CL_MEM_OBJECT_IMAGE1D"));
    CHECK_THROWS_WITH(kernel.set_arg(1, picture), contains("CL_MEM_OBJECT_IMAGE2D"));
}

TEST_CASE_METHOD(Types, "a linked program's typedefs are those of each kernel's own source", "[no-execution]") {
    const clef::ProgramHeader header{"types.h", "typedef SCALE scale_t; int helper(void);"};
    const Program first = Program::from_source(context, R"(
        #include "types.h"
        typedef float real;
        kernel void first(scale_t scale, real value, global int* out) { *out = helper(); })")
                              .compile("-DSCALE=float", header);
    const Program second = Program::from_source(context, R"(
        typedef int real;
        typedef long count_t;
        kernel void second(count_t count, real value) {})")
                               .compile();
    const Program helper = Program::from_source(context, "int helper(void) { return 1; }").compile();
    const Program program = Program::link(context, {first, second, Program::link(context, helper, "-create-library")});
    CHECK(verdict<float, float, Buffer<int>>(program, "first") == "taken");
    CHECK(verdict<cl_long, int>(program, "second") == "taken");
    CHECK_THAT((verdict<int, float, Buffer<int>>(program, "first")), contains("scale_t is float"));
    CHECK_THAT((verdict<double, int>(program, "second")), contains("count_t is long"));
}

TEST_CASE_METHOD(Types, "a type that can't be asked about doesn't hide the others", "[no-execution]") {
    const char* const source = R"(
        typedef float real;
        struct State;
        kernel void scale(real by) {}
        kernel void advance(global struct State* state) {})";
    const Program program = Program::build(context, source, "-cl-std=CL1.1");
    CHECK_THAT(verdict<int>(program, "scale"), contains("real is float"));
    CHECK(verdict<Buffer<int>>(program, "advance") == "taken");

    // Here only the compiler can tell that the struct is undefined, by failing.
    const clef_test::ExpectDriverErrors failed_probe;
    const std::string misleading = std::string{"#if 0\nstruct State { int absent; };\n#endif\n"} + source;
    CHECK_THAT(verdict<int>(Program::build(context, misleading, "-cl-std=CL1.1"), "scale"), contains("real is float"));
}

TEST_CASE_METHOD(Types, "a cache entry that has no types gets them from the source", "[no-execution]") {
    const char* const source = "typedef REAL real; kernel void scale(real by) {}";
    const clef_test::TemporaryFolder folder;
    const clef::ProgramCache cache{{.folder = folder.path}};
    static_cast<void>(cache.build(clef::detail::Trusted{}, context, source, "-DREAL=float"));
    const Program program = cache.build(context, source, "-DREAL=float");
    CHECK(cache.statistics().hits == 1);
    CHECK_THAT(verdict<int>(program, "scale"), contains("real is float"));
}

} // namespace argument_types_test
