#pragma once

namespace clef {

CLEF_INLINE void Expression::bind(detail::algorithms::NamedValue value) {
    const std::string& name = value.name;
    const char* const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (name.empty() || name.find_first_not_of(letters) != std::string::npos || (name[0] >= '0' && name[0] <= '9')) {
        detail::fail("clef::Expression::with", ErrorCode::invalid_value, "'", name, "' is not a name in OpenCL C");
    }
    for (detail::algorithms::NamedValue& earlier : values_) {
        if (earlier.name == name) {
            earlier = std::move(value);
            return;
        }
    }
    values_.push_back(std::move(value));
}

} // namespace clef
