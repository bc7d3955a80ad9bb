// What a profiler keeps of the commands that it has seen.
#pragma once

#include <clef/impl/profiler/work.hpp>

#include <map>
#include <optional>
#include <vector>

namespace clef::detail::profiling {

/// The sums for one kernel, or one kind of other command.
struct Totals {
    std::uint64_t calls = 0;
    std::uint64_t unlucky_calls = 0;
    std::uint64_t bytes = 0;
    /// These count only the calls that have ended, and whose times the driver gave.
    std::uint64_t timed_calls = 0;
    std::uint64_t timed_bytes = 0;
    std::uint64_t device_ns = 0;
};

/// What tells one row from another: whether it is a kernel's, and its name.
using RowKey = std::pair<bool, std::string>;
using Rows = std::map<RowKey, Totals>;

/// One device, and how its clock stands to the host's.
struct DeviceClock {
    std::string name;
    /// What to add to a device's time to get the host's. It is the least that a command has shown, since a command
    /// is reported only after it was queued.
    std::optional<std::int64_t> offset_ns;
    /// How many timed commands it has been given.
    std::uint64_t commands = 0;
    /// Whether its driver has given made-up times.
    bool measures_nothing = false;
};

/// One queue.
struct Track {
    /// The queues count from 1, in the order in which the profiler first saw them.
    std::uint64_t number;
    DeviceClock* device;
    bool is_timed;
    bool is_in_order;
};

/// One command of the trace. Its times are on its device's clock.
struct TimedCommand {
    const RowKey* row;
    Track track;
    Amount amount;
    std::uint64_t start_ns;
    std::uint64_t end_ns;
};

struct Records {
    Rows rows;
    std::map<cl_device_id, DeviceClock> devices;
    std::vector<TimedCommand> trace;
    /// How many timed commands came after the trace was full.
    std::uint64_t left_out = 0;
};

} // namespace clef::detail::profiling
