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

    const char* name;
    /// For an answer that the caller must make room for, the query that gives each element's size.
    cl_uint sizes = 0;
};

template <auto Id>
inline constexpr bool query = false;

template <auto Id>
using AnswerOf = typename decltype(query<Id>)::Answer;

template <auto Id>
using InputOf = typename decltype(query<Id>)::Input;

template <class T, class>
struct Postponed {
    using Type = T;
};

/// T. As a getter's return type, it lets T be incomplete, and uninstantiated, until the getter is called.
template <class T, class Base>
using Lazy = typename Postponed<T, Base>::Type;

} // namespace clef::detail
