// Shared memory outlives the commands and mappings that use it, and is refused once it has been freed.
#include "real/extension_fixture.hpp"

#include <clef/ext/command_buffer.hpp>
#include <clef/ext/usm.hpp>

#include <optional>
#include <vector>

namespace shared_lifetime_test {

using clef_test::contains;
using clef_test::refusal;

struct Fixture : clef_test::ExtensionFixture {
    /// So large that freeing it gives its pages back to the system, and a later use crashes.
    static constexpr std::size_t count = std::size_t{9} << 20;

    clef::Kernel last = clef::Program::build(context, R"(
        kernel void last(global const int* in, uint at, global int* out) { *out = in[at]; })")
                            .kernel("last");
    clef::Buffer<int> out{context, 1};

    void needs_svm(clef::DeviceSvmCapabilities kind = clef::DeviceSvmCapabilities::coarse_grain_buffer) const {
        if (!has(device.try_get<clef::DeviceInfo::svm_capabilities>().value_or({}), kind)) {
            clef_test::skip_unsupported(clef::to_string(kind));
        }
    }

    /// Has `drop` end the memory while a launch on another queue still needs it.
    template <class Memory, class Drop>
    void check_outlives_launch(Memory memory, Drop drop) const {
        const clef::Queue other{context, device};
        const clef::UserEvent gate{context};
        queue.fill(memory, 42);
        queue.finish();
        const clef::Event read = other.async(gate).launch(last, 1, memory, cl_uint{count - 1}, out);
        drop(std::move(memory));
        // The memory's own queue isn't held up.
        queue.finish();
        CHECK(clef_test::is_pending(read));
        gate.complete();
        CHECK(other.read_one(out) == 42);
    }

    template <class Memory>
    void check_refused_once_freed(Memory memory, const Memory& replacement) {
        const auto part = memory.slice(1);
        last.set_args(memory, 0U, out);
        {
            const Memory moved = std::move(memory);
            queue.launch(last, 1);
        }
        CHECK_THAT(refusal([&] { queue.launch(last, 1); }), contains("has been destroyed"));
        CHECK_THAT(refusal([&] { queue.launch(last, 1, part, 0U, out); }), contains("has been freed"));
        // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
        CHECK_THAT(refusal([&] { queue.launch(last, 1, memory, 0U, out); }), contains("moved from"));
        CHECK_THAT(refusal([&] { queue.fill(part, 1); }), contains("has been freed"));
        CHECK_THAT(refusal([&] { static_cast<void>(queue.read(part)); }), contains("has been freed"));
        last.set_args(replacement, 0U, out);
        queue.launch(last, 1);
    }
};

TEST_CASE_METHOD(Fixture, "SVM outlives a launch on another queue") {
    needs_svm();
    check_outlives_launch(clef::Svm<int>{queue, count},
                          [](clef::Svm<int>&& memory) { auto ended = std::move(memory); });
    check_outlives_launch(clef::Svm<int>{queue, count},
                          [&](clef::Svm<int>&& memory) { queue.free(std::move(memory)); });
}

TEST_CASE_METHOD(Fixture, "SVM outlives its mapping") {
    needs_svm();
    std::optional<clef::Svm<int>> memory{std::in_place, queue, count};
    queue.fill(*memory, 42);
    const clef::Mapping<int> mapping = queue.map(*memory);
    memory.reset();
    queue.finish();
    CHECK(mapping[count - 1] == 42);
}

TEST_CASE_METHOD(Fixture, "SVM that has been freed is refused") {
    needs_svm();
    check_refused_once_freed(clef::Svm<int>{queue, 8}, clef::Svm<int>{queue, 8});
}

TEST_CASE_METHOD(Fixture, "the slice of a container that has moved its elements is refused") {
    needs_svm(clef::DeviceSvmCapabilities::fine_grain_buffer);
    std::vector<int, clef::SvmAllocator<int>> numbers(4, 7, clef::SvmAllocator<int>{queue});
    const clef::SvmSlice before{numbers};
    numbers.resize(4000);
    CHECK_THAT(refusal([&] { queue.launch(last, 1, before, 3U, out); }), contains("has been freed"));
    queue.launch(last, 1, clef::SvmSlice{numbers}, 3U, out);
    CHECK(queue.read_one(out) == 7);
}

TEST_CASE_METHOD(Fixture, "a command buffer whose SVM has been freed is refused") {
    needs_svm();
    needs_extension("cl_khr_command_buffer", [&] { clef::CommandBuffer{queue}; });
    const clef::CommandBuffer commands{queue};
    {
        const clef::Svm<int> memory{queue, 8};
        commands.launch(last, 1, memory, 0U, out);
        commands.finalize();
    }
    CHECK_THAT(refusal([&] { commands.enqueue(); }), contains("has been freed"));
}

TEST_CASE_METHOD(Fixture, "USM outlives a launch on another queue, and is refused once it has been freed") {
    using clef::UsmKind;
    needs_extension("cl_intel_unified_shared_memory", [&] { clef::Usm<int>{queue, 1, UsmKind::host}; });
    check_outlives_launch(clef::Usm<int>{queue, count, UsmKind::device},
                          [](clef::Usm<int>&& memory) { auto ended = std::move(memory); });
    check_refused_once_freed(clef::Usm<int>{queue, 8, UsmKind::shared}, clef::Usm<int>{queue, 8, UsmKind::shared});
}

} // namespace shared_lifetime_test
