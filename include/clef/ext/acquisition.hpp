// The guard over memory objects that OpenCL borrows from another API.
#pragma once

#include <clef/memory.hpp>
#include <clef/queue.hpp>

#include <functional>
#include <utility>
#include <vector>

namespace clef {
namespace detail {

/// Submits one driver's command that acquires or releases objects, and gives the receipt.
using Handover = std::function<Handle<cl_event>(Attempt&, const QueueSink&, List<cl_mem>)>;

/// The Handover for a function of a table. Throws if the driver lacks it.
template <class Command, class Table>
Handover handover(const Table& table) {
    Attempt lookup;
    lookup.value(table.template find_entry<Command>(lookup));
    return [table](Attempt& attempt, const QueueSink& sink, List<cl_mem> objects) {
        // Drivers give no event for an empty list.
        if (objects.empty()) {
            return sink.skip(attempt);
        }
        // clEnqueueReleaseDX9ObjectsINTEL declares its list without const.
        Handle<cl_event> event;
        sink.enqueue<Command>(attempt, event, &table, sink.queue, objects.count(), const_cast<cl_mem*>(objects.data()));
        return event;
    };
}

struct Acquirer;

} // namespace detail

/// OpenCL's turn with some shared objects. The destructor gives them back, and waits until the other API may use them.
class [[nodiscard]] Acquisition {
public:
    Acquisition(Acquisition&&) noexcept = default;
    Acquisition& operator=(Acquisition&& other) noexcept {
        Acquisition taken = std::move(other);
        std::swap(queue_, taken.queue_);
        std::swap(release_, taken.release_);
        objects_.swap(taken.objects_);
        return *this;
    }
    ~Acquisition() {
        detail::Attempt ignored;
        release_and_wait(ignored);
    }

    /// The objects that have yet to be released.
    [[nodiscard]] const std::vector<Memory>& objects() const noexcept { return objects_; }

    /// Gives the objects back now and waits, as the destructor would. Throws Error if it fails, and then still holds
    /// any objects that the driver refused.
    void release() {
        detail::Attempt attempt;
        release_and_wait(attempt);
        attempt.throw_if_failed();
    }

    /// Releases without blocking: `held.release(queue.async(done))`.
    template <class Waits>
    [[nodiscard]] Event release(const Async<Waits>& async) {
        detail::Attempt attempt;
        auto released =
            detail::to_completion<Event>(attempt.value(release_(attempt, detail::Access::sink(async), objects_)));
        objects_.clear();
        return released;
    }

private:
    friend detail::Acquirer;

    Acquisition(detail::Handle<cl_command_queue> queue, detail::Handover release) noexcept
        : queue_(std::move(queue)), release_(std::move(release)) {}

    void release_and_wait(detail::Attempt& attempt) noexcept {
        if (objects_.empty()) {
            return;
        }
        detail::let_callback_return();
        // On an out-of-order queue the release could overtake the commands that use the objects.
        detail::Attempt draining;
        const CommandQueueProperties flags = detail::ask<CommandQueueInfo::properties>(draining, queue_.raw());
        if (draining.failed() || has(flags, CommandQueueProperties::out_of_order_exec_mode_enable)) {
            draining.forget_failure();
            detail::finish_queue(draining, queue_.raw());
        }
        release_(attempt, {queue_.raw()}, objects_);
        if (!attempt.failed()) {
            detail::finish_queue(attempt, queue_.raw());
            attempt.inherit(draining);
            objects_.clear();
        }
    }

    detail::Handle<cl_command_queue> queue_;
    detail::Handover release_;
    std::vector<Memory> objects_;
};

/// An Acquisition that was asked for through async(), and so has an event.
class [[nodiscard]] PendingAcquisition : public Acquisition {
public:
    /// The event that completes when commands may use the objects.
    [[nodiscard]] const Event& event() const noexcept { return event_; }

private:
    friend detail::Acquirer;

    PendingAcquisition(Acquisition held, Event event) noexcept
        : Acquisition(std::move(held)), event_(std::move(event)) {}

    Event event_;
};

namespace detail {

/// What acquiring gives: an Acquisition on a Queue, and a PendingAcquisition through async().
template <class Where>
using AcquisitionOn = std::conditional_t<std::is_base_of_v<Queue, Where>, Acquisition, PendingAcquisition>;

/// Makes the guards, whose constructors are private.
struct Acquirer {
    /// Acquires the objects on a Queue or through async(). Whatever else can fail comes before the driver's call, so
    /// that acquired objects always have a guard.
    template <class AcquireCommand, class ReleaseCommand, class Table, class Where>
    static AcquisitionOn<Where> acquire(const Table& table, const Where& where, List<cl_mem> objects) {
        const QueueSink sink = Access::sink(where);
        const Handover take = handover<AcquireCommand>(table);
        Acquisition guard{retained(sink.queue), handover<ReleaseCommand>(table)};
        std::vector<Memory> kept;
        kept.reserve(objects.size());
        for (cl_mem object : objects) {
            kept.push_back(Memory::retain(non_empty(AcquireCommand::name, object)));
        }
        Attempt attempt;
        [[maybe_unused]] auto acquired = to_completion<Event>(attempt.value(take(attempt, sink, objects)));
        guard.objects_ = std::move(kept);
        if constexpr (std::is_same_v<AcquisitionOn<Where>, Acquisition>) {
            return guard;
        } else {
            return {std::move(guard), std::move(acquired)};
        }
    }
};

} // namespace detail
} // namespace clef
