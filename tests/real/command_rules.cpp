// What commands promise on every driver: when they end, what they wait for, what they borrow and what they refuse.
#include "real/extension_fixture.hpp"

#include <clef/ext/command_buffer.hpp>
#include <clef/ext/device_address.hpp>
#include <clef/ext/usm.hpp>
#include <clef/staging.hpp>

#include <array>
#include <optional>
#include <span>

namespace command_rules_test {

using clef::Buffer;
using clef::Event;
using clef::Image;
using clef::MemFlags;
using clef::Queue;
using clef_test::contains;
using clef_test::counting;
using clef_test::error_of;
using clef_test::is_pending;
using clef_test::refusal;
using Ints = std::vector<int>;

constexpr clef::ImageFormat one_int{clef::ChannelOrder::r, clef::ChannelType::signed_int32};

struct Rules : clef_test::ExtensionFixture {
    [[nodiscard]] Queue out_of_order_queue() const {
        constexpr auto flag = clef::CommandQueueProperties::out_of_order_exec_mode_enable;
        if (!clef::has(device.queue_properties(), flag)) {
            clef_test::skip_unsupported("out-of-order queues");
        }
        return Queue{context, device, flag};
    }

    /// How often `read(another queue)` misses the number that `write(range)` has just written.
    template <class Write, class Read>
    [[nodiscard]] int stale_reads(Write write, Read read) const {
        const Queue reader{context, device};
        int stale = 0;
        for (int round = 1; round <= 100; ++round) {
            write(Ints{round});
            stale += read(reader) != Ints{round} ? 1 : 0;
            queue.finish();
        }
        return stale;
    }
};

TEST_CASE_METHOD(Rules, "another queue sees a blocking write as soon as it returns") {
    const Buffer<int> x{context, {0}};
    const auto read_x = [&](const Queue& reader) { return reader.read(x); };
    CHECK(stale_reads([&](const Ints& host) { queue.write(x, host); }, read_x) == 0);
    CHECK(stale_reads([&](const Ints& host) { queue.write_rect(x, {}, host, {}, {1}); }, read_x) == 0);
    const clef::Staging staging{queue};
    CHECK(stale_reads([&](const Ints& host) { staging.write(x, host); }, read_x) == 0);

    const Image image{context, one_int, clef::image_2d(1, 1)};
    CHECK(stale_reads([&](const Ints& host) { queue.write(image, host); },
                      [&](const Queue& reader) { return reader.read<int>(image); }) == 0);

    const auto check_shared = [&](const auto& memory) {
        CHECK(stale_reads([&](const Ints& host) { queue.write(memory, host); },
                          [&](const Queue& reader) { return reader.read(memory); }) == 0);
    };
    if (is_at_least(2, 0) && device.svm_capabilities() != clef::DeviceSvmCapabilities{}) {
        check_shared(clef::Svm<int>{queue, 1});
    }
    if (device.has_extension("cl_intel_unified_shared_memory")) {
        check_shared(clef::Usm<int>{queue, 1, clef::UsmKind::device});
    }
}

TEST_CASE_METHOD(Rules, "a stored async() keeps the events and the queue that it was given") {
    const Buffer<int> x{context, {0}};
    const clef::UserEvent gate{context};
    const cl_uint alone = gate.reference_count();
    {
        Event last = gate;
        Queue borrowed{context, device};
        auto after = borrowed.async(last);
        last = Event{};
        REQUIRE(gate.reference_count() == alone + 1);
        const auto copy = after;
        after = queue.async(gate);
        CHECK(gate.reference_count() == alone + 2);

        borrowed = Queue{};
        const Event held = copy.fill(x, 1);
        CHECK(is_pending(held));
        gate.complete();
        held.wait();
    }
    CHECK(clef_test::eventually([&] { return gate.reference_count() == alone; }));

    Event last = queue.async().fill(x, 1);
    const auto after = queue.async(last);
    for (int round = 2; round <= 20; ++round) {
        last = after.fill(x, round);
        last.wait();
    }
    CHECK(queue.read(x) == Ints{20});
}

TEST_CASE_METHOD(Rules, "a stored async() reads its optional at each command") {
    const Buffer<int> x{context, {0}};
    const clef::UserEvent gate{context};
    std::optional<Event> last;
    const auto after = queue.async(last);
    last = gate;
    const Event held = after.fill(x, 1);
    CHECK(is_pending(held));
    gate.complete();
    last = held;
    last.reset();
    after.fill(x, 2).wait();
    CHECK(queue.read(x) == Ints{2});
}

TEST_CASE_METHOD(Rules, "a region of a temporary image keeps it") {
    const Image image{context, one_int, clef::image_2d(2, 2), counting(4)};
    const cl_uint alone = image.reference_count();
    {
        [[maybe_unused]] const clef::ImageRegion region = Image{image};
        REQUIRE(image.reference_count() == alone + 1);
    }
    CHECK(image.reference_count() == alone);
    const clef::ImageRegion region = Image{context, one_int, clef::image_2d(2, 2), counting(4)};
    CHECK(queue.read<int>(region) == counting(4));
}

TEST_CASE_METHOD(Rules, "a pending mapping is handed over once") {
    const Buffer<int> x{context, {7}};
    auto pending = queue.async().map(x);
    CHECK(pending.get()[0] == 7);
    CHECK_THROWS_WITH(pending.get(), contains("already"));
}

TEST_CASE_METHOD(Rules, "a box stays within its rows and slices") {
    const Buffer<int> matrix{context, counting(64)};
    Ints tile(8);
    const auto read = [&](const clef::Layout& layout, const clef::Extent& box) {
        tile.assign(8, 0);
        queue.read_rect(matrix, layout, tile, {}, box);
        return tile;
    };
    CHECK_THROWS_WITH(read({{2, 1}}, {2, 2}), contains("columns 2 to 3") && contains("row_pitch"));
    CHECK_THROWS_WITH(read({{7, 1}, 8}, {2, 2}), contains("columns 7 to 8") && contains("rows of 8"));
    CHECK_THROWS_WITH(read({{7, 0}, 8}, {2, 2}), contains("columns 7 to 8"));
    CHECK_THROWS_WITH(read({{1, 1, 1}, 4}, {2, 2, 2}), contains("rows 1 to 2") && contains("slice_pitch"));
    CHECK_THROWS_WITH(read({{0, 3}, 4, 16}, {2, 2, 2}), contains("rows 3 to 4"));
    CHECK_THROWS_WITH(queue.write_rect(matrix, {}, tile, {{2, 1}}, {2, 2}), contains("in a host range"));
    CHECK_THROWS_WITH(queue.copy_rect(matrix, {}, matrix, {{7, 4}, 8}, {2, 2}), contains("copying to a buffer"));

    // The last column and row, a plain offset in place of a column or a row, and a slice pitch for a single slice.
    CHECK(read({{2, 2, 1}, 4, 16}, {2, 2, 2}) == Ints{26, 27, 30, 31, 42, 43, 46, 47});
    CHECK(read({{1}}, {2, 2}) == Ints{1, 2, 3, 4, 0, 0, 0, 0});
    CHECK(read({{10}, 8}, {2, 2}) == Ints{10, 11, 18, 19, 0, 0, 0, 0});
    CHECK(read({{0, 1}, 4}, {2, 2, 2}) == Ints{4, 5, 8, 9, 12, 13, 16, 17});
    CHECK(read({{0, 0, 1}, 3, 7}, {2, 2}) == Ints{7, 8, 10, 11, 0, 0, 0, 0});
}

TEST_CASE_METHOD(Rules, "a slice pitch that is no whole number of rows works, or is refused") {
    const clef::Layout odd{{}, 3, 7};
    const Buffer<int> matrix{context, counting(64)};
    const Buffer<int> tile{context, 8};
    const auto check = [&](bool is_refused, auto fill_tile) {
        queue.fill(tile, 0);
        if (is_refused) {
            CHECK_THROWS_WITH(fill_tile(), contains("slice_pitch of 7 is no multiple"));
        } else {
            fill_tile();
            CHECK(queue.read(tile) == Ints{0, 1, 3, 4, 7, 8, 10, 11});
        }
    };
    const bool refuses_all = driver_is("Portable Computing Language") || driver_is("NVIDIA");
    check(refuses_all, [&] { queue.write_rect(tile, {}, counting(64), odd, {2, 2, 2}); });
    check(refuses_all, [&] {
        Ints host(8);
        queue.read_rect(matrix, odd, host, {}, {2, 2, 2});
        queue.write(tile, host);
    });
    check(refuses_all || driver_is("rusticl"), [&] { queue.copy_rect(matrix, odd, tile, {}, {2, 2, 2}); });
}

TEST_CASE_METHOD(Rules, "an image's pixels may start anywhere in a host range") {
    const Image image{context, one_int, clef::image_2d(2, 2)};
    queue.write(image, counting(8), {{1, 1}, 2});
    CHECK(queue.read<int>(image) == Ints{3, 4, 5, 6});
    Ints host(8);
    queue.read(image, host, {{2, 0}, 3});
    CHECK(host == Ints{0, 0, 3, 4, 0, 5, 6, 0});
}

TEST_CASE_METHOD(Rules, "a new image's pitches must hold its rows and slices") {
    const auto refused = [&](std::size_t row_pitch, std::size_t slice_pitch) {
        clef::ImageDesc desc = clef::image_3d(2, 2, 2);
        desc.image_row_pitch = row_pitch;
        desc.image_slice_pitch = slice_pitch;
        return std::string{error_of([&] { return Image{context, one_int, desc, counting(64)}; }).what()};
    };
    CHECK_THAT(refused(4, 0), contains("rows of 8 bytes"));
    CHECK_THAT(refused(8, 8), contains("slices of 16 bytes"));
    CHECK_THAT(refused(12, 28), contains("no multiple"));
}

TEST_CASE_METHOD(Rules, "wrapped memory that is misaligned for a vector parameter works, or is refused") {
    const auto program = clef::Program::build(context, R"(
        kernel void wide(global float8* p) { size_t i = get_global_id(0); p[i] = p[i] * p[i] + 1; }
        kernel void narrow(global float2* p) { p[get_global_id(0)] += 1; })");
    struct alignas(64) {
        std::array<float, 80> numbers{};
    } host;
    const auto from = [&](std::size_t offset) {
        return Buffer<float>::wrap(context, std::span{host.numbers}.subspan(offset, 64));
    };
    const clef::Kernel wide = program.kernel("wide");
    const auto result = [&](const clef::Kernel& kernel, std::size_t items, const Buffer<float>& buffer) {
        queue.fill(buffer, 0);
        queue.launch(kernel, items, buffer);
        return queue.read(buffer);
    };
    const std::vector<float> ones(64, 1.0F);
    CHECK(result(wide, 8, from(8)) == ones);
    CHECK(result(program.kernel("narrow"), 32, from(2)) == ones);
    if (driver_is("Portable Computing Language")) {
        CHECK(result(program.kernel("narrow"), 32, from(1)) == ones);
        CHECK_THROWS_WITH(result(wide, 8, from(4)), contains("multiple of 32") && contains("vload"));
        CHECK_THROWS_WITH(queue.launch(wide, 8, from(4).reinterpret<cl_float8>()), contains("multiple of 32"));
    } else {
        CHECK(result(wide, 8, from(4)) == ones);
    }
    // The fill before a refused launch may still be writing to `host`.
    queue.finish();
}

TEST_CASE_METHOD(Rules, "on PoCL, an address that is misaligned for a vector parameter is refused") {
    if (!driver_is("Portable Computing Language")) {
        clef_test::skip_unsupported("only PoCL needs the check");
    }
    const clef::Kernel wide =
        clef::Program::build(context, "kernel void wide(global int4* p) { *p += 1; }").kernel("wide");
    const clef::Svm<int> shared{queue, 8};
    queue.fill(shared, 0);
    queue.launch(wide, 1, shared.slice(4));
    CHECK_THROWS_WITH(queue.launch(wide, 1, shared.slice(1)), contains("4 bytes past a multiple of 16"));
    CHECK(queue.read(shared) == Ints{0, 0, 0, 0, 1, 1, 1, 1});
    if (device.has_extension("cl_intel_unified_shared_memory")) {
        const clef::Usm<int> unified{queue, 8, clef::UsmKind::device};
        CHECK_THROWS_WITH(queue.launch(wide, 1, unified.slice(2)), contains("8 bytes past a multiple of 16"));
    }
    if (device.has_extension("cl_ext_buffer_device_address")) {
        const Buffer<int> x{context, 8, MemFlags::read_write, clef::MemProperties{}.device_private_address_ext(true)};
        CHECK_THROWS_WITH(queue.launch(wide, 1, clef::DeviceAddress{x, device} + 3), contains("12 bytes past"));
    }
}

TEST_CASE_METHOD(Rules, "flags about host memory that contradict the call are named") {
    Ints host = counting(4);
    const clef::ImageDesc desc = clef::image_2d(2, 2);
    CHECK_THAT(refusal([&] { return Buffer<int>::wrap(context, host, MemFlags::alloc_host_ptr); }), contains("wrap()"));
    CHECK_THAT(refusal([&] { return Buffer<int>{context, host, MemFlags::use_host_ptr}; }), contains("wrap()"));
    CHECK_THAT(refusal([&] { return Image{context, one_int, desc, host, MemFlags::use_host_ptr}; }),
               contains("wrap()"));
}

TEST_CASE_METHOD(Rules, "in an out-of-order queue, an empty command waits for its list alone") {
    const Queue any_order = out_of_order_queue();
    if (skips_on(clef_test::oclgrind_21, "the order of an out-of-order queue")) {
        return;
    }
    const Buffer<int> x{context, {0, 0}};
    const clef::UserEvent gate{context};
    const clef::UserEvent own_gate{context};
    const Event blocked = any_order.async(gate).fill(x, 1);
    const Event unlisted = any_order.async().fill(x.slice(0, 0), 2);
    const Event listed = any_order.async(own_gate).fill(x.slice(0, 0), 2);
    any_order.flush();
    const auto ends = [](const Event& event) { return clef_test::eventually([&] { return !is_pending(event); }); };
    // NVIDIA's driver may run an out-of-order queue in order.
    const bool can_overtake = !driver_is(clef_test::nvidia_580);
    CHECK((!can_overtake || ends(unlisted)));
    CHECK(is_pending(listed));
    own_gate.complete();
    CHECK((!can_overtake || ends(listed)));
    CHECK(is_pending(blocked));
    gate.complete();
    any_order.finish();
    CHECK(queue.read(x) == Ints{1, 1});
}

TEST_CASE_METHOD(Rules, "in an out-of-order queue, a barrier or a marker comes after the earlier commands") {
    const Queue any_order = out_of_order_queue();
    const Buffer<int> first{context, {0}};
    const Buffer<int> second{context, {0}};
    any_order.fill(first, 7);
    any_order.barrier();
    any_order.async().copy(first, second).wait();
    CHECK(queue.read(second) == Ints{7});
    any_order.fill(first, 8);
    any_order.async().marker().wait();
    CHECK(queue.read(first) == Ints{8});
    if (driver_is(clef_test::oclgrind_21)) {
        const clef::UserEvent gate{context};
        CHECK_THROWS_WITH(any_order.async(gate).barrier(), contains("behind a user event"));
        const Event held = any_order.async(gate).fill(first, 9);
        CHECK_THROWS_WITH(any_order.barrier(), contains("behind a user event"));
        gate.complete();
    }
    any_order.finish();
}

TEST_CASE_METHOD(Rules, "from revision 0.9.8, each run of a command buffer waits for the one before") {
    needs_extension("cl_khr_command_buffer", [&] { return clef::CommandBuffer{queue}; });
    const Buffer<int> x{context, {0}};
    const clef::CommandBuffer commands{queue};
    if (commands.revision() < clef::Version{0, 9, 8}) {
        clef_test::skip_unsupported("revision 0.9.8 of cl_khr_command_buffer");
    }
    commands.fill(x, 1);
    commands.finalize();
    const Queue other{context, device};
    const clef::UserEvent gate{context};
    const Event first = commands.enqueue(queue.async(gate));
    const Event second = commands.enqueue(other.async());
    other.flush();
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
    CHECK(is_pending(second));
    gate.complete();
    Event::wait_all(first, second);
    CHECK(queue.read(x) == Ints{1});
}

TEST_CASE_METHOD(Rules, "the local size for a number of sub-groups gives that number") {
    if (!is_at_least(2, 1) || device.max_num_sub_groups() == 0) {
        clef_test::skip_unsupported("sub-groups");
    }
    const clef::Kernel kernel = axpy();
    const auto info = kernel.sub_group_info(device);
    const std::vector<std::size_t> local = info.local_size_for_sub_group_count(1);
    REQUIRE_FALSE(local.empty());
    CHECK(local[0] > 0);
    CHECK(info.sub_group_count_for_ndrange(local) == 1);
}

} // namespace command_rules_test
