// Shows where the devices' time goes.
#pragma once

#include <clef/clef.hpp>
#include <clef/detail/profiler/audience.hpp>
#include <clef/detail/profiler/summary.hpp>
#include <clef/detail/profiler/trace.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace clef {

/// Records every command of every queue, from any thread, for as long as it exists. Declare it before the queues are
/// made: it gives them CommandQueueProperties::profiling_enable.
///
/// It never waits, so its figures have the times of the commands that have ended. Any thread may ask for them.
class Profiler {
public:
    /// The figures for one kernel, or for one kind of other command.
    struct Row {
        /// The kernel's name, or the command's in words, such as "write buffer".
        std::string name;
        /// Whether it is a kernel's.
        bool is_kernel = false;
        /// How often it was queued.
        std::uint64_t calls = 0;
        /// How many of the calls have no time: they have not ended, have failed, or are on an older queue.
        std::uint64_t untimed_calls = 0;
        /// How many are launches that run slowly for their size, and that NDRange::rounded_up would speed up.
        std::uint64_t unlucky_calls = 0;
        /// The sum of the driver's times from start to end, in nanoseconds.
        std::uint64_t device_ns = 0;
        /// That time as a part of all the rows' time, from 0 to 1.
        double share = 0;
        /// The bytes that were read, written, copied, filled or mapped.
        std::uint64_t bytes = 0;
        /// The bytes of the timed calls, over their time. It is 0 if there are none.
        double bytes_per_second = 0;
    };

    /// Starts recording. The trace keeps the first `trace_limit` commands, at about 80 bytes each; the rows count all.
    explicit Profiler(std::size_t trace_limit = 250'000)
        : recorder_(std::make_shared<detail::profiling::Recorder>(trace_limit)) {
        detail::profiling::Audience::join(recorder_);
    }

    Profiler(const Profiler&) = delete;
    Profiler& operator=(const Profiler&) = delete;
    ~Profiler() { detail::profiling::Audience::leave(recorder_); }

    /// The rows, with the longest device time first.
    [[nodiscard]] std::vector<Row> rows() const {
        const auto all = recorder_->with_records([](const auto& records) { return records.rows; });
        std::uint64_t all_ns = 0;
        for (const auto& [key, totals] : all) {
            all_ns += totals.device_ns;
        }
        std::vector<Row> sorted;
        sorted.reserve(all.size());
        for (const auto& [key, totals] : all) {
            sorted.push_back({.name = key.second,
                              .is_kernel = key.first,
                              .calls = totals.calls,
                              .untimed_calls = totals.calls - totals.timed_calls,
                              .unlucky_calls = totals.unlucky_calls,
                              .device_ns = totals.device_ns,
                              .share = ratio(totals.device_ns, all_ns),
                              .bytes = totals.bytes,
                              .bytes_per_second = 1e9 * ratio(totals.timed_bytes, totals.device_ns)});
        }
        std::stable_sort(sorted.begin(), sorted.end(),
                         [](const Row& left, const Row& right) { return left.device_ns > right.device_ns; });
        return sorted;
    }

    /// The rows as a table, followed by advice on unlucky launches and untimed calls.
    [[nodiscard]] std::string summary() const { return detail::profiling::summary_of(rows()); }

    /// Writes the commands in Chrome's trace format, which Perfetto opens. Throws Error if the file can't be written.
    void write_trace(const std::filesystem::path& path) const {
        std::ofstream file{path, std::ios::binary};
        if (file) {
            recorder_->with_records([&](const auto& records) { detail::profiling::TraceWriter{file}.write(records); });
            file.close();
        }
        if (!file) {
            const std::string cause = std::generic_category().message(errno);
            detail::fail_printf("writing a trace", ErrorCode::invalid_value, "%s: %s", path.string().c_str(),
                                cause.c_str());
        }
    }

private:
    static double ratio(std::uint64_t part, std::uint64_t whole) noexcept {
        return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
    }

    std::shared_ptr<detail::profiling::Recorder> recorder_;
};

} // namespace clef
