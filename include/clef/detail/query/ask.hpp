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
    constexpr const InfoFunction& function = info_function<typename Family<decltype(Id)>::Command, Raw, Part...>;
    constexpr auto id = static_cast<cl_uint>(Id);
    if constexpr (std::is_same_v<Answer, std::string>) {
        return read_text(attempt, function, id, raw, std::uintptr_t(part)...);
    } else if constexpr (requires { typename Unretained<AnswerOf<Id>>::Element; }) {
        return read_container<Answer>(attempt, question_about(function, id, raw, std::uintptr_t(part)...));
    } else if constexpr (shape_of<Answer>() != Shape::other) {
        constexpr std::size_t size = sizeof(Answer[1]) < sizeof(cl_uint) ? sizeof(cl_uint) : sizeof(Answer[1]);
        return Answer(read_word(attempt, function, id, raw, size, shape_of<Answer>(), std::uintptr_t(part)...));
    } else {
        return read<Answer>(attempt, question_about(function, id, raw, std::uintptr_t(part)...));
    }
}

// OLD BEGIN
template <class T>
List<T> keep_lent(Attempt& attempt, const std::vector<T>& elements) {
    T* const kept = attempt.allocate<T>(elements.size());
    for (std::size_t i = 0; i < elements.size(); ++i) {
        kept[i] = elements[i];
    }
    return List<T>(kept, elements.size());
}
template <class T>
List<T> read_list_lent(Attempt& attempt, const InfoFunction& function, cl_uint id, const void* handle) {
    return keep_lent(attempt, read_container<std::vector<T>>(attempt, question_about(function, id, handle)));
}
template <auto Id, class Raw, class... Part>
auto ask_lent(Attempt& attempt, Raw raw, Part... part) noexcept {
    if constexpr (std::is_same_v<AnswerOf<Id>, std::string>) {
        return static_cast<const char*>(attempt.copy(ask<Id>(attempt, raw, part...)));
    } else if constexpr (requires { typename Unretained<AnswerOf<Id>>::Element; }) {
        return keep_lent(attempt, ask<Id>(attempt, raw, part...));
    } else {
        return ask<Id>(attempt, raw, part...);
    }
}
enum class KnownDriver { other, pocl, rusticl, oclgrind, nvidia, intel };
template <class Raw>
KnownDriver driver_of(Raw raw) noexcept {
    return has_quirk(Quirk::marker_waits_for_all, raw)        ? KnownDriver::pocl
           : has_quirk(Quirk::waits_only_for_unflushed, raw)  ? KnownDriver::rusticl
           : has_quirk(Quirk::flush_blocks, raw)              ? KnownDriver::oclgrind
           : has_quirk(Quirk::slow_copy_host_ptr, raw)        ? KnownDriver::nvidia
           : has_quirk(Quirk::small_write_returns_early, raw) ? KnownDriver::intel
                                                              : KnownDriver::other;
}
inline KnownDriver driver_of_platform(cl_platform_id platform) noexcept { return driver_of(platform); }
inline bool is_under_oclgrind() noexcept { return all_have_quirk(Quirk::flush_blocks); }
// OLD END

} // namespace clef::detail
