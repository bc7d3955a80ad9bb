// Staging: decides which transfers go through the pinned blocks.
#pragma once

#include <clef/impl/staging/fresh_pages.hpp>
#include <clef/impl/staging/staged_transfer.hpp>
#include <clef/impl/staging/worker_threads.hpp>

#include <algorithm>
#include <memory>
#include <mutex>
#include <thread>

namespace clef {

/// The pinned blocks and the threads that copy. One transfer has them at a time.
struct Staging::Workers {
    Workers(const Context& context, const StagingOptions& options)
        : blocks(context, 2 * options.threads * options.block_bytes, uninitialized), threads(options.threads) {}

    PinnedArray<std::byte> blocks;
    detail::WorkerThreads threads;
    std::mutex in_use;
};

namespace detail {

CLEF_COLD bool has_own_memory(const Device& device) {
    return !has(device.type(), DeviceType::cpu) && !device.try_get<DeviceInfo::host_unified_memory>().value_or(false);
}

CLEF_INLINE bool lies_on_host(cl_mem buffer) {
    Attempt attempt;
    const MemFlags flags = attempt.value(ask<MemInfo::flags>(attempt, buffer));
    return has(flags, MemFlags::use_host_ptr) || has(flags, MemFlags::alloc_host_ptr);
}

} // namespace detail

CLEF_COLD Staging::Staging(Queue queue, const StagingOptions& options) : queue_(std::move(queue)), options_(options) {
    constexpr std::size_t most_threads = 12;
    // With fewer threads than this, the driver's own copy may be as fast.
    constexpr std::size_t fewest_useful_threads = 4;
    if (options_.threads == 0) {
        options_.threads = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_threads);
    }
    if (options_.block_bytes == 0 || options_.block_bytes > SIZE_MAX / 2 / options_.threads) {
        detail::fail("clef::Staging", ErrorCode::invalid_value, options_.threads, " threads can't have blocks of ",
                     options_.block_bytes, " bytes");
    }
    if (options_.force || (options_.threads >= fewest_useful_threads && detail::has_own_memory(queue_.device()))) {
        workers_ = std::make_unique<Workers>(queue_.context(), options_);
    }
}

CLEF_INLINE Staging::Staging(Staging&& other) noexcept = default;
CLEF_INLINE Staging& Staging::operator=(Staging&& other) noexcept = default;
CLEF_INLINE Staging::~Staging() = default;

CLEF_INLINE std::size_t Staging::pinned_bytes() const noexcept { return workers_ ? workers_->blocks.size() : 0; }

CLEF_INLINE void Staging::prepare(void* memory, std::size_t size) const {
    // Below this, glibc's allocator mostly hands out memory that has its pages already.
    constexpr std::size_t smallest_fresh_bytes = std::size_t{32} << 20;
    if (workers_ && size >= smallest_fresh_bytes) {
        if (const std::unique_lock lock{workers_->in_use, std::try_to_lock}) {
            detail::populate_pages(workers_->threads, memory, size);
        }
    }
}

template <class Byte>
void Staging::move_bytes(cl_mem buffer, std::size_t offset, Byte* host, std::size_t size, bool is_pinned) const {
    constexpr std::size_t page_bytes = 4096;
    // What a thread copies at a time. The device can't start until the first few pieces are in.
    constexpr std::size_t piece_bytes = std::size_t{128} << 10;
    const auto go_direct = [&](std::size_t from, std::size_t to) {
        detail::submit_transfer<typename detail::StagedTransfer<Byte>::Command>(
            detail::QueueSink{queue_.raw()}, to > from, buffer, cl_uint{1}, offset + from, to - from, host + from);
    };
    const std::size_t block = options_.block_bytes;
    const std::size_t head = (std::min)(page_bytes, block);
    if (!workers_ || size <= head ||
        (!options_.force && (is_pinned || size < options_.threshold_bytes || detail::lies_on_host(buffer)))) {
        return go_direct(0, size);
    }
    // The first page goes direct. That waits for the earlier commands which may still be using the host range.
    go_direct(0, head);
    const std::unique_lock lock{workers_->in_use, std::try_to_lock};
    if (!lock) {
        return go_direct(head, size);
    }
    detail::StagedTransfer<Byte> staged{queue_.raw(),     buffer,
                                        offset + head,    {host + head, size - head},
                                        workers_->blocks, (std::min)(block, piece_bytes)};
    workers_->threads.run([&](std::size_t thread) { thread == 0 ? staged.lead() : staged.help(); });
    staged.throw_if_failed();
}

CLEF_INLINE void Staging::transfer_bytes(cl_mem buffer, std::size_t offset, const std::byte* source, std::size_t size,
                                         bool is_pinned) const {
    move_bytes(buffer, offset, source, size, is_pinned);
}

CLEF_INLINE void Staging::transfer_bytes(cl_mem buffer, std::size_t offset, std::byte* target, std::size_t size,
                                         bool is_pinned) const {
    move_bytes(buffer, offset, target, size, is_pinned);
}

} // namespace clef
