#pragma once

#include <cstddef>
#include <random>
#include <vector>

namespace clef_test {

/// Different for each seed, and the same on every run.
inline std::vector<unsigned char> random_bytes(std::size_t count, std::size_t seed = 0) {
    std::minstd_rand random{static_cast<std::minstd_rand::result_type>(count * 31 + seed + 1)};
    std::vector<unsigned char> bytes(count);
    for (unsigned char* byte = bytes.data(); byte != bytes.data() + count; ++byte) {
        *byte = static_cast<unsigned char>(random() >> 8);
    }
    return bytes;
}

} // namespace clef_test
