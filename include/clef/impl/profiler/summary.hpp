// Lays out a profiler's rows as a table for a terminal.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <iomanip>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

namespace clef::detail::profiling {

CLEF_COLD std::string with_decimals(double number, int decimals) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::fixed << std::setprecision(decimals) << number;
    return text.str();
}

/// A number in the largest of four units that keeps it at 1 or more. Each unit is `step` times the one before.
CLEF_COLD std::string in_units(double number, double step, const std::array<const char*, 4>& units) {
    std::size_t unit = 0;
    for (; unit + 1 < units.size() && number >= step; ++unit) {
        number /= step;
    }
    return concat(with_decimals(number, unit == 0 ? 0 : 2), ' ', units[unit]);
}

/// One line of the table: a name, and five figures that are aligned to the right.
CLEF_COLD std::string table_line(std::string name, std::size_t name_width, const std::array<std::string, 5>& figures) {
    constexpr std::array<std::size_t, 5> widths{10, 12, 7, 12, 14};
    std::string line = std::move(name);
    line.resize(name_width, ' ');
    for (std::size_t i = 0; i < figures.size(); ++i) {
        line.append(1 + widths[i] - (std::min)(widths[i], figures[i].size()), ' ').append(figures[i]);
    }
    return line.erase(line.find_last_not_of(' ') + 1) + '\n';
}

/// `clockless` has the names of the devices whose driver measures no times.
CLEF_COLD std::string summary_of(const std::vector<Profiler::Row>& rows, const std::vector<std::string>& clockless) {
    const std::string heading = "Command";
    std::size_t width = heading.size();
    for (const Profiler::Row& row : rows) {
        width = (std::max)(width, row.name.size());
    }
    std::string table = table_line(heading, width, {"Calls", "Device time", "Share", "Bytes", "Rate"});
    std::string advice;
    std::uint64_t untimed_calls = 0;
    for (const Profiler::Row& row : rows) {
        const std::string time = in_units(static_cast<double>(row.device_ns), 1000, {"ns", "us", "ms", "s"});
        const std::string bytes = in_units(static_cast<double>(row.bytes), 1024, {"B", "KiB", "MiB", "GiB"});
        const std::string rate = in_units(row.bytes_per_second, 1024, {"B/s", "KiB/s", "MiB/s", "GiB/s"});
        const std::string share = with_decimals(100 * row.share, 1) + '%';
        const bool has_time = row.untimed_calls < row.calls;
        table += table_line(row.name, width,
                            {std::to_string(row.calls), has_time ? time : "", has_time ? share : "",
                             row.bytes > 0 ? bytes : "", row.bytes_per_second > 0 ? rate : ""});
        untimed_calls += row.untimed_calls;
        if (row.unlucky_calls > 0) {
            advice += concat("\nKernel '", row.name, "': the size of ", row.unlucky_calls,
                             " of its launches has no good divisor, which can be many times slower, and Clef could not "
                             "split them. Use NDRange::rounded_up, and let the kernel return beyond the true size.\n");
        }
    }
    if (untimed_calls > 0) {
        advice += concat("\nThe times leave out ", untimed_calls,
                         " of the calls. Those have not ended, have failed, or are on a queue made before the profiler",
                         clockless.empty() ? "" : " or on a device without a clock", ".\n");
    }
    for (const std::string& device : clockless) {
        advice += concat("The driver of ", device, " measures no times. Profile on another driver.\n");
    }
    return table + advice;
}

} // namespace clef::detail::profiling
