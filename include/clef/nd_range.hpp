#pragma once

#include <clef/detail/types/count.hpp>
#include <clef/geometry.hpp>
#include <clef/list.hpp>

#include <array>
#include <type_traits>

namespace clef {
namespace detail {

/// The numbers of an NDRange. A dimension that isn't used has a global size of 1.
struct WorkSizes {
    std::size_t global[3];
    cl_uint dimensions;
    bool has_local = false;
    bool has_offset = false;
    std::size_t local[3]{};
    std::size_t offset[3]{};
};

/// The length of a C array or a std::array of integers. It is 0 for any other type.
template <class Array>
inline constexpr std::size_t integers_in = 0;
template <class Number, std::size_t Length>
inline constexpr std::size_t integers_in<Number[Length]> = std::is_integral_v<Number> ? Length : 0;
template <class Number, std::size_t Length>
inline constexpr std::size_t integers_in<std::array<Number, Length>> = integers_in<Number[1]> * Length;

} // namespace detail

/// The work-items of a launch, in one to three dimensions: `NDRange{w, h}.local(16, 16)`, or just a number.
class NDRange {
    using Count = detail::Count;

public:
    /// The number of work-items in each dimension. Throws Error if one is negative.
    template <class Number>
        requires std::is_integral_v<Number>
    constexpr NDRange(Number x) : sizes_{{Count{x}, 1, 1}, 1} {}
    constexpr NDRange(Count x, Count y) noexcept : sizes_{{x, y, 1}, 2} {}
    constexpr NDRange(Count x, Count y, Count z) noexcept : sizes_{{x, y, z}, 3} {}

    // These two deduce their parameter's whole type, which braces don't have. So `{w, h}` can mean only the above.

    /// A work-item for each point of an Extent. Sizes of 1 at its end are no dimensions, unless local() or offset()
    /// gives numbers for them.
    template <class Box>
        requires std::is_same_v<Box, Extent>
    constexpr NDRange(const Box& box) noexcept : sizes_{{box.width, box.height, box.depth}, 3}, may_grow_(true) {
        while (sizes_.dimensions > 1 && sizes_.global[sizes_.dimensions - 1] == 1) {
            --sizes_.dimensions;
        }
    }

    /// A dimension for each number of a std::array or a C array. Throws Error if one is negative.
    template <class Array>
        requires(detail::integers_in<Array> >= 1 && detail::integers_in<Array> <= 3)
    constexpr NDRange(const Array& sizes) : sizes_{{1, 1, 1}, 0} {
        for (const auto size : sizes) {
            sizes_.global[sizes_.dimensions++] = Count{size};
        }
    }

    /// The same range in work-groups of this size. Without it, the driver chooses. Throws Error for a size of 0, unless
    /// the range is empty.
    template <class... Numbers>
    [[nodiscard]] constexpr NDRange local(Numbers... sizes) const {
        NDRange range = *this;
        range.assign("clef::NDRange::local", range.sizes_.local, sizes...);
        if (((Count{sizes} == std::size_t{0}) || ...) && !empty()) {
            detail::fail("clef::NDRange::local", ErrorCode::invalid_work_group_size,
                         "a work-group's size can't be 0; leave local() out, and the driver chooses");
        }
        range.sizes_.has_local = true;
        return range;
    }

    /// The same range, grown to whole work-groups. The kernel must leave out the work-items that this adds.
    [[nodiscard]] constexpr NDRange rounded_up() const {
        NDRange range = *this;
        for (cl_uint i = 0; i < sizes_.dimensions; ++i) {
            const std::size_t group = sizes_.local[i];
            if (group == 0) {
                detail::fail("clef::NDRange::rounded_up", ErrorCode::invalid_work_group_size,
                             "it needs the size of a work-group; call local() first, with no 0");
            }
            const std::size_t missing = (group - sizes_.global[i] % group) % group;
            if (missing > SIZE_MAX - sizes_.global[i]) {
                detail::fail("clef::NDRange::rounded_up", ErrorCode::invalid_global_work_size, "the range overflows");
            }
            range.sizes_.global[i] += missing;
        }
        return range;
    }

    /// The same range with its global IDs starting here.
    template <class... Numbers>
    [[nodiscard]] constexpr NDRange offset(Numbers... starts) const {
        NDRange range = *this;
        range.assign("clef::NDRange::offset", range.sizes_.offset, starts...);
        range.sizes_.has_offset = true;
        return range;
    }

    /// 1, 2 or 3.
    [[nodiscard]] constexpr cl_uint dimensions() const noexcept { return sizes_.dimensions; }
    /// Whether there are no work-items. Launching such a range does nothing.
    [[nodiscard]] constexpr bool empty() const noexcept {
        return sizes_.global[0] == 0 || sizes_.global[1] == 0 || sizes_.global[2] == 0;
    }

    /// One number for each dimension, or none if they weren't given.
    [[nodiscard]] constexpr List<std::size_t> global_sizes() const noexcept {
        return {sizes_.global, sizes_.dimensions};
    }
    [[nodiscard]] constexpr List<std::size_t> local_sizes() const noexcept {
        return {sizes_.local, sizes_.has_local ? sizes_.dimensions : 0};
    }
    [[nodiscard]] constexpr List<std::size_t> offsets() const noexcept {
        return {sizes_.offset, sizes_.has_offset ? sizes_.dimensions : 0};
    }

private:
    friend detail::Access;

    template <class... Numbers>
    constexpr void assign(const char* action, std::size_t* target, Numbers... numbers) {
        static_assert(sizeof...(Numbers) >= 1 && sizeof...(Numbers) <= 3, "give one number for each dimension");
        if (may_grow_ && sizeof...(Numbers) > sizes_.dimensions) {
            sizes_.dimensions = sizeof...(Numbers);
        }
        may_grow_ = false;
        if (sizeof...(Numbers) != sizes_.dimensions) {
            detail::fail(action, ErrorCode::invalid_work_dimension, "it needs one number for each dimension, so ",
                         sizes_.dimensions, ", not ", sizeof...(Numbers));
        }
        ((*target++ = Count{numbers}), ...);
    }

    detail::WorkSizes sizes_;
    /// Whether it came from an Extent, and nothing has yet settled its number of dimensions.
    bool may_grow_ = false;
};

} // namespace clef
