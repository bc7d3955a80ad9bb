// A query chosen at run time. It goes through the getters' own readers, so both accept the same answers.
#pragma once

#include <clef/detail/query/queries.hpp>
#include <clef/detail/reflect/values.hpp>

#include <array>

namespace clef::detail {

struct AnyQuestion;

/// How one type of answer is read.
struct Reading {
    reflect::Value (*read)(Attempt&, const AnyQuestion&);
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

/// A question whose source and family are known only at run time. It notes the size of the driver's last answer.
struct AnyQuestion {
    using Put = void (*)(Attempt&, const AnyQuestion&, std::size_t size, void* value, std::size_t* size_ret);

    const char* name;
    cl_uint id;
    const QueryRow* row;
    const void* source;
    /// Puts the question to the source. It is null if the source doesn't answer the query's family.
    Put put;
    List<std::size_t> input;
    std::optional<std::size_t>* answered;

    void operator()(Attempt& attempt, std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        if (!attempt.failed()) {
            std::size_t own_size = size;
            size_ret = size_ret ? size_ret : &own_size;
            put(attempt, *this, size, value, size_ret);
            *answered = attempt.failed() ? std::nullopt : std::optional{*size_ret};
        }
    }
};

template <class Source, class Info>
void put_to(Attempt& attempt, const AnyQuestion& any, std::size_t size, void* value, std::size_t* size_ret) noexcept {
    const auto& source = *static_cast<const Source*>(any.source);
    question_for(source, static_cast<Info>(any.id), input_of(any.input))(attempt, size, value, size_ret);
}

template <class T>
reflect::Value read_value(Attempt& attempt, const AnyQuestion& question) {
    if constexpr (std::is_same_v<T, std::vector<std::vector<std::byte>>>) {
        return to_value(read_blocks<T>(attempt, question, question.row->sizes_id));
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

/// Why the question can't be put to the driver, or null if it can.
inline const char* why_unfit(const AnyQuestion& question) noexcept {
    if (!question.put) {
        return "the query is for another kind of object";
    }
    if (question.row->takes_input) {
        return question.input.empty() ? "the query needs an input" : nullptr;
    }
    return question.input.empty() ? nullptr : "the query takes no input";
}

inline reflect::Answer answer(const AnyQuestion& question) {
    Attempt attempt;
    const Reading& how = question.row->reading;
    const char* const unfit = why_unfit(question);
    if (unfit) {
        attempt.refuse(question.name, ErrorCode::invalid_value, "%s", unfit);
    }
    reflect::Value value = how.read(attempt, question);
    // A driver refuses too little room with the same code as a query that it doesn't know. Its size tells them apart.
    if (!unfit && how.size != 0 && !*question.answered && attempt.code() == ErrorCode::invalid_value) {
        Attempt probe;
        std::size_t needed = 0;
        question.put(probe, question, 0, nullptr, &needed);
        if (!probe.failed() && needed > how.size) {
            *question.answered = needed;
            attempt.forget_failure();
            refuse_size(attempt, question.name, needed, how.size);
        }
    }
    if (attempt.failed()) {
        name_query(attempt, question.name, question.row->c_name);
    }
    return {attempt.result(std::move(value)), *question.answered};
}

} // namespace clef::detail
