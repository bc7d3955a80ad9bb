#pragma once

#include <clef/result.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clef::detail {
struct Values;
} // namespace clef::detail

namespace clef::reflect {

/// A query's answer, whatever its type, in the shapes that JSON has.
class Value {
public:
    /// Enums, flags, versions, handles and bytes are strings. Structs and property lists are records.
    enum class Kind { boolean, integer, real, string, list, record };

    /// Which shape it has.
    [[nodiscard]] Kind kind() const noexcept { return kind_; }

    /// `true`, `64`, a string as it is, `[1, 2]` or `{version: 1.0.0, name: cl_khr_icd}`.
    [[nodiscard]] std::string text() const;

    /// The number behind a boolean, an integer, an enum, flags, a version or a handle, if a T holds it exactly.
    template <class T>
        requires(std::is_integral_v<T> || std::is_enum_v<T>)
    [[nodiscard]] std::optional<T> as() const noexcept {
        using Number =
            typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type;
        const auto number = static_cast<Number>(bits_.value_or(0));
        const bool fits = bits_ == static_cast<std::uint64_t>(number) && below_zero(number) == is_negative_;
        return fits ? std::optional{static_cast<T>(number)} : std::nullopt;
    }

    /// A real or an integer.
    template <class T>
        requires std::is_floating_point_v<T>
    [[nodiscard]] std::optional<T> as() const noexcept {
        return kind_ == Kind::real || kind_ == Kind::integer ? std::optional{static_cast<T>(real_)} : std::nullopt;
    }

    /// A list's elements, or a record's fields.
    [[nodiscard]] const std::vector<Value>& items() const noexcept { return items_; }

    /// Empty unless this is a field of a record.
    [[nodiscard]] const std::string& name() const noexcept { return name_; }

    /// Null unless this is a record with such a field.
    [[nodiscard]] const Value* field(std::string_view wanted) const noexcept;

private:
    friend detail::Values;

    explicit Value(Kind shape, std::string spelling = {}) noexcept : kind_(shape), text_(std::move(spelling)) {}

    template <class Number>
    static constexpr bool below_zero([[maybe_unused]] Number number) noexcept {
        if constexpr (std::is_signed_v<Number>) {
            return number < 0;
        } else {
            return false;
        }
    }

    Kind kind_;
    bool is_negative_ = false;
    std::optional<std::uint64_t> bits_;
    double real_ = 0;
    std::string text_;
    std::string name_;
    std::vector<Value> items_;
};

/// A query's value or error.
class [[nodiscard]] Answer : public Result<Value> {
public:
    Answer(Result<Value> result, std::optional<std::size_t> bytes = {}) noexcept
        : Result(std::move(result)), size_(bytes) {}

    /// How many bytes the driver answered with. An error has a size only if the answer was what was wrong.
    [[nodiscard]] std::optional<std::size_t> size_bytes() const noexcept { return size_; }

private:
    std::optional<std::size_t> size_;
};

} // namespace clef::reflect

#if CLEF_DEFINE_BODIES
#include <clef/impl/reflect/value.hpp>
#endif
