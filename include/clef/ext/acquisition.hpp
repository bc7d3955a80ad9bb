// The guard over memory objects that OpenCL borrows from another API.
#pragma once

#include <clef/memory.hpp>
#include <clef/queue.hpp>

#include <utility>
#include <vector>

namespace clef {
namespace detail {

/// One driver's function that acquires or releases objects, whichever extension it is from.
class Handover {
public:
    /// Throws if the driver lacks the function.
    template <class Command, class Table>
    static Handover from(const Table& table) {
        const auto function = table.template find_entry<Command>();
        check(Command::name, function ? 0 : missing_entry_point);
        return {Command::name, reinterpret_cast<void*>(function), &call_as<typename Command::Type>};
    }

    [[nodiscard]] const char* name() const noexcept { return name_; }

    /// Gives the status.
    cl_int call(cl_command_queue queue, List<cl_mem> objects, List<cl_event> waits, cl_event* event) const noexcept {
        return objects.empty() ? 0 : caller_(function_, queue, objects, waits, event);
    }

    [[nodiscard]] Event submit(const EventSink& sink, List<cl_mem> objects) const {
        // Drivers give no event for an empty list.
        EventSink::Receipt receipt = objects.empty() ? sink.skip() : EventSink::Receipt{};
        check(name_, objects.empty() ? receipt.status : call(sink.queue, objects, sink.waits, &receipt.event));
        return EventSink::ticket(receipt);
    }

private:
    using Caller = cl_int (*)(void*, cl_command_queue, List<cl_mem>, List<cl_event>, cl_event*) noexcept;

    Handover(const char* name, void* function, Caller caller) noexcept
        : name_(name), function_(function), caller_(caller) {}

    // clEnqueueReleaseDX9ObjectsINTEL declares its list without const, so there is more than one type.
    template <class Function>
    static cl_int call_as(void* function, cl_command_queue queue, List<cl_mem> objects, List<cl_event> waits,
                          cl_event* event) noexcept {
        return reinterpret_cast<Function>(function)(queue, objects.count(), const_cast<cl_mem*>(objects.data()),
                                                    waits.count(), waits.data(), event);
    }

    const char* name_;
    void* function_;
    Caller caller_;
};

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
        detail::Inquiry ignored;
        release_and_wait(ignored);
    }

    /// The objects that have yet to be released.
    [[nodiscard]] const std::vector<Memory>& objects() const noexcept { return objects_; }

    /// Does now what the destructor would, and throws if it fails. Objects that the driver refused stay in the guard.
    void release() {
        detail::Inquiry inquiry;
        release_and_wait(inquiry);
        inquiry.throw_if_failed();
    }

    /// Releases without blocking: `held.release(queue.async(done))`.
    template <class Waits>
    [[nodiscard]] Event release(const Async<Waits>& async) {
        Event released = release_.submit(detail::Access::sink(async), objects_);
        objects_.clear();
        return released;
    }

private:
    friend detail::Acquirer;

    Acquisition(detail::Handle<cl_command_queue> queue, detail::Handover release) noexcept
        : queue_(std::move(queue)), release_(release) {}

    CLEF_COLD void release_and_wait(detail::Inquiry& inquiry) noexcept {
        using Finish = detail::c::Finish;
        if (objects_.empty()) {
            return;
        }
        const auto finish = [&] {
            const auto function = detail::find_entry<Finish>();
            return function ? function(queue_.raw()) : detail::missing_entry_point;
        };
        // On an out-of-order queue the release could overtake the commands that use the objects.
        const auto flags =
            static_cast<CommandQueueProperties>(inquiry.get(detail::about<CommandQueueInfo::properties>, queue_.raw()));
        const bool is_in_order =
            !inquiry.failed() && !has(flags, CommandQueueProperties::out_of_order_exec_mode_enable);
        const cl_int drained = is_in_order ? 0 : finish();

        inquiry.record(release_.name(), release_.call(queue_.raw(), objects_, {}, nullptr));
        if (!inquiry.failed()) {
            const cl_int finished = finish();
            inquiry.record(Finish::name, drained != 0 ? drained : finished);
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
    /// Completes when commands may use the objects.
    [[nodiscard]] const Event& event() const noexcept { return event_; }

private:
    friend detail::Acquirer;

    PendingAcquisition(Acquisition held, Event event) noexcept
        : Acquisition(std::move(held)), event_(std::move(event)) {}

    Event event_;
};

namespace detail {

/// Whatever can fail comes before the driver's call, so that acquired objects always have a guard.
struct Acquirer {
    Handover acquire;
    Handover release;

    Acquisition operator()(const QueueSink& sink, List<cl_mem> objects) const {
        Acquisition guard{retained(sink.queue), release};
        std::vector<Memory> kept = keep_all(objects);
        check(acquire.name(), acquire.call(sink.queue, objects, {}, nullptr));
        guard.objects_ = std::move(kept);
        return guard;
    }

    PendingAcquisition operator()(const EventSink& sink, List<cl_mem> objects) const {
        Acquisition guard{retained(sink.queue), release};
        std::vector<Memory> kept = keep_all(objects);
        Event acquired = acquire.submit(sink, objects);
        guard.objects_ = std::move(kept);
        return {std::move(guard), std::move(acquired)};
    }

    static std::vector<Memory> keep_all(List<cl_mem> objects) {
        std::vector<Memory> kept;
        kept.reserve(objects.size());
        for (cl_mem object : objects) {
            kept.push_back(Memory::retain(object));
        }
        return kept;
    }
};

/// `where` is a Queue, or what its async() gives.
template <class AcquireCommand, class ReleaseCommand, class Table, class Where>
auto acquire(const Table& table, const Where& where, List<cl_mem> objects) {
    const Acquirer acquirer{Handover::from<AcquireCommand>(table), Handover::from<ReleaseCommand>(table)};
    return acquirer(Access::sink(where), objects);
}

} // namespace detail
} // namespace clef
