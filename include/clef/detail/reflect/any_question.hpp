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

/// Answers a row's question. Its `put` is null if the source doesn't answer that family of queries.
reflect::Answer answer(const QueryRow& row, const Question& question, bool has_input);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/reflect/any_question.hpp>
#endif
