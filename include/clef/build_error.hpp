#pragma once

#include <clef/detail/array.hpp>
#include <clef/device.hpp>

#include <string>
#include <utility>

namespace clef {

/// A build, compile or link that failed. what() holds each device's log too.
class CLEF_SHARED BuildError : public Error {
public:
    struct Log {
        std::string device_name;
        /// Empty if the driver gave none.
        std::string text;
    };

    BuildError(ErrorCode code, const char* message, detail::Array<Log> logs)
        : Error(code, message), logs_(std::move(logs)) {}

    /// One for each device, in the order of the program's devices.
    [[nodiscard]] List<Log> logs() const noexcept { return logs_; }

private:
    [[nodiscard]] Error* clone() const override { return new BuildError(*this); }
    [[noreturn]] void raise() const override { detail::throw_or_abort(*this); }

    detail::Array<Log> logs_;
};

} // namespace clef
