// What the argument check refuses beyond built-in types, and the ordinary uses that it must let through.
#include "real/feature_fixture.hpp"
#include "support/temporary_folder.hpp"

#include <clef/program_cache.hpp>

#include <array>
#include <complex>
#include <cstdio>
#include <optional>
#include <variant>

#ifdef __unix__
#include <unistd.h>
#endif

namespace argument_check_test {

using clef::Buffer;
using clef::Program;
using clef_test::contains;
using clef_test::refusal;

constexpr const char* source = R"(
    typedef REAL real;
    typedef uint4 Quad;
    typedef struct { float mass; float3 at; } Particle;
    struct Table { float entries[25001]; };
    typedef struct { int count; char flag; } Ragged;
    enum Mode { slow, fast };

    kernel void store(real value, global real* out) { *out = value; }
    kernel void by_value(Particle p, global float* out) { *out = p.at.x; }
    kernel void in_buffer(global const Particle* p, global float* out) { *out = p->at.x; }
    kernel void others(Quad q, enum Mode mode, global struct Table* table, local real* scratch) {}
    kernel void ragged(Ragged r, global float* out) { *out = r.count + r.flag; }
    kernel void first_ragged(global const Ragged* r, global float* out) { *out = r->count + r->flag; }
    kernel void wide(long value, float2 pair, global float* out) { *out = value + pair.y; }
    kernel void rows(global float (*rows)[4], global float* out) { *out = rows[1][0]; }
    kernel void xs(global const float3* points, global float* out) { *out = points[get_global_id(0)].x; }
    kernel void narrow(ushort value, global float* out) { *out = value; })";

struct Particle {
    cl_float mass;
    alignas(16) cl_float3 at;
};
struct Unaligned {
    float mass;
    float at[3];
};

struct Checks : clef_test::FeatureFixture {
    Buffer<float> out{context, {0.0F}};

    [[nodiscard]] Program build() const { return Program::build(context, source, "-DREAL=float"); }

    /// What the kernel writes to `out`, its last parameter.
    template <class... Arguments>
    float result(const clef::Kernel& kernel, const Arguments&... arguments) const {
        queue.launch(kernel, 1, arguments..., out);
        return queue.read(out).at(0);
    }

    template <class... Arguments>
    std::string refused(const clef::Kernel& kernel, const Arguments&... arguments) const {
        return refusal([&] { queue.launch(kernel, 1, arguments..., out); });
    }

    /// NVIDIA's and PoCL's compilers print as they please, to the process's own descriptor.
    template <class Action>
    static std::string printed_by(Action action) {
#ifdef __unix__
        std::FILE* const file = std::tmpfile();
        const int saved = dup(STDERR_FILENO);
        dup2(fileno(file), STDERR_FILENO);
        CHECK_NOTHROW(action());
        dup2(saved, STDERR_FILENO);
        close(saved);
        CHECK(std::fseek(file, 0, SEEK_SET) == 0);
        std::string text(1000, '\0');
        text.resize(std::fread(text.data(), 1, text.size(), file));
        std::fclose(file);
        return text;
#else
        return action(), "";
#endif
    }
};

// Each case is one series of checks, since a section would build the program again.
TEST_CASE_METHOD(Checks, "the check refuses what gives wrong results, and nothing else") {
    const Program program = build();
    {
        INFO("typedefs");
        clef::Kernel store = program.kernel("store");
        CHECK_THAT(refused(store, 2),
                   contains("(real value) of kernel 'store' can't take int; on the device, real is float"));
        CHECK_THAT(refused(store, 2.0), contains("can't take double"));
        CHECK_THROWS_WITH(store.set_arg(0, 2), contains("real is float"));
        CHECK_THROWS_WITH((program.kernel<float, Buffer<double>>("store")), contains("can't take Buffer<double>"));
        CHECK(result(store, 2.0F) == 2);
        CHECK_NOTHROW(program.kernel<float, Buffer<cl_uchar>>("store"));

        enum class Mode : int { slow, fast };
        using Table = std::array<float, 25001>;
        using Scratch = clef::Local<float>;
        struct Half {
            float entries[12500];
        };
        CHECK_NOTHROW(program.kernel<cl_int4, Mode, Buffer<Table>, Scratch>("others"));
        CHECK_THROWS_WITH((program.kernel<cl_float4, Mode, Buffer<Table>, Scratch>("others")),
                          contains("Quad is uint4"));
        CHECK_THROWS_WITH((program.kernel<cl_uint4, char, Buffer<Table>, Scratch>("others")),
                          contains("enum Mode is uint"));
        CHECK_THROWS_WITH((program.kernel<cl_uint4, int, Buffer<Half>, Scratch>("others")),
                          contains("of 100004 bytes"));
        CHECK_THROWS_WITH((program.kernel<cl_uint4, int, Buffer<Table>, clef::Local<short>>("others")),
                          contains("real is float"));
        CHECK_NOTHROW(program.kernel<cl_uint4, int, Buffer<Table>, clef::Local<double>>("others"));
    }
    {
        INFO("structs");
        const clef::Kernel by_value = program.kernel("by_value");
        const clef::Kernel in_buffer = program.kernel("in_buffer");
        const auto device_size = contains("Particle is a struct of 32 bytes");
        CHECK_THAT(refused(by_value, Unaligned{}), contains("a struct of 16 bytes") && device_size);
        CHECK_THAT(refused(in_buffer, Buffer<Unaligned>{context, 2}), contains("a struct of 16 bytes") && device_size);
        const Particle particle{1, {{2, 3, 4}}};
        CHECK(result(by_value, particle) == 2);
        CHECK(result(in_buffer, Buffer<Particle>{context, {particle}}) == 2);
        CHECK(result(in_buffer, Buffer<float>{context, {1, 0, 0, 0, 5, 0, 0, 0}}) == 5);
        CHECK(result(in_buffer, Buffer<cl_float4>{context, {cl_float4{}, cl_float4{{6}}}}) == 6);
        std::vector<std::byte> bytes(sizeof particle);
        std::memcpy(bytes.data(), &particle, sizeof particle);
        CHECK(result(in_buffer, Buffer<std::byte>{context, bytes}) == 2);
        CHECK(result(in_buffer, Buffer<std::array<Particle, 2>>{context, {std::array{particle, particle}}}) == 2);
    }
    {
        INFO("the padding at a struct's end");
        struct Padded {
            int count;
            char flag;
        };
#pragma pack(push, 1)
        struct Packed {
            int count;
            char flag;
        };
#pragma pack(pop)
        const clef::Kernel first = program.kernel("first_ragged");
        const Buffer<Packed> room{context, {Packed{3, 4}, Packed{}}};
        CHECK(result(first, room.sub_buffer(0, 1)) == 7);
        CHECK_THAT(refused(first, room), contains("a struct of 5 bytes") && contains("of 8 bytes"));
        if (driver_is(clef_test::rusticl_22)) {
            CHECK_THAT(refused(program.kernel("ragged"), Padded{}), contains("without the padding"));
            CHECK(result(program.kernel("ragged"), Packed{3, 4}) == 7);
        } else {
            CHECK(result(program.kernel("ragged"), Padded{3, 4}) == 7);
        }
    }
    {
        INFO("classes for numbers");
        struct Count {
            cl_long value;
        };
        const clef::Kernel wide = program.kernel("wide");
        const std::complex<float> pair{0, 2};
        CHECK_THAT(refused(wide, std::optional{1}, pair), contains("(long value)") && contains("std::optional"));
        CHECK_THAT(refused(wide, std::variant<int, float>{1}, pair), contains("(long value)"));
        CHECK_THAT(refused(wide, Count{1}, std::optional{1.0F}), contains("(float2 pair)"));
        CHECK(result(wide, Count{1}, pair) == 3);
    }
    {
        INFO("pointers to arrays and to vectors of three");
        CHECK_THAT(refused(program.kernel("rows"), Buffer<double>{context, 8}), contains("can't take Buffer<double>"));
        CHECK(result(program.kernel("rows"), Buffer<float>{context, {0, 0, 0, 0, 5, 0, 0, 0}}) == 5);
        const clef::Kernel xs = program.kernel("xs");
        CHECK(result(xs, Buffer<float>{context, {1, 2, 3, 0, 1, 2, 3, 0}}) == 1);
        CHECK_THAT(refused(xs, Buffer<float>{context, 9}), contains("its 9 elements are packed in threes"));
    }
    {
        INFO("a 16-bit integer that is no half");
        queue.launch(program.kernel<cl_ushort, Buffer<float>>("narrow"), 1, 7.0F, out);
        CHECK(queue.read(out).at(0) == 7);
    }
    {
        INFO("a driver's own refusals");
        const clef_test::ExpectDriverErrors on_purpose;
        const clef::Context other{device};
        const Buffer<float> foreign{other, 1};
        clef::Kernel others = program.kernel("others");
        CHECK_THROWS_WITH(others.set_arg(2, foreign),
                          contains("belongs to another context") && !contains("can't take"));
        // Not every driver minds this.
        try {
            others.set_arg(3, clef::Local<float>{0});
        } catch (const clef::Error& error) {
            CHECK_THAT(error.what(), contains("has no elements") && !contains("can't take"));
        }
    }
}

TEST_CASE_METHOD(Checks, "a typed kernel doesn't truncate a number to the bits of a half") {
    if (!device.has_extension("cl_khr_fp16")) {
        clef_test::skip_unsupported("cl_khr_fp16");
    }
    const auto kernel = Program::build(context, R"(
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void widen(half value, global float* out) { *out = value; })")
                            .kernel<cl_half, Buffer<float>>("widen");
    CHECK_THROWS_WITH(queue.launch(kernel, 1, 1.5F, out), contains("(half value)") && contains("its bits"));
    queue.launch(kernel, 1, 0x3E00, out);
    CHECK(queue.read(out).at(0) == 1.5F);
}

TEST_CASE_METHOD(Checks, "an image must be of its parameter's kind, and allow its access") {
    if (!device.image_support()) {
        clef_test::skip_unsupported("images");
    }
    const Program program = Program::build(context, R"(
        typedef sampler_t Sampler;
        kernel void move(read_only image2d_t from, write_only image2d_t to) {}
        kernel void sample(Sampler sampler, global float* out) {})");
    const auto image = [&](const clef::ImageDesc& desc, clef::MemFlags flags = {}) {
        return clef::Image{context, {clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8}, desc, flags};
    };
    const clef::Kernel move = program.kernel("move");
    const clef::Image readable = image(clef::image_2d(2, 2), clef::MemFlags::read_only);
    const clef::Image writable = image(clef::image_2d(2, 2), clef::MemFlags::write_only);
    queue.launch(move, 1, readable, writable);
    CHECK_THROWS_WITH(queue.launch(move, 1, image(clef::image_1d(4)), writable),
                      contains("(image2d_t from)") && contains("CL_MEM_OBJECT_IMAGE1D"));
    CHECK_THROWS_WITH(queue.launch(move, 1, readable, readable), contains("writes its image") && contains("read_only"));
    CHECK_THROWS_WITH(queue.launch(move, 1, writable, writable), contains("reads its image") && contains("write_only"));
    CHECK_THROWS_WITH(queue.launch(move, 1, clef::Memory{out}, writable), contains("CL_MEM_OBJECT_BUFFER"));
    queue.launch(move, 1, clef::Memory{readable}, writable);

    const clef::Sampler sampler{context, false, clef::AddressingMode::none, clef::FilterMode::nearest};
    if (driver_is("Portable Computing Language")) {
        CHECK_THAT(refused(program.kernel("sample"), sampler), contains("declare the parameter as sampler_t"));
    } else {
        CHECK_NOTHROW(queue.launch(program.kernel("sample"), 1, sampler, out));
    }
}

TEST_CASE_METHOD(Checks, "asking about types prints nothing, whatever the source holds") {
    const Program program = Program::build(context, R"(
        #define double float
        #define float3 float4
        typedef float3 Vector;
        typedef void Nothing;
        typedef half Half;
        typedef struct Hidden Hidden;
        typedef struct { int count; float rest[]; } Open;
        typedef global struct Pair { int first, second; }* Pointer;
        kernel void vector(Vector v, global float* out) { *out = v.w; }
        kernel void odd(global Nothing* a, global Half* b, Pointer c, global struct { int x; }* d, global size_t* e) {}
        #ifndef RUSTICL
        kernel void odder(global Hidden* a, global struct Hidden* b, global Open* c, global unsigned long long* d) {}
        #endif
        #define Vector 1 +
        // The last line has no end. \)",
                                           driver_is("rusticl") ? "-w -DRUSTICL" : "-w");
    std::string message;
    const std::string printed = printed_by([&] { message = refused(program.kernel("vector"), cl_int4{}); });
    CAPTURE(printed);
    CHECK(printed.empty());
    CHECK_THAT(message, contains("Vector is float4"));
    CHECK_NOTHROW(
        program.kernel<Buffer<Particle>, Buffer<cl_half>, Buffer<int>, Buffer<Particle>, Buffer<cl_ulong>>("odd"));
    if (!driver_is("rusticl")) {
        CHECK_NOTHROW(program.kernel<Buffer<Particle>, Buffer<Unaligned>, Buffer<int>, Buffer<int>>("odder"));
    }
}

TEST_CASE_METHOD(Checks, "a header's types are those it had at the build") {
    const clef_test::TemporaryFolder folder;
    const std::string text = "#include \"real.h\"\nkernel void store(real value, global float* out) { *out = value; }";
    folder.write("real.h", "typedef int real;\n");
    const Program program = Program::build(context, text, "-I " + folder.path.generic_string());
    folder.write("real.h", "typedef float real;\n");
    CHECK(result(program.kernel("store"), 2) == 2);
    CHECK_THAT(refused(program.kernel("store"), 2.0F), contains("real is int"));
}

TEST_CASE_METHOD(Checks, "a linked, cached or stored program is checked as far as it can be") {
    const char* const small =
        "typedef REAL real; kernel void put(float a, real b, global float* out) { *out = a + b; }";
    const Program compiled = Program::from_source(context, small).compile("-DREAL=int");
    // PoCL takes no maths option at a link.
    for (const char* const options : {"", driver_is("Portable Computing Language") ? "-g" : "-cl-denorms-are-zero"}) {
        CAPTURE(options);
        const clef::Kernel put = Program::link(context, compiled, options).kernel("put");
        CHECK_THAT(refused(put, 1, 2), contains("(float a)"));
        CHECK(result(put, 1.0F, 2) == 3);
    }

    const clef_test::TemporaryFolder folder;
    const clef::ProgramCache cache{{.folder = folder.path}};
    const std::string text = std::string{"#ifndef REAL\n#define REAL float\n#endif\n"} + small;
    const Program built = cache.build(context, text, "-DREAL=int");
    const clef::Kernel cached = cache.build(context, text, "-DREAL=int").kernel("put");
    CHECK(cache.statistics().hits == 1);
    CHECK_THAT(refused(cached, 1.0F, 2.0F), contains("real is int"));
    CHECK(result(cached, 1.0F, 2) == 3);

    // PoCL keeps the source in a binary. Without its options, that would say that `real` is float.
    for (const char* const options : {"", "-cl-mad-enable"}) {
        const clef::Kernel stored =
            Program::from_binaries(context, device, built.binaries()).build(options).kernel("put");
        CHECK(result(stored, 1.0F, 2) == 3);
        if (stored.arg_info(0).try_get<clef::KernelArgInfo::name>()) {
            CHECK_THAT(refused(stored, 1, 2), contains("(float a)"));
        }
    }
}

} // namespace argument_check_test
