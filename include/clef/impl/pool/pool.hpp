// BufferPool: chooses a block for each request, and makes room when the device is full.
#pragma once

#include <clef/impl/pool/store.hpp>

#include <algorithm>
#include <bit>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace clef {
namespace detail {

struct PoolLoan::State {
    State(std::weak_ptr<PoolStore> owner, PoolBlocks lent) noexcept : store(std::move(owner)), block(std::move(lent)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (const std::shared_ptr<PoolStore> owner = store.lock()) {
            owner->give_back(block);
        }
    }

    std::weak_ptr<PoolStore> store;
    PoolBlocks block;
};

CLEF_INLINE PoolLoan::PoolLoan() noexcept = default;
CLEF_INLINE PoolLoan::PoolLoan(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
CLEF_INLINE PoolLoan::PoolLoan(PoolLoan&& other) noexcept = default;
CLEF_INLINE PoolLoan& PoolLoan::operator=(PoolLoan&& other) noexcept = default;
CLEF_INLINE PoolLoan::~PoolLoan() = default;

/// The context of a pool's queues. Throws Error unless they have exactly one, on OpenCL 1.2 or later.
CLEF_COLD Context pool_context(List<Queue> queues) {
    if (queues.empty()) {
        fail(pool_action, ErrorCode::invalid_value, "it needs at least one queue");
    }
    Context context = queues[0].context();
    for (const Queue& queue : queues) {
        if (queue.context() != context) {
            fail(pool_action, ErrorCode::invalid_context, "its queues belong to different contexts");
        }
    }
    require<c::EnqueueMarkerWithWaitList>(context.raw());
    return context;
}

} // namespace detail

struct BufferPool::State {
    State(Context context, List<Queue> users, std::size_t cap_bytes)
        : maker(std::move(context), users[0].device()), queues(users.begin(), users.end()),
          store(std::make_shared<detail::PoolStore>(maker.fencing() == detail::Fencing::none ? List<Queue>{} : users,
                                                    cap_bytes)),
          largest_block(
              static_cast<std::size_t>(std::min<cl_ulong>(users[0].device().max_mem_alloc_size(), cap_bytes))) {}

    /// Makes a buffer of `bytes`. If it lies on a block, `loan` gets the block.
    detail::Handle<cl_mem> lend(detail::Attempt& attempt, std::size_t bytes, detail::Initially initially,
                                detail::PoolLoan& loan) const {
        if (bytes > largest_block || !maker.can_lend(initially)) {
            return make_with_room(attempt, [&](bool) { return maker.make_buffer(attempt, bytes, initially); });
        }
        const std::size_t size = block_size_for(bytes);
        detail::PoolBlocks taken = store->take(size);
        if (taken.empty()) {
            taken.push_back(make_with_room(
                attempt, [&](bool is_tight) { return maker.make_block(attempt, is_tight ? bytes : size); }));
        }
        detail::Handle<cl_mem> lent = maker.lend(attempt, taken.front(), bytes, initially);
        if (!attempt.failed()) {
            loan = detail::PoolLoan{std::make_unique<detail::PoolLoan::State>(store, std::move(taken))};
        }
        return lent;
    }

    /// Eight sizes for each doubling, so that similar requests share blocks and waste an eighth at most.
    [[nodiscard]] std::size_t block_size_for(std::size_t bytes) const noexcept {
        const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);
        const std::size_t spare = (step - bytes % step) % step;
        return spare <= largest_block - bytes ? bytes + spare : bytes;
    }

    /// Calls `make(is_tight)`. If the device is full, it frees what the pool holds and tries again.
    template <class Make>
    std::invoke_result_t<Make, bool> make_with_room(detail::Attempt& attempt, Make make) const {
        const auto retry = [&] {
            attempt.forget_failure();
            return make(true);
        };
        auto made = make(false);
        if (!detail::is_out_of_memory(attempt.code())) {
            return made;
        }
        const bool was_busy = store->clear();
        made = retry();
        if (!detail::is_out_of_memory(attempt.code()) || !was_busy) {
            return made;
        }
        // A block is freed only after its commands.
        for (const Queue& queue : queues) {
            detail::Attempt ignored;
            detail::finish_queue(ignored, queue.raw());
        }
        return retry();
    }

    detail::BlockMaker maker;
    std::vector<Queue> queues;
    std::shared_ptr<detail::PoolStore> store;
    std::size_t largest_block;
};

CLEF_COLD BufferPool::BufferPool(List<Queue> queues, detail::Count cap_bytes)
    : state_(std::make_unique<State>(detail::pool_context(queues), queues, cap_bytes)) {}

CLEF_INLINE BufferPool::BufferPool(BufferPool&& other) noexcept = default;
CLEF_INLINE BufferPool& BufferPool::operator=(BufferPool&& other) noexcept = default;
CLEF_INLINE BufferPool::~BufferPool() = default;

CLEF_INLINE std::size_t BufferPool::held_bytes() const { return state_ ? state_->store->held_bytes() : 0; }

CLEF_COLD void BufferPool::clear() const noexcept {
    if (state_) {
        state_->store->clear();
    }
}

CLEF_INLINE cl_mem BufferPool::lend(detail::Attempt& attempt, std::size_t count, std::size_t element_size,
                                    detail::Initially initially, detail::PoolLoan& loan) const {
    if (count == 0) {
        return detail::no_elements();
    }
    const std::size_t bytes = detail::allocation_size(attempt, detail::pool_action, count, element_size);
    if (!state_) {
        attempt.refuse(detail::pool_action, ErrorCode::invalid_operation, "the pool was moved from");
    }
    if (attempt.failed()) {
        return nullptr;
    }
    detail::Handle<cl_mem> lent = state_->lend(attempt, bytes, initially, loan);
    if (initially == detail::Initially::undefined) {
        detail::tell_sanitizer(&detail::SanitizerHooks::add_uninitialized, lent.raw(), element_size);
    }
    return detail::Access::disown(lent);
}

} // namespace clef
