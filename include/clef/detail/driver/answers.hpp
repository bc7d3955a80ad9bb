// Reads the bytes that a driver answers with, trusting neither their size nor their terminator.
//
// A question has the `name` of its C function, the `id` of its query, and a call operator that takes an attempt and the
// function's last three arguments.
#pragma once

#include <clef/detail/driver/call.hpp>

#include <bit>
#include <cstring>
#include <span>
#include <type_traits>

namespace clef::detail {

/// A size beyond this is taken for garbage, and not for a reason to allocate.
inline constexpr std::size_t largest_answer = INT32_MAX;

/// A query of a C handle. `part` is the device or index that some queries need beside the handle.
template <class Command, class Raw, class Part = std::nullptr_t>
struct Question {
    static constexpr const char* name = Command::name;
    cl_uint id;
    Raw raw;
    Part part{};

    CLEF_INLINE void operator()(Attempt& attempt, std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        if constexpr (std::is_null_pointer_v<Part>) {
            call<Command>(attempt, raw, id, size, value, size_ret);
        } else {
            call<Command>(attempt, raw, part, id, size, value, size_ret);
        }
    }
};

CLEF_COLD inline void refuse_size(Attempt& attempt, const char* name, std::size_t answered, std::size_t size) noexcept {
    attempt.refuse(name, ErrorCode::invalid_value, "the driver answered with %zu bytes for a type of %zu", answered,
                   size);
}

/// What a value of fixed size is. It decides what an answer with too few bytes means.
enum class Shape {
    /// Real drivers give four bytes for some eight-byte queries, and none at all for "no dimensions".
    unsigned_integer,
    signed_integer,
    /// Drivers say "no object" with no bytes, or with too few zeros.
    handle,
    /// A short answer is an error.
    other,
};

template <class T>
consteval Shape shape_of() noexcept {
    if constexpr (std::is_enum_v<T>) {
        return shape_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_integral_v<T>) {
        return std::is_signed_v<T> ? Shape::signed_integer : Shape::unsigned_integer;
    } else {
        return std::is_pointer_v<T> && std::is_class_v<std::remove_pointer_t<T>> ? Shape::handle : Shape::other;
    }
}

/// Deals with an answer that failed or has the wrong size: widens a short integer, and else leaves the value zero.
CLEF_COLD inline void mend_answer(Attempt& attempt, const char* name, void* value, std::size_t size,
                                  std::size_t answered, Shape shape) noexcept {
    constexpr bool is_big_endian = std::endian::native == std::endian::big;
    auto* const bytes = static_cast<unsigned char*>(value);
    const bool is_integer = shape == Shape::unsigned_integer || (shape == Shape::signed_integer && answered > 0);
    const void* const null = nullptr;
    if (answered < size && is_integer) {
        const bool is_negative = shape == Shape::signed_integer && bytes[is_big_endian ? 0 : answered - 1] >= 0x80;
        std::memmove(bytes + (is_big_endian ? size - answered : 0), bytes, answered);
        std::memset(bytes + (is_big_endian ? 0 : answered), is_negative ? 0xFF : 0, size - answered);
    } else if (answered > size || shape != Shape::handle || std::memcmp(value, &null, size) != 0) {
        refuse_size(attempt, name, answered, size);
    }
    if (attempt.failed()) {
        std::memset(value, 0, size);
    }
}

/// Reads an answer of fixed size into zeroed memory.
template <class Question>
void read_fixed(Attempt& attempt, Question question, void* value, std::size_t size, Shape shape) noexcept {
    std::size_t answered = size;
    question(attempt, size, value, &answered);
    if (answered != size || attempt.failed()) [[unlikely]] {
        mend_answer(attempt, question.name, value, size, answered, shape);
    }
}

/// Reads an array of elements of `unit` bytes, and gives how many came. With no room, gives how many there are.
template <class Question>
std::size_t read_array(Attempt& attempt, Question question, std::size_t unit, void* elements = nullptr,
                       std::size_t room = 0) noexcept {
    std::size_t answered = room * unit;
    question(attempt, answered, elements, &answered);
    if (answered > (elements ? room * unit : largest_answer) || answered % unit != 0) [[unlikely]] {
        refuse_size(attempt, question.name, answered, unit);
    }
    return attempt.failed() ? 0 : answered / unit;
}

/// Memory from the attempt for `count` elements of an answer. If there is none, the attempt fails and `count` is 0.
CLEF_COLD inline void* make_room(Attempt& attempt, std::size_t& count, std::size_t unit) noexcept {
    void* const memory = count > 0 ? attempt.try_allocate(count * unit) : nullptr;
    if (!memory && count > 0) {
        attempt.record("operator new", to_c(ErrorCode::out_of_host_memory));
        count = 0;
    }
    return memory;
}

/// Reads an array into the attempt's memory.
template <class T, class Question>
CLEF_COLD std::span<T> read_span(Attempt& attempt, Question question) noexcept {
    std::size_t count = read_array(attempt, question, sizeof(T[1]));
    void* const elements = make_room(attempt, count, sizeof(T[1]));
    return {static_cast<T*>(elements), count > 0 ? read_array(attempt, question, sizeof(T[1]), elements, count) : 0};
}

/// The text in `size` bytes. A terminator inside it becomes a line break, so that nothing behind it is lost.
CLEF_COLD inline const char* as_text(void* bytes, std::size_t size) noexcept {
    auto* const text = static_cast<char*>(bytes);
    for (std::size_t i = size; i > 1; --i) {
        if (text[i - 1] != '\0' && text[i - 2] == '\0') {
            text[i - 2] = '\n';
        }
    }
    return size > 0 ? text : "";
}

/// Reads text into the attempt's memory.
template <class Question>
CLEF_COLD const char* read_text(Attempt& attempt, Question question) noexcept {
    std::size_t size = read_array(attempt, question, 1);
    void* const bytes = make_room(attempt, size, 1);
    return as_text(bytes, size > 0 ? read_array(attempt, question, 1, bytes, size) : 0);
}

/// Reads a number, an enum, a struct or a C handle. It is zero if the attempt fails.
template <class T, class Question>
CLEF_INLINE T read(Attempt& attempt, const Question& question) noexcept {
    std::conditional_t<std::is_same_v<T, bool>, cl_uint, T> value{};
    read_fixed(attempt, question, &value, sizeof(decltype(value)[1]), shape_of<T>());
    return static_cast<T>(value);
}

/// Runs a command that is called once for a count, and again for that many items: `list(room, items, &count)`.
/// The error `none` means that there are no items, and is no failure.
template <class T, class Lister>
CLEF_COLD std::span<T> enumerate(Attempt& attempt, Lister list, ErrorCode none = {}) noexcept {
    if (attempt.failed()) {
        return {};
    }
    cl_uint count = 0;
    list(0U, nullptr, &count);
    std::size_t room = attempt.failed() ? 0 : count;
    auto* const items = static_cast<T*>(make_room(attempt, room, sizeof(T[1])));
    if (room > 0) {
        list(count, items, &count);
    }
    room = attempt.failed() ? 0 : room;
    if (attempt.code() == none) {
        attempt.forget_failure();
    }
    return {items, count < room ? count : room};
}

} // namespace clef::detail
