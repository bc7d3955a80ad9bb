#pragma once

#include <clef/detail/commands/svm_free.hpp>
#include <clef/detail/commands/zeroing.hpp>
#include <clef/detail/memory/svm_allocation.hpp>
#include <clef/queue.hpp>
#include <clef/svm_slice.hpp>

#include <utility>

namespace clef {

/// An array of T in shared virtual memory, which has the same address on the host and the devices.
///
/// The destructor doesn't wait. The memory is freed after the commands that are by then in any queue of the context,
/// and after its mappings.
template <class T>
class Svm {
    static_assert((detail::check_element<T>(), true));

public:
    /// The type of the elements.
    using value_type = T;

    /// Allocates `count` elements, all zero. The host may touch them only through Queue::map, unless the flags hold
    /// svm_fine_grain_buffer. Throws Error if the device has no such memory, or no room.
    Svm(const Queue& queue, detail::Count count, SvmMemFlags flags = SvmMemFlags::read_write)
        : Svm(try_create(queue, count, flags).value()) {}

    /// The same with no defined contents, which spares a fill.
    Svm(const Queue& queue, detail::Count count, Uninitialized tag, SvmMemFlags flags = SvmMemFlags::read_write)
        : Svm(try_create(queue, count, tag, flags).value()) {}

    /// Allocates as the constructors do, and returns a failure in place of throwing it.
    static Result<Svm> try_create(const Queue& queue, detail::AnyCount count,
                                  SvmMemFlags flags = SvmMemFlags::read_write) {
        return create(queue, count, flags, detail::Initially::zero);
    }
    static Result<Svm> try_create(const Queue& queue, detail::AnyCount count, Uninitialized /*tag*/,
                                  SvmMemFlags flags = SvmMemFlags::read_write) {
        return create(queue, count, flags, detail::Initially::undefined);
    }

    Svm(Svm&& other) noexcept
        : queue_(std::move(other.queue_)), raw_(std::exchange(other.raw_, nullptr)), size_(other.size_),
          watch_(other.watch_) {}
    Svm& operator=(Svm&& other) noexcept {
        Svm taken{std::move(other)};
        std::swap(queue_, taken.queue_);
        std::swap(raw_, taken.raw_);
        std::swap(size_, taken.size_);
        std::swap(watch_, taken.watch_);
        return *this;
    }
    ~Svm() {
        if (raw_) {
            detail::free_svm(queue_.raw(), raw_, watch_);
        }
    }

    /// The address of the elements, and their size in elements and in bytes.
    [[nodiscard]] T* data() const noexcept { return raw_; }
    [[nodiscard]] std::size_t size() const noexcept { return raw_ ? size_ : 0; }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return size() * sizeof(T); }

    /// A part of the array, for a command or as a kernel argument. Throws if it runs past the end.
    [[nodiscard]] SvmSlice<T> slice(detail::Count offset, detail::Count count) const& {
        return slice().slice(offset, count);
    }
    [[nodiscard]] SvmSlice<T> slice(detail::Count offset) const& { return slice().slice(offset); }
    [[nodiscard]] SvmSlice<T> slice() const& noexcept { return {raw_, size(), raw_ ? watch_ : detail::SharedWatch{}}; }

    /// A slice would outlive a temporary allocation.
    template <class... Counts>
    void slice(Counts...) const&& = delete;

private:
    friend detail::Access;

    Svm(Queue&& queue, T* data, std::size_t size) noexcept
        : queue_(std::move(queue)), raw_(data), size_(size),
          watch_(data ? detail::watch_allocation(data, queue_.raw()) : detail::SharedWatch{}) {}

    static Result<Svm> create(const Queue& queue, std::size_t count, SvmMemFlags flags, detail::Initially initially) {
        detail::Attempt attempt;
        Queue owner{detail::Adopt{}, detail::add_reference(attempt, queue.raw())};
        Svm made{std::move(owner), detail::allocate_svm<T>(attempt, queue.raw(), flags, count), count};
        if (initially == detail::Initially::zero) {
            detail::zero_svm(attempt, queue.raw(), flags, made.data(), made.size_bytes());
        } else {
            detail::tell_sanitizer(&detail::SanitizerHooks::add_uninitialized, made.data(), sizeof(T));
        }
        return attempt.result(std::move(made));
    }

    Queue queue_;
    T* raw_;
    std::size_t size_;
    detail::SharedWatch watch_;
};

template <class T>
struct detail::Argument<Svm<T>> : Argument<SvmSlice<T>> {
    static constexpr bool is_copied = false;
};

} // namespace clef
