// Fills more memory than one command can, on a driver with Quirk::cuts_long_fills.
#pragma once

#include <clef/detail/commands/submit.hpp>
#include <clef/detail/memory/regions.hpp>

namespace clef::detail {

/// The most bytes that every driver fills in one command. It is a multiple of every pattern's size.
inline constexpr std::size_t longest_fill = std::size_t{1} << 31;

/// Fills `part` of a buffer, or if that has no buffer as many bytes at `address`, in commands that follow one another.
/// Gives the last one's receipt, and throws if any fails.
Handle<cl_event> fill_in_parts(const QueueSink& sink, const BufferBytes& part, void* address, const void* pattern,
                               std::size_t pattern_size);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/long_fill.hpp>
#endif
