#pragma once

#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/types/count.hpp>

namespace clef {

/// As a kernel argument, room for `count` elements in each work-group's local memory.
template <class T>
class Local {
public:
    /// Throws Error if the size in bytes overflows.
    explicit Local(detail::Count count) : size_bytes_(std::size_t{count} * sizeof(T)) {
        if (std::size_t{count} > SIZE_MAX / sizeof(T)) [[unlikely]] {
            detail::fail("clef::Local", ErrorCode::invalid_arg_size, "the size of ", std::size_t{count},
                         " elements of ", sizeof(T), " bytes overflows");
        }
    }

    /// The size in elements, and in bytes.
    [[nodiscard]] std::size_t size() const noexcept { return size_bytes_ / sizeof(T); }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return size_bytes_; }

private:
    std::size_t size_bytes_;
};

template <class T>
struct detail::Argument<Local<T>> : PlainArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::local, value_type_of<T>(), "Local"};
};

} // namespace clef
