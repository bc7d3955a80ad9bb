#pragma once

#include <clef/error.hpp>

#include <cstdlib>
#include <string>
#include <vector>

namespace clef {

/// A build, compile or link that failed. what() holds each device's log too.
class CLEF_SHARED BuildError : public Error {
public:
    /// What the compiler said for one device.
    struct Log {
        /// The device's name().
        std::string device_name;
        /// The log. It is empty if the driver gave none.
        std::string text;
    };

    /// `logs` has each device's name and log in turn, each behind its length and a colon: "3:GPU5:error".
    CLEF_INLINE BuildError(const Error& error, const char* logs) : Error(error), logs_(logs) {}

    /// One log for each device, in the order of the program's devices.
    [[nodiscard]] std::vector<Log> logs() const {
        std::size_t count = 0;
        for (const char* rest = logs_.what(); *rest != '\0'; ++count) {
            take_log(rest);
        }
        std::vector<Log> all(count);
        const char* rest = logs_.what();
        for (Log& log : all) {
            log = take_log(rest);
        }
        return all;
    }

private:
    static std::string take_field(const char*& rest) {
        char* colon = nullptr;
        const std::size_t length = std::strtoul(rest, &colon, 10);
        rest = colon + 1 + length;
        return {colon + 1, length};
    }

    static Log take_log(const char*& rest) { return {take_field(rest), take_field(rest)}; }

    // An exception's members must be copied without throwing, and of the standard's strings only this one is.
    std::runtime_error logs_;
};

} // namespace clef
