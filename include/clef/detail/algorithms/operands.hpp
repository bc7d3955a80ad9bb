// The ranges, expressions and operators that an algorithm is given, without their C++ types.
#pragma once

#include <clef/buffer.hpp>
#include <clef/expression.hpp>
#include <clef/svm_slice.hpp>

#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>

namespace clef::detail {

/// A Buffer<T>, an Svm<T> or a Usm<T>, or a slice of one.
template <class Part>
concept DeviceRange = BufferPart<Part> || PointerPart<Part>;

/// A lambda, or a class such as std::plus.
template <class T>
concept FunctionObject = requires { &T::operator(); } || std::is_empty_v<T>;

/// A parameter that takes an expression of OpenCL C: a string, or an Expression. It borrows that.
struct Formula {
    Formula() noexcept = default;
    Formula(const Expression& expression) noexcept : text(expression.text()), values(Access::values(expression)) {}

    template <class String>
        requires std::is_convertible_v<const String&, std::string_view>
    Formula(const String& string, List<algorithms::NamedValue> given = {}) : text(string), values(given) {}

    template <FunctionObject Function>
    Formula(const Function&) = delete; // The device runs no C++; write the function as OpenCL C, such as "x > 0".

    std::string_view text;
    List<algorithms::NamedValue> values;
};

/// A parameter that takes an associative operator: one of clef::op, or an expression over `a` and `b`.
struct Combiner {
    Combiner(Operator given) noexcept : built_in(given) {}

    template <class Given>
        requires std::is_convertible_v<const Given&, Formula>
    Combiner(const Given& given) : formula(given) {}

    template <FunctionObject Function>
    Combiner(const Function&) = delete; // The device runs no C++; pass one of clef::op, or OpenCL C such as "a + b".

    std::optional<Operator> built_in;
    Formula formula;
};

/// What can be an algorithm's initial value, and is no operator.
template <class T>
concept InitialValue = !std::is_convertible_v<const T&, Combiner> && !DeviceRange<T>;

namespace algorithms {

/// Elements in a buffer or in shared memory. It borrows the object that it was made from.
struct Range {
    const ElementType* type = nullptr;
    std::size_t count = 0;
    cl_mem buffer = nullptr;
    /// How many elements into the buffer or the shared memory it starts.
    std::size_t offset = 0;
    /// Shared memory's address, and how it is set as a kernel's argument.
    const void* address = nullptr;
    const ArgumentType* pointer_type = nullptr;
    ArgumentValue pointer{};
};

/// The argument type of shared memory, with no element type, as a kernel may take the elements for their bits.
template <class Part>
inline constexpr ArgumentType untyped_pointer = [] {
    ArgumentType type = argument_type<Part>();
    type.value = {};
    return type;
}();

/// A range whose elements are only moved, and so may be of any type.
template <DeviceRange Part>
Range opaque_range(const Part& part) {
    const auto whole = part.slice();
    Range range{&element_type<typename Part::value_type>, whole.size()};
    if constexpr (BufferPart<Part>) {
        range.buffer = whole.raw_buffer();
        range.offset = whole.offset();
    } else if (range.count > 0) {
        range.address = whole.data();
        range.pointer_type = &untyped_pointer<Part>;
        range.pointer = value_of(part);
    }
    return range;
}

/// A range whose elements an expression works on.
template <DeviceRange Part>
Range range(const Part& part) {
    static_cast<void>(visible_type<typename Part::value_type>());
    return opaque_range(part);
}

template <DeviceRange Part>
Range index_range(const Part& part) {
    static_assert(std::is_integral_v<typename Part::value_type>, "indices and counts must be integers");
    return opaque_range(part);
}

template <class Left, class Right>
consteval void check_same_elements() noexcept {
    static_assert(std::is_same_v<typename Left::value_type, typename Right::value_type>,
                  "both ranges must have the same element type");
}

/// The type that elements are added up in, given an initial value: the wider of two numbers, so that `reduce(x, 0)`
/// drops no fraction and no high bits.
template <class Element, class Initial>
struct SumOf {
    using Type = Initial;
};
template <class Element, class Initial>
    requires std::is_arithmetic_v<Element> && std::is_arithmetic_v<Initial>
struct SumOf<Element, Initial> {
    using Type = std::common_type_t<Element, Initial>;
};

/// The value that an operator leaves any other unchanged by.
template <class T>
constexpr T identity_of(Operator operation) noexcept {
    static_assert(Numeric<T> && !std::is_enum_v<T>, "for a struct, give an initial value and an expression");
    if constexpr (KhronosVector<T>) {
        T vector{};
        for (auto& lane : vector.s) {
            lane = identity_of<typename LaneOf<T>::Type>(operation);
        }
        return vector;
    } else {
        using Limits = std::numeric_limits<T>;
        switch (operation) {
        case Operator::multiplies:
            return T{1};
        case Operator::min:
            // NOLINTNEXTLINE(readability-redundant-parentheses): <windows.h> has a macro of that name.
            return Limits::has_infinity ? Limits::infinity() : (Limits::max)();
        case Operator::max:
            return Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
        case Operator::bit_and:
            return static_cast<T>(-1);
        default:
            return T{};
        }
    }
}

} // namespace algorithms
} // namespace clef::detail
