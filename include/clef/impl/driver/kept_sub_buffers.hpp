// The workaround for Quirk::sub_buffer_races_with_parent.
//
// Such a driver frees a sub-buffer on whichever thread drops its last reference: a worker whose command has ended, or
// the thread that runs destructor callbacks. So Clef holds the last reference and makes those callbacks itself, and
// then frees the sub-buffer while no thread is queueing a command.
#pragma once

#include <clef/detail/process/background_jobs.hpp>
#include <clef/detail/process/kept_sub_buffers.hpp>
#include <clef/impl/driver/own_functions.hpp>

#include <chrono>

namespace clef::detail {

CLEF_INLINE QueueingGuard::QueueingGuard(cl_command_queue queue) noexcept
    : is_needed_(queue != nullptr && has_quirk(Quirk::sub_buffer_races_with_parent, queue)) {
    if (is_needed_) {
        auto& table = process_wide<KeptSubBuffers>();
        std::unique_lock lock{table.mutex};
        table.changed.wait(lock, [&table] { return table.pausing == 0; });
        ++table.queueing;
    }
}

CLEF_INLINE QueueingGuard::~QueueingGuard() {
    if (is_needed_) {
        auto& table = process_wide<KeptSubBuffers>();
        const std::scoped_lock lock{table.mutex};
        if (--table.queueing == 0) {
            table.changed.notify_all();
        }
    }
}

namespace mending {

/// Waits until no thread is queueing a command, which then stays so while the lock is held. It gives up soon, since a
/// device without threads of its own runs the command there.
CLEF_COLD bool pause_queueing(KeptSubBuffers& table, std::unique_lock<std::mutex>& lock) noexcept {
    ++table.pausing;
    table.changed.wait_for(lock, std::chrono::milliseconds{10}, [&table] { return table.queueing == 0; });
    --table.pausing;
    table.changed.notify_all();
    return table.queueing == 0;
}

/// Whether the table's reference is the only one.
CLEF_COLD bool is_unused(cl_mem sub_buffer) noexcept {
    cl_uint count = 0;
    own<c::GetMemObjectInfo>()(sub_buffer, to_c(MemInfo::reference_count), sizeof count, &count, nullptr);
    return count == 1;
}

/// Makes the callbacks of sub-buffers that were taken out of the table, and frees them. A command on the parent may
/// have retained one meanwhile, and that goes back.
CLEF_COLD void free_sub_buffers(SubBufferCallbacks unused) noexcept {
    if (unused.empty()) {
        return;
    }
    for (auto& [sub_buffer, callbacks] : unused) {
        for (; !callbacks.empty(); callbacks.pop_back()) {
            callbacks.back().function(sub_buffer, callbacks.back().user_data);
        }
    }
    auto& table = process_wide<KeptSubBuffers>();
    std::unique_lock lock{table.mutex};
    const bool is_paused = pause_queueing(table, lock);
    while (!unused.empty()) {
        auto node = unused.extract(unused.begin());
        if (is_paused && is_unused(node.key())) {
            own<c::ReleaseMemObject>()(node.key());
        } else {
            table.kept.insert(std::move(node));
        }
    }
}

/// Takes all the unused sub-buffers out of the table, whose mutex the caller holds.
CLEF_COLD SubBufferCallbacks take_all_unused(KeptSubBuffers& table) noexcept {
    SubBufferCallbacks unused;
    for (auto next = table.kept.begin(); next != table.kept.end();) {
        if (const auto entry = next++; is_unused(entry->first)) {
            unused.insert(table.kept.extract(entry));
        }
    }
    // Doubling keeps the questions to two for each sub-buffer on average.
    table.sweep_at = 2 * table.kept.size();
    return unused;
}

/// Frees the sub-buffers whose last user was a command or C code, until none is left.
CLEF_COLD void poll_sub_buffers() noexcept {
    auto& table = process_wide<KeptSubBuffers>();
    std::unique_lock lock{table.mutex};
    for (bool may_go_on = true; may_go_on && !table.kept.empty();) {
        const auto milliseconds = static_cast<int>(10 + table.kept.size() / 100);
        lock.unlock();
        may_go_on = pause_background_job(milliseconds);
        lock.lock();
        SubBufferCallbacks unused = take_all_unused(table);
        lock.unlock();
        free_sub_buffers(std::move(unused));
        lock.lock();
    }
    table.is_polled = false;
}

/// The caller holds the table's mutex.
CLEF_COLD void have_polled(KeptSubBuffers& table) noexcept {
    if (!table.is_polled && !table.kept.empty()) {
        table.is_polled = start_background_job(poll_sub_buffers);
    }
}

CLEF_COLD bool is_kept(cl_mem memory) noexcept {
    auto& table = process_wide<KeptSubBuffers>();
    const std::scoped_lock lock{table.mutex};
    return table.kept.contains(memory);
}

CLEF_COLD cl_mem CL_API_CALL create_sub_buffer(cl_mem parent, cl_ulong flags, cl_uint type, const void* region,
                                               cl_int* status) noexcept {
    if (!parent || !has_quirk(Quirk::sub_buffer_races_with_parent, parent)) {
        return own<c::CreateSubBuffer>()(parent, flags, type, region, status);
    }
    auto& table = process_wide<KeptSubBuffers>();
    std::unique_lock lock{table.mutex};
    pause_queueing(table, lock);
    cl_mem made = own<c::CreateSubBuffer>()(parent, flags, type, region, status);
    if (made != nullptr && ignore_exceptions([&] { table.kept[made]; })) {
        own<c::RetainMemObject>()(made);
        have_polled(table);
    }
    return made;
}

CLEF_COLD cl_int CL_API_CALL set_destructor_callback(cl_mem memory, Callback<cl_mem, void*> function,
                                                     void* user_data) noexcept {
    auto& table = process_wide<KeptSubBuffers>();
    std::unique_lock lock{table.mutex};
    if (const auto found = table.kept.find(memory); found != table.kept.end() && function != nullptr) {
        const bool is_listed = ignore_exceptions([&] { found->second.push_back({function, user_data}); });
        return is_listed ? 0 : to_c(ErrorCode::out_of_host_memory);
    }
    lock.unlock();
    return own<c::SetMemObjectDestructorCallback>()(memory, function, user_data);
}

CLEF_COLD cl_int CL_API_CALL release_memory(cl_mem memory) noexcept {
    auto& table = process_wide<KeptSubBuffers>();
    std::unique_lock lock{table.mutex};
    if (!table.kept.contains(memory)) {
        lock.unlock();
        return own<c::ReleaseMemObject>()(memory);
    }
    const cl_int status = own<c::ReleaseMemObject>()(memory);
    SubBufferCallbacks unused;
    if (table.kept.size() >= table.sweep_at) {
        unused = take_all_unused(table);
    } else if (is_unused(memory)) {
        unused.insert(table.kept.extract(memory));
    }
    lock.unlock();
    free_sub_buffers(std::move(unused));
    lock.lock();
    have_polled(table);
    return status;
}

/// The stand-ins for a command that takes memory objects.
template <class Command, class Type = typename Command::Type>
struct CLEF_UNSHARED Guarded;

template <class Command, class Returned, class... Parameters>
struct CLEF_UNSHARED Guarded<Command, Returned(CL_API_CALL*)(cl_command_queue, Parameters...)> {
    static Returned CL_API_CALL call(cl_command_queue queue, Parameters... arguments) noexcept {
        const QueueingGuard guard{queue};
        return own<Command>()(queue, arguments...);
    }
};

/// Those for a command that may block. It waits as such a driver would, by clFinish, but no longer holds the guard.
template <class Command, class Type = typename Command::Type>
struct CLEF_UNSHARED GuardedTransfer;

template <class Command, class Returned, class... Parameters>
struct CLEF_UNSHARED
    GuardedTransfer<Command, Returned(CL_API_CALL*)(cl_command_queue, cl_mem, cl_uint, Parameters...)> {
    static Returned CL_API_CALL call(cl_command_queue queue, cl_mem memory, cl_uint blocks,
                                     Parameters... arguments) noexcept {
        Returned result{};
        bool must_finish = false;
        {
            const QueueingGuard guard{queue};
            must_finish = guard.is_needed() && blocks != 0;
            result = own<Command>()(queue, memory, must_finish ? 0 : blocks, arguments...);
        }
        // A map succeeds with an address, and any other command with a status of 0.
        if (must_finish && (result != Returned{}) == std::is_pointer_v<Returned>) {
            own<c::Finish>()(queue);
        }
        return result;
    }
};

} // namespace mending
} // namespace clef::detail
