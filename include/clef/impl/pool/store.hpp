// The blocks that a BufferPool keeps. One that comes back passes through three lists:
//
//   returned   commands may still use it
//   fenced     a marker was queued behind those commands, on each queue
//   ready      the markers have completed, so it may be lent again once nothing holds it
//
// One set of markers is in flight at a time, and covers many blocks, since an event costs about as much as a launch.
#pragma once

#include <clef/impl/pool/block.hpp>

#include <algorithm>
#include <list>
#include <mutex>
#include <vector>

namespace clef::detail {

/// Blocks move between lists by splicing, so that giving one back can't fail.
using PoolBlocks = std::list<PoolBlock>;

/// A driver's callback may give a block back while the driver holds a lock of its own. So give_back() queues nothing,
/// and no driver is called under `lists_mutex_`: each function collects the blocks that it drops in a list that
/// outlives its lock. Dropping one is always safe, since its memory lasts until its holders and commands have ended.
class PoolStore {
public:
    /// `queues` are those that need markers. With none, a block is ready as soon as nothing holds it.
    PoolStore(List<Queue> queues, std::size_t cap) : queues_(queues.begin(), queues.end()), cap_(cap) {
        markers_.reserve(queues_.size());
    }

    [[nodiscard]] std::size_t held_bytes() const {
        const std::scoped_lock lock{lists_mutex_};
        return held_bytes_;
    }

    /// One block of this size that nothing uses, or none. It waits for no command.
    PoolBlocks take(std::size_t size) {
        if (!queues_.empty()) {
            advance(size);
        }
        PoolBlocks taken;
        const std::scoped_lock lock{lists_mutex_};
        PoolBlocks& blocks = queues_.empty() ? returned_ : ready_;
        if (const auto found = find_free(blocks, size); found != blocks.end()) {
            remove(blocks, found, taken);
        }
        return taken;
    }

    /// Keeps a block, which must be no larger than the cap.
    void give_back(PoolBlocks& loan) noexcept {
        PoolBlocks dropped;
        const std::scoped_lock lock{lists_mutex_};
        add(loan, returned_, dropped);
        ++returns_since_fence_;
    }

    /// Gives whether commands may still be using some of what was dropped.
    bool clear() noexcept {
        PoolBlocks dropped;
        const std::scoped_lock lock{lists_mutex_};
        const bool was_busy = !fenced_.empty() || !returned_.empty();
        for (PoolBlocks* const blocks : {&ready_, &fenced_, &returned_}) {
            drop_all(*blocks, dropped);
        }
        fences_ = 0;
        return was_busy;
    }

private:
    static constexpr std::size_t largest_batch = 32;
    /// Keeps the search short.
    static constexpr std::size_t most_blocks = 1024;

    static PoolBlocks::iterator find_free(PoolBlocks& blocks, std::size_t size) noexcept {
        return std::find_if(blocks.begin(), blocks.end(),
                            [size](const PoolBlock& block) { return block.size == size && !block.is_held(); });
    }

    /// Moves the first block of `from` to the front of a list, and drops the oldest ones to make room for it.
    void add(PoolBlocks& from, PoolBlocks& to, PoolBlocks& dropped) noexcept {
        const std::size_t size = from.front().size;
        while (size > cap_ - held_bytes_ || ready_.size() + fenced_.size() + returned_.size() >= most_blocks) {
            PoolBlocks& busy = fenced_.empty() ? returned_ : fenced_;
            PoolBlocks& oldest = ready_.empty() ? busy : ready_;
            remove(oldest, std::prev(oldest.end()), dropped);
        }
        held_bytes_ += size;
        to.splice(to.begin(), from, from.begin());
    }

    void remove(PoolBlocks& from, PoolBlocks::iterator block, PoolBlocks& to) noexcept {
        held_bytes_ -= block->size;
        to.splice(to.end(), from, block);
    }

    void drop_all(PoolBlocks& blocks, PoolBlocks& dropped) noexcept {
        while (!blocks.empty()) {
            remove(blocks, blocks.begin(), dropped);
        }
    }

    /// Moves blocks on towards `ready_`, unless another thread is doing that.
    void advance(std::size_t size) {
        const std::unique_lock own{markers_mutex_, std::try_to_lock};
        if (own && needs_progress(size) && poll_markers() && start_batch(size)) {
            queue_markers();
        }
    }

    /// A pool starts by fencing each block, and the more it is used, the more blocks it lets gather.
    [[nodiscard]] bool is_batch_full(std::size_t size) const noexcept {
        return returns_since_fence_ >= (std::min)({1 + fences_ / 4, largest_batch, cap_ / size / 4});
    }

    bool needs_progress(std::size_t size) {
        const std::scoped_lock lock{lists_mutex_};
        return is_batch_full(size) || find_free(ready_, size) == ready_.end();
    }

    /// Gives whether every marker has ended. The fenced blocks are then ready.
    bool poll_markers() {
        for (; !markers_.empty(); markers_.pop_back()) {
            Attempt attempt;
            const cl_int status = to_c(ask<EventInfo::command_execution_status>(attempt, markers_.back().raw()));
            if (attempt.failed() || status < 0) {
                // A marker that failed says nothing of the commands before it.
                drop_fenced();
            } else if (status != to_c(CommandExecutionStatus::complete)) {
                return false;
            }
        }
        make_ready();
        return true;
    }

    void make_ready() {
        PoolBlocks unreleased;
        PoolBlocks dropped;
        std::unique_lock lock{lists_mutex_};
        for (auto next = fenced_.begin(); next != fenced_.end();) {
            if (const auto block = next++; block->kept.raw()) {
                remove(fenced_, block, unreleased);
            }
        }
        ready_.splice(ready_.begin(), fenced_);
        lock.unlock();

        // With Quirk::destructor_callback_before_release, no thread may make an object on a block during this release.
        // So no other thread sees these blocks meanwhile, and one that is still held is given up.
        for (PoolBlock& block : unreleased) {
            Attempt ignored;
            block.watch(ignored, block.kept.raw());
            block.kept = {};
        }
        unreleased.remove_if([](const PoolBlock& block) { return block.is_held(); });

        lock.lock();
        while (!unreleased.empty()) {
            add(unreleased, ready_, dropped);
        }
    }

    /// Moves the blocks that can be fenced to `fenced_`, if a batch is due. Gives whether there were any.
    bool start_batch(std::size_t size) {
        const std::scoped_lock lock{lists_mutex_};
        // Between batches, blocks that were held get another look.
        if (returns_since_fence_ > 0 && !is_batch_full(size)) {
            return false;
        }
        returns_since_fence_ = 0;
        for (auto next = returned_.begin(); next != returned_.end();) {
            if (const auto block = next++; block->kept.raw() || !block->is_held()) {
                fenced_.splice(fenced_.end(), returned_, block);
            }
        }
        fences_ += fenced_.empty() ? 0U : 1U;
        return !fenced_.empty();
    }

    void queue_markers() {
        Attempt attempt;
        for (const Queue& queue : queues_) {
            const QueueSink sink{.queue = queue.raw(), .is_async = true, .is_reported = false};
            Handle<cl_event> marker = sink.submit<c::EnqueueMarkerWithWaitList>(attempt);
            // A driver may hold the marker back until a flush.
            call<c::Flush>(attempt, queue.raw());
            if (attempt.failed()) {
                drop_fenced();
                return;
            }
            markers_.push_back(std::move(marker));
        }
    }

    void drop_fenced() {
        PoolBlocks dropped;
        const std::scoped_lock lock{lists_mutex_};
        drop_all(fenced_, dropped);
    }

    std::vector<Queue> queues_;
    std::size_t cap_;

    /// Only its owner adds to `fenced_` or `ready_`.
    std::mutex markers_mutex_;
    std::vector<Handle<cl_event>> markers_;

    mutable std::mutex lists_mutex_;
    // Each has its newest block first.
    PoolBlocks returned_;
    PoolBlocks fenced_;
    PoolBlocks ready_;
    std::size_t held_bytes_ = 0;
    std::size_t returns_since_fence_ = 0;
    std::size_t fences_ = 0;
};

} // namespace clef::detail
