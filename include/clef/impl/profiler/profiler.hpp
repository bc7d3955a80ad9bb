// Profiler: hands every queue and command of the process to each recorder, and turns the records into rows.
#pragma once

#include <clef/detail/process/profilers.hpp>
#include <clef/impl/profiler/recorder.hpp>
#include <clef/impl/profiler/summary.hpp>
#include <clef/impl/profiler/trace.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace clef {
namespace detail::profiling {

/// The recorders of all the profilers. The copy keeps them alive even if another thread destroys their profilers.
CLEF_INLINE std::vector<std::shared_ptr<Recorder>> all_recorders() {
    auto& profilers = process_wide<Profilers>();
    const std::scoped_lock lock{profilers.mutex};
    return profilers.recorders;
}

CLEF_COLD void record_queue(cl_command_queue queue) noexcept {
    ignore_exceptions([&] {
        for (const auto& recorder : all_recorders()) {
            recorder->add_queue(queue);
        }
    });
}

CLEF_INLINE void record_command(const QueuedCommand& command) noexcept {
    ignore_exceptions([&] {
        const Work work = work_of(command);
        for (const auto& recorder : all_recorders()) {
            recorder->add_command(command, work);
        }
    });
}

inline constexpr Observer observer{record_queue, record_command};

CLEF_COLD double ratio(std::uint64_t part, std::uint64_t whole) noexcept {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

CLEF_COLD std::vector<std::string> clockless_devices(const Records& records) {
    std::vector<std::string> names;
    for (const auto& [device, clock] : records.devices) {
        if (clock.measures_nothing) {
            names.push_back(clock.name);
        }
    }
    return names;
}

} // namespace detail::profiling

CLEF_COLD Profiler::Profiler(std::size_t trace_limit)
    : recorder_(std::make_shared<detail::profiling::Recorder>(trace_limit)) {
    // The queues of other shared libraries call into this one from now on.
    detail::keep_loaded(reinterpret_cast<void*>(&detail::profiling::record_command));
    auto& profilers = detail::process_wide<detail::Profilers>();
    const std::scoped_lock lock{profilers.mutex};
    profilers.recorders.push_back(recorder_);
    detail::current_observer.store(&detail::profiling::observer);
}

CLEF_COLD Profiler::~Profiler() {
    auto& profilers = detail::process_wide<detail::Profilers>();
    const std::scoped_lock lock{profilers.mutex};
    std::erase(profilers.recorders, recorder_);
    if (profilers.recorders.empty()) {
        detail::current_observer.store(nullptr);
    }
}

CLEF_COLD std::vector<Profiler::Row> Profiler::rows() const {
    using detail::profiling::ratio;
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

CLEF_COLD std::string Profiler::summary() const {
    const std::vector<Row> sorted = rows();
    return detail::profiling::summary_of(sorted, recorder_->with_records(detail::profiling::clockless_devices));
}

CLEF_COLD void Profiler::write_trace(const std::filesystem::path& path) const {
    std::ofstream file{path, std::ios::binary};
    if (file) {
        recorder_->with_records([&](const auto& records) { detail::profiling::TraceWriter{file}.write(records); });
        file.close();
    }
    if (!file) {
        const std::string cause = std::generic_category().message(errno);
        detail::fail("writing a trace", ErrorCode::invalid_value, path.string(), ": ", cause);
    }
}

} // namespace clef
