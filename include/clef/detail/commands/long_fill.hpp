// Fills memory that one command can't reach, on a driver with Quirk::short_fill_reach.
#pragma once

#include <clef/detail/commands/submit.hpp>
#include <clef/detail/memory/regions.hpp>

namespace clef::detail {

/// How far every driver's fill reaches, from a buffer's start or from an address. It is a multiple of every pattern's
/// size.
inline constexpr std::size_t fill_reach = std::size_t{1} << 30;

/// The sink for a part of a fill, which gives an event, and follows the `earlier` part if there is one.
inline QueueSink following(QueueSink sink, const Handle<cl_event>& earlier) noexcept {
    sink.is_async = true;
    if (earlier.raw()) {
        sink.waits = earlier;
    }
    return sink;
}

/// Fills more shared memory than fill_reach, in commands that follow one another. Gives the last one's receipt, and
/// throws if any fails.
Handle<cl_event> fill_in_parts(const QueueSink& sink, void* address, std::size_t bytes, const void* pattern,
                               std::size_t pattern_size);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/long_fill.hpp>
#endif
