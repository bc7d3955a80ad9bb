// Zeros on the host, for a driver to repeat or to copy.
#pragma once

#include <clef/detail/types/attempt.hpp>

#include <cstdlib>

namespace clef::detail {

/// Zeros for a fill. They are also every kind of colour.
alignas(16) inline constexpr cl_uint zero_pattern[4]{};

/// How much of the pattern to fill so many bytes with. Drivers are quickest with whole words.
constexpr std::size_t zero_pattern_size(std::size_t bytes) noexcept {
    return bytes % sizeof(cl_uint) == 0 ? sizeof(cl_uint) : 1;
}

/// Zeros to copy. Unlike a std::vector's, a large block from calloc takes no memory for being read.
class HostZeros {
public:
    HostZeros(Attempt& attempt, std::size_t bytes) noexcept : data_(std::calloc(bytes, 1)) {
        if (!data_) {
            attempt.refuse("zeroing new memory", ErrorCode::out_of_host_memory, "allocating ", bytes, " bytes");
        }
    }
    HostZeros(const HostZeros&) = delete;
    HostZeros& operator=(const HostZeros&) = delete;
    ~HostZeros() { std::free(data_); }

    [[nodiscard]] const void* data() const noexcept { return data_; }

private:
    void* data_;
};

} // namespace clef::detail
