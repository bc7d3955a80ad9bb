// Maps and unmaps memory.
#pragma once

#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/commands/svm_free.hpp>
#include <clef/detail/memory/regions.hpp>

#include <utility>

namespace clef::detail {

/// A pointer that a map command gave, and what it takes to give it back. The destructor unmaps it.
struct Mapped {
    Mapped(cl_command_queue on, cl_mem of) : queue(retained(on)), memory(retained(of)) {}

    Mapped(Mapped&& other) noexcept
        : queue(std::move(other.queue)), memory(std::move(other.memory)),
          pointer(std::exchange(other.pointer, nullptr)), shared(std::exchange(other.shared, nullptr)) {}

    Mapped& operator=(Mapped&& other) noexcept {
        Mapped taken{std::move(other)};
        std::swap(queue, taken.queue);
        std::swap(memory, taken.memory);
        std::swap(pointer, taken.pointer);
        std::swap(shared, taken.shared);
        return *this;
    }

    ~Mapped() {
        if (pointer) {
            Attempt ignored;
            unmap_and_wait(ignored);
            leave_shared(queue.raw());
        }
    }

    /// Queues the unmapping, and forgets the pointer if that succeeds.
    Handle<cl_event> unmap(Attempt& attempt, const QueueSink& sink) noexcept;

    /// Unmaps and waits, so that the next command sees what was written, on whichever queue it is.
    void unmap_and_wait(Attempt& attempt) noexcept;

    /// The same as an attempt of its own, which throws if it fails.
    void unmap_and_wait();

    /// Stops using the shared virtual memory, if any, and frees it if its owner has gone.
    void leave_shared(cl_command_queue on) noexcept;

    Handle<cl_command_queue> queue;
    /// It is empty for shared virtual memory, which has no memory object.
    Handle<cl_mem> memory;
    void* pointer = nullptr;
    /// The allocation of shared virtual memory that it is a user of, if any.
    SharedAllocation* shared = nullptr;
};

/// Where the rows of a mapped box lie, in bytes from the mapped pointer.
struct MappedRows {
    std::size_t start = 0;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

// Each of these sets the pointer of `mapped`, and gives the receipt. It throws if the driver refuses.

Handle<cl_event> map_buffer(const QueueSink& sink, Mapped& mapped, const BufferBytes& part, MapFlags flags);
Handle<cl_event> map_image(const QueueSink& sink, Mapped& mapped, const ImageBox& box, MapFlags flags,
                           MappedRows& rows);
Handle<cl_event> map_svm(const QueueSink& sink, Mapped& mapped, void* memory, std::size_t size, SharedWatch watch,
                         MapFlags flags);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/mapped.hpp>
#endif
