// A query chosen at run time. It goes through the getters' own readers, so both accept the same answers.
#pragma once

#include <clef/detail/query/queries.hpp>
#include <clef/detail/reflect/values.hpp>

#include <array>

namespace clef::detail {

/// How one type of answer is read.
struct Reading {
    reflect::Value (*read)(Attempt&, const Question&, cl_uint sizes_id);
    /// The size of the answer, or 0 if it varies.
    std::size_t size;
};

/// What the generated lists say of one query.
struct QueryRow {
    const char* command;
    cl_uint id;
    const char* c_name;
    const char* cpp_name;
    const char* c_type;
    /// The versions and extensions that bring it, separated by spaces.
    const char* origins;
    /// The version that brought it into the core, or 0.0.0 if none did.
    Version since;
    Reading reading;
    bool takes_input = false;
    cl_uint sizes_id = 0;
};

/// The generated `rows` of one family of queries.
template <class Info, class Unused = void>
struct QueryList;

template <class T>
reflect::Value read_value(Attempt& attempt, const Question& question, [[maybe_unused]] cl_uint sizes_id) {
    if constexpr (std::is_same_v<T, std::vector<std::vector<std::byte>>>) {
        return to_value(read_blocks<T>(attempt, question, sizes_id));
    } else {
        return to_value(Reader<T>::read(attempt, question));
    }
}

/// How an answer of type T is read.
template <class T>
inline constexpr Reading reading{read_value<T>, is_property_list<T> ? 0 : sizeof(T[1])};
template <>
inline constexpr Reading reading<bool>{read_value<bool>, sizeof(cl_uint)};
template <>
inline constexpr Reading reading<std::string>{read_value<std::string>, 0};
template <class T>
inline constexpr Reading reading<std::vector<T>>{read_value<std::vector<T>>, 0};

// Objects are read as their C handles, so nothing is retained.
template <CoreObject Object>
inline constexpr Reading reading<Object> = reading<typename RawOf<Object>::Type>;
template <CoreObject Object>
inline constexpr Reading reading<std::optional<Object>> = reading<Object>;
template <CoreObject Object>
inline constexpr Reading reading<std::vector<Object>> = reading<std::vector<void*>>;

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

/// Answers a row's question. Its `put` is null if the source doesn't answer that family of queries.
inline reflect::Answer answer(const QueryRow& row, const Question& question, bool has_input) {
    Attempt attempt;
    if (!question.put) {
        attempt.refuse_printf(row.command, ErrorCode::invalid_value, "the query is for another kind of object");
    } else if (has_input != row.takes_input) {
        attempt.refuse_printf(row.command, ErrorCode::invalid_value, "the query %s input",
                              has_input ? "takes no" : "needs an");
    }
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
