// The memory that a BufferPool holds. A block that comes back passes through three lists:
//
//   returned   commands may still use it
//   fenced     a marker was queued behind those commands, on each queue
//   ready      the markers have completed, so it may be lent again
//
// One set of markers is in flight at a time, and covers many blocks, since an event costs about as much as a launch.
#pragma once

#include <clef/queue.hpp>

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

namespace clef::detail {

struct PoolBlock {
    Handle<cl_mem> whole;
    std::size_t size;
    /// A sub-buffer of the size that was last asked for; null if that is the whole.
    Handle<cl_mem> part{};
    std::size_t lent_size = size;
    /// What references() gives while only the pool refers to the block.
    cl_ulong own_references = 0;
    /// Each of the user's sub-buffers holds a copy, since NVIDIA's driver doesn't count them as references.
    std::shared_ptr<const void> token = std::make_shared<char>();

    [[nodiscard]] cl_mem lent() const noexcept { return part.raw() ? part.raw() : whole.raw(); }

    /// The references to the block and to its part, or 0 if the driver doesn't say.
    [[nodiscard]] cl_ulong references() const noexcept {
        Attempt attempt;
        const cl_ulong count = ask<MemInfo::reference_count>(attempt, whole.raw()) +
                               (part.raw() ? ask<MemInfo::reference_count>(attempt, part.raw()) : 0);
        return attempt.failed() ? 0 : count;
    }

    /// Whether the user may still have a copy of the buffer, or a sub-buffer, with which to queue more commands.
    [[nodiscard]] bool may_be_shared() const noexcept {
        const cl_ulong count = references();
        return count == 0 || count > own_references || token.use_count() > 1;
    }
};

/// Blocks move between lists by splicing, so that giving one back can't fail.
using PoolBlocks = std::list<PoolBlock>;

/// Dropping a block is always safe, since the driver frees it only after its commands. That may run a user's callback,
/// so each function collects them in a list that outlives its lock.
class PoolStore {
public:
    PoolStore(List<Queue> queues, std::size_t cap) : queues_(queues.begin(), queues.end()), cap_(cap) {
        markers_.reserve(queues_.size());
        for (const Queue& queue : queues_) {
            needs_flush_ = needs_flush_ || !has(queue.device().type(), DeviceType::cpu);
        }
    }

    [[nodiscard]] std::size_t cap() const noexcept { return cap_; }
    [[nodiscard]] const std::vector<Queue>& queues() const noexcept { return queues_; }

    [[nodiscard]] std::size_t held_bytes() const {
        const std::lock_guard lock{mutex_};
        return held_bytes_;
    }

    /// One block of this size that nothing uses, or none. It never waits.
    PoolBlocks take(std::size_t size) {
        PoolBlocks dropped;
        PoolBlocks taken;
        const std::lock_guard lock{mutex_};
        const auto fits = [size](const PoolBlock& block) { return block.size == size; };
        auto found = std::find_if(ready_.begin(), ready_.end(), fits);
        if (found == ready_.end()) {
            poll_markers(dropped);
            // Between batches, blocks that were shared get another look.
            if (markers_.empty() && (returns_since_fence_ == 0 || is_batch_full(size))) {
                fence(dropped);
            }
            found = std::find_if(ready_.begin(), ready_.end(), fits);
        }
        if (found != ready_.end()) {
            remove(ready_, found, taken);
        }
        return taken;
    }

    void give_back(PoolBlocks& loan) noexcept {
        PoolBlocks dropped;
        const std::lock_guard lock{mutex_};
        const std::size_t size = loan.front().size;
        if (size > cap_) {
            dropped.swap(loan);
            return;
        }
        while (size > cap_ - held_bytes_ || ready_.size() + fenced_.size() + returned_.size() >= most_blocks) {
            PoolBlocks& busy = fenced_.empty() ? returned_ : fenced_;
            PoolBlocks& oldest = ready_.empty() ? busy : ready_;
            remove(oldest, std::prev(oldest.end()), dropped);
        }
        held_bytes_ += size;
        returned_.splice(returned_.begin(), loan);
        ++returns_since_fence_;
        if (is_batch_full(size)) {
            poll_markers(dropped);
            if (markers_.empty()) {
                fence(dropped);
            }
        }
    }

    /// Gives whether commands may still be using some of what was dropped.
    bool clear() noexcept {
        PoolBlocks dropped;
        const std::lock_guard lock{mutex_};
        const bool was_busy = !fenced_.empty() || !returned_.empty();
        for (PoolBlocks* const blocks : {&ready_, &fenced_, &returned_}) {
            drop_all(*blocks, dropped);
        }
        markers_.clear();
        fences_ = 0;
        return was_busy;
    }

private:
    static constexpr std::size_t largest_batch = 32;
    /// Keeps the search short.
    static constexpr std::size_t most_blocks = 1024;

    void remove(PoolBlocks& from, PoolBlocks::iterator block, PoolBlocks& to) noexcept {
        held_bytes_ -= block->size;
        to.splice(to.end(), from, block);
    }

    void drop_all(PoolBlocks& blocks, PoolBlocks& dropped) noexcept {
        while (!blocks.empty()) {
            remove(blocks, blocks.begin(), dropped);
        }
    }

    /// A pool starts by fencing each block, and the more it is used, the more blocks it lets gather.
    [[nodiscard]] bool is_batch_full(std::size_t size) const noexcept {
        return returns_since_fence_ >= (std::min)({1 + fences_ / 4, largest_batch, cap_ / size / 4});
    }

    void poll_markers(PoolBlocks& dropped) noexcept {
        for (; !markers_.empty(); markers_.pop_back()) {
            Attempt attempt;
            const cl_int status = to_c(ask<EventInfo::command_execution_status>(attempt, markers_.back().raw()));
            if (attempt.failed() || status < 0) {
                // A marker that failed says nothing of the commands before it.
                drop_all(fenced_, dropped);
            } else if (status != to_c(CommandExecutionStatus::complete)) {
                return;
            }
        }
        ready_.splice(ready_.begin(), fenced_);
    }

    void fence(PoolBlocks& dropped) noexcept {
        returns_since_fence_ = 0;
        for (auto next = returned_.begin(); next != returned_.end();) {
            if (const auto block = next++; !block->may_be_shared()) {
                fenced_.splice(fenced_.end(), returned_, block);
            }
        }
        fences_ += fenced_.empty() ? 0U : 1U;
        for (auto queue = queues_.begin(); queue != queues_.end() && !fenced_.empty(); ++queue) {
            Attempt attempt;
            if (Event marker =
                    ticket<Event>(QueueSink{queue->raw(), {}, true}.submit<c::EnqueueMarkerWithWaitList>(attempt));
                marker.raw()) {
                markers_.push_back(std::move(marker));
            }
            if (needs_flush_) {
                call<c::Flush>(attempt, queue->raw());
            }
            if (attempt.failed()) {
                drop_all(fenced_, dropped);
            }
        }
    }

    std::vector<Queue> queues_;
    std::size_t cap_;
    /// A GPU's driver may hold a marker back until a flush. On a CPU a flush gains little, and Oclgrind's blocks.
    bool needs_flush_ = false;

    mutable std::mutex mutex_;
    // Each has its newest block first.
    PoolBlocks returned_;
    PoolBlocks fenced_;
    PoolBlocks ready_;
    std::vector<Event> markers_;
    std::size_t held_bytes_ = 0;
    std::size_t returns_since_fence_ = 0;
    std::size_t fences_ = 0;
};

} // namespace clef::detail
