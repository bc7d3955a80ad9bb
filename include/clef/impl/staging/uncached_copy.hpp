#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace clef::detail {

#if defined(__GNUC__) && defined(__SSE2__)

inline constexpr std::size_t cache_line_bytes = 64;

/// Copies one cache line, to an address that is a multiple of its size. <emmintrin.h> would do the same, but a module
/// can't export what uses its functions.
CLEF_INLINE void stream_line(std::byte* to, const std::byte* from) noexcept {
    using Lanes [[gnu::vector_size(16)]] = long long;
    for (std::size_t at = 0; at < cache_line_bytes; at += sizeof(Lanes)) {
        Lanes lanes;
        std::memcpy(&lanes, from + at, sizeof lanes);
#ifdef __clang__
        __builtin_nontemporal_store(lanes, reinterpret_cast<Lanes*>(to + at));
#else
        __builtin_ia32_movntdq(reinterpret_cast<Lanes*>(to + at), lanes);
#endif
    }
}

CLEF_INLINE void copy_uncached(std::byte* to, const std::byte* from, std::size_t size) noexcept {
    std::size_t at = (std::min)(size, -reinterpret_cast<std::uintptr_t>(to) % cache_line_bytes);
    std::memcpy(to, from, at);
    for (; size - at >= cache_line_bytes; at += cache_line_bytes) {
        // The processor's own prefetching stops at the end of each page.
        __builtin_prefetch(from + (std::min)(at + 4096, size), 0, 2);
        stream_line(to + at, from + at);
    }
    std::memcpy(to + at, from + at, size - at);
    // Such stores are not ordered with the one that tells another thread of them.
    __builtin_ia32_sfence();
}

#else

CLEF_INLINE void copy_uncached(std::byte* to, const std::byte* from, std::size_t size) noexcept {
    std::memcpy(to, from, size);
}

#endif

} // namespace clef::detail
