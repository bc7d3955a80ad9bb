#pragma once

#include <clef/context.hpp>
#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/memory/view.hpp>

#include <utility>

namespace clef {

/// Any buffer, image or pipe. It has a getter for each MemInfo.
class Memory : public detail::MemInfoGetters<detail::Object<Memory, detail::Handle<cl_mem>, MemInfo>> {
public:
    using MemInfoGetters::MemInfoGetters;

    /// Calls `function()`, on any thread, once the driver has done with the object and any host memory that it wraps.
    template <class Function>
    void on_destroy(Function function) const {
        detail::call_on_destroy<detail::c::SetMemObjectDestructorCallback>(detail::reporter_of_end(raw()),
                                                                           std::move(function));
    }
};

/// A Memory may be of any kind, so only the driver can judge whether a parameter takes it.
template <>
struct detail::Argument<Memory> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::unknown, {}, "Memory"};
};

} // namespace clef
