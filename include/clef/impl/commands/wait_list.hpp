#pragma once

#include <clef/detail/commands/queue_handle.hpp>

namespace clef::detail {

CLEF_INLINE void retain_waits(Attempt& attempt, cl_command_queue& queue, cl_event* events, std::size_t count) noexcept {
    queue = add_reference(attempt, queue);
    hold_queue(queue);
    for (std::size_t i = 0; i < count; ++i) {
        events[i] = add_reference(attempt, events[i]);
    }
}

CLEF_INLINE void release_waits(cl_command_queue queue, List<cl_event> events) noexcept {
    for (cl_event event : events) {
        drop_reference(event);
    }
    if (queue) {
        let_go_of_queue(queue);
    }
    drop_reference(queue);
}

} // namespace clef::detail
