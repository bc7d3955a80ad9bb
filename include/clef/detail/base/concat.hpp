// Builds a message from strings and numbers. GCC 12, which Clef supports, has no std::format.
#pragma once

#include <clef/detail/base/config.hpp>

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace clef::detail {

/// A number that is written in hexadecimal, as "0x1F".
struct Hex {
    unsigned long long value;
};

/// One part of a text: a string, which it borrows, a character or an integer.
class TextPart {
public:
    TextPart(const char* text) noexcept : kind_(Kind::c_string), text_(text) {}
    TextPart(std::string_view text) noexcept : kind_(Kind::view), text_(text.data()), number_(text.size()) {}
    TextPart(const std::string& text) noexcept : TextPart(std::string_view{text}) {}
    TextPart(char letter) noexcept : kind_(Kind::letter), number_(static_cast<unsigned char>(letter)) {}
    TextPart(Hex number) noexcept : kind_(Kind::hexadecimal), number_(number.value) {}

    template <class Integer>
        requires(std::is_integral_v<Integer> && !std::is_same_v<Integer, bool>)
    TextPart(Integer number) noexcept
        : kind_(std::is_signed_v<Integer> ? Kind::signed_number : Kind::unsigned_number),
          number_(static_cast<unsigned long long>(number)) {}

    template <class Real>
        requires std::is_floating_point_v<Real>
    TextPart(Real) = delete; // It would be taken for a character.

    void append_to(std::string& text) const;

private:
    enum class Kind { c_string, view, letter, signed_number, unsigned_number, hexadecimal };

    Kind kind_;
    const char* text_ = nullptr;
    /// The number, the character, or a view's size.
    unsigned long long number_ = 0;
};

using TextParts = std::initializer_list<TextPart>;

std::string concat_parts(TextParts parts);

/// The parts, one after another: `concat("kernel '", name, "' has ", count, " parameters")`.
template <class... Parts>
std::string concat(const Parts&... parts) {
    return concat_parts({TextPart(parts)...});
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/base/concat.hpp>
#endif
