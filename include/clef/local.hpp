#pragma once

#include <clef/detail/argument.hpp>
#include <clef/detail/count.hpp>

namespace clef {

/// As a kernel argument, room for `count` elements in each work-group's local memory.
template <class T>
class Local {
public:
    explicit Local(detail::Count count) : size_bytes_(detail::bytes_of("clef::Local", count, sizeof(T)).value()) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_bytes_ / sizeof(T); }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return size_bytes_; }

private:
    std::size_t size_bytes_;
};

template <class T>
struct detail::Argument<Local<T>> {
    static constexpr ArgumentType type{ArgumentType::Kind::local, value_type_of<T>(), "Local"};
    static constexpr bool is_copied = true;

    static Result<void> set(cl_kernel kernel, cl_uint index, Local<T> local) noexcept {
        return api::set_kernel_arg(kernel, index, local.size_bytes(), nullptr);
    }
};

} // namespace clef
