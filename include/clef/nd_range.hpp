#pragma once

#include <clef/detail/count.hpp>
#include <clef/list.hpp>

#include <type_traits>

namespace clef {

/// The work-items of a launch, in one to three dimensions: `NDRange{w, h}.local(16, 16)`, or just a number.
class NDRange {
    using Count = detail::Count;

public:
    template <class Number>
        requires std::is_convertible_v<Number, Count>
    constexpr NDRange(Number x) : global_{Count{x}, 1, 1}, dimensions_(1) {}
    constexpr NDRange(Count x, Count y) noexcept : global_{x, y, 1}, dimensions_(2) {}
    constexpr NDRange(Count x, Count y, Count z) noexcept : global_{x, y, z}, dimensions_(3) {}

    /// The same range in work-groups of this size. Without it, the driver chooses.
    template <class... Numbers>
    [[nodiscard]] constexpr NDRange local(Numbers... sizes) const {
        NDRange range = *this;
        assign("clef::NDRange::local", range.local_, sizes...);
        range.has_local_ = true;
        return range;
    }

    /// The same range with its global IDs starting here.
    template <class... Numbers>
    [[nodiscard]] constexpr NDRange offset(Numbers... starts) const {
        NDRange range = *this;
        assign("clef::NDRange::offset", range.offset_, starts...);
        range.has_offset_ = true;
        return range;
    }

    [[nodiscard]] constexpr cl_uint dimensions() const noexcept { return dimensions_; }
    [[nodiscard]] constexpr bool empty() const noexcept { return global_[0] == 0 || global_[1] == 0 || global_[2] == 0; }

    /// One number for each dimension, or none if they weren't given.
    [[nodiscard]] constexpr List<std::size_t> global_sizes() const noexcept { return {global_, dimensions_}; }
    [[nodiscard]] constexpr List<std::size_t> local_sizes() const noexcept {
        return {local_, has_local_ ? dimensions_ : 0};
    }
    [[nodiscard]] constexpr List<std::size_t> offsets() const noexcept {
        return {offset_, has_offset_ ? dimensions_ : 0};
    }

private:
    template <class... Numbers>
    constexpr void assign(const char* call, std::size_t* target, Numbers... numbers) const {
        static_assert(sizeof...(Numbers) >= 1 && sizeof...(Numbers) <= 3, "give one number for each dimension");
        if (sizeof...(Numbers) != dimensions_) {
            detail::raise(detail::refusal(call, ErrorCode::invalid_work_dimension,
                                          "it was given %zu numbers for a range of %u dimensions", sizeof...(Numbers),
                                          dimensions_));
        }
        ((*target++ = Count{numbers}), ...);
    }

    std::size_t global_[3];
    std::size_t local_[3]{};
    std::size_t offset_[3]{};
    cl_uint dimensions_;
    bool has_local_ = false;
    bool has_offset_ = false;
};

} // namespace clef
