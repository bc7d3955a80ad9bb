// One transfer, cut into pieces that several threads move. Each thread has two pinned blocks, so that it copies through
// one while the device transfers the other.
#pragma once

#include <clef/queue.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace clef::detail {

/// `Byte` is const for a write.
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

    /// Once every thread has returned from work().
    void throw_if_failed() const { check(failed_call_, status_); }

private:
    static Transfer none() noexcept { return Transfer{Event{Adopt{}, nullptr}}; }

    struct Piece {
        std::byte* block;
        std::size_t start = 0;
        std::size_t size = 0;
        /// Empty between uses.
        Transfer pending = none();
    };

    bool start(Piece& piece) noexcept {
        const std::size_t index = next_piece_++;
        if (index > (size_ - 1) / piece_size_ || status_ != 0) {
            return false;
        }
        piece.start = index * piece_size_;
        piece.size = (std::min)(piece_size_, size_ - piece.start);
        if constexpr (is_write) {
            std::memcpy(piece.block, host_ + piece.start, piece.size);
        }
        cl_event event = nullptr;
        if (!record(Command::name, enqueue_(queue_, buffer_, cl_uint{0}, offset_ + piece.start, piece.size, piece.block,
                                            0, nullptr, &event))) {
            return false;
        }
        piece.pending = Transfer{Event{Adopt{}, event}};
        record(c::Flush::name, flush_(queue_));
        return true;
    }

    void finish(Piece& piece) noexcept {
        if (!piece.pending.raw()) {
            return;
        }
        [[maybe_unused]] const bool arrived = record(c::WaitForEvents::name, wait_(1, handles(&piece.pending)));
        piece.pending = none();
        if constexpr (!is_write) {
            if (arrived) {
                std::memcpy(host_ + piece.start, piece.block, piece.size);
            }
        }
    }

    /// Keeps the first failure.
    bool record(const char* call, cl_int status) noexcept {
        if (cl_int success = 0; status != 0 && status_.compare_exchange_strong(success, status)) {
            failed_call_ = call;
        }
        return status == 0;
    }

    // Found beforehand, since that may throw and the threads must not.
    typename Command::Type enqueue_ = entry<Command>();
    c::Flush::Type flush_ = entry<c::Flush>();
    c::WaitForEvents::Type wait_ = entry<c::WaitForEvents>();

    cl_command_queue queue_;
    cl_mem buffer_;
    std::size_t offset_;
    Byte* host_;
    std::size_t size_;
    std::size_t piece_size_;
    std::atomic<std::size_t> next_piece_{0};
    std::atomic<cl_int> status_{0};
    const char* failed_call_ = "";
};

} // namespace clef::detail
