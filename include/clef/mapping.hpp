#pragma once

#include <clef/detail/commands/mapped.hpp>
#include <clef/event.hpp>

#include <span>
#include <utility>

namespace clef {

/// Device memory as a contiguous range on the host, until this is destroyed. No kernel may use that memory meanwhile.
template <class T>
class [[nodiscard]] Mapping {
public:
    /// The type of the elements.
    using value_type = T;

    Mapping(detail::Mapped mapped, std::size_t size) noexcept : mapped_(std::move(mapped)), size_(size) {}

    /// It is a contiguous range, like a std::span.
    [[nodiscard]] T* data() const noexcept { return static_cast<T*>(mapped_.pointer); }
    [[nodiscard]] std::size_t size() const noexcept { return data() ? size_ : 0; }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] T* begin() const noexcept { return data(); }
    [[nodiscard]] T* end() const noexcept { return data() + size(); }
    T& operator[](std::size_t index) const noexcept { return data()[index]; }

    /// Refuses to make a std::span of a temporary, since the span would outlive the mapping.
    operator std::span<const T>() && = delete;      // Keep the mapping in a variable, and make the span of that.
    operator std::span<const T>() const&& = delete; // Keep the mapping in a variable, and make the span of that.

    /// Unmaps now and waits for that, as the destructor would. Throws Error if it fails. The range is then empty.
    void unmap() { mapped_.unmap_and_wait(); }

private:
    friend detail::Access;

    detail::Mapped mapped_;
    std::size_t size_;
};

/// A mapped image. Its rows may have gaps between them, so reach them through row().
template <class T>
class [[nodiscard]] ImageMapping {
public:
    /// The type of the elements.
    using value_type = T;

    ImageMapping(detail::Mapped mapped, detail::MappedRows rows) noexcept : mapped_(std::move(mapped)), rows_(rows) {}

    /// The first element of a row, counted from the mapped region's origin.
    [[nodiscard]] T* row(std::size_t y, std::size_t z = 0) const noexcept {
        return reinterpret_cast<T*>(static_cast<char*>(mapped_.pointer) + rows_.start + y * rows_.row_pitch +
                                    z * rows_.slice_pitch);
    }
    /// The distances between rows and between slices.
    [[nodiscard]] std::size_t row_pitch_bytes() const noexcept { return rows_.row_pitch; }
    [[nodiscard]] std::size_t slice_pitch_bytes() const noexcept { return rows_.slice_pitch; }

    /// Unmaps now and waits for that, as the destructor would. Throws Error if it fails.
    void unmap() { mapped_.unmap_and_wait(); }

private:
    friend detail::Access;

    detail::Mapped mapped_;
    detail::MappedRows rows_;
};

} // namespace clef
