// Lays out a profiler's rows as a table for a terminal.
#pragma once

#include <clef/detail/base/old.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace clef::detail::profiling {

/// A number in the largest of four units that keeps it at 1 or more. Each unit is `step` times the one before.
inline const char* in_units(Scratch& scratch, double number, double step, const char* const (&units)[4]) {
    std::size_t unit = 0;
    for (; unit < 3 && number >= step; ++unit) {
        number /= step;
    }
    return scratch.format("%.*f %s", unit == 0 ? 0 : 2, number, units[unit]);
}

/// `Row` is Profiler::Row.
template <class Row>
std::string summary_of(const std::vector<Row>& rows) {
    Scratch scratch;
    int width = 7;
    for (const Row& row : rows) {
        width = (std::max)(width, static_cast<int>(row.name.size()));
    }
    std::string table;
    const auto add_line = [&](const char* name, const char* calls, const char* time, const char* share,
                              const char* bytes, const char* rate) {
        table += scratch.format("%-*s %10s %12s %7s %12s %14s", width, name, calls, time, share, bytes, rate);
        table.erase(table.find_last_not_of(' ') + 1) += '\n';
    };
    add_line("Command", "Calls", "Device time", "Share", "Bytes", "Rate");
    std::string advice;
    std::uint64_t untimed_calls = 0;
    for (const Row& row : rows) {
        const char* const bytes = in_units(scratch, static_cast<double>(row.bytes), 1024, {"B", "KiB", "MiB", "GiB"});
        const char* const rate = in_units(scratch, row.bytes_per_second, 1024, {"B/s", "KiB/s", "MiB/s", "GiB/s"});
        add_line(row.name.c_str(), std::to_string(row.calls).c_str(),
                 in_units(scratch, static_cast<double>(row.device_ns), 1000, {"ns", "us", "ms", "s"}),
                 scratch.format("%.1f%%", 100 * row.share), row.bytes > 0 ? bytes : "",
                 row.bytes_per_second > 0 ? rate : "");
        untimed_calls += row.untimed_calls;
        if (row.unlucky_calls > 0) {
            advice += "\nKernel '" + row.name + "': the size of " + std::to_string(row.unlucky_calls) +
                      " of its launches has no good divisor, which can be many times slower, and Clef could not split "
                      "them. Use NDRange::rounded_up, and let the kernel return beyond the true size.\n";
        }
    }
    if (untimed_calls > 0) {
        advice += "\nThe times leave out " + std::to_string(untimed_calls) +
                  " of the calls. Those have not ended, have failed, or are on a queue made before the profiler.\n";
    }
    return table + advice;
}

} // namespace clef::detail::profiling
