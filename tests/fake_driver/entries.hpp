// Between the driver and the source that write_entries.py makes from the model.
#pragma once

#include "fake_driver/call.hpp"

#include <span>

#ifdef _WIN32
#define FAKE_EXPORT extern "C" __declspec(dllexport)
#else
#define FAKE_EXPORT extern "C" [[gnu::visibility("default")]]
#endif

namespace fake {

inline constexpr std::size_t platform_count = 5;
/// For a function whose address is the same on every platform, which its arguments must then tell.
inline constexpr int shared_address = -1;

struct Entry {
    Function function;
    void* addresses[platform_count];
};

struct CoreQuery {
    cl_uint id;
    unsigned since;
};

std::span<const Entry> entries();
/// The names of the ICD dispatch table's members.
std::span<const char* const> dispatch_order();
std::span<const CoreQuery> core_queries();

/// Where every function ends up.
Word enter(std::size_t entry, int platform, const Word* arguments) noexcept;

} // namespace fake
