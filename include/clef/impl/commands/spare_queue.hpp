// The queues for Clef's own commands, which must neither wait behind the program's nor hold them up.
#pragma once

#include <clef/detail/commands/progress.hpp>
#include <clef/detail/handles/handle.hpp>
#include <clef/detail/process/queues.hpp>
#include <clef/detail/query/ask.hpp>

#include <mutex>

namespace clef::detail {

/// An idle queue that only its owner uses. Making one is slow, so between uses it is kept with the record of a Queue
/// for the same device, and ends with that: kept any longer, it would keep the context alive.
class SpareQueue {
public:
    SpareQueue(Attempt& attempt, cl_context context, cl_device_id device) noexcept
        : context_(context), device_(device) {
        refuse_after_fork(attempt, c::CreateCommandQueue::name);
        if (attempt.failed()) {
            return;
        }
        with_spares([this](std::vector<cl_command_queue>& spares) {
            if (!spares.empty()) {
                Access::raw(queue_) = spares.back();
                spares.pop_back();
            }
        });
        if (!queue_.raw()) {
            Access::raw(queue_) = offers<c::CreateCommandQueueWithProperties>(attempt, device)
                                      ? call<c::CreateCommandQueueWithProperties>(attempt, context, device, nullptr)
                                      : call<c::CreateCommandQueue>(attempt, context, device, 0U);
        }
    }
    SpareQueue(const SpareQueue&) = delete;
    SpareQueue& operator=(const SpareQueue&) = delete;

    ~SpareQueue() {
        if (is_idle_) {
            with_spares([this](std::vector<cl_command_queue>& spares) {
                spares.push_back(queue_.raw());
                Access::disown(queue_);
            });
        }
    }

    [[nodiscard]] cl_command_queue raw() const noexcept { return queue_.raw(); }

    /// Calls a function that ends in a wait list and an event, and waits for its command.
    template <class Command, class... Arguments>
    void run(Attempt& attempt, Arguments... arguments) noexcept {
        Handle<cl_event> event;
        call<Command>(attempt, arguments..., 0U, nullptr, &Access::raw(event));
        call<c::WaitForEvents>(attempt, 1U, handles(&event));
        is_idle_ = !attempt.failed();
        if (attempt.failed() && event.raw()) {
            // The wait only says that the command failed; its event says how.
            Attempt diagnosis;
            if (const cl_int ending = to_c(ask<EventInfo::command_execution_status>(diagnosis, event.raw()));
                ending < 0) {
                attempt.forget_failure();
                attempt.record(Command::name, ending);
            }
        }
    }

private:
    template <class Function>
    void with_spares(const Function& function) noexcept {
        auto& table = process_wide<QueueTable>();
        const std::scoped_lock lock{table.mutex};
        for (QueueRecord& record : table.records) {
            if (record.facts.context == context_ && record.facts.device == device_) {
                ignore_exceptions([&] { function(record.facts.spares); });
                return;
            }
        }
    }

    cl_context context_;
    cl_device_id device_;
    Handle<cl_command_queue> queue_;
    bool is_idle_ = false;
};

} // namespace clef::detail
