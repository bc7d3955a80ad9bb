// One transfer, cut into pieces that pass through a ring of pinned slots.
//
// All threads copy pieces between the ring and the host range, while the device transfers others. Only the leader calls
// the driver, with one command for a run of pieces: threads that all queue commands spend their time on its lock.
#pragma once

#include <clef/detail/staging/uncached_copy.hpp>
#include <clef/queue.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace clef::detail {

/// The state that the threads of one transfer share. `Byte` is const for a write.
template <class Byte>
class StagedTransfer {
    static constexpr bool is_write = std::is_const_v<Byte>;

public:
    using Command = std::conditional_t<is_write, c::EnqueueWriteBuffer, c::EnqueueReadBuffer>;

    /// `host` must not be empty, and `ring` must have room for two pieces.
    StagedTransfer(cl_command_queue queue, cl_mem buffer, std::size_t offset, std::span<Byte> host,
                   std::span<std::byte> ring, std::size_t piece_bytes)
        : queue_(queue), buffer_(buffer), offset_(offset), host_(host), ring_(ring.data()), piece_bytes_(piece_bytes),
          pieces_((host.size() - 1) / piece_bytes + 1), slots_(ring.size() / piece_bytes),
          longest_run_((std::max)(slots_.size() / 4, std::size_t{1})),
          usual_run_(std::clamp(command_bytes(host.size()) / piece_bytes, std::size_t{1}, longest_run_)),
          copyable_(is_write ? slots_.size() : 0) {}

    /// Queues every command, and copies in between. One thread calls it. On return no command uses the ring.
    void lead() noexcept {
        while (ended_ < pieces_ && !attempt_.failed()) {
            const bool is_ring_busy = queued_ - ended_ >= slots_.size() / 2;
            if (const std::size_t run = is_ring_busy ? 0 : ready_run(); run > 0) {
                queue_run(run);
            } else if (ended_ < queued_ && (!is_write || is_ring_busy || queued_ == pieces_)) {
                await_oldest();
            } else if (!copy_piece()) {
                std::this_thread::yield();
            }
        }
        if (attempt_.failed()) {
            abandon();
        }
        help();
    }

    /// Copies pieces until none is left. Any number of other threads call it.
    void help() noexcept {
        while (taken_ < pieces_) {
            if (!copy_piece()) {
                std::unique_lock lock{mutex_};
                more_to_copy_.wait(lock, [this] { return taken_ < copyable_ || taken_ >= pieces_; });
            }
        }
    }

    /// Throws the first failure. Call it once every thread has returned.
    void throw_if_failed() const { attempt_.throw_if_failed(); }

private:
    struct Slot {
        /// One more than the number of the last piece that was copied to or from it.
        std::atomic<std::size_t> copied{0};
        /// The pending command whose run starts here, and that run's length.
        Transfer command{Event{}};
        std::size_t run = 0;
    };

    /// Small commands let the device start early, and large ones cost less for each byte.
    static std::size_t command_bytes(std::size_t size) noexcept {
        return std::clamp(size / 16, std::size_t{1} << 20, std::size_t{2} << 20);
    }

    Slot& slot_of(std::size_t piece) noexcept { return slots_[piece % slots_.size()]; }
    [[nodiscard]] std::byte* pinned(std::size_t piece) const noexcept {
        return ring_ + piece % slots_.size() * piece_bytes_;
    }
    [[nodiscard]] std::size_t bytes_in(std::size_t first_piece, std::size_t run) const noexcept {
        return (std::min)(run * piece_bytes_, host_.size() - first_piece * piece_bytes_);
    }

    /// Takes the next piece and copies it. Returns false if there is none, or the device isn't done with its slot.
    bool copy_piece() noexcept {
        std::size_t piece = taken_;
        do {
            if (piece >= pieces_ || piece >= copyable_) {
                return false;
            }
        } while (!taken_.compare_exchange_weak(piece, piece + 1));
        if constexpr (is_write) {
            copy_uncached(pinned(piece), &host_[piece * piece_bytes_], bytes_in(piece, 1));
        } else {
            copy_uncached(&host_[piece * piece_bytes_], pinned(piece), bytes_in(piece, 1));
        }
        slot_of(piece).copied = piece + 1;
        return true;
    }

    /// How many pieces the next command can take, or 0 if too few are ready to be worth one.
    std::size_t ready_run() noexcept {
        while (copied_ < pieces_ && slot_of(copied_).copied == copied_ + 1) {
            ++copied_;
        }
        // A write needs slots that were filled, and a read slots that were emptied.
        const std::size_t ready = (is_write ? copied_ : copied_ + slots_.size()) - queued_;
        const std::size_t room = (std::min)(pieces_ - queued_, slots_.size() - queued_ % slots_.size());
        const std::size_t run = (std::min)({ready, room, is_write ? longest_run_ : usual_run_});
        return run >= (std::min)(room, usual_run_) ? run : 0;
    }

    void queue_run(std::size_t run) noexcept {
        Slot& first = slot_of(queued_);
        first.run = run;
        first.command = to_completion<Transfer>(QueueSink{queue_, {}, true}.submit<Command>(
            attempt_, buffer_, cl_uint{0}, offset_ + queued_ * piece_bytes_, bytes_in(queued_, run), pinned(queued_)));
        call<c::Flush>(attempt_, queue_);
        queued_ += run;
    }

    /// Waits for the oldest command, and hands its slots to the threads that copy.
    void await_oldest() noexcept {
        Slot& first = slot_of(ended_);
        call<c::WaitForEvents>(attempt_, 1U, handles(&first.command));
        if (!attempt_.failed()) {
            first.command = Transfer{Event{}};
            ended_ += first.run;
            announce(copyable_, is_write ? ended_ + slots_.size() : ended_);
        }
    }

    /// Stops the copying, and outlasts the commands that are pending.
    void abandon() noexcept {
        announce(taken_, pieces_);
        for (Slot& slot : slots_) {
            slot.command = Transfer{Event{}};
        }
    }

    /// Sets a count that helpers may be waiting on.
    void announce(std::atomic<std::size_t>& count, std::size_t value) noexcept {
        {
            const std::scoped_lock lock{mutex_};
            count = value;
        }
        more_to_copy_.notify_all();
    }

    cl_command_queue queue_;
    cl_mem buffer_;
    std::size_t offset_;
    std::span<Byte> host_;
    std::byte* ring_;
    std::size_t piece_bytes_;
    std::size_t pieces_;
    std::vector<Slot> slots_;
    std::size_t longest_run_;
    std::size_t usual_run_;

    // How many pieces, from the first on, may be copied, and how many a thread has taken to copy.
    std::atomic<std::size_t> copyable_;
    std::atomic<std::size_t> taken_{0};
    std::mutex mutex_;
    std::condition_variable more_to_copy_;

    // The leader's own: how many pieces it has seen copied, has queued commands for, and has seen those end for.
    std::size_t copied_ = 0;
    std::size_t queued_ = 0;
    std::size_t ended_ = 0;
    Attempt attempt_;
};

} // namespace clef::detail
