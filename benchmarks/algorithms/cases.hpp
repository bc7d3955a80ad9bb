// What each library is timed on, and how.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>

namespace algorithms_benchmark {

enum class Algorithm { reduce, exclusive_scan, copy_if, sort, sort_by_key, sort_64_bits };

/// `reduce` adds floats, and leaves the sum on the device. `copy_if` keeps the floats above a half. The others work on
/// the words.
struct Case {
    Algorithm algorithm;
    std::size_t count;
    /// How many elements into their buffers the ranges start.
    std::size_t offset;
    /// Enough of each for the range, and for keys of 64 bits twice as many words.
    const std::uint32_t* words;
    const float* floats;

    [[nodiscard]] std::size_t size() const { return count + offset; }
};

/// The median microseconds of `run`, which must return with the device idle. `prepare` comes before each run.
template <class Prepare, class Run>
double median_us(const Prepare& prepare, const Run& run) {
    using Clock = std::chrono::steady_clock;
    prepare();
    run();
    std::vector<double> times;
    const auto deadline = Clock::now() + std::chrono::milliseconds{150};
    while (times.size() < 5 || (times.size() < 5001 && Clock::now() < deadline)) {
        prepare();
        const auto start = Clock::now();
        run();
        times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

/// CUB's time on the first CUDA device, or 0 if there is none. With `fetches_count`, copy_if also brings its count to
/// the host, as Clef's and Boost.Compute's do.
double time_cub(const Case& timed, bool fetches_count);

} // namespace algorithms_benchmark
