// Short jobs, each on a detached thread. The end of the process, or of the shared library, waits up to a second for
// them, so that they don't call a driver that is being torn down.
#pragma once

#include <clef/detail/base/config.hpp>

#include <functional>

namespace clef::detail {

/// Runs the job, which must not throw, on a new thread. Returns false if none could be started.
CLEF_UNSHARED bool start_background_job(std::function<void()> job) noexcept;

/// Sleeps between two rounds of a job that repeats. Returns false, and at once, if the job must stop.
CLEF_UNSHARED bool pause_background_job(int milliseconds) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/process/background_jobs.hpp>
#endif
