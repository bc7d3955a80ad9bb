// Reads the bytes that a driver answers with, trusting neither their size nor their terminator.
#pragma once

#include <clef/detail/driver/functions.hpp>
#include <clef/list.hpp>

#include <string>
#include <type_traits>
#include <vector>

namespace clef::detail {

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

void put_to_handle(Attempt& attempt, const Question& question, std::size_t size, void* value,
                   std::size_t* size_ret) noexcept;

/// The question for a query about a C handle.
inline Question question_about(const InfoFunction& function, cl_uint id, const void* handle,
                               std::uintptr_t part = 0) noexcept {
    return {function.entry.name, put_to_handle, id, handle, part, &function};
}

void refuse_size(Attempt& attempt, const char* name, std::size_t answered, std::size_t size) noexcept;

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
void mend_answer(Attempt& attempt, const char* name, void* value, std::size_t size, std::size_t answered,
                 Shape shape) noexcept;

/// Reads an answer of fixed size into zeroed memory.
inline void read_fixed(Attempt& attempt, const Question& question, void* value, std::size_t size,
                       Shape shape) noexcept {
    std::size_t answered = size;
    question.put(attempt, question, size, value, &answered);
    if (answered != size || attempt.failed()) [[unlikely]] {
        mend_answer(attempt, question.name, value, size, answered, shape);
    }
}

/// Reads a C handle's answer of fixed size, as read() does, but calls the function directly: commands ask such
/// questions for their checks. It is zero if the attempt fails.
template <class Command, class T, class Raw, class... Part>
CLEF_ALWAYS_INLINE T read_directly(Attempt& attempt, cl_uint id, Raw raw, Part... part) noexcept {
    const auto function =
        reinterpret_cast<typename Command::Type>(find_function(attempt, Command::entry, handle_kind<Raw>, raw));
    std::conditional_t<std::is_same_v<T, bool>, cl_uint, T> value{};
    constexpr std::size_t size = sizeof(decltype(value)[1]);
    if (!function) [[unlikely]] {
        return static_cast<T>(value);
    }
    std::size_t answered = size;
    const cl_int status = function(raw, part..., id, size, static_cast<void*>(&value), &answered);
    if (status != 0 || answered != size) [[unlikely]] {
        attempt.record(Command::name, status);
        mend_answer(attempt, Command::name, static_cast<void*>(&value), size, answered, shape_of<T>());
    }
    return static_cast<T>(value);
}

/// Reads any answer of fixed size. It is zero if the attempt fails.
template <class T>
T read(Attempt& attempt, const Question& question) noexcept {
    std::conditional_t<std::is_same_v<T, bool>, cl_uint, T> value{};
    read_fixed(attempt, question, &value, sizeof(decltype(value)[1]), shape_of<T>());
    return static_cast<T>(value);
}

/// Reads an array of elements of `unit` bytes, and gives how many came. With no room, gives how many there are.
std::size_t read_array(Attempt& attempt, const Question& question, std::size_t unit, void* elements = nullptr,
                       std::size_t room = 0) noexcept;

/// A std::vector or std::string of `count` elements for an answer. Without memory it is empty, and the attempt fails.
template <class Container>
Container make_room(Attempt& attempt, std::size_t count) noexcept {
    Container elements;
    if (!ignore_exceptions([&] { elements = Container(count, typename Container::value_type{}); })) {
        attempt.record("operator new", to_c(ErrorCode::out_of_host_memory));
    }
    return elements;
}

/// Drops the elements from `count` on, if there are any.
template <class Container>
void truncate(Container& elements, std::size_t count) noexcept {
    while (elements.size() > count) {
        elements.pop_back();
    }
}

/// Reads an array of plain elements into a std::vector or a std::string.
template <class Container>
Container read_container(Attempt& attempt, const Question& question) noexcept {
    constexpr std::size_t unit = sizeof(typename Container::value_type[1]);
    auto elements = make_room<Container>(attempt, read_array(attempt, question, unit));
    if (!elements.empty()) {
        truncate(elements, read_array(attempt, question, unit, elements.data(), elements.size()));
    }
    return elements;
}

/// Reads text, without the zeros that close it. Drivers send none, one or several.
std::string read_string(Attempt& attempt, const Question& question) noexcept;

/// Reads a C handle's text. A terminator inside it becomes a line break, so that nothing behind it is lost.
std::string read_text(Attempt& attempt, const InfoFunction& function, cl_uint id, const void* handle,
                      std::uintptr_t part = 0) noexcept;

/// Runs a command that is called once for a count, and again for that many items, which follow its `arguments`.
/// The error `none` means that there are no items, and is no failure.
template <class Command, class T, class... Arguments>
std::vector<T> enumerate(Attempt& attempt, ErrorCode none, Arguments... arguments) noexcept {
    const bool had_failed = attempt.failed();
    cl_uint count = 0;
    call<Command>(attempt, arguments..., 0U, static_cast<T*>(nullptr), &count);
    auto items = make_room<std::vector<T>>(attempt, attempt.failed() ? 0 : count);
    if (!items.empty()) {
        call<Command>(attempt, arguments..., static_cast<cl_uint>(items.size()), items.data(), &count);
        truncate(items, attempt.failed() ? 0 : count);
    }
    if (!had_failed && attempt.code() == none) {
        attempt.forget_failure();
    }
    return items;
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/driver/answers.hpp>
#endif
