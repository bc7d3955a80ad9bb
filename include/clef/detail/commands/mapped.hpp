#pragma once

#include <clef/detail/commands/sink.hpp>

#include <utility>

namespace clef::detail {

/// A pointer that a map command gave, and what it takes to give it back. The destructor unmaps it.
struct Mapped {
    Mapped(cl_command_queue on, cl_mem of) : queue(retained(on)), memory(retained(of)) {}

    Mapped(Mapped&& other) noexcept
        : queue(std::move(other.queue)), memory(std::move(other.memory)),
          pointer(std::exchange(other.pointer, nullptr)) {}

    Mapped& operator=(Mapped&& other) noexcept {
        Mapped taken{std::move(other)};
        std::swap(queue, taken.queue);
        std::swap(memory, taken.memory);
        std::swap(pointer, taken.pointer);
        return *this;
    }

    ~Mapped() {
        Attempt ignored;
        unmap_and_wait(ignored);
    }

    /// Queues the unmapping, and forgets the pointer if that succeeds.
    Handle<cl_event> unmap(Attempt& attempt, const QueueSink& sink) noexcept {
        if (!pointer) {
            return sink.skip(attempt);
        }
        Handle<cl_event> event = memory.raw() ? sink.submit<c::EnqueueUnmapMemObject>(attempt, memory.raw(), pointer)
                                              : sink.submit<c::EnqueueSVMUnmap>(attempt, pointer);
        pointer = attempt.failed() ? pointer : nullptr;
        return event;
    }

    /// Unmaps and waits, so that the next command sees what was written, on whichever queue it is.
    void unmap_and_wait(Attempt& attempt) noexcept {
        if (pointer) {
            let_callback_return();
            Handle<cl_event> event = unmap(attempt, {queue.raw(), {}, true});
            call<c::WaitForEvents>(attempt, 1U, &Access::raw(event));
        }
    }

    /// The same as an attempt of its own, which throws if it fails.
    void unmap_and_wait() {
        Attempt attempt;
        unmap_and_wait(attempt);
        attempt.throw_if_failed();
    }

    Handle<cl_command_queue> queue;
    /// It is empty for shared virtual memory, which has no memory object.
    Handle<cl_mem> memory;
    void* pointer = nullptr;
};

} // namespace clef::detail
