#pragma once

#include <clef/event.hpp>

#include <utility>

namespace clef {
namespace detail {

/// A pointer that a map command gave, and what it takes to give it back. SVM has no memory object.
class Mapped {
public:
    template <class = void>
    Mapped(cl_command_queue queue, cl_mem memory) : queue_(retained(queue)), memory_(retained(memory)) {}
    Mapped(Mapped&& other) noexcept
        : queue_(std::move(other.queue_)), memory_(std::move(other.memory_)), pointer_(other.pointer_) {
        other.pointer_ = nullptr;
    }
    Mapped& operator=(Mapped&& other) noexcept {
        Mapped taken{std::move(other)};
        unmap_quietly();
        queue_ = std::move(taken.queue_);
        memory_ = std::move(taken.memory_);
        pointer_ = taken.pointer_;
        taken.pointer_ = nullptr;
        return *this;
    }
    ~Mapped() { unmap_quietly(); }

    [[nodiscard]] void* pointer() const noexcept { return pointer_; }
    [[nodiscard]] cl_mem memory() const noexcept { return memory_.raw(); }
    void set_pointer(void* pointer) noexcept { pointer_ = pointer; }

    template <class = void>
    void unmap() {
        Inquiry outcome;
        unmap_and_wait(outcome);
        outcome.throw_if_failed();
    }

private:
    /// Waits, so that the next command sees what was written, on whichever queue it is.
    template <class = void>
    CLEF_COLD void unmap_and_wait(Inquiry& outcome) noexcept {
        if (!pointer_) {
            return;
        }
        const auto unmap_object = find_entry<c::EnqueueUnmapMemObject>();
        const auto unmap_svm = memory() ? nullptr : find_entry<c::EnqueueSVMUnmap>();
        const auto wait = find_entry<c::WaitForEvents>();
        cl_event event = nullptr;
        if (memory()) {
            outcome.record(c::EnqueueUnmapMemObject::name,
                           unmap_object ? unmap_object(queue_.raw(), memory(), pointer_, 0, nullptr, &event)
                                        : missing_entry_point);
        } else {
            outcome.record(c::EnqueueSVMUnmap::name,
                           unmap_svm ? unmap_svm(queue_.raw(), pointer_, 0, nullptr, &event) : missing_entry_point);
        }
        if (!outcome.failed()) {
            const Handle<cl_event> owner{Adopt{}, event};
            pointer_ = nullptr;
            outcome.record(c::WaitForEvents::name, wait ? wait(1, &event) : missing_entry_point);
        }
    }

    template <class = void>
    void unmap_quietly() noexcept {
        Inquiry ignored;
        unmap_and_wait(ignored);
    }

    Handle<cl_command_queue> queue_;
    Handle<cl_mem> memory_;
    void* pointer_ = nullptr;
};

} // namespace detail

/// Device memory as a contiguous range on the host, until this is destroyed. No kernel may use that memory meanwhile.
template <class T>
class [[nodiscard]] Mapping {
public:
    using value_type = T;

    Mapping(detail::Mapped mapped, std::size_t size) noexcept : mapped_(std::move(mapped)), size_(size) {}

    [[nodiscard]] T* data() const noexcept { return static_cast<T*>(mapped_.pointer()); }
    [[nodiscard]] std::size_t size() const noexcept { return data() ? size_ : 0; }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] T* begin() const noexcept { return data(); }
    [[nodiscard]] T* end() const noexcept { return data() + size(); }
    T& operator[](std::size_t index) const noexcept { return data()[index]; }

    /// Does now what the destructor would, and throws if it fails. The range is then empty.
    void unmap() { mapped_.unmap(); }

private:
    friend detail::Access;

    detail::Mapped mapped_;
    std::size_t size_;
};

/// A mapped image. Its rows may have gaps between them, so reach them through row().
template <class T>
class [[nodiscard]] ImageMapping {
public:
    using value_type = T;

    ImageMapping(detail::Mapped mapped, std::size_t row_pitch, std::size_t slice_pitch) noexcept
        : mapped_(std::move(mapped)), row_pitch_(row_pitch), slice_pitch_(slice_pitch) {}

    /// The first element of a row, counted from the mapped region's origin.
    [[nodiscard]] T* row(std::size_t y, std::size_t z = 0) const noexcept {
        return reinterpret_cast<T*>(static_cast<char*>(mapped_.pointer()) + y * row_pitch_ + z * slice_pitch_);
    }
    [[nodiscard]] std::size_t row_pitch_bytes() const noexcept { return row_pitch_; }
    [[nodiscard]] std::size_t slice_pitch_bytes() const noexcept { return slice_pitch_; }

    /// Does now what the destructor would, and throws if it fails.
    void unmap() { mapped_.unmap(); }

private:
    friend detail::Access;

    detail::Mapped mapped_;
    std::size_t row_pitch_;
    std::size_t slice_pitch_;
};

} // namespace clef
