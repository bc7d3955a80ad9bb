// Launches generated kernels on the default device. Its argument is a folder for a ProgramCache, or else --build, for a
// device that runs nothing, or --overrun, to write past a buffer under a simulator.
#include "check.hpp"
#include "counted_builds.hpp"
#include "every.hpp"
#include "generic.hpp"
#include "layouts.hpp"
#include "modern.hpp"
#include "picture.hpp"

#include <clef/detail/program/records.hpp>
#include <clef/detail/split/proof.hpp>
#include <clef/ext/command_buffer.hpp>
#include <clef/ext/usm.hpp>
#include <clef/program_cache.hpp>
#include <clef/sanitizer.hpp>
#include <clef/svm.hpp>

namespace {

struct Checks {
    clef::Device device = clef::default_device();
    clef::Context context{device};
    clef::Queue queue{context, device};
    every::Kernels kernels{context, "-Werror"};
    clef::Buffer<cl_uint> number{context, 1};
    clef::Buffer<int> nine{context, {9}};
    clef::Local<int> scratch{1};

    void values() const {
        const clef::Buffer<float> out{context, 7};
        const every::Body body{.id = 1, .position = {{0, 8, 0}}, .tag = 0, .class_ = -6, .corners = {}};
        const cl_int3 vector{{0, 0, 5}};
        queue.launch(kernels.values, 1, out, -2, std::size_t{3}, 4, vector, every::slow, body);
        CHECK(queue.read(out) == std::vector<float>{-2, 3, 4, 5, 7, 8, -6});
        CHECK(fails_with("parameter 1",
                         [&] { queue.launch(kernels.values, 1, out, 300, 3, 4, vector, every::slow, body); }));

        CHECK(fails_with("parameter 2",
                         [&] { queue.launch(kernels.values, 1, out, -2, -3, 4, vector, every::slow, body); }));

        queue.launch(kernels.halves, 1, clef::Buffer<cl_half>{context, {0x4100}}, out);
        CHECK(queue.read(out)[0] == 2.5f);
        queue.launch(kernels.opaque, 1, number);
        CHECK(queue.read(number)[0] == 5);

        const clef::Buffer<char> text{context, 8};
        queue.launch(kernels.text, 1, text);
        CHECK(std::string{queue.read(text).data()} == "\"\\\303\251");
    }

    void memory() const {
        const std::size_t step = device.mem_base_addr_align() / 8 / sizeof(int);
        const clef::Buffer<int> out{context, std::vector<int>(step + 2)};
        queue.async().launch(kernels.delete_, 1, out, nine, scratch).wait();
        queue.launch(kernels.delete_, 1, out.slice(step), nine, scratch);
        const std::vector<int> result = queue.read(out);
        CHECK(result[0] == 9 && result[1] == 0 && result[step] == 9 && result[step + 1] == 0);
        queue.launch(kernels.delete_, 1, out, nullptr, scratch);
        CHECK(queue.read(out)[0] == -1);

        int first[1]{};
        if (device.try_get<clef::DeviceInfo::svm_capabilities>().value_or({}) != clef::DeviceSvmCapabilities{}) {
            const clef::Svm<int> shared{queue, 2};
            queue.launch(kernels.delete_, 1, shared.slice(1), nine, scratch);
            queue.read(shared.slice(1), first);
            CHECK(first[0] == 9);
            std::puts("svm");
        }
        if (device.has_extension("cl_intel_unified_shared_memory")) {
            const clef::Usm<int> unified{queue, 1, clef::UsmKind::device};
            queue.launch(kernels.delete_, 1, unified, nullptr, scratch);
            queue.read(unified, first);
            CHECK(first[0] == -1);
            std::puts("usm");
        }
    }

    void required_size() const {
        queue.launch(kernels.group, kernels.group.rounded_up({3, 1}), number);
        CHECK(queue.read(number)[0] == 42);

        every::Kernels late;
        CHECK(fails_with("empty", [&] { queue.launch(late.group, {4, 2}, number); }));
        late = every::Kernels{context, "-DGROUP=3"}.clone();
        queue.launch(late.group, {3, 2}, number);
        CHECK(queue.read(number)[0] == 32);
    }

    void splitting() const {
        // What is added to the user's text must not keep the proof from reading it.
        const std::string source = kernels.program().source();
        const auto facts = clef::detail::prove_kernels(source, "", {"values", "group"}).kernels;
        CHECK(facts[0].is_independent && !facts[1].is_independent);
        const own::Kernels<float> generic{context};
        CHECK(clef::detail::prove_kernels(generic.program().source(), "", {"shift"}).kernels[0].is_independent);
        CHECK(clef::detail::traits_of(kernels.program().raw(), "group").sees_groups);
    }

    void recording() const {
        if (device.has_extension("cl_khr_command_buffer")) {
            clef::CommandBuffer commands{queue};
            commands.launch(kernels.group, {4, 2}, number);
            commands.finalize();
            queue.fill(number, 0U);
            commands.enqueue();
            CHECK(queue.read(number)[0] == 42);
            std::puts("commands");
        }
    }

    /// Launches with typedefs and structs, for which a plain Kernel would build the program again.
    void launch_values(const every::Kernels& these) const {
        const clef::Buffer<float> out{context, 7};
        queue.launch(these.values, 1, out, 1, 2, 3, cl_int3{}, every::slow, every::Body{});
        CHECK(queue.read(out)[2] == 3);
    }

    void one_build(const clef::ProgramCache& cache) const {
        CHECK(builds_in([&] { launch_values(kernels.clone()); }) == 0);
        CHECK(builds_in([&] { launch_values(every::Kernels{context, cache}); }) == 1);
        CHECK(builds_in([&] { launch_values(every::Kernels{context, cache}); }) == 0);
        CHECK(cache.statistics().hits == 1);
    }

    void false_assumptions(const clef::ProgramCache& cache) const {
        const auto refuses = [&](const char* words, const auto&... arguments) {
            bool is_refused = false;
            const int builds =
                builds_in([&] { is_refused = fails_with(words, [&] { every::Kernels{context, arguments...}; }); });
            return is_refused && builds == 1;
        };
        CHECK(refuses("every was generated for Body::tag = int at offset 32", "-DTAG=float"));
        CHECK(refuses("every was generated for slow = 7", cache, "-DSLOW=8"));
        // Oclgrind ignores #line, and quotes the source instead.
        const bool quotes = device.name() == "Oclgrind Simulator";
        CHECK(refuses(quotes ? "every was generated for these parameters" : "every was generated for values(global",
                      "-DCOUNT=float"));
        if (device.has_extension("cl_khr_fp64")) {
            CHECK(refuses("every was generated for real_t = float", "-DPRECISE"));
        }
    }

    void images() const {
        if (device.image_support()) {
            const clef::Image image{context,
                                    {clef::ChannelOrder::rgba, clef::ChannelType::unsigned_int8},
                                    clef::image_2d(2, 1),
                                    std::vector<cl_uchar>{1, 2, 3, 4, 5, 6, 7, 8}};
            const clef::Sampler sampler{context, false, clef::AddressingMode::clamp, clef::FilterMode::nearest};
            const clef::Buffer<cl_uint> out{context, 4};
            queue.launch(picture::Kernels{context}.sample, 1, image, sampler, out);
            CHECK(queue.read(out) == std::vector<cl_uint>{5, 6, 7, 8});
            std::puts("images");
        }
    }

    void pipes_and_halves() const {
        if (device.try_get<clef::DeviceInfo::pipe_support>().value_or(false) && device.has_extension("cl_khr_fp16")) {
            const modern::Kernels ends{context};
            const clef::Pipe<modern::Packet> pipe{context, 4};
            const clef::Buffer<modern::Packet> out{context, 1};
            queue.launch(ends.send, 1, pipe, cl_half{0x4100});
            queue.launch(ends.receive, 1, pipe, out);
            CHECK(queue.read(out)[0].a == 3 && queue.read(out)[0].b == 2.5f);
            std::puts("pipes");
        }
    }
};

/// The sanitizer knows an input that lacks `const`.
void check_sanitized() {
    const clef::Sanitizer sanitizer;
    const clef::Context context{clef::default_device()};
    const clef::Queue queue{context, clef::default_device()};
    const clef::Buffer<own::Point<float>> points{context, 1};
    const clef::Buffer<float> fresh{context, 1, clef::uninitialized};
    const own::Kernels<float> kernels{context};
    CHECK(fails_with("reads parameter 1",
                     [&] { queue.launch(kernels.shift, 1, points, fresh, own::Span{0, 1}, own::up); }));
}

void check_builds() {
    const clef::Context context{clef::default_device()};
    CHECK(every::Kernels{context, "-Werror"}.values && picture::Kernels{context}.sample);
    CHECK(own::Kernels<float>{context, "-DOTHER=1 -Werror"}.either &&
          !own::Kernels<float>{context, "-DOTHER=4"}.either);
    CHECK(fails_with("was generated for", [&] { own::Kernels<float>{context, "-DOTHER=2"}; }));
    CHECK(fails_with("was generated for", [&] { every::Kernels{context, "-DCOUNT=float"}; }));
}

} // namespace

int main(int /*count*/, char** arguments) try {
    count_builds();
    if (std::string_view{arguments[1]} == "--build") {
        check_builds();
        return failures == 0 ? 0 : 1;
    }
    const Checks checks;
    if (std::string_view{arguments[1]} == "--overrun") {
        checks.queue.launch(checks.kernels.delete_, 2, checks.nine, nullptr, checks.scratch);
        checks.queue.finish();
        return 0;
    }
    const clef::ProgramCache cache{{.folder = arguments[1]}};
    std::puts(checks.device.name().c_str());
    check_generic_kernels(checks.context, checks.queue);
    check_layouts(checks.context, checks.queue);
    checks.one_build(cache);
    checks.false_assumptions(cache);
    checks.values();
    checks.memory();
    checks.required_size();
    checks.splitting();
    checks.recording();
    checks.images();
    checks.pipes_and_halves();
    check_sanitized();
    return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
