// The one way to ask a C handle: `ask<DeviceInfo::name>(attempt, device)`.
#pragma once

#include <clef/detail/driver/call.hpp>
#include <clef/detail/query/table.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clef::detail {

/// A core class, such as Device.
template <class T>
concept CoreObject = requires { typename RawOf<T>::Type; };

/// The form of an answer that owns nothing: a C handle for an object, `const char*` for a string, a span for a vector.
template <class Answer>
struct Lent {
    using Type = Answer;
};
template <>
struct Lent<std::string> {
    using Type = const char*;
};
template <CoreObject Object>
struct Lent<Object> : RawOf<Object> {};
template <class Object>
struct Lent<std::optional<Object>> : RawOf<Object> {};
template <class Element>
struct Lent<std::vector<Element>> {
    using Type = std::span<typename Lent<Element>::Type>;
};

/// Asks a C handle, and gives the answer in the type that the table has for it. `part` is the device or index that some
/// queries need too. Nothing is retained, and text and arrays live as long as the attempt.
///
/// The getters read the same questions with the same readers, and then take ownership of the answer: see readers.hpp.
template <auto Id, class Raw, class... Part>
CLEF_INLINE typename Lent<AnswerOf<Id>>::Type ask(Attempt& attempt, Raw raw, Part... part) noexcept {
    using Answer = typename Lent<AnswerOf<Id>>::Type;
    const Question<typename Family<decltype(Id)>::Command, Raw, Part...> question{static_cast<cl_uint>(Id), raw, part...};
    if constexpr (std::is_same_v<Answer, const char*>) {
        return read_text(attempt, question);
    } else if constexpr (requires { typename Answer::element_type; }) {
        return read_span<typename Answer::element_type>(attempt, question);
    } else {
        return read<Answer>(attempt, question);
    }
}

} // namespace clef::detail
