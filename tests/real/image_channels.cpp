// A launch is refused if its kernel reads or writes an image as another kind of number than the channels hold.
#include "real/feature_fixture.hpp"

namespace image_channels_test {

using clef::ChannelType;
using clef_test::contains;

struct ImageChannels : clef_test::FeatureFixture {
    [[nodiscard]] clef::Image image_of(ChannelType channels) const {
        return {context, {clef::ChannelOrder::rgba, channels}, clef::image_2d(1, 1), std::vector<cl_uchar>(4, 51)};
    }
};

TEST_CASE_METHOD(ImageChannels, "an image must hold the kind of number that its kernel reads or writes") {
    const auto program = clef::Program::build(context, R"(
        kernel void other(read_only image2d_t in, global uint* out) { *out = read_imageui(in, (int2)0).x; }
        kernel void convert(read_only image2d_t in, write_only image2d_t out) {
            const int x = get_global_id(0);
            const int width = get_image_width(in);
            if (x >= 0 && x < (int)get_global_size(0)) { // read_imagei(in, ...)
                write_imagei(out, (int2)0, (int4)(read_imagef(in, (int2)0).x * 10 * width + 0.5f));
            }
        })");
    const clef::Kernel convert = program.kernel("convert");
    const clef::Image fractions = image_of(ChannelType::unorm_int8);
    const clef::Image naturals = image_of(ChannelType::unsigned_int8);
    const clef::Image integers = image_of(ChannelType::signed_int8);
    queue.launch(convert, 1, fractions, integers);
    CHECK(queue.read<cl_uchar>(integers).at(0) == 2);
    CHECK_THROWS_WITH(queue.launch(convert, 1, naturals, integers),
                      contains("parameter 0") && contains("CL_UNSIGNED_INT8: the kernel calls read_imagef") &&
                          contains("uint4"));
    CHECK_THROWS_WITH(queue.launch(convert, 1, fractions, naturals),
                      contains("parameter 1") && contains("write_imagei"));
}

TEST_CASE_METHOD(ImageChannels, "an image is taken if some use of it may suit its channels, or if it may go unused") {
    const std::string head = "kernel void k(read_only image2d_t in, global uint* out, int is_float) {\n";
    const std::string as_float = " *out = read_imagef(in, (int2)0).x;\n";
    const std::string as_uint = " *out = read_imageui(in, (int2)0).x;\n";
    const std::string either = head + "if (is_float)" + as_float + "else ";
    const std::pair<std::string, std::string> cases[] = {
        {either + as_uint + "}", ""},
        {head + "if (is_float)" + as_float + "}", ""},
        {head + "if (!is_float) return;" + as_float + "}", ""},
        {head + "int n = 0; n += is_float; for (int i = 0; i < n; ++i)" + as_float + "}", ""},
        {head + "int mode = is_float; switch (mode) { case 1:" + as_float + "} }", ""},
        {head + "*out = is_float ? read_imagef(in, (int2)0).x : 0; }", ""},
        {head + "*out = is_float && read_imagef(in, (int2)0).x > 0; }", ""},
        {head + "if (get_image_width(in) > 1)" + as_float + "}", ""},
        {"uint first(read_only image2d_t i) { return read_imageui(i, (int2)0).x; }\n" + either + "*out = first(in); }",
         ""},
        {"#define LOAD read_imageui(in, (int2)0).x\n" + either + "*out = LOAD; }", ""},
        {"#undef read_imagef\n#define read_imagef read_imageui\n" + head + as_float + "}", ""},
        {head + "#ifdef FLOATS\n" + as_float + "#endif\n*out = 51; }", ""},
        {"#ifdef FLOATS\n" + head + as_float + "}\n#else\n" + head + as_uint + "}\n#endif\n", ""},
        {either + "*out = LOAD(in,(int2)0).x; }", "-DLOAD=read_imageui"},
    };
    const clef::Buffer<cl_uint> out{context, 1};
    for (const auto& [source, options] : cases) {
        INFO(source);
        clef::Kernel kernel = clef::Program::build(context, source, options).kernel("k");
        const clef::Image naturals = image_of(ChannelType::unsigned_int8);
        CHECK_NOTHROW(kernel.set_args(naturals, out, 0));
    }
}

} // namespace image_channels_test
