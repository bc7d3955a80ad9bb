// New memory holds zeros, and never what an earlier object left there.
#include "real/extension_fixture.hpp"

#include <clef/ext/usm.hpp>
#include <clef/pinned.hpp>
#include <clef/pool.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

namespace new_memory_test {

using clef::MemFlags;
using Fixture = clef_test::ExtensionFixture;
using Bytes = std::vector<cl_uchar>;

template <class Range>
bool is_zero(const Range& range) {
    return std::all_of(range.begin(), range.end(), [](auto element) { return element == 0; });
}

/// Checks what `make(count)` gives, and dirties it for the next object that gets its memory.
template <class Make>
void check_zeros(const clef::Queue& queue, Make make) {
    for (const std::size_t count : {3U, 256U, 4097U, 262'144U}) {
        for (int round = 0; round < 3; ++round) {
            const auto memory = make(count);
            CHECK(is_zero(queue.read(memory)));
            queue.fill(memory, 77);
            queue.finish();
        }
    }
}

TEST_CASE_METHOD(Fixture, "a new buffer holds zeros, and has the flags that it was given") {
    check_zeros(queue, [&](std::size_t count) { return clef::Buffer<cl_uchar>{context, count}; });
    check_zeros(queue, [&](std::size_t count) { return clef::Buffer<int>::try_create(context, count).value(); });
    for (const MemFlags flags : {MemFlags::read_only, MemFlags::host_no_access, MemFlags::alloc_host_ptr}) {
        const clef::Buffer<int> target{context, 100, clef::uninitialized};
        queue.fill(target, 77);
        const clef::Buffer<int> fresh{context, 100, flags};
        queue.copy(fresh, target);
        CHECK(is_zero(queue.read(target)));
        CHECK_FALSE(has(fresh.flags(), MemFlags::copy_host_ptr));
    }
}

TEST_CASE_METHOD(Fixture, "zeroing doesn't wait for the program's queues, or inside a callback") {
    const clef::UserEvent gate{context};
    const clef::Event held = queue.async(gate).marker();
    const clef::Buffer<int> beside{context, 1000};
    const auto made = std::make_shared<clef::Buffer<int>>();
    const auto is_made = std::make_shared<std::atomic<bool>>();
    held.on_complete([made, is_made, owner = context] {
        *made = clef::Buffer<int>{owner, 1000};
        *is_made = true;
    });
    gate.complete();
    REQUIRE(clef_test::eventually([&] { return is_made->load(); }));
    CHECK(is_zero(queue.read(beside)));
    CHECK(is_zero(queue.read(*made)));
}

TEST_CASE_METHOD(Fixture, "a new image of any format or kind holds zeros") {
    const auto check = [&](clef::ImageFormat format, const clef::ImageDesc& desc) {
        CAPTURE(clef::to_string(format.image_channel_order), clef::to_string(format.image_channel_data_type),
                clef::to_string(desc.image_type));
        for (int round = 0; round < 2; ++round) {
            const clef::Image image{context, format, desc};
            const Bytes pixels = queue.read<cl_uchar>(image);
            CHECK(is_zero(pixels));
            queue.write(image, Bytes(pixels.size(), 77));
        }
    };
    for (const auto format : context.supported_image_formats(clef::MemObjectType::image2d, MemFlags::read_write)) {
        check(format, clef::image_2d(16, 3));
    }
    const clef::ImageFormat rgba{clef::ChannelOrder::rgba, clef::ChannelType::unsigned_int8};
    for (const clef::ImageDesc& desc :
         {clef::image_1d(9), clef::image_1d_array(9, 3), clef::image_2d_array(9, 3, 2), clef::image_3d(9, 3, 2)}) {
        check(rgba, desc);
    }
    if (driver_is(clef_test::nvidia_580)) {
        // It gets its zeros from a buffer, in two parts.
        check(rgba, clef::image_3d(259, 131, 130));
    }
}

TEST_CASE_METHOD(Fixture, "a pool's loans and pinned arrays hold zeros") {
    const clef::BufferPool pool{queue, 1 << 18};
    check_zeros(queue, [&](std::size_t count) { return pool.acquire<int>(count); });
    CHECK(pool.acquire<int>(5, clef::uninitialized).size() == 5);
    for (int round = 0; round < 3; ++round) {
        clef::PinnedArray<int> pinned{context, 1000};
        CHECK(is_zero(pinned));
        std::fill(pinned.begin(), pinned.end(), 77);
    }
}

TEST_CASE_METHOD(Fixture, "new shared virtual memory holds zeros") {
    const auto abilities = device.try_get<clef::DeviceInfo::svm_capabilities>().value_or({});
    if (!has(abilities, clef::DeviceSvmCapabilities::coarse_grain_buffer)) {
        clef_test::skip_unsupported("SVM");
    }
    check_zeros(queue, [&](std::size_t count) { return clef::Svm<cl_uchar>{queue, count}; });
    if (has(abilities, clef::DeviceSvmCapabilities::fine_grain_buffer)) {
        check_zeros(queue, [&](std::size_t count) {
            return clef::Svm<int>{queue, count, clef::SvmMemFlags::svm_fine_grain_buffer};
        });
    }
}

TEST_CASE_METHOD(Fixture, "new unified shared memory holds zeros") {
    using clef::UsmKind;
    needs_extension("cl_intel_unified_shared_memory", [&] { clef::Usm<int>{queue, 1, UsmKind::host}; });
    for (const UsmKind kind : {UsmKind::host, UsmKind::device, UsmKind::shared}) {
        check_zeros(queue, [&](std::size_t count) { return clef::Usm<cl_uchar>{queue, count, kind}; });
    }
}

} // namespace new_memory_test
