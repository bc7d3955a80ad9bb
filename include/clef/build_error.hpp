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
        /// The log, with the files and lines that #line directives give. It is empty if the driver gave none.
        std::string text;
    };

    /// `logs` has each device's name and log in turn, each behind its length and a colon: "3:GPU5:error".
    CLEF_OLD_INLINE BuildError(const Error& error, const char* logs) : Error(error), logs_(logs) {}

    /// One log for each device, in the order of the program's devices.
    template <class Item = Log>
    [[nodiscard]] std::vector<Item> logs() const {
        const char* rest = logs_.what();
        const auto take = [&rest] {
            char* colon = nullptr;
            const std::size_t length = std::strtoul(rest, &colon, 10);
            rest = colon + 1 + length;
            return decltype(Item::text){colon + 1, length};
        };
        std::vector<Item> all;
        while (*rest != '\0') {
            all.push_back({take(), take()});
        }
        return all;
    }

private:
    // An exception's members must be copied without throwing, and of the standard's strings only this one is.
    std::runtime_error logs_;
};

} // namespace clef
