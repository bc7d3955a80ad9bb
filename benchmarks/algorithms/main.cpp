// Times Clef's algorithms beside CUB's and Boost.Compute's. CLEF_DEVICE picks the device, and CUB is timed only on a
// GPU.
//
// A figure is the median wall time, in microseconds, from the call until the device is idle.
#include "opencl.hpp"

#include <clef/algorithms.hpp>

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>

namespace algorithms_benchmark {

/// A benchmark that computes the wrong thing ends the program.
void verify(bool is_right) {
    if (!is_right) {
        throw std::runtime_error("Clef gave a wrong result");
    }
}

template <class Key>
double time_sort(const clef::Queue& queue, const clef::Algorithms& gpu, const Case& timed) {
    const Buffers<Key> buffers{queue, timed, timed.words};
    const auto keys = buffers.output.slice(timed.offset);
    const auto values = buffers.values.slice(timed.offset);
    const double time = buffers.time(true, [&] {
        timed.algorithm == Algorithm::sort_by_key ? gpu.sort_by_key(keys, values) : gpu.sort(keys);
        queue.finish();
    });
    verify(gpu.transform_reduce(keys.slice(0, timed.count - 1), keys.slice(1), "a > b") == 0);
    verify(gpu.reduce(keys) == gpu.reduce(buffers.input.slice(timed.offset)));
    return time;
}

double time_clef(const clef::Queue& queue, const clef::Algorithms& gpu, const Case& timed) {
    if (timed.algorithm >= Algorithm::sort) {
        return timed.algorithm == Algorithm::sort_64_bits ? time_sort<cl_ulong>(queue, gpu, timed)
                                                          : time_sort<cl_uint>(queue, gpu, timed);
    }
    if (timed.algorithm == Algorithm::exclusive_scan) {
        const Buffers<cl_uint> buffers{queue, timed, timed.words};
        const auto input = buffers.input.slice(timed.offset);
        const auto output = buffers.output.slice(timed.offset);
        const double time = buffers.time(false, [&] {
            gpu.exclusive_scan(input, output);
            queue.finish();
        });
        verify(queue.read_one(output, timed.count - 1) == gpu.reduce(input.slice(0, timed.count - 1)));
        return time;
    }
    const Buffers<float> buffers{queue, timed, timed.floats};
    const auto input = buffers.input.slice(timed.offset);
    const auto output = buffers.output.slice(timed.offset);
    if (timed.algorithm == Algorithm::copy_if) {
        const clef::Expression above = clef::expr("x > limit").with("limit", 0.5F);
        std::size_t kept = 0;
        const double time = buffers.time(false, [&] { kept = gpu.copy_if(input, output, above); });
        verify(kept == gpu.count_if(input, above) && kept == gpu.count_if(output, above));
        return time;
    }
    const double time = buffers.time(false, [&] {
        gpu.reduce_into(input, output);
        queue.finish();
    });
    const double exact = std::accumulate(timed.floats + timed.offset, timed.floats + timed.size(), 0.0);
    verify(std::abs(queue.read_one(output) - exact) < exact / 1000);
    return time;
}

class Table {
public:
    Table() {
        std::printf("%s, driver %s\n\n%-40s %9s %9s %9s %9s %10s %8s\n", device_.name().c_str(),
                    device_.driver_version().c_str(), "", "Clef", "portable", "CUB", "Boost", "Clef / CUB", "portable");
    }

    [[nodiscard]] bool is_gpu() const { return has(device_.type(), clef::DeviceType::gpu); }

    void add(const Case& timed, const std::string& remark = "", bool has_boost = true) const {
        const char* const names[] = {"reduce", "exclusive_scan", "copy_if", "sort", "sort_by_key", "sort, 64 bits"};
        const std::string label =
            names[static_cast<int>(timed.algorithm)] + (", " + std::to_string(timed.count)) + remark;
        const double own = time_clef(queue_, automatic_, timed);
        const double portable = is_gpu() ? time_clef(queue_, portable_, timed) : 0;
        const double boost = has_boost ? time_boost(queue_, timed) : 0;
        print(label, {own, portable, is_gpu() ? time_cub(timed, false) : 0, boost});
        if (is_gpu() && timed.algorithm == Algorithm::copy_if) {
            print("  with CUB's count on the host too", {own, portable, time_cub(timed, true), boost});
        }
    }

private:
    struct Times {
        double own, portable, cub, boost;
    };

    static void print(const std::string& label, const Times& times) {
        std::printf("%-40s", label.c_str());
        for (const double time : {times.own, times.portable, times.cub, times.boost}) {
            time > 0 ? std::printf(" %9.1f", time) : std::printf(" %9s", "-");
        }
        times.cub > 0 ? std::printf(" %10.2f %8.2f\n", times.own / times.cub, times.portable / times.cub)
                      : std::printf("\n");
        std::fflush(stdout);
    }

    clef::Device device_ = clef::default_device();
    clef::Context context_{device_};
    clef::Queue queue_{context_};
    clef::Algorithms automatic_{queue_};
    clef::Algorithms portable_{queue_, clef::AlgorithmOptions{.path = clef::AlgorithmPath::portable}};
};

void run() {
    const Table table;
    const std::vector<int> powers = table.is_gpu() ? std::vector{10, 13, 16, 20, 24, 28} : std::vector{22};
    std::vector<std::uint32_t> words((std::size_t{2} << std::min(powers.back(), 27)) + 64);
    std::generate(words.begin(), words.end(), std::mt19937{1});
    std::vector<float> floats(words.size());
    std::transform(words.begin(), words.end(), floats.begin(),
                   [](std::uint32_t word) { return static_cast<float>(word >> 8) * 0x1p-24F; });

    const Algorithm common[] = {Algorithm::reduce, Algorithm::exclusive_scan, Algorithm::copy_if, Algorithm::sort,
                                Algorithm::sort_by_key};
    for (const Algorithm algorithm : common) {
        for (const int power : powers) {
            table.add({algorithm, std::size_t{1} << power, 0, words.data(), floats.data()});
        }
    }

    std::printf("\n");
    const std::size_t count = std::size_t{1} << (table.is_gpu() ? 24 : 22);
    for (const Algorithm algorithm : common) {
        table.add({algorithm, count + 13, 3, words.data(), floats.data()}, ", at offset 3", false);
    }
    table.add({Algorithm::sort_64_bits, count, 0, words.data(), nullptr}, "", false);
    std::sort(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(count));
    table.add({Algorithm::sort, count, 0, words.data(), nullptr}, ", sorted already", false);
    std::fill_n(words.begin(), count, 0x12345678);
    table.add({Algorithm::sort, count, 0, words.data(), nullptr}, ", all equal", false);
}

} // namespace algorithms_benchmark

int main() try {
    algorithms_benchmark::run();
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
