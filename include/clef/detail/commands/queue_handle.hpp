// Counts the Queue objects and stored async()s of each queue, so that its commands end before the program does.
//
// The last Queue waits for them. So does the end of the process, for the queues that are still alive. Neither waits
// for a command that is behind a user event which hasn't ended: see impl/commands/gates.hpp.
#pragma once

#include <clef/detail/handles/handle.hpp>

#include <utility>

namespace clef::detail {

/// Counts one more holder of a queue.
void hold_queue(cl_command_queue queue) noexcept;

/// Counts one holder fewer. The last waits for the commands, if the queue is Clef's own.
void let_go_of_queue(cl_command_queue queue) noexcept;

/// Makes a queue Clef's own. Its context and device may be null, and `is_in_order` false, if they are unknown.
void own_queue(cl_command_queue queue, cl_context context, cl_device_id device, bool is_in_order) noexcept;

/// Whether Clef has queued commands on another queue that may be of this one's context.
bool shares_context(cl_command_queue queue) noexcept;

/// Gives the commands in front of a user event a second to end, where a driver can crash if one ends just as it fails.
void prepare_to_fail(cl_event user_event);

/// Does what had to be put off while a user event had not ended. Call it when one has.
void resume_gated_queues() noexcept;

/// The Handle of a Queue, which counts as a holder.
class QueueHandle : public Handle<cl_command_queue> {
public:
    /// An empty object.
    QueueHandle() noexcept = default;
    QueueHandle(Adopt tag, cl_command_queue queue) noexcept : Handle(tag, queue) { hold_queue(queue); }
    QueueHandle(const QueueHandle& other) : Handle(other) { hold_queue(raw()); }
    QueueHandle(QueueHandle&&) noexcept = default;

    QueueHandle& operator=(const QueueHandle& other) {
        *this = QueueHandle{other};
        return *this;
    }

    QueueHandle& operator=(QueueHandle&& other) noexcept {
        QueueHandle taken{std::move(other)};
        std::swap(Access::raw(*this), Access::raw(taken));
        return *this;
    }

    ~QueueHandle() {
        if (raw()) {
            let_go_of_queue(raw());
        }
    }
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/queue_handle.hpp>
#endif
