#pragma once

#include <cstring>
#include <type_traits>

namespace clef {

/// A T at any address. `clefgen kernels` gives it to the members of a packed struct, where a reference to a plain T
/// would be misaligned.
template <class T>
class Unaligned {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    /// Left uninitialized, as a T is.
    Unaligned() = default;

    /// Holds a copy of `value`. Assigning a T works through it.
    Unaligned(const T& value) noexcept { std::memcpy(bytes_, &value, sizeof(T)); }

    /// A copy of the value.
    [[nodiscard]] T get() const noexcept {
        T value;
        std::memcpy(&value, bytes_, sizeof(T));
        return value;
    }
    operator T() const noexcept { return get(); }

private:
    unsigned char bytes_[sizeof(T)];
};

} // namespace clef
