// Finds a host range that changes between the start of a write and the program's wait for it.
#pragma once

#include <clef/impl/sanitizer/mistakes.hpp>

#include <functional>
#include <string_view>

namespace clef::detail::sanitizing {

/// How much of the host's memory is compared in full. Of more, only a sample is.
inline constexpr std::size_t most_compared_on_host = std::size_t{4} << 20;

CLEF_COLD std::size_t hash_of(const char* start, std::size_t size) {
    std::size_t hash = 0;
    for (const Span span : sample_of({0, size}, most_compared_on_host)) {
        hash = hash * 31 + std::hash<std::string_view>{}({start + span.begin, span.size()});
    }
    return hash;
}

CLEF_COLD void watch_range(WatchedRange range) {
    constexpr std::size_t most_watched = 1024;
    range.hash = hash_of(range.start, range.size);
    with_state([&](State& known) {
        if (known.watched_ranges.size() < most_watched) {
            known.watched_ranges.push_back(std::move(range));
        }
    });
}

/// Stops watching the ranges that a later command may write, or take away. With no arguments, that is all of them.
CLEF_COLD void stop_watching(const void* start = nullptr, std::size_t size = SIZE_MAX) {
    const auto span_at = [](const void* address, std::size_t bytes) {
        const auto begin = reinterpret_cast<std::uintptr_t>(address);
        return Span{begin, begin + (std::min<std::size_t>)(bytes, SIZE_MAX - begin)};
    };
    with_state([&](State& known) {
        std::erase_if(known.watched_ranges, [&](const WatchedRange& range) {
            return !span_at(range.start, range.size).shared_with(span_at(start, size)).empty();
        });
    });
}

/// Takes out the ranges whose writes the host knows to have ended. The caller holds the state's mutex.
CLEF_COLD std::vector<WatchedRange> take_ended_ranges(State& known) {
    std::vector<WatchedRange> ended;
    std::erase_if(known.watched_ranges, [&](const WatchedRange& range) {
        const bool has_ended = known.known_to_host.has(range.stamp);
        if (has_ended) {
            ended.push_back(range);
        }
        return has_ended;
    });
    return ended;
}

CLEF_COLD void check_unchanged(const WatchedRange& range) {
    if (hash_of(range.start, range.size) != range.hash) {
        report(concat("a host range of ", range.size,
                      " bytes changed under an unfinished write: wait for the write before changing it",
                      line_of(queued_text(*range.command))));
    }
}

} // namespace clef::detail::sanitizing
