#pragma once

#include <clef/detail/process/background_jobs.hpp>
#include <clef/detail/process/callbacks.hpp>
#include <clef/detail/process/hooks.hpp>

#include <memory>
#include <mutex>

namespace clef::detail {

/// A callback that is yet to be made. The driver and Clef race to make it, and whoever takes it off the list does.
struct OwedCallback {
    std::uintptr_t number;
    Handle<cl_event> event;
    CommandExecutionStatus status;
    EventCallback run;
    void* closure;
    /// Whether the event must be asked for its status. Only some drivers allow that question inside a callback.
    bool hides_failure;
};

/// Takes a callback off the list. It is null if somebody else has.
CLEF_COLD std::shared_ptr<OwedCallback> claim_callback(std::uintptr_t number) noexcept {
    auto& owed = process_wide<OwedCallbacks>();
    const std::scoped_lock lock{owed.mutex};
    auto node = owed.by_number.extract(number);
    return node ? std::move(node.mapped()) : nullptr;
}

/// The listed callback with the next higher number, or null.
CLEF_COLD std::shared_ptr<OwedCallback> callback_after(std::uintptr_t number) noexcept {
    auto& owed = process_wide<OwedCallbacks>();
    const std::scoped_lock lock{owed.mutex};
    const auto next = owed.by_number.upper_bound(number);
    return next == owed.by_number.end() ? nullptr : next->second;
}

CLEF_COLD void make_callback(const OwedCallback& callback, cl_int reached) noexcept {
    callback.run(callback.event.raw(), reached < 0 ? reached : to_c(callback.status), callback.closure);
}

CLEF_COLD void CL_CALLBACK called_by_driver(cl_event event, cl_int reached, void* number) noexcept {
    if (const auto callback = claim_callback(reinterpret_cast<std::uintptr_t>(number))) {
        if (callback->hides_failure && reached >= 0) {
            Attempt ignored;
            reached = to_c(ask<EventInfo::command_execution_status>(ignored, event));
        }
        make_callback(*callback, reached);
    }
}

/// Makes the callback if its event has ended in a way that the driver won't report. The driver is asked outside the
/// list's lock, as it may hold its own in a callback.
CLEF_COLD void make_if_left_out(const OwedCallback& callback) noexcept {
    Attempt attempt;
    const cl_int reached = to_c(ask<EventInfo::command_execution_status>(attempt, callback.event.raw()));
    const bool is_left_out = reached < 0 || (reached == to_c(CommandExecutionStatus::complete) &&
                                             has_quirk(Quirk::no_callback_for_ended_event, callback.event.raw()));
    if (!attempt.failed() && is_left_out && claim_callback(callback.number)) {
        make_callback(callback, reached);
    }
}

CLEF_COLD void make_all_left_out() noexcept {
    for (auto callback = callback_after(0); callback; callback = callback_after(callback->number)) {
        make_if_left_out(*callback);
    }
}

/// Whether the poll must go on. If not, it ends under the lock, so that the next callback to be listed starts another.
CLEF_COLD bool keep_polling() noexcept {
    auto& owed = process_wide<OwedCallbacks>();
    const std::scoped_lock lock{owed.mutex};
    owed.is_polled = !owed.by_number.empty();
    return owed.is_polled;
}

/// Polls the listed events until none is left. A failure can take the driver a while to pass on.
CLEF_COLD void start_polling() noexcept {
    auto& owed = process_wide<OwedCallbacks>();
    const std::scoped_lock lock{owed.mutex};
    if (!owed.is_polled && !owed.by_number.empty()) {
        owed.is_polled = start_background_job([] {
            do {
                make_all_left_out();
            } while (keep_polling() && pause_background_job(10));
        });
    }
}

CLEF_COLD void list_callback(Attempt& attempt, cl_event event, CommandExecutionStatus status, EventCallback run,
                             void* closure) noexcept {
    OwedCallback filled{0,       {Adopt{}, add_reference(attempt, event)},       status, run,
                        closure, has_quirk(Quirk::callback_hides_failure, event)};
    std::shared_ptr<OwedCallback> callback;
    const auto list = [&] {
        callback = std::make_shared<OwedCallback>(std::move(filled));
        auto& owed = process_wide<OwedCallbacks>();
        const std::scoped_lock lock{owed.mutex};
        callback->number = ++owed.last_number;
        owed.by_number[callback->number] = callback;
    };
    if (attempt.failed() || !ignore_exceptions(list)) {
        attempt.refuse(c::SetEventCallback::name, ErrorCode::out_of_host_memory, "listing the callback");
        return;
    }
    auto* const number = reinterpret_cast<void*>(callback->number); // NOLINT(performance-no-int-to-ptr)
    call<c::SetEventCallback>(attempt, event, to_c(status), &called_by_driver, number);
    if (attempt.failed()) {
        // If the poll has made the callback in the meantime, the caller must not destroy its closure again.
        if (!claim_callback(callback->number)) {
            attempt.forget_failure();
        }
        return;
    }
    if (status != CommandExecutionStatus::complete) {
        Attempt ignored;
        call<c::SetEventCallback>(ignored, event, to_c(CommandExecutionStatus::complete), &called_by_driver, number);
    }
    if (has_quirk(Quirk::no_callback_for_ended_event, event)) {
        make_if_left_out(*callback);
    } else if (has_seen_failed_event.load()) {
        start_polling();
    }
}

CLEF_INLINE void call_at_status(Attempt& attempt, cl_event event, CommandExecutionStatus status, EventCallback run,
                                void* closure) noexcept {
    if (status < CommandExecutionStatus::complete || status > CommandExecutionStatus::submitted) [[unlikely]] {
        attempt.refuse(c::SetEventCallback::name, ErrorCode::invalid_value,
                       "the status must be submitted, running or complete");
    } else if (event && (has_quirk(Quirk::callback_hides_failure, event) ||
                         has_quirk(Quirk::no_callback_for_failed_command, event) ||
                         has_quirk(Quirk::no_callback_for_ended_event, event))) {
        list_callback(attempt, event, status, run, closure);
    } else {
        call<c::SetEventCallback>(attempt, event, to_c(status), run, closure);
    }
}

CLEF_COLD void note_failed_event(cl_event event) noexcept {
    if (has_quirk(Quirk::no_callback_for_ended_event, event)) {
        make_all_left_out();
    } else if (has_quirk(Quirk::no_callback_for_failed_command, event) ||
               has_quirk(Quirk::overlooks_failed_wait_list, event)) {
        has_seen_failed_event.store(true);
        start_polling();
    }
}

} // namespace clef::detail
