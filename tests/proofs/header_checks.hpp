// What the output of write_header_checks.py uses and defines.
#pragma once

#include <cstddef>
#include <type_traits>

namespace header_checks {

/// How many assertions of each kind were compiled.
struct Counts {
    int values = 0;
    int widths = 0;
    int structs = 0;
    int members = 0;
    int functions = 0;
    /// Symbols left out because the headers have an older definition.
    int excused = 0;
};

Counts counts();

/// Compares as C would, so a macro's bits that don't fit Clef's type make a difference.
template <class Ours, class Theirs>
constexpr bool same_value(Ours ours, Theirs theirs) {
    if constexpr (std::is_enum_v<Ours>) {
        return same_value(static_cast<std::underlying_type_t<Ours>>(ours), theirs);
    } else {
        using Common = std::common_type_t<Ours, Theirs>;
        return static_cast<Common>(ours) == static_cast<Common>(theirs);
    }
}

} // namespace header_checks
