// Writes a profiler's records in Chrome's trace format: a process for each device, and a thread for each queue.
#pragma once

#include <clef/impl/profiler/records.hpp>

#include <ostream>
#include <utility>

namespace clef::detail::profiling {

/// The text as a JSON string.
CLEF_COLD std::string in_quotes(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string json = "\"";
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        if (byte < ' ' || character == '"' || character == '\\') {
            json += concat("\\u00", digits[byte / 16], digits[byte % 16]);
        } else {
            json += character;
        }
    }
    return json + '"';
}

/// Nanoseconds as the format's microseconds, with no digit lost and whatever the locale.
CLEF_COLD std::string in_microseconds(std::uint64_t nanoseconds) {
    return std::to_string(nanoseconds / 1000) + '.' + std::to_string(1000 + nanoseconds % 1000).substr(1);
}

/// The members of a slice's "args": its range, or its bytes.
CLEF_COLD std::string details_of(const Amount& amount) {
    std::string range;
    for (const std::size_t size : amount.range) {
        range += size == 0 ? "" : (range.empty() ? "" : " x ") + std::to_string(size);
    }
    if (!range.empty()) {
        return R"("range":)" + in_quotes(range);
    }
    return amount.bytes > 0 ? R"("bytes":)" + std::to_string(amount.bytes) : "";
}

class TraceWriter {
public:
    explicit TraceWriter(std::ostream& out) : out_(out) {}

    void write(const Records& records) {
        std::vector<const TimedCommand*> in_order;
        in_order.reserve(records.trace.size());
        for (const TimedCommand& command : records.trace) {
            in_order.push_back(&command);
            earliest_ns_ = (std::min)(earliest_ns_, host_start_ns(command));
        }
        std::stable_sort(in_order.begin(), in_order.end(), [](const TimedCommand* left, const TimedCommand* right) {
            return std::pair{left->start_ns, left->end_ns} < std::pair{right->start_ns, right->end_ns};
        });
        out_ << R"({"displayTimeUnit":"ns","otherData":{"commandsLeftOut":)" << std::to_string(records.left_out)
             << R"(},"traceEvents":[)";
        for (const TimedCommand* command : in_order) {
            write_slice(*command);
        }
        out_ << "\n]}\n";
    }

private:
    /// A row of the trace. A viewer drops slices that overlap on one row, so a queue whose commands do has several.
    struct Lane {
        /// The members "pid" and "tid".
        std::string place;
        std::uint64_t busy_until_ns = 0;
    };

    static std::int64_t host_start_ns(const TimedCommand& command) noexcept {
        return static_cast<std::int64_t>(command.start_ns) + command.track.device->offset_ns.value_or(0);
    }

    void write_event(const std::string& members) { out_ << std::exchange(separator_, ",\n{") << members << '}'; }

    void write_name(const char* kind, const std::string& place, std::string_view name) {
        write_event(R"("ph":"M","name":)" + in_quotes(kind) + ',' + place + R"(,"args":{"name":)" + in_quotes(name) +
                    '}');
    }

    /// The member "pid" for a device. Processes and threads share one series of numbers, as a system's do.
    const std::string& process_of(const DeviceClock* device) {
        const auto [entry, is_new] = processes_.try_emplace(device);
        if (is_new) {
            entry->second = R"("pid":)" + std::to_string(++last_id_);
            write_name("process_name", entry->second, device->name);
        }
        return entry->second;
    }

    /// The first lane of the command's queue that is free when it starts.
    Lane& lane_for(const TimedCommand& command) {
        std::vector<Lane>& lanes = lanes_[command.track.number];
        const auto is_free = [&](const Lane& lane) { return lane.busy_until_ns <= command.start_ns; };
        if (const auto found = std::find_if(lanes.begin(), lanes.end(), is_free); found != lanes.end()) {
            return *found;
        }
        const std::string& process = process_of(command.track.device);
        const std::string name =
            "queue " + std::to_string(command.track.number) + (lanes.empty() ? "" : ", overlapping");
        lanes.push_back({process + R"(,"tid":)" + std::to_string(++last_id_)});
        write_name("thread_name", lanes.back().place, name);
        return lanes.back();
    }

    void write_slice(const TimedCommand& command) {
        const auto& [is_kernel, name] = *command.row;
        Lane& lane = lane_for(command);
        lane.busy_until_ns = command.end_ns;
        write_event(R"("ph":"X","name":)" + in_quotes(name) + R"(,"cat":)" +
                    in_quotes(is_kernel ? "kernel" : "command") + ',' + lane.place + R"(,"ts":)" +
                    in_microseconds(static_cast<std::uint64_t>(host_start_ns(command) - earliest_ns_)) + R"(,"dur":)" +
                    in_microseconds(command.end_ns - command.start_ns) + R"(,"args":{)" + details_of(command.amount) +
                    '}');
    }

    std::ostream& out_;
    const char* separator_ = "\n{";
    /// The trace starts at the profiler's own start, or at a command that seems to lie before that.
    std::int64_t earliest_ns_ = 0;
    std::uint64_t last_id_ = 0;
    std::map<const DeviceClock*, std::string> processes_;
    std::map<std::uint64_t, std::vector<Lane>> lanes_;
};

} // namespace clef::detail::profiling
