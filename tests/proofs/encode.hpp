// Turns a getter's answer back into the bytes that it stands for.
#pragma once

#include "proofs/getter_table.hpp"

#include <clef/result.hpp>

#include <optional>
#include <type_traits>

namespace getter_checks {

inline std::string bytes_of(const void* data, std::size_t size) {
    return size == 0 ? std::string{} : std::string{static_cast<const char*>(data), size};
}

template <class T>
std::string bytes_of(const T& value) {
    if constexpr (requires { value.raw(); }) {
        return bytes_of(value.raw());
    } else if constexpr (requires { value.has_value(); }) {
        return bytes_of(value ? value->raw() : nullptr);
    } else if constexpr (requires { value.words(); }) {
        return bytes_of(value.words().data(), value.words().size() * sizeof(typename T::Word));
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        return bytes_of(&value, sizeof(T)); // NOLINT(bugprone-sizeof-expression): a handle is a pointer
    } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        return bytes_of(value.data(), value.size() * sizeof(typename T::value_type));
    } else {
        std::string bytes;
        for (const auto& element : value) {
            bytes += bytes_of(element);
        }
        return bytes;
    }
}

template <class T>
Blocks encode(const T& value) {
    return {bytes_of(value)};
}

inline Blocks encode(const std::vector<std::string>& strings) { return strings; }

inline Blocks encode(const std::vector<std::vector<std::byte>>& binaries) {
    Blocks blocks;
    for (const auto& binary : binaries) {
        blocks.push_back(bytes_of(binary));
    }
    return blocks;
}

template <class T>
int status_of(const clef::Result<T>& result) {
    return result.has_value() ? 0 : static_cast<int>(result.error().code());
}

} // namespace getter_checks
