// What the algorithms know of a C++ type, once the type itself is gone.
#pragma once

#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/types/device_struct.hpp>

#include <string>
#include <type_traits>

namespace clef::detail::algorithms {

struct ElementType {
    /// The type as a kernel's argument. Its value is opaque unless it is a number or a vector.
    ArgumentType as_argument;
    std::size_t size;
    std::size_t alignment;
    /// The OpenCL C of a struct of typed kernels. Both parts are null for any other type.
    DeviceStruct declaration{};

    [[nodiscard]] constexpr const ValueType& value() const noexcept { return as_argument.value; }
    [[nodiscard]] constexpr bool is_numeric() const noexcept { return value().family != ValueType::Family::opaque; }
    [[nodiscard]] constexpr bool is_floating() const noexcept { return value().family == ValueType::Family::floating; }
};

template <class T>
constexpr ElementType describe_element() noexcept {
    ElementType type{{ArgumentType::Kind::value, value_type_of<T>()}, sizeof(T), alignof(T)};
    if constexpr (HasDeviceStruct<T>) {
        type.as_argument.value = {ValueType::Family::opaque, 1, sizeof(T)};
        type.declaration = clef_device_struct(static_cast<const T*>(nullptr));
    }
    return type;
}

template <class T>
inline constexpr ElementType element_type = describe_element<T>();

/// An integer, a float, a double or an enum.
template <class T>
concept Scalar =
    element_type<T>.is_numeric() && element_type<T>.value().lanes == 1 && sizeof(T) <= 8 && !std::is_same_v<T, bool>;

/// A scalar, or a vector such as cl_float4.
template <class T>
concept Numeric = Scalar<T> || (KhronosVector<T> && !HasDeviceStruct<T>);

/// The type of a vector's lanes, or a scalar itself.
template <class T>
struct LaneOf {
    using Type = T;
};
template <KhronosVector T>
struct LaneOf<T> {
    using Type = std::remove_extent_t<decltype(T::s)>;
};

/// The description of a type that an expression works on.
template <class T>
constexpr const ElementType& visible_type() noexcept {
    static_assert(Numeric<T> || HasDeviceStruct<T>,
                  "an expression needs numbers, vectors, or a struct from a header of `clefgen kernels`");
    return element_type<T>;
}

/// A value that reaches a kernel as an argument.
struct NamedValue {
    std::string name;
    const ElementType* type;
    std::string bytes;
};

template <class T>
NamedValue named_value(std::string_view name, const T& value) {
    return {std::string{name}, &visible_type<T>(), std::string{reinterpret_cast<const char*>(&value), sizeof value}};
}

} // namespace clef::detail::algorithms
