// The sanitizer's checks of what a command does to memory, and that guarded memory behaves as any other.
#include "real/sanitizer_fixture.hpp"
#include "support/skip.hpp"

#include <clef/api.hpp>
#include <clef/ext/command_buffer.hpp>
#include <clef/ext/usm.hpp>
#include <clef/pool.hpp>
#include <clef/profiler.hpp>

#include <cmath>
#include <future>
#include <limits>
#include <memory>
#include <optional>

namespace sanitizer_memory_test {

using clef::Buffer;
using clef::MemFlags;
using clef::uninitialized;
using clef_test::contains;
using Sanitized = clef_test::SanitizerFixture;

TEST_CASE_METHOD(Sanitized, "a range that was rounded up for a kernel with no guard is found") {
    const Buffer<float> x{context, Floats(1000, 1)};
    const Buffer<float> y{context, 1000};
    // Arithmetic on a quiet NaN, and a copy from one guard to another, could leave a pattern as it was.
    CHECK_THAT(mistake_of([&] { queue.launch(add, 1024, x, y); }),
               contains("kernel 'add' wrote past the end of parameter 1 (global float* y): element 1000 of a buffer of "
                        "1000, and as far as element 1023\n  launched") &&
                   contains("over 1024 work-items"));
    CHECK_THAT(mistake_of([&] { queue.launch(copy, 1001, x, y); }), contains("element 1000 of a buffer of 1000\n"));
    CHECK_THAT(mistake_of([&] { queue.async().launch(put, 1, y, 1003, 0.0F); }), contains("element 1003 of"));
    queue.launch(add, 1000, x, y);
    CHECK(queue.read(y) == Floats(1000, 2));
}

TEST_CASE_METHOD(Sanitized, "a write before the start is found, whatever the host may do with the buffer") {
    if (clef_test::driver() == "rusticl") {
        clef_test::skip_unsupported("its buffers have no front guard");
    }
    for (const MemFlags flags : {MemFlags::read_write, MemFlags::host_no_access, MemFlags::alloc_host_ptr}) {
        const Buffer<float> out{context, 10, flags};
        CHECK_THAT(mistake_of([&] { queue.launch(put, 1, out, -2, 1.0F); }),
                   contains("wrote before the start of parameter 0 (global float* out): element -2 of a buffer of 10"));
    }
}

TEST_CASE_METHOD(Sanitized, "a callback can make a buffer") {
    const auto made = std::make_shared<std::promise<Buffer<float>>>();
    const clef::Event marker = queue.async().marker();
    marker.on_complete([made, owner = context] { made->set_value(Buffer<float>{owner, 4}); });
    marker.wait();
    CHECK(queue.read(made->get_future().get()) == Floats(4));
}

TEST_CASE_METHOD(Sanitized, "a write outside a sub-buffer is found, unless another argument has those bytes") {
    const Buffer<float> whole{context, 3 * alignment()};
    const Buffer<float> middle = whole.sub_buffer(alignment(), 8);
    CHECK_THAT(mistake_of([&] { queue.launch(put, 9, middle, 0, 1.0F); }), contains("element 8 of a buffer of 8"));
    CHECK_THAT(mistake_of([&] { queue.launch(put, 1, middle, -1, 1.0F); }), contains("element -1 of a buffer of 8"));
    const Buffer<float> last = whole.sub_buffer(2 * alignment(), 8);
    queue.launch(copy, 8, middle, last);
    CHECK(queue.read(last) == Floats(8, 1));
}

TEST_CASE_METHOD(Sanitized, "a pooled buffer is guarded at its own size, and is fresh at each loan") {
    const clef::BufferPool pool{queue, 1 << 20};
    for (const std::size_t size : {1010U, 1000U, 1020U}) {
        const auto lent = pool.acquire<float>(size, uninitialized);
        CHECK_THAT(mistake_of([&] { return queue.read(lent); }), contains("never written"));
        queue.launch(put, size, lent, 0, 1.0F);
        CHECK(queue.read(lent) == Floats(size, 1));
        // The simulator drops a write outside wrapped memory, and reports that itself.
        if (clef_test::driver() != "oclgrind") {
            CHECK_THAT(mistake_of([&] { queue.launch(put, size + 1, lent, 0, 0.0F); }),
                       contains("element " + std::to_string(size) + " of a buffer of " + std::to_string(size)));
        }
    }
}

TEST_CASE_METHOD(Sanitized, "shared memory is guarded, and its unwritten bytes are known") {
    const auto check = [&](const auto& memory) {
        CHECK_THAT(mistake_of([&] { return queue.read(memory); }), contains("element 0 of an allocation of 100"));
        CHECK_THAT(mistake_of([&] { queue.launch(put, 101, memory, 0, 1.0F); }),
                   contains("past the end of parameter 0 (global float* out): element 100 of an allocation of 100"));
        CHECK_THAT(mistake_of([&] { queue.launch(put, 1, memory, -1, 1.0F); }), contains("element -1 of"));
        CHECK(queue.read(memory) == Floats(100, 1));
    };
    if (!has_svm()) {
        clef_test::skip_unsupported("no shared virtual memory");
    }
    check(clef::Svm<float>{queue, 100, uninitialized});
    if (device.has_extension("cl_intel_unified_shared_memory")) {
        check(clef::Usm<float>{queue, 100, clef::UsmKind::device, uninitialized});
    }
}

TEST_CASE_METHOD(Sanitized, "the run of a command buffer is checked") {
    if (!device.has_extension("cl_khr_command_buffer")) {
        clef_test::skip_unsupported("no command buffers");
    }
    const Buffer<float> out{context, 10};
    clef::CommandBuffer recorded{queue};
    recorded.launch(put, 11, out, 0, 1.0F);
    recorded.finalize();
    CHECK_THAT(mistake_of([&] { recorded.enqueue(); }), contains("kernel 'put' wrote past the end"));
}

TEST_CASE_METHOD(Sanitized, "a launch behind a user event doesn't block, and is checked at the next wait") {
    const Buffer<float> out{context, 10};
    const clef::UserEvent gate{context};
    const clef::Event launched = queue.async(gate).launch(put, 11, out, 0, 1.0F);
    gate.complete();
    CHECK_THAT(mistake_of([&] { launched.wait(); }), contains("kernel 'put' wrote past the end"));
    CHECK(queue.read(out) == Floats(10, 1));
}

TEST_CASE_METHOD(Sanitized, "a launch that is split is checked as one") {
    constexpr std::size_t prime = 100'003;
    const Buffer<float> out{context, prime - 1};
    CHECK_THAT(mistake_of([&] { queue.launch(number, prime, out, 0, 1); }), contains("over 100003 work-items"));
}

TEST_CASE_METHOD(Sanitized, "a read of what was never written is found") {
    const Buffer<float> fresh{context, 100, uninitialized};
    const Buffer<float> zeros{context, 100};
    CHECK_THAT(mistake_of([&] { return queue.read(fresh); }),
               contains("a transfer reads what was never written: element 0 of a buffer of 100, and the 99 after it"));
    CHECK_THAT(mistake_of([&] { queue.copy(fresh, zeros); }), contains("a copy reads what was never written"));
    CHECK_THAT(mistake_of([&] { return queue.map(fresh, clef::MapFlags::read); }), contains("a map reads what"));
    CHECK_THAT(mistake_of([&] { queue.launch(add, 100, fresh, zeros); }),
               contains("kernel 'add' reads parameter 0 (global const float* x), which was never written"));

    // A kernel may read only the part that was written, and the rest reads as NaN.
    queue.write(fresh.slice(0, 50), Floats(50, 1));
    queue.launch(add, 51, fresh, zeros);
    CHECK(std::isnan(queue.read(zeros)[50]));
    CHECK(queue.read(fresh.slice(0, 50)) == Floats(50, 1));

    queue.launch(put, 99, fresh, 0, 1.0F);
    CHECK_THAT(mistake_of([&] { return queue.read(fresh); }), contains("element 99 of a buffer of 100"));
    queue.map(fresh)[99] = 1;
    CHECK(queue.read(fresh) == Floats(100, 1));
}

TEST_CASE_METHOD(Sanitized, "the padding of a struct need not be written") {
    struct Padded {
        float value;
        float padding[3];
    };
    const Buffer<Padded> structs{context, 10, uninitialized};
    queue.launch(number, 10, structs.reinterpret<float>(), 0, 4);
    CHECK(queue.read(structs)[9].value == 36);
}

TEST_CASE_METHOD(Sanitized, "a read of an image that was never written is found") {
    const clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::float_};
    const clef::Image image{context, format, clef::image_2d(4, 4), uninitialized};
    std::vector<cl_float4> pixels(16);
    queue.write(image.region({0, 0}, {4, 2}), pixels);
    CHECK_THAT(mistake_of([&] { queue.read(image, pixels); }), contains("pixel 8 of an image of 16"));
}

TEST_CASE_METHOD(Sanitized, "a kernel that writes to a read-only buffer is found, and one that only may is not") {
    const Buffer<float> constants{context, Floats(2'000'000, 1), MemFlags::read_only};
    const Buffer<float> out{context, 100};
    queue.launch(copy, 100, constants, out);
    // The simulator drops the write, and reports it itself.
    if (clef_test::driver() != "oclgrind") {
        CHECK_THAT(mistake_of([&] { queue.launch(put, 1, constants, 123'456, 2.0F); }),
                   contains("kernel 'put' wrote to parameter 0 (global float* out), whose buffer is read_only: element "
                            "123456 of a buffer of 2000000"));
    }
}

TEST_CASE_METHOD(Sanitized, "the first launch that makes a NaN or an infinity is found, if that is asked for") {
    const clef::Kernel invert = program.kernel("invert");
    const Buffer<float> x{context, {1, 2, 0, 4}};
    const Buffer<float> y{context, 5, uninitialized};
    const clef::Sanitizer strict{{.nan = true}};
    CHECK_THAT(
        mistake_of([&] { queue.launch(copy, 5, x, y); }),
        contains("kernel 'copy' turned finite arguments into a NaN in parameter 1 (global float* to): element 4"));
    CHECK_THAT(mistake_of([&] { queue.launch(invert, 4, x); }), contains("an infinity in parameter 0"));
    // Neither of these is the first.
    queue.launch(copy, 4, x, Buffer<float>{context, 4});
    queue.launch(put, 4, Buffer<float>{context, 4}, 0, std::numeric_limits<float>::infinity());
}

TEST_CASE_METHOD(Sanitized, "a profiler sees only the program's commands, and a Result has the mistake") {
    const clef::Profiler profiler;
    const clef::Queue timed{context, device};
    const Buffer<float> out{context, 10};
    timed.launch(put, 10, out, 0, 1.0F);
    const std::size_t size = 11;
    const auto result =
        clef::api::enqueue_nd_range_kernel(timed.raw(), put.raw(), 1, nullptr, &size, nullptr, {}, nullptr);
    REQUIRE_FALSE(result);
    CHECK_THAT(result.error().what(), contains("kernel 'put' wrote past the end"));
    REQUIRE(profiler.rows().size() == 1);
    CHECK(profiler.rows()[0].calls == 1);
}

/// What a buffer and a sub-buffer of it say of themselves.
std::vector<std::size_t> answers_of(const Buffer<float>& buffer, std::size_t offset) {
    std::vector<std::size_t> answers;
    for (const Buffer<float>& asked : {buffer, buffer.sub_buffer(offset, 4)}) {
        const auto parent = asked.associated_memobject();
        answers.insert(answers.end(), {asked.size(), asked.offset(), static_cast<std::size_t>(asked.flags()),
                                       asked.host_ptr() ? 1U : 0U, parent ? 1U : 0U,
                                       parent && parent->raw() == buffer.raw() ? 1U : 0U});
    }
    return answers;
}

TEST_CASE_METHOD(clef_test::DeviceFixture, "guarded buffers answer as others do, even once the sanitizer has ended") {
    const std::size_t offset = device.mem_base_addr_align() / 8;
    const std::vector<float> ones(offset + 4, 1);
    for (const MemFlags flags : {MemFlags::read_write, MemFlags::read_only, MemFlags::alloc_host_ptr,
                                 MemFlags::write_only | MemFlags::host_read_only}) {
        const Buffer<float> plain{context, ones, flags};
        std::optional<clef::Sanitizer> sanitizer{std::in_place};
        const Buffer<float> guarded{context, ones, flags};
        CHECK(answers_of(guarded, offset) == answers_of(plain, offset));
        sanitizer.reset();
        CHECK(answers_of(guarded, offset) == answers_of(plain, offset));
        CHECK(queue.read(guarded) == ones);
    }
}

} // namespace sanitizer_memory_test
