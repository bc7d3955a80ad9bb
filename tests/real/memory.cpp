// Buffers beyond plain transfers, shared virtual memory and pipes.
#include "real/feature_fixture.hpp"

#include <array>
#include <atomic>
#include <memory>
#include <span>

namespace memory_test {

using clef::Buffer;
using clef::CommandType;
using clef::MemFlags;
using clef::Svm;
using clef_test::contains;
using clef_test::counting;
using clef_test::FeatureFixture;
using clef_test::refusal;
using Ints = std::vector<int>;

constexpr const char* source = R"(
    kernel void increment(global int* numbers) { numbers[get_global_id(0)] += 1; }
    kernel void follow(global const ulong* address) { *(global int*)*address = 42; })";

TEST_CASE_METHOD(FeatureFixture, "a buffer wraps host memory, and says when it has done with it") {
    Ints host = counting(4);
    const auto is_gone = std::make_shared<std::atomic<bool>>();
    {
        const auto buffer = Buffer<int>::wrap(context, host);
        buffer.on_destroy([is_gone] { *is_gone = true; });
        CHECK(clef::has(buffer.flags(), MemFlags::use_host_ptr));
        queue.fill(buffer.slice(1, 2), 9);
        const auto mapping = queue.map(buffer);
        CHECK(mapping.data() == host.data());
        CHECK(host == Ints{0, 9, 9, 3});
        CHECK_FALSE(is_gone->load());
    }
    queue.finish();
    CHECK(clef_test::eventually([&] { return is_gone->load() && is_gone.use_count() == 1; }));
}

TEST_CASE_METHOD(FeatureFixture, "a buffer keeps its flags, and takes an empty property list on any platform") {
    const Buffer<int> buffer{context, counting(3), MemFlags::read_only, clef::MemProperties{}};
    CHECK(buffer.flags() == (MemFlags::read_only | MemFlags::copy_host_ptr));
    CHECK(queue.read(buffer) == counting(3));
}

TEST_CASE_METHOD(FeatureFixture, "sub-buffers, nested or reinterpreted, share their parent's elements") {
    const std::size_t step = device.mem_base_addr_align() / 8 / sizeof(int);
    const Buffer<int> whole{context, counting(3 * step)};
    const Buffer<int> inner = whole.sub_buffer(step, 2 * step).sub_buffer(step, 2);
    CHECK(inner.offset() == 2 * step * sizeof(int));
    CHECK(inner.associated_memobject() == whole);
    CHECK(inner.reinterpret<cl_short>().size() == 4);

    queue.launch(clef::Program::build(context, source).kernel("increment"), 2, inner);
    Ints expected = counting(3 * step);
    ++expected[2 * step];
    ++expected[2 * step + 1];
    CHECK(queue.read(whole) == expected);

    CHECK_THAT(refusal([&] { return whole.sub_buffer(step, 3 * step); }), contains("past the end"));
    CHECK_THAT(refusal([&] { return inner.reinterpret<cl_int4>(); }), contains("no whole number"));
}

TEST_CASE_METHOD(FeatureFixture, "rectangular transfers move a box of elements") {
    const Buffer<int> cube{context, counting(64)};
    const clef::Layout inside{{1, 2, 1}, 4, 16};
    const Ints box{25, 26, 29, 30, 41, 42, 45, 46};
    Ints host(8);

    SECTION("to the host") {
        gated(CommandType::read_buffer_rect, [&](const auto& on) {
            return on.read_rect(cube, inside, host, {}, {2, 2, 2});
        }).wait();
        CHECK(host == box);
    }
    SECTION("from a slice, into a host range with gaps") {
        queue.read_rect(cube.slice(7), {{1, 1}, 4}, host, {{1}, 4}, {2, 2});
        CHECK(host == Ints{0, 12, 13, 0, 0, 16, 17, 0});
    }
    SECTION("from the host") {
        const Buffer<int> target{context, host};
        gated(CommandType::write_buffer_rect, [&](const auto& on) {
            return on.write_rect(target, {{2}, 4}, box, {{0, 1}, 2}, {2, 2});
        }).wait();
        CHECK(queue.read(target) == Ints{0, 0, 29, 30, 0, 0, 41, 42});
    }
    SECTION("between buffers") {
        const Buffer<int> target{context, Ints(11)};
        gated(CommandType::copy_buffer_rect,
              [&](const auto& on) { return on.copy_rect(cube, inside, target.slice(3), {}, {2, 2, 2}); });
        CHECK(queue.read(target.slice(3)) == box);
    }
    SECTION("but not an empty one, or one that doesn't fit") {
        queue.read_rect(cube, inside, host, {}, {0, 2});
        CHECK_THAT(refusal([&] { queue.read_rect(cube, inside, host, {}, {2, 2, 4}); }), contains("in a buffer"));
        CHECK_THAT(refusal([&] { queue.read_rect(cube, {{}, 4}, host, {}, {3, 3}); }), contains("in a host range"));
        CHECK_THAT(refusal([&] { queue.read_rect(cube, {{}, 1}, host, {}, {2, 2}); }), contains("too small"));
        CHECK_THAT(refusal([&] { queue.read_rect(cube, {{0, SIZE_MAX / 2}, 4}, host, {}, {1}); }),
                   contains("past the end"));
        CHECK(host == Ints(8));
    }
}

TEST_CASE_METHOD(FeatureFixture, "each plain buffer command waits for its list") {
    const Buffer<int> first{context, 3};
    const Buffer<int> second{context, 3};
    Ints host = counting(3);
    gated(CommandType::write_buffer, [&](const auto& on) { return on.write(first, host); }).wait();
    gated(CommandType::fill_buffer, [&](const auto& on) { return on.fill(first.slice(2), 7); });
    gated(CommandType::copy_buffer, [&](const auto& on) { return on.copy(first, second); });
    gated(CommandType::read_buffer, [&](const auto& on) { return on.read(second, host); }).wait();
    CHECK(host == Ints{0, 1, 7});
}

TEST_CASE_METHOD(FeatureFixture, "migration keeps the contents") {
    const Buffer<int> first{context, counting(3)};
    const Buffer<float> second{context, {1.0F, 2.0F}};
    queue.migrate(clef::List<cl_mem>{});
    queue.migrate({first, second});
    gated(driver_is(clef_test::nvidia_580) ? CommandType::marker : CommandType::migrate_mem_objects,
          [&](const auto& on) { return on.migrate(first, clef::MemMigrationFlags::host); });
    CHECK(queue.read(first) == counting(3));
    CHECK(queue.read(second) == std::vector{1.0F, 2.0F});
}

TEST_CASE_METHOD(FeatureFixture, "a sub-buffer keeps its contents on its way to the host and back") {
    const Buffer<int> part = Buffer<int>{context, 8}.sub_buffer(0, 2);
    queue.fill(part, 7);
    queue.migrate(part, clef::MemMigrationFlags::host);
    queue.migrate(part);
    CHECK(queue.read(part) == Ints{7, 7});
}

TEST_CASE_METHOD(FeatureFixture, "a mapping is a range, and what is written to it reaches the buffer") {
    const Buffer<int> buffer{context, counting(4)};
    SECTION("at its end") {
        const auto mapping = queue.map(buffer.slice(1, 2));
        CHECK(Ints(mapping.begin(), mapping.end()) == Ints{1, 2});
        std::span<int>{mapping}.back() = 9;
    }
    SECTION("when another is assigned to it") {
        auto mapping = queue.map(buffer.slice(2, 1), clef::MapFlags::write_invalidate_region);
        mapping[0] = 9;
        mapping = queue.map(buffer.slice(4));
        CHECK(mapping.empty());
    }
    SECTION("on unmap()") {
        auto mapping = queue.map(buffer);
        mapping[2] = 9;
        mapping.unmap();
        CHECK(mapping.empty());
    }
    SECTION("through async()") {
        auto mapping = gated(CommandType::map_buffer, [&](const auto& on) { return on.map(buffer); }).get();
        mapping[2] = 9;
        gated(CommandType::unmap_mem_object, [&](const auto& on) { return on.unmap(std::move(mapping)); });
    }
    SECTION("and one that is never fetched is undone") {
        static_cast<void>(queue.async().map(buffer));
        queue.fill(buffer.slice(2, 1), 9);
    }
    CHECK(queue.read(buffer) == Ints{0, 1, 9, 3});
    CHECK(buffer.map_count() == 0);
}

struct SharedMemory : FeatureFixture {
    using Ability = clef::DeviceSvmCapabilities;

    [[nodiscard]] bool can(Ability ability) const {
        return is_at_least(2, 0) && clef::has(device.svm_capabilities(), ability);
    }
    void needs_svm() const {
        clef_test::needs(can(Ability::coarse_grain_buffer), "SVM", [&] { return Svm<int>{queue, 1}; });
    }
    [[nodiscard]] clef::Kernel kernel(const char* name) const {
        return clef::Program::build(context, source).kernel(name);
    }
};

TEST_CASE_METHOD(SharedMemory, "shared memory takes every command") {
    needs_svm();
    Svm<int> memory{queue, 6};
    Ints host = counting(6);
    gated(CommandType::svm_memcpy, [&](const auto& on) { return on.write(memory, host); }).wait();
    gated(CommandType::svm_memfill, [&](const auto& on) { return on.fill(memory.slice(1, 1), 7); });
    gated(CommandType::svm_memcpy, [&](const auto& on) { return on.copy(memory.slice(0, 2), memory.slice(4)); });
    auto mapping = gated(CommandType::svm_map, [&](const auto& on) { return on.map(memory.slice(2, 1)); }).get();
    CHECK(mapping[0] == 2);
    mapping[0] = 9;
    gated(CommandType::svm_unmap, [&](const auto& on) { return on.unmap(std::move(mapping)); });
    queue.map(memory)[3] = 8;
    gated(CommandType::svm_memcpy, [&](const auto& on) { return on.read(memory, host); }).wait();
    CHECK(host == Ints{0, 7, 9, 8, 0, 7});

    CHECK_THAT(refusal([&] { queue.write(memory, counting(7)); }), contains("past the end"));
    CHECK_THAT(refusal([&] { queue.copy(memory, memory.slice(1)); }), contains("past the end"));
    gated(CommandType::svm_free, [&](const auto& on) { return on.free(std::move(memory)); });
}

TEST_CASE_METHOD(SharedMemory, "shared memory migrates") {
    needs_svm();
    const Svm<int> memory{queue, 4};
    clef_test::needs(is_at_least(2, 1), "OpenCL 2.1", [&] { queue.migrate(memory); });
    queue.write(memory, counting(4));
    queue.migrate(memory);
    queue.async().migrate(memory, clef::MemMigrationFlags::host).wait();
    CHECK(queue.read(memory) == counting(4));
}

TEST_CASE_METHOD(SharedMemory, "an impossible shared allocation says why") {
    needs_svm();
    CHECK_THAT(Svm<int>::try_create(queue, 0).error().what(), contains("size 0"));
    CHECK_THAT(Svm<int>::try_create(queue, SIZE_MAX / 2).error().what(), contains("overflows"));
    CHECK_THAT(Svm<int>::try_create(queue, SIZE_MAX / 8).error().what(), contains("max_mem_alloc_size"));
}

TEST_CASE_METHOD(SharedMemory, "a kernel reaches shared memory as an argument, and through exec info") {
    needs_svm();
    const Svm<int> memory{queue, 3};
    queue.write(memory, counting(3));
    const auto program = clef::Program::build(context, source);
    queue.launch(program.kernel<Svm<int>>("increment"), 3, memory);
    queue.launch(program.kernel("increment"), 1, memory.slice(2));

    const Buffer<cl_ulong> address{context, {cl_ulong{reinterpret_cast<std::uintptr_t>(memory.data())}}};
    clef::Kernel follow = program.kernel("follow");
    follow.set_exec_info(clef::KernelExecInfo::svm_ptrs, std::array{memory.data()});
    queue.launch(follow, 1, address);
    CHECK(queue.read(memory) == Ints{42, 2, 4});
}

TEST_CASE_METHOD(SharedMemory, "shared memory that is dropped outlives its pending commands") {
    needs_svm();
    // So large that freeing it unmaps it, and a late command would crash.
    constexpr std::size_t count = 9 << 20;
    const auto order = device.queue_properties() & clef::CommandQueueProperties::out_of_order_exec_mode_enable;
    const clef::Queue own{context, GENERATE_COPY(clef::CommandQueueProperties{}, order)};
    const clef::UserEvent gate{context};
    const Svm<int> result{queue, 2};
    {
        const Svm<int> doomed{own, count};
        const auto tail = doomed.slice(count - 2);
        static_cast<void>(own.async(own.async(gate).fill(tail, 5)).copy(tail, result));
    }
    gate.complete();
    own.finish();
    CHECK(queue.read(result) == Ints{5, 5});
}

TEST_CASE_METHOD(SharedMemory, "a vector lives in fine-grained shared memory") {
    const clef::SvmAllocator<int> allocator{queue};
    clef_test::needs(can(Ability::fine_grain_buffer), "fine-grained SVM", [&] { return allocator.allocate(1); });
    std::vector<int, clef::SvmAllocator<int>> numbers({0, 1}, allocator);
    numbers.push_back(2);
    queue.launch(kernel("increment"), 3, clef::SvmSlice{numbers});
    queue.finish();
    CHECK(Ints(numbers.begin(), numbers.end()) == Ints{1, 2, 3});
}

TEST_CASE_METHOD(SharedMemory, "with system SVM, a kernel takes any host memory") {
    if (!can(Ability::fine_grain_system)) {
        clef_test::skip_unsupported("system SVM");
    }
    Ints numbers = counting(3);
    clef::Kernel increment = kernel("increment");
    increment.set_exec_info(clef::KernelExecInfo::svm_fine_grain_system, true);
    queue.launch(increment, 3, clef::SvmSlice<int>::from_pointer(context, numbers.data(), 3));
    queue.finish();
    CHECK(numbers == Ints{1, 2, 3});
}

TEST_CASE_METHOD(FeatureFixture, "a pipe carries packets from one kernel to another") {
    const bool has_pipes = is_at_least(3, 0) ? device.pipe_support() : is_at_least(2, 0);
    clef_test::needs(has_pipes, "pipes", [&] { return clef::Pipe<int>{context, 4}; });
    const clef::Pipe<int> pipe{context, 4};
    CHECK(pipe.packet_size() == sizeof(int));
    CHECK(pipe.max_packets() == 4);
    CHECK(pipe.type() == clef::MemObjectType::pipe);
    CHECK_FALSE(clef::Pipe<int>::try_create(context, 0).has_value());

    const auto program = clef::Program::build(context, R"(
        kernel void produce(write_only pipe int out) { for (int i = 1; i < 4; ++i) { write_pipe(out, &i); } }
        kernel void consume(read_only pipe int in, global int* got) { while (read_pipe(in, got) == 0) { ++got; } })",
                                              is_at_least(3, 0) ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
    const Buffer<int> got{context, Ints(4)};
    queue.launch(program.kernel("produce"), 1, pipe);
    queue.launch(program.kernel("consume"), 1, pipe, got);
    CHECK(queue.read(got) == Ints{1, 2, 3, 0});
    CHECK_THAT(refusal([&] { queue.launch(program.kernel("produce"), 1, got); }), contains("Buffer"));
}

} // namespace memory_test
