#pragma once

#include <clef/context.hpp>
#include <clef/detail/argument.hpp>

namespace clef {

/// Any buffer, image or pipe. It has a getter for each MemInfo.
class Memory : public detail::MemInfoGetters<detail::Object<Memory, MemInfo>> {
public:
    using MemInfoGetters::MemInfoGetters;
};

namespace detail {

/// The base of a kind of memory that has queries of its own.
template <class Self, class Info>
using MemoryObject = WithQueries<FromRaw<Memory, Self>, Self, Info, MemInfo>;

} // namespace detail

template <>
struct detail::Argument<Memory> : HandleArgument {
    // It may be of any kind, so only the driver can judge.
    static constexpr ArgumentType type{ArgumentType::Kind::unknown, {}, "Memory"};
};

} // namespace clef
