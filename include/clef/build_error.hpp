#pragma once

#include <clef/error.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace clef {
namespace detail {

inline constexpr char log_separator = '\x1f';

} // namespace detail

/// A build, compile or link that failed. what() holds each device's log too.
class CLEF_SHARED BuildError : public Error {
public:
    struct Log {
        std::string device_name;
        /// Empty if the driver gave none.
        std::string text;
    };

    /// `logs` has a device's name and its log in turn, each closed by detail::log_separator.
    CLEF_INLINE BuildError(const Error& error, const char* logs) : Error(error), logs_(logs) {}

    /// One for each device, in the order of the program's devices.
    template <class Item = Log>
    [[nodiscard]] std::vector<Item> logs() const {
        std::string_view rest = logs_.what();
        const auto take = [&rest] {
            const std::string_view field = rest.substr(0, rest.find(detail::log_separator));
            rest.remove_prefix(field.size() < rest.size() ? field.size() + 1 : rest.size());
            return decltype(Item::text){field};
        };
        std::vector<Item> all;
        while (!rest.empty()) {
            all.push_back({take(), take()});
        }
        return all;
    }

private:
    // The one standard string that is copied without throwing, as an exception's members must be.
    std::runtime_error logs_;
};

} // namespace clef
