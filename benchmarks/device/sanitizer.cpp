// The same launches without a Sanitizer and with one, and the host's memory over a million commands.
#include "peers.hpp"

#include <clef/sanitizer.hpp>

#include <algorithm>
#include <chrono>
#include <malloc.h>
#include <optional>
#include <vector>

namespace device_benchmark {

/// A context of its own, since a sanitizer must come before that.
struct Simulation {
    static constexpr std::size_t size = std::size_t{1} << 18;

    clef::Context context{clef::default_device()};
    clef::Queue queue{context};
    clef::Program program = clef::Program::build(context, R"(
        float relax(float value, uint rounds) {
            for (uint i = 0; i < rounds; ++i) value = 0.5f * value + 1;
            return value;
        }
        kernel void narrow(uint rounds, global const float* x, global float* y) {
            y[get_global_id(0)] += relax(x[get_global_id(0)], rounds);
        }
        kernel void wide(uint rounds, global const float* a, global const float* b, global const float* c,
                         global const float* d, global float* w, global float* x, global float* y, global float* z) {
            size_t i = get_global_id(0);
            w[i] = x[i] = y[i] = z[i] += relax(a[i] + b[i] + c[i] + d[i], rounds);
        })");
    clef::Kernel narrow = program.kernel("narrow");
    clef::Kernel wide = program.kernel("wide");
    std::vector<clef::Buffer<float>> arrays;

    Simulation() {
        std::generate_n(std::back_inserter(arrays), 8, [&] { return clef::Buffer<float>{context, size}; });
    }

    void step(bool is_wide, cl_uint rounds, std::size_t items = size) const {
        const auto& all = arrays;
        if (is_wide) {
            queue.launch(wide, items, rounds, all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
        } else {
            queue.launch(narrow, items, rounds, all[0], all[7]);
        }
    }

    /// The rounds for which a kernel takes a millisecond.
    [[nodiscard]] cl_uint calibrate() const {
        double rounds = 32;
        for (int trial = 0; trial < 6; ++trial) {
            const auto start = std::chrono::steady_clock::now();
            for (int i = 0; i < 10; ++i) {
                step(false, static_cast<cl_uint>(rounds));
            }
            queue.finish();
            rounds *= std::chrono::duration<double, std::milli>{10} / (std::chrono::steady_clock::now() - start);
            rounds = std::max(rounds, 1.0);
        }
        return static_cast<cl_uint>(rounds);
    }
};

struct Sanitized {
    clef::Device device = clef::default_device();
    cl_uint millisecond = Simulation{}.calibrate();

    Sanitized() {
        for (const bool is_on : {false, true}) {
            const std::string suffix = is_on ? "/sanitizer" : "/plain";
            measure("millisecond_2_buffers" + suffix, is_on, false, millisecond, Simulation::size);
            measure("millisecond_8_buffers" + suffix, is_on, true, millisecond, Simulation::size);
            measure("small_2_buffers" + suffix, is_on, false, 1, 256);
        }
        add("million_commands", benchmark::kSecond, million_commands)->Iterations(1);
    }

    /// An iteration is 100 launches and the wait.
    static void measure(const std::string& name, bool is_on, bool is_wide, cl_uint rounds, std::size_t items) {
        add("launch_100/" + name, benchmark::kMillisecond, [=](benchmark::State& state) {
            std::optional<clef::Sanitizer> sanitizer;
            if (is_on) {
                sanitizer.emplace();
            }
            const Simulation simulation;
            simulation.step(is_wide, rounds, items);
            simulation.queue.finish();
            for ([[maybe_unused]] auto iteration : state) {
                for (int i = 0; i < 100; ++i) {
                    simulation.step(is_wide, rounds, items);
                }
                simulation.queue.finish();
            }
            verify(simulation.queue.read(simulation.arrays[7])[items - 1] >= 1, name);
        });
    }

    /// Launches, fills and markers on two queues, with new buffers and events all along, and no wait by the program.
    static void million_commands(benchmark::State& state) {
        const clef::Sanitizer sanitizer;
        const Simulation simulation;
        const clef::Queue other{simulation.context};
        const clef::Buffer<float> result{simulation.context, 64};
        clef::Buffer<float> input;
        clef::Event last = other.async().marker();
        const auto heap_after = [&](int commands) {
            for (int i = 0; i < commands / 4; ++i) {
                if (i % 16 == 0) {
                    input = clef::Buffer<float>{simulation.context, std::vector<float>(64)};
                }
                const clef::Event filled = other.async(last).fill(input.slice(i % 64, 1), static_cast<float>(i));
                simulation.queue.async(filled).barrier();
                simulation.queue.launch(simulation.narrow, 64, 1U, input, result);
                last = simulation.queue.async().marker();
            }
            return static_cast<double>(mallinfo2().uordblks) / 1024;
        };
        for ([[maybe_unused]] auto iteration : state) {
            state.counters["heap_KiB_at_100k"] = heap_after(100'000);
            state.counters["heap_KiB_at_1M"] = heap_after(900'000);
        }
    }
};

} // namespace device_benchmark

int main(int argc, char** argv) { return device_benchmark::run<device_benchmark::Sanitized>(argc, argv); }
