#pragma once

#include <clef/context.hpp>
#include <clef/views.hpp>

namespace clef {

/// The progress of one command; Queue::async gives them. It has a getter for each EventInfo.
class Event : public detail::EventInfoGetters<detail::Object<Event, EventInfo>> {
public:
    using EventInfoGetters::EventInfoGetters;

    /// Blocks until the command has ended, and throws if it failed.
    void wait() const { api::wait_for_events(*this).value(); }

    /// The command's times in nanoseconds, once it has ended. Its queue must have profiling enabled.
    [[nodiscard]] ProfilingInfoView profiling() const { return ProfilingInfoView{raw()}; }
};

} // namespace clef
