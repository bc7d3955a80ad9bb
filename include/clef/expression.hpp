// The operators and expressions that the algorithms take.
#pragma once

#include <clef/detail/algorithms/element_type.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clef {

/// A built-in operator on numbers and vectors. Write it as `clef::op::plus`. On floating-point numbers, min and max
/// pass over a NaN.
enum class Operator { plus, multiplies, min, max, bit_and, bit_or, bit_xor };

namespace op {
/// The built-in operators, by the names of the standard library's.
inline constexpr Operator plus = Operator::plus;
inline constexpr Operator multiplies = Operator::multiplies;
inline constexpr Operator min = Operator::min;
inline constexpr Operator max = Operator::max;
inline constexpr Operator bit_and = Operator::bit_and;
inline constexpr Operator bit_or = Operator::bit_or;
inline constexpr Operator bit_xor = Operator::bit_xor;
} // namespace op

/// The direction of a sort.
enum class Order { ascending, descending };

/// The smallest key comes first, or the largest.
inline constexpr Order ascending = Order::ascending;
inline constexpr Order descending = Order::descending;

/// An expression of OpenCL C, with values from the host: `clef::expr("x > limit").with("limit", 0.5f)`. Without such
/// values, an algorithm takes the plain string too.
class Expression {
public:
    /// An expression over `x`, or over `a` and `b`.
    explicit Expression(std::string text) noexcept : text_(std::move(text)) {}

    /// The expression with a value for a name in it, in place of any earlier one. The value is a kernel's argument, so
    /// changing it builds nothing.
    template <class T>
    [[nodiscard]] Expression with(std::string_view name, const T& value) const& {
        return Expression{*this}.with(name, value);
    }
    template <class T>
    [[nodiscard]] Expression with(std::string_view name, const T& value) && {
        bind(detail::algorithms::named_value(name, value));
        return std::move(*this);
    }

    /// The OpenCL C.
    [[nodiscard]] const std::string& text() const noexcept { return text_; }

private:
    friend detail::Access;

    void bind(detail::algorithms::NamedValue value);

    std::string text_;
    std::vector<detail::algorithms::NamedValue> values_;
};

/// An Expression with this text.
[[nodiscard]] inline Expression expr(std::string text) noexcept { return Expression{std::move(text)}; }

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/algorithms/expression.hpp>
#endif
