#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

/// Keeps other threads from listing platforms or devices for its lifetime. Some drivers crash, or find no device, if
/// two threads take the first look at once.
class DiscoveryLock {
public:
    DiscoveryLock() noexcept;
    DiscoveryLock(const DiscoveryLock&) = delete;
    DiscoveryLock& operator=(const DiscoveryLock&) = delete;
    ~DiscoveryLock();
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/process/discovery_lock.hpp>
#endif
