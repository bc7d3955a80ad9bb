// The sub-buffers that Clef frees itself, for Quirk::sub_buffer_races_with_parent.
#pragma once

#include <clef/detail/process/instance.hpp>

#include <condition_variable>
#include <map>
#include <mutex>
#include <vector>

namespace clef::detail {

struct DestructorCallback {
    Callback<cl_mem, void*> function;
    void* user_data;
};

/// Sub-buffers with their destructor callbacks, oldest first.
using SubBufferCallbacks = std::map<cl_mem, std::vector<DestructorCallback>>;

/// Its mutex is held while the driver makes, counts or frees a sub-buffer, in which such a driver calls nothing back.
struct CLEF_SHARED KeptSubBuffers {
    std::mutex mutex;
    std::condition_variable changed;
    /// It owns a reference to each.
    SubBufferCallbacks kept;
    /// How many threads are queueing a command, and how many are waiting for those to return.
    int queueing = 0;
    int pausing = 0;
    /// The size of `kept` at which a release looks at all of them.
    std::size_t sweep_at = 0;
    /// Whether a background job is polling them.
    bool is_polled = false;
};

} // namespace clef::detail
