// Mends a few C functions for the drivers that need it, by putting a stand-in in the dispatch table. That reaches every
// caller, clef::api too, and costs nothing in a process that has no such driver.
#pragma once

#include <clef/detail/driver/quirks.hpp>

namespace clef::detail {

/// With Quirk::sub_buffer_races_with_parent, keeps sub-buffers from being made or freed while it exists. The stand-ins
/// hold one while they queue a core command.
class QueueingGuard {
public:
    explicit QueueingGuard(cl_command_queue queue) noexcept;
    QueueingGuard(const QueueingGuard&) = delete;
    QueueingGuard& operator=(const QueueingGuard&) = delete;
    ~QueueingGuard();

    [[nodiscard]] bool is_needed() const noexcept { return is_needed_; }

private:
    bool is_needed_;
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/driver/mending.hpp>
#endif
