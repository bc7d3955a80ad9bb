#pragma once

#include <optional>

namespace clef::detail {

/// A question, and the size of the driver's last answer to it.
struct Measured {
    Question question;
    mutable std::optional<std::size_t> answered{};

    /// Puts the question of the Measured that is the source of `outer`.
    static void put(Attempt& attempt, const Question& outer, std::size_t size, void* value,
                    std::size_t* size_ret) noexcept {
        const Measured& own = *static_cast<const Measured*>(outer.source);
        Question inner = own.question;
        inner.id = outer.id;
        std::size_t own_size = size;
        size_ret = size_ret ? size_ret : &own_size;
        if (!attempt.failed()) {
            inner.put(attempt, inner, size, value, size_ret);
            own.answered = attempt.failed() ? std::nullopt : std::optional{*size_ret};
        }
    }
};

CLEF_COLD reflect::Answer answer(const QueryRow& row, const Question& question, bool has_input) {
    Attempt attempt;
    if (!question.put) {
        attempt.refuse(row.command, ErrorCode::invalid_value, "the query is for another kind of object");
    } else if (has_input != row.takes_input) {
        attempt.refuse(row.command, ErrorCode::invalid_value, "the query ", has_input ? "takes no" : "needs an",
                       " input");
    }
    refuse_if_harmful(attempt, question);
    const bool was_put = !attempt.failed();
    const Measured measured{question};
    reflect::Value value = row.reading.read(attempt, {row.command, Measured::put, row.id, &measured}, row.sizes_id);
    // A driver refuses too little room with the same code as a query that it doesn't know. Its size tells them apart.
    if (was_put && row.reading.size != 0 && !measured.answered && attempt.code() == ErrorCode::invalid_value) {
        Attempt probe;
        if (const std::size_t needed = read_array(probe, question, 1); needed > row.reading.size) {
            measured.answered = needed;
            attempt.forget_failure();
            refuse_size(attempt, row.command, needed, row.reading.size);
        }
    }
    if (attempt.failed()) {
        name_query(attempt, row.command, row.c_name);
    }
    return {attempt.result(std::move(value)), measured.answered};
}

} // namespace clef::detail
