// The OpenCL C of the built-in operators and comparisons.
#pragma once

#include <clef/impl/algorithms/recipe.hpp>

namespace clef::detail::algorithms {

/// A function of `a` and `b`.
inline Function binary(const char* name, const ElementType* result, const Formula& formula, const ElementType& operands,
                       bool is_users) {
    return {name, result, formula, {&operands, "a"}, {&operands, "b"}, is_users};
}

/// The function `combine`, which adds two sums.
CLEF_INLINE Function combine(const char* action, const Combiner& combiner, const ElementType& sum) {
    if (!combiner.built_in) {
        return binary("combine", &sum, combiner.formula, sum, true);
    }
    static constexpr struct {
        const char* name;
        const char* for_integers;
        const char* for_floating;
    } operators[] = {{"plus", "a + b", "a + b"},         {"multiplies", "a * b", "a * b"},
                     {"min", "min(a, b)", "fmin(a, b)"}, {"max", "max(a, b)", "fmax(a, b)"},
                     {"bit_and", "a & b", nullptr},      {"bit_or", "a | b", nullptr},
                     {"bit_xor", "a ^ b", nullptr}};
    const auto& known = operators[to_c(*combiner.built_in)];
    const char* const text = sum.is_floating() ? known.for_floating : known.for_integers;
    if (!sum.is_numeric() || !text) {
        fail(action, ErrorCode::invalid_value, "clef::op::", known.name, " can't combine elements of ",
             users_name_of(sum), "; give an expression of `a` and `b`");
    }
    return binary("combine", &sum, text, sum, false);
}

/// Whether any grouping of the operands gives the same bits. A struct may hold floating-point numbers.
inline bool is_exact(const ElementType& sum) noexcept { return sum.is_numeric() && !sum.is_floating(); }

/// The function `are_equal`: the user's, or else that of numbers and vectors.
CLEF_INLINE Function are_equal(const char* action, const Formula* given, const ElementType& type) {
    if (!given && !type.is_numeric()) {
        fail(action, ErrorCode::invalid_value, "elements of ", users_name_of(type),
             " need an expression that says whether `a` equals `b`");
    }
    const Formula own = type.value().lanes > 1 ? "all(a == b)" : "a == b";
    return binary("are_equal", nullptr, given ? *given : own, type, given != nullptr);
}

/// Where a NaN stands among the numbers.
enum class NanIs { greatest, least };

/// The function `precedes`: the user's, or else that of numbers in this order.
CLEF_INLINE Function precedes(const char* action, const Formula* given, const ElementType& type, Order order,
                              NanIs nan) {
    if (given) {
        return binary("precedes", nullptr, *given, type, true);
    }
    if (!type.is_numeric() || type.value().lanes > 1) {
        fail(action, ErrorCode::invalid_value, "elements of ", users_name_of(type),
             " need an expression that says whether `a` comes before `b`");
    }
    const char* const less =
        nan == NanIs::greatest ? "(a < b) | (isnan(b) & !isnan(a))" : "(a < b) | (isnan(a) & !isnan(b))";
    Function function = binary("precedes", nullptr, type.is_floating() ? less : "a < b", type, false);
    if (order == Order::descending) {
        std::swap(function.first, function.second);
    }
    return function;
}

/// The function `map`, which takes two elements. With one input it sees only the first, and with no formula it gives
/// that.
CLEF_INLINE Function map_elements(const ElementType& result, const ElementType& first, const Range* second,
                                  const Formula* formula) {
    if (second) {
        return {"map", &result, *formula, {&first, "a"}, {second->type, "b"}, true};
    }
    return {"map", &result, formula ? *formula : "x", {&first, "x"}, {&first}, formula != nullptr};
}

} // namespace clef::detail::algorithms
