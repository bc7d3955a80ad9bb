// Spares a large new vector its page faults, which take longer than transferring its bytes.
#pragma once

#include <clef/impl/staging/worker_threads.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace clef::detail {

/// Has the system back fresh memory with pages, huge ones if it can, on all of the threads. It is only advice:
/// where the system doesn't take it, each page comes at its first use.
CLEF_INLINE void populate_pages([[maybe_unused]] WorkerThreads& threads, [[maybe_unused]] void* memory,
                                [[maybe_unused]] std::size_t size) {
#ifdef MADV_POPULATE_WRITE
    constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % huge_page_bytes;
    const std::size_t pages = (size - (std::min)(skipped, size)) / huge_page_bytes;
    if (pages == 0) {
        return;
    }
    std::byte* const first = static_cast<std::byte*>(memory) + skipped;
    madvise(first, pages * huge_page_bytes, MADV_HUGEPAGE);
    std::atomic<std::size_t> next{0};
    threads.run([&](std::size_t /*thread*/) {
        for (std::size_t page = next++; page < pages; page = next++) {
            madvise(first + page * huge_page_bytes, huge_page_bytes, MADV_POPULATE_WRITE);
        }
    });
#endif
}

} // namespace clef::detail
