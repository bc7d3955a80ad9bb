#pragma once

#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace clef::detail {

struct Recording::State {
    /// A mutable command and a parameter, or null and a serial number.
    using Place = std::pair<cl_mutable_command_khr, std::size_t>;

    /// The arguments that are kept alive, and those that are shared memory.
    std::map<Place, std::shared_ptr<const void>> kept;
    std::map<Place, SharedWatch> shared;
    /// Whether each run must wait for the one before.
    bool orders_runs = false;
    std::mutex last_run_mutex;
    Handle<cl_event> last_run;
};

/// The device's revision of cl_khr_command_buffer. Throws Error if it names none.
CLEF_COLD Version command_buffer_revision(const Device& device) {
    const char* const extension = Recording::Table::name;
    Attempt attempt;
    const Version found = attempt.value(extension_revision(attempt, device.raw(), extension));
    if (found == Version{}) {
        fail(loading_extension, ErrorCode::invalid_operation, "the device ", device.name(), " names no revision of ",
             extension, ", so its signatures are unknown");
    }
    return found;
}

/// Whether the `last` run has yet to end, and `next` wouldn't wait for it anyway. A run that failed is left out, as it
/// would fail every later one.
CLEF_INLINE bool must_wait_for_run(Attempt& attempt, cl_event last, cl_command_queue next) noexcept {
    if (!last || ask<EventInfo::command_execution_status>(attempt, last) <= CommandExecutionStatus::complete) {
        return false;
    }
    cl_command_queue previous = ask<EventInfo::command_queue>(attempt, last);
    if (previous != next) {
        call<c::Flush>(attempt, previous);
        return true;
    }
    return has(ask<CommandQueueInfo::properties>(attempt, next), CommandQueueProperties::out_of_order_exec_mode_enable);
}

CLEF_COLD Recording::Recording(const Queue& owner, CommandBufferPropertiesKhr properties)
    : queue(owner), context(owner.context()), device(owner.device()),
      table(load_for_device<Table>(device.raw(), served).value()), revision(command_buffer_revision(device)),
      state_(std::make_unique<State>()) {
    using Flags = CommandBufferFlagsKhr;
    const auto* const given = properties.find(CommandBufferPropertiesKhr::Key::flags);
    const Flags flags = given ? static_cast<Flags>(*given) : Flags{};
    if (has(flags, Flags::mutable_)) {
        updates = load_for_device<Updates>(device.raw()).value();
        updatable = device.mutable_dispatch_capabilities_khr();
    }
    if (revision < pending_removed &&
        has(device.command_buffer_capabilities_khr(), DeviceCommandBufferCapabilitiesKhr::simultaneous_use)) {
        properties.flags(flags | Flags::simultaneous_use);
    }
    state_->orders_runs = revision >= pending_removed && !has(flags, Flags::simultaneous_use);
    raw = create_releasable<c::CreateCommandBufferKHR, c::ReleaseCommandBufferKHR>(table, 1U, handles(&queue),
                                                                                   properties.data());
}

CLEF_COLD Recording::~Recording() {
    Attempt ignored;
    call<c::ReleaseCommandBufferKHR>(ignored, &table, raw);
}

CLEF_INLINE void Recording::expect_finalized(const char* action, bool expected) const {
    if (is_finalized != expected) {
        fail(action, ErrorCode::invalid_operation, "the command buffer is ", expected ? "not yet" : "already",
             " finalized");
    }
}

CLEF_INLINE Handle<cl_event> Recording::run(QueueSink sink) {
    for (const auto& [place, watch] : state_->shared) {
        check_not_freed(watch);
    }
    Attempt attempt;
    const auto enqueue = [&] {
        const bool is_own = sink.queue == queue.raw();
        const QueueingGuard guard{sink.queue};
        return attempt.value(enqueue_in<c::EnqueueCommandBufferKHR>(
            attempt, sink, table, context.raw(), is_own ? 0U : 1U, is_own ? nullptr : &sink.queue, raw));
    };
    if (!state_->orders_runs) {
        return enqueue();
    }
    const std::scoped_lock lock{state_->last_run_mutex};
    std::vector<cl_event> waits;
    if (must_wait_for_run(attempt, state_->last_run.raw(), sink.queue)) {
        waits.assign(sink.waits.begin(), sink.waits.end());
        waits.push_back(state_->last_run.raw());
        sink.waits = waits;
    }
    const bool wants_event = std::exchange(sink.is_async, true);
    state_->last_run = enqueue();
    return wants_event ? state_->last_run : Handle<cl_event>{};
}

CLEF_COLD void Recording::keep_at(cl_mutable_command_khr command, std::size_t index,
                                  std::shared_ptr<const void> argument, SharedWatch watch) {
    if (!command && !argument && !watch.allocation) {
        return;
    }
    const State::Place place{command, command ? index : state_->kept.size()};
    state_->kept[place] = std::move(argument);
    state_->shared.erase(place);
    if (watch.allocation && !watch.is_freed()) {
        state_->shared[place] = watch;
    }
}

} // namespace clef::detail
