#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

/// Copies as memcpy does, but past the processor's caches where it can. memcpy leaves a piece as small as Staging's in
/// the cache, which makes a staged write of 16 MiB take at least twice as long.
void copy_uncached(std::byte* to, const std::byte* from, std::size_t size) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/staging/uncached_copy.hpp>
#endif
