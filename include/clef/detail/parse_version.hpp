#pragma once

#include <clef/detail/text.hpp>
#include <clef/version.hpp>

#include <string_view>

namespace clef::detail {

/// Reads "OpenCL 3.0 ...", or another prefix's form. Anything else counts as 1.0, which every driver supports.
inline Version parse_version(std::string_view text, std::string_view prefix = "OpenCL ") noexcept {
    const Version oldest{1, 0};
    if (!text.starts_with(prefix)) {
        return oldest;
    }
    text.remove_prefix(prefix.size());
    const cl_uint major_part = take_number(text);
    if (major_part == 0 || !text.starts_with('.')) {
        return oldest;
    }
    text.remove_prefix(1);
    return {major_part, take_number(text)};
}

} // namespace clef::detail
