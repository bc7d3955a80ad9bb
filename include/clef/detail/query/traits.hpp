// The shapes that the generated table of queries fills in.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

/// The command that answers one enum's queries.
template <class Info>
struct Family;

/// The C++ type of a query's answer, and of the input that it takes, if any.
template <class AnswerType, class InputType = void>
struct Query {
    using Answer = AnswerType;
    using Input = InputType;
};

/// The table declares a `row` of type Query for each query. Declarations compile faster than class specializations.
struct QueryTable {
    template <auto Id>
    static int row;
};

/// A query's row. MSVC can't name a member of the decltype itself.
template <auto Id>
struct RowOf {
    using Type = decltype(QueryTable::row<Id>);
};

/// The type of a query's answer.
template <auto Id>
using AnswerOf = typename RowOf<Id>::Type::Answer;

/// The type of a query's input, or void if it takes none.
template <auto Id>
using InputOf = typename RowOf<Id>::Type::Input;

/// For an answer of blocks that the caller must allocate, such as a program's binaries: the query for their sizes.
template <auto Id>
inline constexpr decltype(Id) sizes_query{};

template <class T, class>
struct Postponed {
    using Type = T;
};

/// T, made to depend on `Base`. As a getter's return type, it lets T be incomplete until the getter is called.
template <class T, class Base>
using Lazy = typename Postponed<T, Base>::Type;

} // namespace clef::detail
