// One transfer, cut into pieces that several threads move. Each thread has two pinned blocks, so that it copies through
// one while the device transfers the other.
#pragma once

#include <clef/queue.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace clef::detail {

/// The state that the threads of one transfer share. `Byte` is const for a write.
template <class Byte>
class StagedTransfer {
    static constexpr bool is_write = std::is_const_v<Byte>;

public:
    using Command = std::conditional_t<is_write, c::EnqueueWriteBuffer, c::EnqueueReadBuffer>;

    StagedTransfer(cl_command_queue queue, cl_mem buffer, std::size_t offset, Byte* host, std::size_t size,
                   std::size_t piece_size)
        : queue_(queue), buffer_(buffer), offset_(offset), host_(host), size_(size), piece_size_(piece_size) {}

    /// Moves pieces until none is left or a call fails. On return no command uses the blocks.
    void work(std::byte* first_block, std::byte* second_block) noexcept {
        Piece older{first_block};
        Piece newer{second_block};
        while (start(older)) {
            finish(newer);
            std::swap(older, newer);
        }
        finish(newer);
    }

    /// Throws the first failure. Call it once every thread has returned from work().
    void throw_if_failed() const { failure_.throw_if_failed(); }

private:
    struct Piece {
        std::byte* block;
        std::size_t start = 0;
        std::size_t size = 0;
        /// The command that uses the block. It is empty between uses.
        Transfer pending{Event{}};
    };

    /// Takes the next piece and queues its command. Returns false if there is none, or the command was refused.
    bool start(Piece& piece) noexcept {
        const std::size_t index = next_piece_++;
        if (index > (size_ - 1) / piece_size_ || has_failed_) {
            return false;
        }
        piece.start = index * piece_size_;
        piece.size = (std::min)(piece_size_, size_ - piece.start);
        if constexpr (is_write) {
            std::memcpy(piece.block, host_ + piece.start, piece.size);
        }
        Attempt attempt;
        piece.pending = ticket<Transfer>(QueueSink{queue_, {}, true}.submit<Command>(
            attempt, buffer_, cl_uint{0}, offset_ + piece.start, piece.size, piece.block));
        call<c::Flush>(attempt, queue_);
        note_failure(attempt);
        return piece.pending.raw() != nullptr;
    }

    /// Waits for a piece's command, and for a read copies its bytes out.
    void finish(Piece& piece) noexcept {
        if (!piece.pending.raw()) {
            return;
        }
        Attempt attempt;
        call<c::WaitForEvents>(attempt, 1U, handles(&piece.pending));
        note_failure(attempt);
        piece.pending = Transfer{Event{}};
        if constexpr (!is_write) {
            if (!attempt.failed()) {
                std::memcpy(host_ + piece.start, piece.block, piece.size);
            }
        }
    }

    /// Keeps the first failure of any thread.
    void note_failure(const Attempt& attempt) noexcept {
        if (attempt.failed() && !has_failed_.exchange(true)) {
            failure_.inherit(attempt);
        }
    }

    cl_command_queue queue_;
    cl_mem buffer_;
    std::size_t offset_;
    Byte* host_;
    std::size_t size_;
    std::size_t piece_size_;
    std::atomic<std::size_t> next_piece_{0};
    std::atomic<bool> has_failed_{false};
    Attempt failure_;
};

} // namespace clef::detail
