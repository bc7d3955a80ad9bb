// Prints Clef's types with streams, std::format and {fmt}. All three give the same text, and pad it like a string.
#pragma once

#include <clef/build_error.hpp>
#include <clef/detail/handles/object.hpp>
#include <clef/detail/reflect/values.hpp>
#include <clef/geometry.hpp>
#include <clef/nd_range.hpp>

#include <ostream>
#include <string>
#include <string_view>
#include <version>

#ifdef __cpp_lib_format
#include <format>
#endif

// A copy of {fmt} that is already included, such as spdlog's, takes precedence over the system's.
#if !defined(FMT_VERSION) && !defined(CLEF_NO_FMT) && __has_include(<fmt/format.h>)
#include <fmt/format.h>
#endif

namespace clef {
namespace detail {

template <class T>
inline constexpr bool is_fixed_string = false;
template <std::size_t Capacity>
inline constexpr bool is_fixed_string<FixedString<Capacity>> = true;

template <class T>
concept PlainData = Named<T> || is_struct<T> || is_property_list<T> || is_fixed_string<T> || OneOf<T, Version, Boolean>;

/// Any of Clef's values, objects and errors.
template <class T>
concept Printable =
    PlainData<T> || Owning<T> || OneOf<T, NDRange, Extent, Origin, Error, BuildError, reflect::Value, reflect::Answer>;

inline std::string joined(List<std::size_t> numbers, const char* separator) {
    std::string text;
    for (const std::size_t number : numbers) {
        text += text.empty() ? "" : separator;
        text += std::to_string(number);
    }
    return text;
}

template <PlainData T>
std::string text_of(const T& data) {
    return to_value(data).text();
}

/// An object's name, if it has one and the driver gives it. Else its class and address.
template <Owning Object>
std::string text_of(const Object& object) {
    using Raw = typename Object::Raw;
    if (!object.raw()) {
        return std::string{handle_name<Raw>} + " (empty)";
    }
    Attempt attempt;
    std::string name;
    if constexpr (std::is_same_v<Raw, cl_platform_id>) {
        name = ask<PlatformInfo::name>(attempt, object.raw());
    } else if constexpr (std::is_same_v<Raw, cl_device_id>) {
        name = ask<DeviceInfo::name>(attempt, object.raw());
    } else if constexpr (std::is_same_v<Raw, cl_kernel>) {
        name = ask<KernelInfo::function_name>(attempt, object.raw());
    }
    return !name.empty() ? name : std::string{handle_name<Raw>} + ' ' + to_value(object.raw()).text();
}

inline std::string text_of(const Extent& extent) { return joined({extent.width, extent.height, extent.depth}, "x"); }

inline std::string text_of(const Origin& origin) { return '(' + joined({origin.x, origin.y, origin.z}, ", ") + ')'; }

inline std::string text_of(const NDRange& range) {
    std::string text = joined(range.global_sizes(), "x");
    if (!range.local_sizes().empty()) {
        text += " local " + joined(range.local_sizes(), "x");
    }
    if (!range.offsets().empty()) {
        text += " offset (" + joined(range.offsets(), ", ") + ')';
    }
    return text;
}

inline std::string text_of(const Error& error) { return error.what(); }
inline std::string text_of(const reflect::Value& value) { return value.text(); }
inline std::string text_of(const reflect::Answer& answer) { return answer ? answer->text() : answer.error().what(); }

/// Gives a library's formatter of strings, with its fill, alignment, width and precision, the text of a Clef type.
template <class StringFormatter, class StringView>
class FormatAsText {
public:
    template <class Context>
    constexpr auto parse(Context& context) {
        return strings_.parse(context);
    }

    template <class T, class Context>
    auto format(const T& value, Context& context) const {
        const std::string text = detail::text_of(value);
        return strings_.format(StringView{text.data(), text.size()}, context);
    }

private:
    // As a base, it would lend its set_debug_format(), and the elements of a range would come out in quotes.
    StringFormatter strings_;
};

} // namespace detail

/// Prints any of Clef's values, objects and errors.
template <detail::Printable T>
    requires(!detail::HasString<T>)
std::ostream& operator<<(std::ostream& stream, const T& value) {
    return stream << detail::text_of(value);
}

namespace reflect {
using clef::operator<<;
} // namespace reflect

} // namespace clef

#ifdef __cpp_lib_format
template <clef::detail::Printable T>
struct std::formatter<T, char> : clef::detail::FormatAsText<std::formatter<std::string_view>, std::string_view> {};
#endif

#if defined(FMT_VERSION) && !defined(CLEF_NO_FMT)
namespace clef::detail {
using FmtFormatter = FormatAsText<fmt::formatter<fmt::string_view>, fmt::string_view>;
} // namespace clef::detail

template <clef::detail::Printable T>
struct fmt::formatter<T, char> : clef::detail::FmtFormatter {};

// <fmt/std.h> has a formatter for every exception, which only a full specialization outranks.
template <>
struct fmt::formatter<clef::Error, char> : clef::detail::FmtFormatter {};
template <>
struct fmt::formatter<clef::BuildError, char> : clef::detail::FmtFormatter {};
#endif
