#pragma once

#include <clef/context.hpp>
#include <clef/views.hpp>

namespace clef {

/// The progress of one command; Queue::async gives them. It has a getter for each EventInfo.
class CLEF_EMPTY_BASES Event : public detail::Handle<cl_event>,
                               public detail::FromRaw<Event>,
                               public detail::EventInfoGetters<detail::Queries<Event, EventInfo>> {
public:
    using Handle::Handle;

    /// Blocks until the command has ended, and throws if it failed.
    void wait() const { detail::run<detail::c::WaitForEvents>(1U, detail::handles(this)); }

    /// The command's times in nanoseconds, once it has ended. Its queue must have profiling enabled.
    [[nodiscard]] ProfilingInfoView profiling() const { return ProfilingInfoView{raw()}; }
};

} // namespace clef
