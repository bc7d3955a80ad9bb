#pragma once

#include <clef/detail/pool/store.hpp>

#include <bit>
#include <memory>
#include <utility>

namespace clef {

class BufferPool;

namespace detail {

/// Gives a block back to its pool, if that still exists.
class PoolLoan {
public:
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

    [[nodiscard]] std::shared_ptr<const void> token() const noexcept {
        return block_.empty() ? nullptr : block_.front().token;
    }

private:
    std::weak_ptr<PoolStore> store_;
    PoolBlocks block_;
};

} // namespace detail

/// A Buffer<T> whose memory goes back to its pool when this is destroyed. It is move-only.
template <class T>
class [[nodiscard]] PooledBuffer : private detail::PoolLoan, public Buffer<T> { // The loan must end last.
public:
    static constexpr bool is_bare_handle = false;

    /// The memory is not lent again while the sub-buffer lives.
    [[nodiscard]] Buffer<T> sub_buffer(detail::Count offset, detail::Count count, MemFlags flags = {}) const {
        Buffer<T> part = Buffer<T>::sub_buffer(offset, count, flags);
        part.on_destroy([held = token()] {});
        return part;
    }

private:
    friend BufferPool;

    PooledBuffer(detail::PoolLoan loan, Buffer<T> buffer) noexcept
        : PoolLoan(std::move(loan)), Buffer<T>(std::move(buffer)) {}
};

template <class T>
struct detail::Argument<PooledBuffer<T>> : Argument<Buffer<T>> {};

/// Keeps the memory of short-lived buffers, and lends it again once no command of its queues uses it.
/// Any number of threads may share it. It needs OpenCL 1.2.
class BufferPool {
public:
    /// `queues` is one queue or a list: all that will use the buffers. `cap_bytes` limits what is kept between uses.
    explicit BufferPool(List<Queue> queues, detail::Count cap_bytes = std::size_t{256} << 20)
        : context_(common_context(queues)), store_(std::make_shared<detail::PoolStore>(queues, cap_bytes)) {
        const Device device = queues[0].device();
        largest_block_ = static_cast<std::size_t>(std::min<cl_ulong>(device.max_mem_alloc_size(), cap_bytes));
        if (!has(device.type(), DeviceType::cpu)) {
            placing_queue_ = Queue{context_, device};
        }
    }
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
            attempt.refuse(action, ErrorCode::invalid_buffer_size, "OpenCL has no allocation of size 0");
        }
        Result<detail::PoolBlocks> block = attempt.failed() ? attempt.error() : take(bytes);
        if (!block) {
            return block.error();
        }
        Result<Buffer<T>> buffer = Buffer<T>::try_retain(block->front().lent());
        if (!buffer) {
            return buffer.error();
        }
        return PooledBuffer<T>{{store_, std::move(*block)}, std::move(*buffer)};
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

    static Context common_context(List<Queue> queues) {
        if (queues.empty()) {
            detail::fail(action, ErrorCode::invalid_value, "it needs at least one queue");
        }
        Context context = queues[0].context();
        for (const Queue& queue : queues) {
            if (queue.context() != context) {
                detail::fail(action, ErrorCode::invalid_context, "its queues belong to different contexts");
            }
        }
        detail::require<detail::c::EnqueueMarkerWithWaitList>(context.raw());
        return context;
    }

    static bool is_out_of_memory(const Result<Buffer<std::byte>>& result) {
        const ErrorCode code = result ? ErrorCode{} : result.error().code();
        return code == ErrorCode::mem_object_allocation_failure || code == ErrorCode::out_of_resources ||
               code == ErrorCode::out_of_host_memory;
    }

    /// Eight sizes for each doubling, so that similar requests share blocks and waste an eighth at most.
    [[nodiscard]] std::size_t block_size_for(std::size_t bytes) const noexcept {
        const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);
        const std::size_t spare = (step - bytes % step) % step;
        return bytes <= largest_block_ && spare <= largest_block_ - bytes ? bytes + spare : bytes;
    }

    Result<detail::PoolBlocks> take(std::size_t bytes) const {
        if (!store_) {
            return detail::make_error(action, ErrorCode::invalid_operation, "the pool was moved from");
        }
        std::size_t size = block_size_for(bytes);
        detail::PoolBlocks taken = store_->take(size);
        if (taken.empty()) {
            Result<Buffer<std::byte>> created = create(size);
            if (is_out_of_memory(created)) {
                size = bytes;
                created = create_after_freeing(size);
            }
            if (!created) {
                return created.error();
            }
            taken.push_back({{detail::Adopt{}, detail::Access::disown(*created)}, size});
            taken.front().own_references = taken.front().references();
        }
        if (const Result<void> cut = cut_to(taken.front(), bytes); !cut) {
            return cut.error();
        }
        return taken;
    }

    Result<Buffer<std::byte>> create(std::size_t size) const {
        Result<Buffer<std::byte>> created = Buffer<std::byte>::try_create(context_, size);
        if (!created || !placing_queue_.raw()) {
            return created;
        }
        // A GPU's driver may allocate only at first use, when it would be too late to make room.
        using Migrate = detail::c::EnqueueMigrateMemObjects;
        detail::Attempt attempt;
        const Event placed = detail::ticket<Event>(detail::QueueSink{placing_queue_.raw(), {}, true}.submit<Migrate>(
            attempt, 1U, detail::handles(&*created), detail::to_c(MemMigrationFlags::content_undefined)));
        detail::call<detail::c::WaitForEvents>(attempt, 1U, detail::handles(&placed));
        if (attempt.failed()) {
            const cl_int ending = detail::to_c(placed.try_get<EventInfo::command_execution_status>().value_or({}));
            const cl_int status = ending < 0 ? ending : detail::to_c(attempt.code());
            attempt.forget_failure();
            attempt.record(Migrate::name, status);
            detail::explain_allocation(attempt, context_.raw(), size);
            return attempt.error();
        }
        return created;
    }

    Result<Buffer<std::byte>> create_after_freeing(std::size_t size) const {
        const bool was_busy = store_->clear();
        Result<Buffer<std::byte>> created = create(size);
        if (!is_out_of_memory(created) || !was_busy) {
            return created;
        }
        // The driver frees a block only after its commands.
        for (const Queue& queue : store_->queues()) {
            detail::Attempt ignored;
            detail::call<detail::c::Finish>(ignored, queue.raw());
        }
        return create(size);
    }

    static Result<void> cut_to(detail::PoolBlock& block, std::size_t bytes) {
        if (block.lent_size == bytes) {
            return {};
        }
        block.part = {};
        block.lent_size = bytes;
        detail::Attempt attempt;
        if (bytes != block.size) {
            const BufferRegion region{0, bytes};
            block.part = {detail::Adopt{},
                          detail::call<detail::c::CreateSubBuffer>(attempt, block.whole.raw(), cl_ulong{0},
                                                                   detail::to_c(BufferCreateType::region), &region)};
        }
        block.own_references = block.references();
        return attempt.result();
    }

    Context context_;
    std::shared_ptr<detail::PoolStore> store_;
    /// The queue on which new blocks are moved to the device. It is empty on a CPU.
    Queue placing_queue_;
    std::size_t largest_block_ = 0;
};

} // namespace clef
