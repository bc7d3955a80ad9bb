#pragma once

#include <clef/detail/process/instance.hpp>

#include <mutex>

namespace clef::detail {

struct CLEF_SHARED Discovery {
    std::mutex mutex;
};

CLEF_COLD DiscoveryLock::DiscoveryLock() noexcept { process_wide<Discovery>().mutex.lock(); }

CLEF_COLD DiscoveryLock::~DiscoveryLock() { process_wide<Discovery>().mutex.unlock(); }

} // namespace clef::detail
