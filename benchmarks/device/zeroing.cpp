// The price of zeroing: makes a buffer, runs a small kernel on it, waits for that and lets it go. The buffer is
// uninitialized, or filled by hand in C, or zeroed by Clef. A fill of a buffer that is kept shows what one fill takes.
#include "peers.hpp"

#include <clef/pool.hpp>

#include <cstdint>

namespace device_benchmark {

struct Zeroing : Peers {
    using Words = clef::Buffer<cl_uint>;

    clef::Kernel kernel = clef::Program::build(context, R"(
        kernel void touch(global uint* scratch, global uint* seen) { *seen |= *scratch; *scratch = 1; })")
                              .kernel("touch");
    Words seen{context, 1};
    clef::BufferPool pool{queue, std::size_t{1} << 30};

    Zeroing() {
        measure("one_fill", false, [this](const Words& kept) {
            fill_in_c(kept.raw(), kept.size_bytes());
            queue.finish();
        });
        measure("uninitialized", false,
                [this](const Words& kept) { touch({context, kept.size(), clef::uninitialized}); });
        measure("filled_in_c", true, [this](const Words& kept) {
            const Words scratch{context, kept.size(), clef::uninitialized};
            fill_in_c(scratch.raw(), kept.size_bytes());
            touch(scratch);
        });
        measure("zeroed", true, [this](const Words& kept) { touch({context, kept.size()}); });
        measure("pool_uninitialized", false,
                [this](const Words& kept) { touch(pool.acquire<cl_uint>(kept.size(), clef::uninitialized)); });
        measure("pool_zeroed", true, [this](const Words& kept) { touch(pool.acquire<cl_uint>(kept.size())); });
    }

    void fill_in_c(cl_mem buffer, std::size_t bytes) const {
        const cl_uint zero = 0;
        check(clEnqueueFillBuffer(queue.raw(), buffer, &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr));
    }

    void touch(const Words& scratch) const {
        queue.launch(kernel, 1, scratch, seen);
        queue.finish();
    }

    template <class Step>
    void measure(const std::string& name, bool gives_zeros, Step step) {
        const auto body = [=, this](benchmark::State& state) {
            const Words kept{context, static_cast<std::size_t>(state.range(0)) / sizeof(cl_uint)};
            queue.fill(seen, 0U);
            step(kept);
            for ([[maybe_unused]] auto iteration : state) {
                step(kept);
            }
            verify(!gives_zeros || queue.read_one(seen) == 0, name);
            pool.clear();
        };
        add("zeroing/" + name, benchmark::kMicrosecond, body)->Arg(4 << 10)->Arg(1 << 20)->Arg(256 << 20);
    }
};

} // namespace device_benchmark

int main(int argc, char** argv) { return device_benchmark::run<device_benchmark::Zeroing>(argc, argv); }
