#pragma once

#include <clef/error.hpp>

#include <string>
#include <utility>
#include <vector>

namespace clef {

/// A build, compile or link that failed. what() holds each device's log too.
class CLEF_SHARED BuildError : public Error {
public:
    /// What the compiler said for one device.
    struct Log {
        /// The device's name().
        std::string device_name;
        /// The log, with the files and lines that #line directives give. It is empty if the driver gave none.
        std::string text;
    };

    /// An error with these logs.
    BuildError(const Error& error, std::vector<Log> logs) : Error(error), logs_(std::move(logs)) {}

    /// One log for each device, in the order of the program's devices.
    [[nodiscard]] std::vector<Log> logs() const { return logs_.get(); }

private:
    /// Copies share the logs, since an exception must be copied without throwing.
    class SharedLogs {
    public:
        explicit SharedLogs(std::vector<Log> logs);
        SharedLogs(const SharedLogs& other) noexcept;
        SharedLogs& operator=(const SharedLogs& other) noexcept;
        ~SharedLogs();

        [[nodiscard]] const std::vector<Log>& get() const noexcept;

    private:
        struct Counted;
        Counted* counted_;
    };

    SharedLogs logs_;
};

namespace detail {

/// Throws the error, or without exceptions prints it and aborts.
[[noreturn]] inline void throw_error(const BuildError& error) { CLEF_THROW(error); }

} // namespace detail
} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/types/build_error.hpp>
#endif
