// Ranges of bytes, and sets of them.
#pragma once

#include <clef/detail/base/config.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace clef::detail::sanitizing {

/// The bytes from `begin` up to `end`.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::size_t size() const noexcept { return end - begin; }
    [[nodiscard]] bool empty() const noexcept { return end <= begin; }
    [[nodiscard]] bool contains(Span other) const noexcept { return begin <= other.begin && other.end <= end; }
    [[nodiscard]] Span shared_with(Span other) const noexcept {
        return {(std::max)(begin, other.begin), (std::min)(end, other.end)};
    }

    friend bool operator==(Span, Span) = default;
};

/// Spans that don't overlap, in ascending order.
using Spans = std::vector<Span>;

/// How many spans one record keeps. Leaving out the rest can only hide a mistake.
inline constexpr std::size_t most_spans = 1024;

/// Adds a span that lies behind the others, unless there are too many.
CLEF_INLINE void append(Spans& spans, Span span) {
    if (!spans.empty() && spans.back().end == span.begin) {
        spans.back().end = span.end;
    } else if (!span.empty() && spans.size() < most_spans) {
        spans.push_back(span);
    }
}

/// The bytes that are in both sets.
CLEF_COLD Spans intersection(const Spans& left, const Spans& right) {
    Spans both;
    for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
        if (const Span shared = left[i].shared_with(right[j]); !shared.empty()) {
            append(both, shared);
        }
        ++(left[i].end < right[j].end ? i : j);
    }
    return both;
}

/// The bytes of `spans` that aren't in `removed`.
CLEF_COLD Spans difference(const Spans& spans, const Spans& removed) {
    Spans others;
    std::size_t begin = 0;
    for (const Span span : removed) {
        others.push_back({begin, span.begin});
        begin = span.end;
    }
    others.push_back({begin, SIZE_MAX});
    return intersection(spans, others);
}

/// The rows of a box, given as a rectangular command gives them: its first side is in bytes, and a pitch of 0 is tight.
CLEF_COLD Spans rows_of(const std::size_t* origin, const std::size_t* region, std::size_t row_pitch,
                        std::size_t slice_pitch) {
    row_pitch = row_pitch != 0 ? row_pitch : region[0];
    slice_pitch = slice_pitch != 0 ? slice_pitch : row_pitch * region[1];
    Spans rows;
    for (std::size_t z = 0; z < region[2] && rows.size() < most_spans; ++z) {
        for (std::size_t y = 0; y < region[1] && rows.size() < most_spans; ++y) {
            const std::size_t begin = origin[0] + (origin[1] + y) * row_pitch + (origin[2] + z) * slice_pitch;
            append(rows, {begin, begin + region[0]});
        }
    }
    return rows;
}

/// The whole span if it has at most `limit` bytes. Otherwise its start, its middle and its end, in whole `unit`s.
CLEF_COLD Spans sample_of(Span span, std::size_t limit, std::size_t unit = 1) {
    constexpr std::size_t piece_bytes = std::size_t{4} << 10;
    const std::size_t piece = (piece_bytes + unit - 1) / unit * unit;
    if (span.size() <= (std::max)(limit, 4 * piece)) {
        return {span};
    }
    const std::size_t middle = span.begin + span.size() / 2 / unit * unit;
    const std::size_t last = span.begin + (span.size() - piece) / unit * unit;
    return {{span.begin, span.begin + piece}, {middle, middle + piece}, {last, span.end}};
}

} // namespace clef::detail::sanitizing
