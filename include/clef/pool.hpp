#pragma once

#include <clef/queue.hpp>

#include <memory>
#include <utility>

namespace clef {

class BufferPool;

namespace detail {

/// Gives a block back to its pool, if that still exists.
class PoolLoan {
public:
    struct State;

    PoolLoan() noexcept;
    explicit PoolLoan(std::unique_ptr<State> state) noexcept;
    PoolLoan(PoolLoan&& other) noexcept;
    PoolLoan& operator=(PoolLoan&& other) noexcept;
    ~PoolLoan();

private:
    std::unique_ptr<State> state_;
};

} // namespace detail

/// A Buffer<T> whose memory goes back to its pool when this is destroyed, on any thread or in a callback. It is
/// move-only. The memory is not lent again while a plain copy, a sub-buffer, an image or a mapping still holds it.
template <class T>
class [[nodiscard]] PooledBuffer : private detail::PoolLoan, public Buffer<T> { // The loan must end last.
public:
    static constexpr bool is_bare_handle = false;

private:
    friend BufferPool;

    PooledBuffer(detail::PoolLoan loan, Buffer<T> buffer) noexcept
        : PoolLoan(std::move(loan)), Buffer<T>(std::move(buffer)) {}
};

template <class T>
struct detail::Argument<PooledBuffer<T>> : Argument<Buffer<T>> {};

/// Keeps the memory of short-lived buffers, and lends it again once no object holds it and no command uses it.
/// Threads may share it. It needs OpenCL 1.2.
class BufferPool {
public:
    /// `queues` is one queue or a list: all that will use the buffers. `cap_bytes` limits what is kept between uses.
    explicit BufferPool(List<Queue> queues, detail::Count cap_bytes = std::size_t{256} << 20);
    BufferPool(BufferPool&& other) noexcept;
    BufferPool& operator=(BufferPool&& other) noexcept;
    ~BufferPool();

    /// A read-write buffer of exactly `count` elements, all zero.
    template <class T>
    PooledBuffer<T> acquire(detail::Count count) const {
        return try_acquire<T>(count).value();
    }

    /// The same with whatever an earlier loan left in it, which spares a fill and the wait for it.
    template <class T>
    PooledBuffer<T> acquire(detail::Count count, Uninitialized tag) const {
        return try_acquire<T>(count, tag).value();
    }

    /// Lends a buffer as acquire() does, and returns a failure in place of throwing it.
    template <class T>
    Result<PooledBuffer<T>> try_acquire(detail::AnyCount count) const {
        return lend<T>(count, detail::Initially::zero);
    }
    template <class T>
    Result<PooledBuffer<T>> try_acquire(detail::AnyCount count, Uninitialized /*tag*/) const {
        return lend<T>(count, detail::Initially::undefined);
    }

    /// The memory that the pool keeps and that is not lent out. It never exceeds the cap.
    [[nodiscard]] std::size_t held_bytes() const;

    /// Frees that memory.
    void clear() const noexcept;

private:
    struct State;

    template <class T>
    Result<PooledBuffer<T>> lend(std::size_t count, detail::Initially initially) const {
        detail::Attempt attempt;
        detail::PoolLoan loan;
        Buffer<T> lent{detail::Adopt{}, lend(attempt, count, sizeof(T), initially, loan)};
        return attempt.result(PooledBuffer<T>{std::move(loan), std::move(lent)});
    }

    /// Makes a buffer, whose reference the caller takes over. If it lies on one of the pool's blocks, `loan` gets that.
    cl_mem lend(detail::Attempt& attempt, std::size_t count, std::size_t element_size, detail::Initially initially,
                detail::PoolLoan& loan) const;

    std::unique_ptr<State> state_;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/pool/pool.hpp>
#endif
