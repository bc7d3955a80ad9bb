// The shapes that the generated query table fills in.
#pragma once

#include <clef/detail/config.hpp>

namespace clef::detail {

/// A size beyond this is taken for garbage, not for a reason to allocate.
inline constexpr std::size_t largest_answer = INT32_MAX;

/// The command that answers one enum's queries.
template <class Info>
struct Family;

template <class AnswerType, class InputType = void>
struct Query {
    using Answer = AnswerType;
    using Input = InputType;
};

/// The table declares a `row` for each query and defines none, which is the form that compiles fastest.
struct QueryTable {
    template <auto Id>
    static int row;
};

template <auto Id>
using AnswerOf = typename decltype(QueryTable::row<Id>)::Answer;

template <auto Id>
using InputOf = typename decltype(QueryTable::row<Id>)::Input;

/// For an answer that the caller must make room for, the query that gives each element's size.
template <auto Id>
inline constexpr decltype(Id) sizes_query{};

template <class T, class>
struct Postponed {
    using Type = T;
};

/// T. As a getter's return type, it lets T be incomplete, and uninstantiated, until the getter is called.
template <class T, class Base>
using Lazy = typename Postponed<T, Base>::Type;

} // namespace clef::detail
