#pragma once

#include <clef/detail/memory/view.hpp>

#include <cstdint>

namespace clef::detail {

/// Whether two runs of the same length share an item.
constexpr bool runs_overlap(std::uintptr_t first, std::uintptr_t second, std::size_t length) noexcept {
    return (first < second ? second - first : first - second) < length;
}

[[noreturn]] CLEF_COLD void fail_for_overlap(const char* action, const char* what, std::string_view where) {
    fail(action, ErrorCode::mem_copy_overlap, "the source and the target overlap", where, "; copy through another ",
         what);
}

[[noreturn]] CLEF_COLD void fail_for_overlapping_bytes(std::size_t size, std::size_t from, std::size_t to) {
    fail_for_overlap(
        c::EnqueueCopyBuffer::name, "buffer",
        concat(", as they are ", size, " bytes at offsets ", from, " and ", to, " of one buffer's memory"));
}

CLEF_INLINE void refuse_overlap(const BufferBytes& from, const BufferBytes& to) {
    if (from.size == 0) {
        return;
    }
    cl_mem whole = whole_buffer_of(from.buffer);
    if (whole != whole_buffer_of(to.buffer)) [[likely]] {
        return;
    }
    const std::size_t source = offset_in(whole, from);
    const std::size_t target = offset_in(whole, to);
    if (runs_overlap(source, target, from.size)) [[unlikely]] {
        fail_for_overlapping_bytes(from.size, source, target);
    }
}

CLEF_INLINE void refuse_overlap(const PlacedBox& from, const PlacedBox& to, const std::size_t (&region)[3]) {
    const std::size_t rows = from.buffer == to.buffer ? region[1] * region[2] : 0;
    const auto start_of_row = [&](const PlacedBox& box, std::size_t row) {
        return box.at.start_of_row(row % region[1], row / region[1]);
    };
    // The rows of each box ascend, so one pass over both finds any two that meet.
    for (std::size_t i = 0, j = 0; i < rows && j < rows;) {
        const std::size_t source = start_of_row(from, i);
        const std::size_t target = start_of_row(to, j);
        if (runs_overlap(source, target, region[0])) {
            fail_for_overlap(c::EnqueueCopyBufferRect::name, "buffer",
                             concat(" in one buffer's memory, at row ", i, " of the source"));
        }
        ++(source < target ? i : j);
    }
}

CLEF_INLINE void refuse_overlap(const ImageBox& from, const ImageBox& to) {
    bool overlaps = from.image == to.image;
    for (std::size_t i = 0; i < 3; ++i) {
        overlaps = overlaps && runs_overlap(from.origin[i], to.origin[i], from.extent[i]);
    }
    if (overlaps) {
        fail_for_overlap(c::EnqueueCopyImage::name, "image", " in one image");
    }
}

CLEF_INLINE void refuse_overlap(const void* from, const void* to, std::size_t size) {
    if (runs_overlap(reinterpret_cast<std::uintptr_t>(from), reinterpret_cast<std::uintptr_t>(to), size)) {
        fail_for_overlap("copying shared memory", "allocation", "");
    }
}

} // namespace clef::detail
