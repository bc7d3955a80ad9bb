// Calls a closure once when an event reaches a status or fails, as the specification promises.
//
// Several drivers break that promise. PoCL 3.1 and rusticl never call back for a command that fails, and PoCL and
// NVIDIA don't tell a callback of the failure. PoCL and rusticl leave out a status that an event skips. Oclgrind never
// calls back for an event that has ended. On those, Clef lists the callbacks that are owed, and makes any that is left
// out.
#pragma once

#include <clef/detail/base/lock.hpp>
#include <clef/detail/object/closure.hpp>
#include <clef/detail/object/failed_events.hpp>
#include <clef/detail/object/handle.hpp>
#include <clef/detail/query/ask.hpp>

#include <new>
#include <utility>

namespace clef::detail {

/// One callback that is owed, and the list of them. The driver and Clef race to make it, and the first one does.
class CLEF_SHARED OwedCallback {
public:
    /// Calls the closure with the status, and then destroys it.
    using Run = Callback<cl_event, cl_int, void*>;

    /// Registers `run`. If the attempt fails, it is never called.
    static void add(Attempt& attempt, KnownDriver driver, cl_event event, cl_int status, Run run,
                    void* closure) noexcept {
        auto* const owed = new (std::nothrow) OwedCallback{driver, status, run, closure};
        if (!owed) {
            attempt.refuse(c::SetEventCallback::name, ErrorCode::out_of_host_memory, "listing the callback");
            return;
        }
        owed->event_ = {Adopt{}, add_reference(attempt, event)};
        if (!owed->ask_driver(attempt, status)) {
            delete owed;
            return;
        }
        if (status != complete) {
            Attempt ignored;
            owed->ask_driver(ignored, complete);
        }
        owed->enlist();
        if (is_under_oclgrind()) {
            owed->settle_if_ended();
        } else if (has_seen_failed_event.load()) {
            start_watching();
        }
        owed->unpin();
    }

    /// Says that an event has failed, and so may others. That can take the driver a while, so a thread watches them.
    CLEF_COLD static void note_failure(cl_event event) noexcept {
        if (is_under_oclgrind()) {
            settle_ended();
        } else if (const KnownDriver driver = driver_of(event);
                   driver == KnownDriver::pocl || driver == KnownDriver::rusticl) {
            has_seen_failed_event.store(true);
            start_watching();
        }
    }

private:
    static constexpr cl_int complete = to_c(CommandExecutionStatus::complete);

    OwedCallback(KnownDriver driver, cl_int status, Run run, void* closure) noexcept
        : status_(status), run_(run), closure_(closure),
          hides_failure_(driver == KnownDriver::pocl || driver == KnownDriver::nvidia) {}

    bool ask_driver(Attempt& attempt, cl_int status) noexcept {
        ++owners_;
        call<c::SetEventCallback>(attempt, event_.raw(), status, &called_by_driver, this);
        owners_ -= attempt.failed() ? 1 : 0;
        return !attempt.failed();
    }

    static void CL_CALLBACK called_by_driver(cl_event event, cl_int reached, void* self) noexcept {
        auto* const owed = static_cast<OwedCallback*>(self);
        if (owed->hides_failure_ && reached >= complete) {
            Attempt ignored;
            reached = to_c(ask<EventInfo::command_execution_status>(ignored, event));
        }
        owed->settle(reached);
        owed->disown();
    }

    /// Makes the callback, unless it has been made.
    void settle(cl_int reached) noexcept {
        if (!is_claimed_.exchange(true)) {
            run_(event_.raw(), reached < 0 ? reached : status_, closure_);
            unpin();
        }
    }

    CLEF_COLD void settle_if_ended() noexcept {
        Attempt attempt;
        const cl_int reached = to_c(ask<EventInfo::command_execution_status>(attempt, event_.raw()));
        if (!attempt.failed() && (reached < 0 || (reached == complete && is_under_oclgrind()))) {
            settle(reached);
        }
    }

    /// Looks at each listed callback. The driver is asked outside the lock, as it may hold its own in a callback.
    CLEF_COLD static void settle_ended() noexcept {
        OwedCallback* next = pin_after(nullptr);
        while (OwedCallback* const owed = next) {
            owed->settle_if_ended();
            next = pin_after(owed);
            owed->unpin();
        }
    }

    CLEF_COLD static void start_watching() noexcept {
        if (!is_list_watched.exchange(true) && !Errands::start<&watch>(nullptr)) {
            is_list_watched.store(false);
        }
    }

    CLEF_COLD static void watch(void* /*nothing*/) noexcept {
        while (!Errands::is_exiting() && is_any_left()) {
            settle_ended();
            for (int slept = 0; slept < 10; ++slept) {
                sleep_briefly();
            }
        }
    }

    /// If none is, the watch ends under the lock, so that the next to be listed starts another.
    CLEF_COLD static bool is_any_left() noexcept {
        const Lock lock{is_list_locked};
        is_list_watched.store(first_listed != nullptr);
        return first_listed != nullptr;
    }

    void enlist() noexcept {
        const Lock lock{is_list_locked};
        next_ = first_listed;
        first_listed = this;
        link_ = &first_listed;
        if (next_) {
            next_->link_ = &next_;
        }
    }

    /// The callback after `owed` in the list, or the first. It stays listed, and keeps its event, until unpin().
    CLEF_COLD static OwedCallback* pin_after(const OwedCallback* owed) noexcept {
        const Lock lock{is_list_locked};
        OwedCallback* const next = owed ? owed->next_ : first_listed;
        if (next) {
            ++next->pins_;
        }
        return next;
    }

    void unpin() noexcept {
        {
            const Lock lock{is_list_locked};
            if (--pins_ > 0) {
                return;
            }
            *link_ = next_;
            if (next_) {
                next_->link_ = link_;
            }
        }
        event_ = {};
        disown();
    }

    void disown() noexcept {
        if (--owners_ == 0) {
            delete this;
        }
    }

    Handle<cl_event> event_;
    cl_int status_;
    Run run_;
    void* closure_;
    /// Whether the status must be asked for. rusticl would deadlock on that question, and needs none.
    bool hides_failure_;
    std::atomic<bool> is_claimed_{false};
    /// The list, and each call that the driver owes. One that never comes leaks this, but not the closure or the event.
    std::atomic<int> owners_{1};

    // The lock guards these three and `first_listed`.
    /// One until the callback is made, and one for each function that is looking at it, which add() is at first.
    int pins_ = 2;
    OwedCallback* next_ = nullptr;
    OwedCallback** link_ = nullptr;

    static inline std::atomic<bool> is_list_locked{false};
    static inline OwedCallback* first_listed = nullptr;
    static inline std::atomic<bool> is_list_watched{false};
};

/// Has `run(event, status, closure)` called once, unless the attempt fails. That may happen before this returns.
inline void call_at_status(Attempt& attempt, cl_event event, CommandExecutionStatus status, OwedCallback::Run run,
                           void* closure) noexcept {
    if (const KnownDriver driver = driver_of(event); driver == KnownDriver::other || driver == KnownDriver::intel) {
        call<c::SetEventCallback>(attempt, event, to_c(status), run, closure);
    } else {
        OwedCallback::add(attempt, driver, event, to_c(status), run, closure);
    }
}

} // namespace clef::detail
