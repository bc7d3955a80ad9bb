// Reads the bytes that a driver answers with, trusting neither their size nor their terminator.
#pragma once

#include <clef/detail/driver/call.hpp>
#include <clef/list.hpp>

#include <bit>
#include <cstring>
#include <type_traits>

namespace clef::detail {

inline constexpr bool is_big_endian = std::endian::native == std::endian::big;

/// A size beyond this is taken for garbage, and not for a reason to allocate.
inline constexpr std::size_t largest_answer = INT32_MAX;

/// A core function that answers queries about a C handle. The types of its first parameters are forgotten, so that
/// one set of plain functions reads every answer. `part` is the device or index that some take after the handle.
struct InfoFunction {
    Entry& entry;
    HandleKind kind;
    cl_int (*invoke)(void* address, const void* handle, std::uintptr_t part, cl_uint id, std::size_t size, void* value,
                     std::size_t* size_ret) noexcept;
};

template <class Command, class Raw, class... Part>
cl_int invoke_info(void* address, const void* handle, [[maybe_unused]] std::uintptr_t part, cl_uint id,
                   std::size_t size, void* value, std::size_t* size_ret) noexcept {
    return reinterpret_cast<typename Command::Type>(address)(static_cast<Raw>(const_cast<void*>(handle)), Part(part)...,
                                                             id, size, value, size_ret);
}

template <class Command, class Raw, class... Part>
CLEF_UNSHARED inline constexpr InfoFunction info_function{Command::entry, handle_kind<Raw>,
                                                          invoke_info<Command, Raw, Part...>};

/// A query, and whom it is for.
struct Question {
    /// The C function that answers it.
    const char* name;
    /// Calls that function, given its last three arguments.
    void (*put)(Attempt&, const Question&, std::size_t size, void* value, std::size_t* size_ret) noexcept;
    cl_uint id;
    /// The C handle or the view that is asked.
    const void* source;
    /// The device, index or input that some queries need beside the source.
    std::uintptr_t part = 0;
    /// For a C handle, the function that answers.
    const InfoFunction* function = nullptr;
};

inline void put_to_handle(Attempt& attempt, const Question& question, std::size_t size, void* value,
                          std::size_t* size_ret) noexcept {
    const InfoFunction& function = *question.function;
    if (void* const address = find_function(attempt, function.entry, function.kind, question.source)) {
        attempt.record(question.name,
                       function.invoke(address, question.source, question.part, question.id, size, value, size_ret));
    }
}

/// The question for a query about a C handle.
CLEF_INLINE Question question_about(const InfoFunction& function, cl_uint id, const void* handle,
                                    std::uintptr_t part = 0) noexcept {
    return {function.entry.name, put_to_handle, id, handle, part, &function};
}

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
        return T(-1) < T(0) ? Shape::signed_integer : Shape::unsigned_integer;
    } else {
        return handle_kind<T> != HandleKind::none ? Shape::handle : Shape::other;
    }
}

/// Deals with an answer that failed or has the wrong size: widens a short integer, and else leaves the value zero.
CLEF_COLD inline void mend_answer(Attempt& attempt, const char* name, cl_int status, void* value, std::size_t size,
                                  std::size_t answered, Shape shape) noexcept {
    attempt.record(name, status);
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
inline void read_fixed(Attempt& attempt, const Question& question, void* value, std::size_t size,
                       Shape shape) noexcept {
    std::size_t answered = size;
    question.put(attempt, question, size, value, &answered);
    if (answered != size || attempt.failed()) [[unlikely]] {
        mend_answer(attempt, question.name, 0, value, size, answered, shape);
    }
}

/// Reads a C handle's answer that is an integer or a handle, of four or eight bytes. It is zero if the attempt fails.
CLEF_CALLED_FROM_COLD inline cl_ulong read_word(Attempt& attempt, const InfoFunction& function, cl_uint id,
                                                const void* handle, std::size_t size, Shape shape,
                                                std::uintptr_t part = 0) noexcept {
    cl_ulong word = 0;
    // On a big-endian host, four bytes belong in the word's second half.
    void* const value = reinterpret_cast<char*>(&word) + (is_big_endian ? sizeof word - size : 0);
    std::size_t answered = size;
    void* const address = find_function(attempt, function.entry, function.kind, handle);
    const cl_int status = address ? function.invoke(address, handle, part, id, size, value, &answered) : 0;
    if (status != 0 || answered != size) [[unlikely]] {
        mend_answer(attempt, function.entry.name, status, value, size, answered, shape);
    }
    return word;
}

/// Reads any answer of fixed size. It is zero if the attempt fails.
template <class T>
T read(Attempt& attempt, const Question& question) noexcept {
    std::conditional_t<std::is_same_v<T, bool>, cl_uint, T> value{};
    read_fixed(attempt, question, &value, sizeof(decltype(value)[1]), shape_of<T>());
    return static_cast<T>(value);
}

/// Reads an array of elements of `unit` bytes, and gives how many came. With no room, gives how many there are.
CLEF_NOINLINE inline std::size_t read_array(Attempt& attempt, const Question& question, std::size_t unit,
                                            void* elements = nullptr, std::size_t room = 0) noexcept {
    std::size_t answered = room * unit;
    question.put(attempt, question, answered, elements, &answered);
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

/// Reads an array into the attempt's memory, and gives the number of its elements in `count`.
CLEF_COLD inline void* read_elements(Attempt& attempt, const Question& question, std::size_t unit,
                                     std::size_t& count) noexcept {
    count = read_array(attempt, question, unit);
    void* const elements = make_room(attempt, count, unit);
    count = count > 0 ? read_array(attempt, question, unit, elements, count) : 0;
    return elements;
}

/// Reads a C handle's array of T into the attempt's memory.
template <class T>
CLEF_COLD List<T> read_list(Attempt& attempt, const InfoFunction& function, cl_uint id, const void* handle,
                            std::uintptr_t part = 0) noexcept {
    std::size_t count = 0;
    const void* const elements =
        read_elements(attempt, question_about(function, id, handle, part), sizeof(T[1]), count);
    return List<T>(static_cast<const T*>(elements), count);
}

/// Reads a C handle's text into the attempt's memory. A terminator inside it becomes a line break, so that nothing
/// behind it is lost.
CLEF_COLD inline const char* read_text(Attempt& attempt, const InfoFunction& function, cl_uint id, const void* handle,
                                       std::uintptr_t part = 0) noexcept {
    std::size_t size = 0;
    auto* const text = static_cast<char*>(read_elements(attempt, question_about(function, id, handle, part), 1, size));
    for (std::size_t i = size; i > 1; --i) {
        if (text[i - 1] != '\0' && text[i - 2] == '\0') {
            text[i - 2] = '\n';
        }
    }
    return size > 0 ? text : "";
}

/// Runs a command that is called once for a count, and again for that many items, which follow its `arguments`.
/// The error `none` means that there are no items, and is no failure.
template <class Command, class T, class... Arguments>
CLEF_COLD List<T> enumerate(Attempt& attempt, ErrorCode none, Arguments... arguments) noexcept {
    const bool had_failed = attempt.failed();
    T* items = nullptr;
    std::size_t room = 0;
    cl_uint count = 0;
    for (int pass = 0; pass == 0 || (pass == 1 && room > 0); ++pass) {
        call<Command>(attempt, arguments..., static_cast<cl_uint>(room), items, &count);
        count = attempt.failed() ? 0 : count;
        if (pass == 0) {
            room = count;
            items = static_cast<T*>(make_room(attempt, room, sizeof(T[1])));
        }
    }
    if (!had_failed && attempt.code() == none) {
        attempt.forget_failure();
    }
    return List<T>(items, count < room ? count : room);
}

} // namespace clef::detail
