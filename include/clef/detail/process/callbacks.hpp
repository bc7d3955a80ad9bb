// The callbacks that Clef keeps track of for a driver.
#pragma once

#include <clef/detail/process/instance.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace clef::detail {

struct OwedCallback;

/// The callbacks of events that are yet to be made, on the drivers that may leave one out.
struct CLEF_SHARED OwedCallbacks {
    std::mutex mutex;
    /// The driver is given only the number, so that a call which never comes leaks nothing.
    std::map<std::uintptr_t, std::shared_ptr<OwedCallback>> by_number;
    std::uintptr_t last_number = 0;
    /// Whether a background job is polling their events.
    bool is_polled = false;
};

/// The error callbacks of contexts whose driver never says when they end. The list keeps them from showing as leaks.
struct CLEF_SHARED PermanentClosures {
    std::mutex mutex;
    std::vector<void*> closures;
};

} // namespace clef::detail
