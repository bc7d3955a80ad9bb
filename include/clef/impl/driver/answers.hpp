#pragma once

#include <bit>
#include <cstring>

namespace clef::detail {

inline constexpr bool is_big_endian = std::endian::native == std::endian::big;

CLEF_INLINE void put_to_handle(Attempt& attempt, const Question& question, std::size_t size, void* value,
                               std::size_t* size_ret) noexcept {
    const InfoFunction& function = *question.function;
    if (void* const address = find_function(attempt, function.entry, function.kind, question.source)) {
        attempt.record(question.name,
                       function.invoke(address, question.source, question.part, question.id, size, value, size_ret));
    }
}

CLEF_COLD void refuse_size(Attempt& attempt, const char* name, std::size_t answered, std::size_t size) noexcept {
    attempt.refuse(name, ErrorCode::invalid_value, "the driver answered with ", answered, " bytes for a type of ",
                   size);
}

CLEF_COLD void mend_answer(Attempt& attempt, const char* name, void* value, std::size_t size, std::size_t answered,
                           Shape shape) noexcept {
    auto* const bytes = static_cast<unsigned char*>(value);
    // Some drivers write the value, but give its size as 0. The memory was zeroed, so any other byte is theirs.
    const std::string_view written{static_cast<const char*>(value), size};
    if (answered == 0 && !attempt.failed() && written.find_first_not_of('\0') != std::string_view::npos) {
        return;
    }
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

CLEF_INLINE std::size_t read_array(Attempt& attempt, const Question& question, std::size_t unit, void* elements,
                                   std::size_t room) noexcept {
    std::size_t answered = room * unit;
    question.put(attempt, question, answered, elements, &answered);
    if (answered > (elements ? room * unit : largest_answer) || answered % unit != 0) [[unlikely]] {
        refuse_size(attempt, question.name, answered, unit);
    }
    return attempt.failed() ? 0 : answered / unit;
}

CLEF_INLINE std::string read_string(Attempt& attempt, const Question& question) noexcept {
    auto text = read_container<std::string>(attempt, question);
    while (!text.empty() && text.back() == '\0') {
        text.pop_back();
    }
    return text;
}

CLEF_COLD std::string read_text(Attempt& attempt, const InfoFunction& function, cl_uint id, const void* handle,
                                std::uintptr_t part) noexcept {
    std::string text = read_string(attempt, question_about(function, id, handle, part));
    for (char& letter : text) {
        letter = letter == '\0' ? '\n' : letter;
    }
    return text;
}

} // namespace clef::detail
