#pragma once

#include <clef/context.hpp>
#include <clef/detail/argument.hpp>

namespace clef {

/// Any buffer, image or pipe. It has a getter for each MemInfo.
class CLEF_EMPTY_BASES Memory : public detail::Handle<cl_mem>,
                                public detail::FromRaw<Memory>,
                                public detail::MemInfoGetters<detail::Queries<Memory, MemInfo>> {
public:
    using Handle::Handle;

    /// Calls `function()`, on any thread, once the driver has done with the object and any host memory that it wraps.
    template <class Function>
    void on_destroy(Function function) const {
        detail::call_on_destroy<detail::c::SetMemObjectDestructorCallback>(raw(), std::move(function));
    }
};

namespace detail {

/// The base of a kind of memory that has queries of its own. Its members hide Memory's.
template <class Self, class Info>
class CLEF_EMPTY_BASES MemoryKind : public Memory, public FromRaw<Self, cl_mem>, public Queries<Self, Info, MemInfo> {
    using OwnQueries = Queries<Self, Info, MemInfo>;

public:
    MemoryKind(Adopt tag, cl_mem raw) noexcept : Memory(tag, raw) {}

    using FromRaw<Self, cl_mem>::adopt, FromRaw<Self, cl_mem>::retain, FromRaw<Self, cl_mem>::try_retain;
    using OwnQueries::get, OwnQueries::try_get, OwnQueries::get_raw, OwnQueries::try_get_raw;
};

template <>
struct Argument<Memory> : HandleArgument {
    // It may be of any kind, so only the driver can judge.
    static constexpr ArgumentType type{ArgumentType::Kind::unknown, {}, "Memory"};
};

} // namespace detail
} // namespace clef
