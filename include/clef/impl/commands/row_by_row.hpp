// Transfers a box as one command for each row, on a driver with Quirk::ignores_host_pitches.
#pragma once

#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/types/placement.hpp>

#include <utility>

namespace clef::detail {

/// Whether the driver would misplace the rows of a box in host memory. `region` has the size of a row in bytes.
CLEF_INLINE bool misplaces_rows(cl_command_queue queue, const Placement& on_host,
                                const std::size_t (&region)[3]) noexcept {
    const bool has_gaps = (region[1] > 1 && on_host.row_pitch > region[0]) ||
                          (region[2] > 1 && on_host.slice_pitch > region[0] * region[1]);
    return has_gaps && has_quirk(Quirk::ignores_host_pitches, queue);
}

/// The latest row's event. If a later row is refused, the error must not be thrown while this one uses the host range.
struct LatestRow {
    Handle<cl_event> event;

    ~LatestRow() {
        if (event.raw()) {
            outlast_transfer(event.raw());
        }
    }
};

/// Calls `transfer(sink, y, z)` for each row. Each waits for the one before, so the last receipt stands for all.
template <class Transfer>
Handle<cl_event> transfer_row_by_row(const QueueSink& sink, std::size_t height, std::size_t depth, Transfer transfer) {
    LatestRow latest;
    const std::size_t rows = height * depth;
    for (std::size_t i = 0; i < rows; ++i) {
        QueueSink part = sink;
        // The first row takes the command's place among the others, and the last one ends it. None between need block.
        part.is_async = sink.is_async || (i > 0 && i + 1 < rows);
        if (latest.event.raw()) {
            part.waits = latest.event;
        }
        latest.event = transfer(part, i % height, i / height);
    }
    return std::move(latest.event);
}

} // namespace clef::detail
