// The table that write_getter_table.py fills in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <typeinfo>
#include <vector>

namespace getter_checks {

/// An answer's bytes: one block, or one for each string or binary.
using Blocks = std::vector<std::string>;

/// How a C program reads the answer.
enum class Shape { fixed, boolean, text, array, terminated, strings, binaries };

enum class Input { none, number, range };
inline constexpr std::size_t sample_number = 2;
inline constexpr std::size_t sample_range[] = {16, 4};

struct Getter {
    const char* name;
    std::uint32_t id;
    Shape shape;
    Input input;
    /// Calls the named getter.
    Blocks (*get)(const void* source);
    /// Calls try_get and gives its code.
    int (*try_get)(const void* source);
    /// For a fixed shape, how many bytes Clef reads.
    std::size_t size;
};

/// The getters of one class or view.
std::span<const Getter> getters_of(const std::type_info& source);

} // namespace getter_checks
