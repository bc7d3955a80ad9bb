#pragma once

#include <clef/detail/pool/store.hpp>

#include <bit>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace clef {

class BufferPool;

namespace detail {

/// Gives a block back to its pool, if that still exists.
class PoolLoan {
public:
    PoolLoan() noexcept = default;
    PoolLoan(std::weak_ptr<PoolStore> store, PoolBlocks block) noexcept
        : store_(std::move(store)), block_(std::move(block)) {}
    PoolLoan(PoolLoan&&) noexcept = default;
    PoolLoan& operator=(PoolLoan&& other) noexcept {
        PoolLoan taken{std::move(other)};
        store_.swap(taken.store_);
        block_.swap(taken.block_);
        return *this;
    }
    ~PoolLoan() {
        if (const std::shared_ptr<PoolStore> store = store_.lock()) {
            store->give_back(block_);
        }
    }

private:
    std::weak_ptr<PoolStore> store_;
    PoolBlocks block_;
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
    explicit BufferPool(List<Queue> queues, detail::Count cap_bytes = std::size_t{256} << 20)
        : maker_(maker_for(queues)), queues_(queues.begin(), queues.end()),
          store_(std::make_shared<detail::PoolStore>(maker_.fencing() == detail::Fencing::none ? List<Queue>{} : queues,
                                                     cap_bytes)),
          largest_block_(
              static_cast<std::size_t>(std::min<cl_ulong>(queues[0].device().max_mem_alloc_size(), cap_bytes))) {}
    BufferPool(BufferPool&&) noexcept = default;
    BufferPool& operator=(BufferPool&&) noexcept = default;

    /// A read-write buffer of exactly `count` elements, which start out with no defined value.
    template <class T>
    PooledBuffer<T> acquire(detail::Count count) const {
        return try_acquire<T>(count).value();
    }

    /// Lends a buffer as acquire() does, and returns a failure in place of throwing it.
    template <class T>
    Result<PooledBuffer<T>> try_acquire(detail::AnyCount count) const {
        detail::Attempt attempt;
        const std::size_t bytes = detail::allocation_size(attempt, action, count, sizeof(T));
        if (count == 0) {
            return PooledBuffer<T>{{}, {detail::Adopt{}, detail::no_elements()}};
        }
        detail::PoolLoan loan;
        detail::Handle<cl_mem> lent = lend(attempt, bytes, loan);
        if (attempt.failed()) {
            return attempt.error();
        }
        return PooledBuffer<T>{std::move(loan), {detail::Adopt{}, detail::Access::disown(lent)}};
    }

    /// The memory that the pool keeps and that is not lent out. It never exceeds the cap.
    [[nodiscard]] std::size_t held_bytes() const { return store_ ? store_->held_bytes() : 0; }

    /// Frees that memory.
    void clear() const noexcept {
        if (store_) {
            store_->clear();
        }
    }

private:
    static constexpr const char* action = "clef::BufferPool";

    static detail::BlockMaker maker_for(List<Queue> queues) {
        if (queues.empty()) {
            detail::fail_printf(action, ErrorCode::invalid_value, "it needs at least one queue");
        }
        Context context = queues[0].context();
        for (const Queue& queue : queues) {
            if (queue.context() != context) {
                detail::fail_printf(action, ErrorCode::invalid_context, "its queues belong to different contexts");
            }
        }
        detail::require<detail::c::EnqueueMarkerWithWaitList>(context.raw());
        return {std::move(context), queues[0].device()};
    }

    static bool is_out_of_memory(ErrorCode code) noexcept {
        return code == ErrorCode::mem_object_allocation_failure || code == ErrorCode::out_of_resources ||
               code == ErrorCode::out_of_host_memory;
    }

    /// Eight sizes for each doubling, so that similar requests share blocks and waste an eighth at most.
    [[nodiscard]] std::size_t block_size_for(std::size_t bytes) const noexcept {
        const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);
        const std::size_t spare = (step - bytes % step) % step;
        return spare <= largest_block_ - bytes ? bytes + spare : bytes;
    }

    /// Makes a buffer of `bytes`. If it lies on a block, `loan` gets the block.
    detail::Handle<cl_mem> lend(detail::Attempt& attempt, std::size_t bytes, detail::PoolLoan& loan) const {
        if (!store_) {
            attempt.refuse_printf(action, ErrorCode::invalid_operation, "the pool was moved from");
        }
        if (attempt.failed()) {
            return {};
        }
        if (bytes > largest_block_) {
            // The pool could never keep it.
            return make_with_room(attempt, [&](bool) { return maker_.make_buffer(attempt, bytes); });
        }
        const std::size_t size = block_size_for(bytes);
        detail::PoolBlocks taken = store_->take(size);
        if (taken.empty()) {
            taken.push_back(make_with_room(
                attempt, [&](bool is_tight) { return maker_.make_block(attempt, is_tight ? bytes : size); }));
        }
        detail::Handle<cl_mem> lent = maker_.lend(attempt, taken.front(), bytes);
        if (!attempt.failed()) {
            loan = {store_, std::move(taken)};
        }
        return lent;
    }

    /// Calls `make(is_tight)`. If the device is full, it frees what the pool holds and tries again.
    template <class Make>
    std::invoke_result_t<Make, bool> make_with_room(detail::Attempt& attempt, Make make) const {
        const auto retry = [&] {
            attempt.forget_failure();
            return make(true);
        };
        auto made = make(false);
        if (!is_out_of_memory(attempt.code())) {
            return made;
        }
        const bool was_busy = store_->clear();
        made = retry();
        if (!is_out_of_memory(attempt.code()) || !was_busy) {
            return made;
        }
        // A block is freed only after its commands.
        for (const Queue& queue : queues_) {
            detail::Attempt ignored;
            detail::finish_queue(ignored, queue.raw());
        }
        return retry();
    }

    detail::BlockMaker maker_;
    std::vector<Queue> queues_;
    std::shared_ptr<detail::PoolStore> store_;
    std::size_t largest_block_ = 0;
};

} // namespace clef
