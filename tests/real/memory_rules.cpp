// The specification's rules for memory, samplers and events hold on every driver, and a refusal names its cause.
#include "real/feature_fixture.hpp"

namespace memory_rules_test {

using clef::Buffer;
using clef::ErrorCode;
using clef::Image;
using clef::MapFlags;
using clef::MemFlags;
using clef_test::contains;
using clef_test::counting;
using Ints = std::vector<int>;

constexpr clef::ImageFormat bytes{clef::ChannelOrder::rgba, clef::ChannelType::unsigned_int8};

struct MemoryRules : clef_test::FeatureFixture {
    /// The elements between two places where a sub-buffer may start.
    std::size_t step = device.mem_base_addr_align() / 8 / sizeof(int);

    /// The message of the error that `action` must throw, with this code.
    template <class Action>
    static std::string refusal(ErrorCode code, Action action) {
        const clef_test::ExpectDriverErrors on_purpose;
        const clef::Error error = clef_test::error_of(action);
        INFO(error.what());
        CHECK(error.code() == code);
        return error.what();
    }
};

TEST_CASE_METHOD(MemoryRules, "a sub-buffer must be aligned", "[remote][no-execution]") {
    const Buffer<int> whole{context, 4 * step};
    const auto multiple = contains("must be a multiple of " + std::to_string(step * sizeof(int)));
    const ErrorCode code = ErrorCode::misaligned_sub_buffer_offset;
    CHECK_THAT(refusal(code, [&] { return whole.sub_buffer(1, 2); }), contains("offset of 4 bytes") && multiple);
    CHECK_THAT(refusal(code, [&] { return whole.sub_buffer(step, step).sub_buffer(1, 2); }), multiple);
}

TEST_CASE_METHOD(MemoryRules, "flags must not contradict each other", "[remote][no-execution]") {
    const ErrorCode code = ErrorCode::invalid_value;
    const MemFlags flags =
        GENERATE(MemFlags::read_only | MemFlags::write_only, MemFlags::host_read_only | MemFlags::host_no_access);
    const auto exclude = contains("exclude each other");
    CHECK_THAT(refusal(code, [&] { return Buffer<int>{context, 4, flags}; }), exclude);
    CHECK_THAT(refusal(code, [&] { return Buffer<int>(context, 4).sub_buffer(0, 2, flags); }), exclude);
    CHECK_THAT(refusal(code, [&] { return Image{context, bytes, clef::image_2d(2, 2), flags}; }), exclude);
}

TEST_CASE_METHOD(MemoryRules, "a view allows no more than the memory that it shares", "[remote]") {
    const ErrorCode code = ErrorCode::invalid_value;
    const MemFlags limits = MemFlags::read_only | MemFlags::host_read_only;
    const Buffer<int> limited{context, counting(8), limits};
    const Buffer<int> part = Buffer<int>{context, counting(8)}.sub_buffer(0, 8, limits);
    for (const Buffer<int>& base : {limited, part}) {
        CHECK_THAT(refusal(code, [&] { return base.sub_buffer(0, 2, MemFlags::read_write); }),
                   contains("with CL_MEM_READ_ONLY"));
        CHECK_THAT(refusal(code, [&] { return base.sub_buffer(0, 2, MemFlags::host_write_only); }),
                   contains("with CL_MEM_HOST_READ_ONLY"));
        CHECK_THAT(refusal(code, [&] { return base.sub_buffer(0, 2, MemFlags::alloc_host_ptr); }),
                   contains("not CL_MEM_ALLOC_HOST_PTR"));
        CHECK_THAT(
            refusal(code, [&] { return Image{context, bytes, clef::image_1d_buffer(base, 2), MemFlags::write_only}; }),
            contains("with CL_MEM_READ_ONLY"));
        CHECK_THAT(refusal(code, [&] { return Image{context, bytes, clef::image_1d_buffer(base, 2), counting(2)}; }),
                   contains("no host range"));
        CHECK(queue.read(base.sub_buffer(0, 2, MemFlags::read_only)) == Ints{0, 1});
        CHECK(clef::has(base.sub_buffer(0, 2, MemFlags::host_no_access).flags(), MemFlags::host_no_access));
    }
    CHECK(clef::has(part.sub_buffer(0, 2, MemFlags::read_only).flags(), MemFlags::host_read_only));
}

TEST_CASE_METHOD(MemoryRules, "a transfer that the flags forbid names the flag", "[remote][no-execution]") {
    const ErrorCode code = ErrorCode::invalid_operation;
    const Buffer<int> unread{context, counting(4), MemFlags::host_write_only};
    const Buffer<int> unwritten{context, counting(4), MemFlags::host_read_only};
    const Image hidden{context, bytes, clef::image_2d(2, 2), counting(4), MemFlags::host_no_access};
    const auto no_read = contains("CL_MEM_HOST_WRITE_ONLY, so the host can't read it");
    const auto no_write = contains("CL_MEM_HOST_READ_ONLY, so the host can't write it");
    Ints host(4);
    CHECK_THAT(refusal(code, [&] { queue.read(unread, host); }), no_read);
    CHECK_THAT(refusal(code, [&] { queue.read_rect(unread, {}, host, {}, {2, 2}); }), no_read);
    CHECK_THAT(refusal(code, [&] { return queue.map(unread); }), no_read);
    CHECK_THAT(refusal(code, [&] { queue.write(unwritten, host); }), no_write);
    CHECK_THAT(refusal(code, [&] { return queue.map(unwritten); }), no_write);
    CHECK_THAT(refusal(code, [&] { queue.write(hidden, host); }), contains("CL_MEM_HOST_NO_ACCESS"));
    CHECK_THAT(refusal(code, [&] { return queue.map<int>(hidden); }), contains("CL_MEM_HOST_NO_ACCESS"));
    CHECK_THAT(refusal(ErrorCode::invalid_value,
                       [&] { return queue.map(unwritten, MapFlags::read | MapFlags::write_invalidate_region); }),
               contains("no other flag"));
}

TEST_CASE_METHOD(MemoryRules, "an object of another context is refused", "[no-execution]") {
    const ErrorCode code = ErrorCode::invalid_context;
    const clef::Context other{device};
    const clef::Queue other_queue{other, device};
    const Buffer<int> own{context, counting(4)};
    const Buffer<int> foreign{other, counting(4)};
    const Image foreign_image{other, bytes, clef::image_2d(2, 2), counting(4)};
    const clef::Event foreign_event = other_queue.async().marker();
    foreign_event.wait();
    const auto buffer = contains("the buffer belongs to another context than the queue");
    CHECK_THAT(refusal(code, [&] { return queue.read(foreign); }), buffer);
    CHECK_THAT(refusal(code, [&] { queue.fill(foreign, 1); }), buffer);
    CHECK_THAT(refusal(code, [&] { queue.copy(own, foreign); }), buffer);
    CHECK_THAT(refusal(code, [&] { return queue.map(foreign); }), buffer);
    CHECK_THAT(refusal(code, [&] { queue.migrate({own, foreign}); }), buffer);
    CHECK_THAT(refusal(code, [&] { queue.unmap(other_queue.map(foreign)); }), buffer);
    CHECK_THAT(refusal(code, [&] { return queue.read<int>(foreign_image); }), contains("the image belongs to another"));
    CHECK_THAT(refusal(code, [&] { return queue.async(foreign_event).fill(own, 1); }),
               contains("an event that it waits for"));
    CHECK_THAT(refusal(code, [&] { return Image{context, bytes, clef::image_1d_buffer(foreign, 4)}; }),
               contains("another context"));
    CHECK(queue.read(own) == counting(4));
}

TEST_CASE_METHOD(MemoryRules, "a copy must not overlap itself, through whichever objects", "[remote]") {
    const ErrorCode code = ErrorCode::mem_copy_overlap;
    const auto overlap = contains("the source and the target overlap");
    const Buffer<int> whole{context, counting(4 * step)};
    const Buffer<int> front = whole.sub_buffer(0, 2 * step);
    const Buffer<int> middle = whole.sub_buffer(step, 2 * step);
    CHECK_THAT(refusal(code, [&] { queue.copy(whole.slice(0, 4), whole.slice(3)); }), contains("offsets 0 and 12"));
    CHECK_THAT(refusal(code, [&] { queue.copy(front, middle); }), overlap);
    CHECK_THAT(refusal(code, [&] { queue.copy(middle, whole); }), overlap);
    CHECK_THAT(refusal(code, [&] { queue.copy_rect(whole, {{}, 8}, whole, {{2, 2}, 8}, {3, 3}); }), overlap);
    CHECK_THAT(refusal(code, [&] { queue.copy_rect(whole.slice(step), {{}, 4}, middle, {{1, 1}, 4}, {2, 2}); }),
               overlap);
    const Image image{context, bytes, clef::image_2d(4, 4), counting(16)};
    CHECK_THAT(refusal(code, [&] { queue.copy(image.region({}, {2, 2}), image.region({1, 1}, {2, 2})); }), overlap);
    CHECK(queue.read(whole) == counting(4 * step));

    // These touch, or lie between each other's rows.
    queue.copy(front.slice(0, step), middle);
    CHECK(queue.read(middle.slice(0, step)) == counting(step));
    queue.copy_rect(whole, {{}, 4}, whole, {{2}, 4}, {2, 2});
    CHECK(queue.read(whole.slice(0, 8)) == Ints{0, 1, 0, 1, 4, 5, 4, 5});
    queue.copy(image.region({}, {2, 2}), image.region({2, 1}, {2, 2}));
    CHECK(queue.read<int>(image.region({2, 1}, {2, 2})) == Ints{0, 1, 4, 5});
}

TEST_CASE_METHOD(MemoryRules, "a copy must not overlap an image's buffer, or shared memory") {
    const ErrorCode code = ErrorCode::mem_copy_overlap;
    const Buffer<int> buffer{context, counting(8)};
    const Image image{context, bytes, clef::image_1d_buffer(buffer, 4)};
    CHECK_THAT(refusal(code, [&] { queue.copy(image, buffer.slice(1)); }), contains("overlap"));
    CHECK_THAT(refusal(code, [&] { queue.copy(buffer.slice(1), image); }), contains("overlap"));
    if (is_at_least(2, 0) && device.svm_capabilities() != clef::DeviceSvmCapabilities{}) {
        const clef::Svm<int> shared{queue, 8};
        CHECK_THAT(refusal(code, [&] { queue.copy(shared.slice(0, 4), shared.slice(3)); }), contains("overlap;"));
    }
}

TEST_CASE_METHOD(MemoryRules, "a copy between image formats names both", "[no-execution]") {
    const Buffer<int> buffer{context, counting(4)};
    const Image floats{context, {clef::ChannelOrder::rgba, clef::ChannelType::float_}, clef::image_1d(4)};
    for (const clef::ImageDesc& desc : {clef::image_1d(4), clef::image_1d_buffer(buffer, 4)}) {
        const Image image{context, bytes, desc};
        CHECK_THAT(refusal(ErrorCode::image_format_mismatch, [&] { queue.copy(image, floats); }),
                   contains("CL_UNSIGNED_INT8, but the target CL_RGBA and CL_FLOAT"));
    }
}

TEST_CASE_METHOD(MemoryRules, "an image's description must be possible", "[remote][no-execution]") {
    const auto refused = [&](clef::ImageDesc desc, auto change, const auto&... pixels) {
        change(desc);
        return refusal(ErrorCode::invalid_image_descriptor, [&] { return Image{context, bytes, desc, pixels...}; });
    };
    const clef::ImageDesc flat = clef::image_2d(2, 2);
    CHECK_THAT(refused(flat, [](auto& desc) { desc.image_height = 0; }), contains("size 0"));
    CHECK_THAT(refused(flat, [](auto& desc) { desc.image_row_pitch = 64; }), contains("it has neither"));
    CHECK_THAT(refused(
                   flat, [](auto& desc) { desc.image_row_pitch = 10; }, counting(8)),
               contains("no whole number of pixels"));
    CHECK_THAT(refused(flat, [](auto& desc) { desc.num_samples = 2; }), contains("num_samples"));
    CHECK_THAT(refused(flat, [](auto& desc) { desc.image_type = clef::MemObjectType::buffer; }), contains("no kind"));
    CHECK_THAT(refused(flat, [](auto& desc) { desc.image_type = clef::MemObjectType::image1d_buffer; }),
               contains("needs a buffer"));
    if (!device.has_extension("cl_khr_mipmap_image")) {
        CHECK_THAT(refused(flat, [](auto& desc) { desc.num_mip_levels = 2; }), contains("cl_khr_mipmap_image"));
    }
}

TEST_CASE_METHOD(MemoryRules, "memory beyond the device's limits is refused", "[no-execution]") {
    const std::size_t widest = device.image2d_max_width();
    CHECK_THAT(
        refusal(ErrorCode::invalid_image_size, [&] { return Image{context, bytes, clef::image_2d(widest + 1, 1)}; }),
        contains("at most " + std::to_string(widest)));
    const clef::ImageFormat impossible{clef::ChannelOrder::rgba, clef::ChannelType::unorm_short_565};
    CHECK_THAT(refusal(ErrorCode::image_format_not_supported,
                       [&] { return Image{context, impossible, clef::image_2d(3, 2)}; }),
               contains("3 x 2 x 1, CL_RGBA, CL_UNORM_SHORT_565; that format is not among"));
    if (device.max_mem_alloc_size() < SIZE_MAX / 2) {
        CHECK_THAT(refusal(ErrorCode::invalid_buffer_size, [&] { return Buffer<char>{context, SIZE_MAX / 2}; }),
                   contains("exceed max_mem_alloc_size"));
    }
}

TEST_CASE_METHOD(MemoryRules, "a sampler that repeats needs normalized coordinates", "[no-execution]") {
    const auto mode = GENERATE(clef::AddressingMode::repeat, clef::AddressingMode::mirrored_repeat);
    const ErrorCode code = ErrorCode::invalid_value;
    CHECK_THAT(refusal(code, [&] { return clef::Sampler{context, false, mode, clef::FilterMode::nearest}; }),
               contains("normalized"));
    const auto properties = clef::SamplerProperties{}.normalized_coords(false).addressing_mode(mode);
    CHECK_THAT(refusal(code, [&] { return clef::Sampler{context, properties}; }), contains("normalized"));
    CHECK(clef::Sampler(context, true, mode, clef::FilterMode::nearest).addressing_mode() == mode);
}

TEST_CASE_METHOD(MemoryRules, "a queue without profiling gives no times", "[remote]") {
    const Buffer<int> x{context, 4};
    const clef::Event filled = queue.async().fill(x, 1);
    filled.wait();
    const ErrorCode code = ErrorCode::profiling_info_not_available;
    CHECK_THAT(refusal(code, [&] { return filled.duration_ns(); }), contains("profiling_enable"));
    CHECK_THAT(refusal(code, [&] { return filled.profiling().start(); }), contains("profiling_enable"));
}

TEST_CASE_METHOD(MemoryRules, "a user event ends once") {
    const clef::UserEvent completed{context};
    const clef::UserEvent failed{context};
    completed.complete();
    failed.fail();
    CHECK_THAT(refusal(ErrorCode::invalid_operation, [&] { completed.fail(); }), contains("already completed"));
    CHECK_THAT(refusal(ErrorCode::invalid_operation, [&] { failed.complete(); }), contains("already failed"));
}

TEST_CASE_METHOD(MemoryRules, "a driver that breaks when an out-of-order queue's user event fails is spared that") {
    if (!driver_is("Intel(R)") || !clef::has(device.type(), clef::DeviceType::cpu)) {
        clef_test::skip_unsupported("only Intel's CPU runtime needs the check");
    }
    const clef::Queue any_order{context, device, clef::CommandQueueProperties::out_of_order_exec_mode_enable};
    const Buffer<int> x{context, {0}};
    const clef::UserEvent gate{context};
    const clef::Event first = any_order.async(gate).fill(x, 1);
    const clef::Event second = any_order.async(first, gate).fill(x, 2);
    CHECK_THAT(refusal(ErrorCode::invalid_operation, [&] { gate.fail(); }), contains("complete() it"));
    gate.complete();
    second.wait();
    CHECK(queue.read(x) == Ints{2});
}

} // namespace memory_rules_test
