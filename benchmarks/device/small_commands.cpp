// Commands on 1 KiB, whose time is all overhead, and the ways to learn that one has ended.
#include "peers.hpp"

#include <clef/pinned.hpp>

#include <algorithm>
#include <atomic>
#include <span>
#include <vector>

namespace device_benchmark {

struct SmallCommands : Peers {
    static constexpr std::size_t count = 256;
    static constexpr std::size_t bytes = count * sizeof(cl_uint);
    static constexpr cl_uint value = 7;

    clef::Buffer<cl_uint> buffer{context, count};
    cl::Buffer hpp_buffer{buffer.raw(), true};
    std::vector<cl_uint> ordinary = std::vector<cl_uint>(count);
    clef::PinnedArray<cl_uint> pinned{context, count};

    SmallCommands() {
        measure_fill("fill/c", [this] { c_fill(nullptr); });
        measure_fill("fill/opencl_hpp", [this] { hpp_queue.enqueueFillBuffer(hpp_buffer, value, 0, bytes); });
        measure_fill("fill/clef", [this] { queue.fill(buffer, value); });
        measure_fill("fill/clef_with_event", [this] { static_cast<void>(queue.async().fill(buffer, value)); });

        measure_fill("fill_and_wait/c", [this] {
            cl_event event = nullptr;
            c_fill(&event);
            check(clWaitForEvents(1, &event));
            check(clReleaseEvent(event));
        });
        measure_fill("fill_and_wait/opencl_hpp", [this] {
            cl::Event event;
            hpp_queue.enqueueFillBuffer(hpp_buffer, value, 0, bytes, nullptr, &event);
            event.wait();
        });
        measure_fill("fill_and_wait/clef", [this] { queue.async().fill(buffer, value).wait(); });
        measure_fill("fill_and_wait/clef_polling", [this] {
            const clef::Event event = queue.async().fill(buffer, value);
            queue.flush();
            while (event.command_execution_status() > clef::CommandExecutionStatus::complete) {
            }
        });
        measure_fill("fill_and_wait/clef_callback", [this] {
            std::atomic<bool> has_ended{false};
            queue.async().fill(buffer, value).on_complete([&] { has_ended = true; });
            queue.flush();
            while (!has_ended) {
            }
        });

        measure_read("read/c", ordinary, [this] {
            check(clEnqueueReadBuffer(queue.raw(), buffer.raw(), CL_TRUE, 0, bytes, ordinary.data(), 0, nullptr,
                                      nullptr));
        });
        measure_read("read/opencl_hpp", ordinary,
                     [this] { hpp_queue.enqueueReadBuffer(hpp_buffer, CL_TRUE, 0, bytes, ordinary.data()); });
        measure_read("read/clef", ordinary, [this] { queue.read(buffer, ordinary); });
        measure_read("read/clef_pinned", pinned, [this] { queue.read(buffer, pinned); });
    }

    void c_fill(cl_event* event) const {
        check(clEnqueueFillBuffer(queue.raw(), buffer.raw(), &value, sizeof value, 0, bytes, 0, nullptr, event));
    }

    template <class Fill>
    void measure_fill(const std::string& name, Fill fill) {
        add(name, benchmark::kMillisecond, [=, this](benchmark::State& state) {
            queue.fill(buffer, 0U);
            repeat(state, fill);
            verify(queue.read(buffer) == std::vector(count, value), name);
        });
    }

    template <class Read>
    void measure_read(const std::string& name, std::span<cl_uint> target, Read read) {
        add(name, benchmark::kMillisecond, [=, this](benchmark::State& state) {
            std::fill(target.begin(), target.end(), 0U);
            queue.fill(buffer, value);
            repeat(state, read);
            verify(std::all_of(target.begin(), target.end(), [](cl_uint each) { return each == value; }), name);
        });
    }

    /// An iteration is 1000 commands and the wait, so ms reads as µs each.
    template <class Command>
    void repeat(benchmark::State& state, Command command) const {
        queue.finish();
        for ([[maybe_unused]] auto iteration : state) {
            for (int i = 0; i < 1000; ++i) {
                command();
            }
            queue.finish();
        }
    }
};

} // namespace device_benchmark

int main(int argc, char** argv) { return device_benchmark::run<device_benchmark::SmallCommands>(argc, argv); }
