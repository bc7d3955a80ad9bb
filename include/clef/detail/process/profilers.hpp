// The profilers that exist. Each hears of every queue and command of the process.
#pragma once

#include <clef/detail/process/instance.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace clef::detail {

namespace profiling {
class Recorder;
} // namespace profiling

/// There is one, in process_wide(). `current_observer` is set while it has a recorder.
struct CLEF_SHARED Profilers {
    std::mutex mutex;
    std::vector<std::shared_ptr<profiling::Recorder>> recorders;
};

} // namespace clef::detail
