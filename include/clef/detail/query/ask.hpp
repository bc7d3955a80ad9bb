// The one way to ask a C handle: `ask<DeviceInfo::name>(attempt, device)`.
#pragma once

#include <clef/detail/driver/call.hpp>
#include <clef/detail/query/table.hpp>

#include <optional>
#include <string>
#include <vector>

namespace clef::detail {

/// A core class, such as Device.
template <class T>
concept CoreObject = requires { typename RawOf<T>::Type; };

/// The form of an answer that holds no reference: each object in it is a C handle.
template <class Answer>
struct Unretained {
    using Type = Answer;
};
template <CoreObject Object>
struct Unretained<Object> : RawOf<Object> {};
template <class Object>
struct Unretained<std::optional<Object>> : RawOf<Object> {};
template <class Owned>
struct Unretained<std::vector<Owned>> {
    using Element = typename Unretained<Owned>::Type;
    using Type = std::vector<Element>;
};

/// Asks a C handle, and gives the answer in the type that the table has for it. `part` is the device or index that some
/// queries need too. Nothing is retained.
///
/// The getters read the same questions with the same readers, and then take ownership of the answer: see readers.hpp.
template <auto Id, class Raw, class... Part>
typename Unretained<AnswerOf<Id>>::Type ask(Attempt& attempt, Raw raw, Part... part) noexcept {
    using Answer = typename Unretained<AnswerOf<Id>>::Type;
    using Command = typename Family<decltype(Id)>::Command;
    constexpr auto id = static_cast<cl_uint>(Id);
    if constexpr (std::is_same_v<Answer, std::string>) {
        return read_text(attempt, info_function<Command, Raw, Part...>, id, raw, std::uintptr_t(part)...);
    } else if constexpr (requires { typename Unretained<AnswerOf<Id>>::Element; }) {
        return read_container<Answer>(
            attempt, question_about(info_function<Command, Raw, Part...>, id, raw, std::uintptr_t(part)...));
    } else {
        return read_directly<Command, Answer>(attempt, id, raw, part...);
    }
}

/// The same as ask(), for an answer of fixed size that every command of some kind needs.
template <auto Id, class Raw>
CLEF_ALWAYS_INLINE typename Unretained<AnswerOf<Id>>::Type ask_inline(Attempt& attempt, Raw raw) noexcept {
    using Answer = typename Unretained<AnswerOf<Id>>::Type;
    return read_directly<typename Family<decltype(Id)>::Command, Answer>(attempt, static_cast<cl_uint>(Id), raw);
}

} // namespace clef::detail
