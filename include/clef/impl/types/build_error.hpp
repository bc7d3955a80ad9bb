#pragma once

#include <atomic>

namespace clef {

struct BuildError::SharedLogs::Counted {
    std::vector<Log> logs;
    std::atomic<std::size_t> owners{1};
};

CLEF_COLD BuildError::SharedLogs::SharedLogs(std::vector<Log> logs) : counted_(new Counted{std::move(logs)}) {}

CLEF_COLD BuildError::SharedLogs::SharedLogs(const SharedLogs& other) noexcept : counted_(other.counted_) {
    ++counted_->owners;
}

CLEF_COLD BuildError::SharedLogs& BuildError::SharedLogs::operator=(const SharedLogs& other) noexcept {
    if (this != &other) {
        SharedLogs copy{other};
        std::swap(counted_, copy.counted_);
    }
    return *this;
}

CLEF_COLD BuildError::SharedLogs::~SharedLogs() {
    if (--counted_->owners == 0) {
        delete counted_;
    }
}

CLEF_COLD const std::vector<BuildError::Log>& BuildError::SharedLogs::get() const noexcept { return counted_->logs; }

} // namespace clef
