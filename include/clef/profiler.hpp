// Shows where the devices' time goes.
#pragma once

#include <clef/clef.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace clef {

namespace detail::profiling {
class Recorder;
} // namespace detail::profiling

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
        /// How many of the calls have no time: they have not ended, have failed, are on an older queue, or on a driver
        /// that measures none.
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
    explicit Profiler(std::size_t trace_limit = 250'000);

    Profiler(const Profiler&) = delete;
    Profiler& operator=(const Profiler&) = delete;
    ~Profiler();

    /// The rows, with the longest device time first.
    [[nodiscard]] std::vector<Row> rows() const;

    /// The rows as a table, followed by advice on unlucky launches and untimed calls.
    [[nodiscard]] std::string summary() const;

    /// Writes the commands in Chrome's trace format, which Perfetto opens. Throws Error if the file can't be written.
    void write_trace(const std::filesystem::path& path) const;

private:
    std::shared_ptr<detail::profiling::Recorder> recorder_;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/profiler/profiler.hpp>
#endif
