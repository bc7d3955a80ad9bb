#pragma once

#include <clef/enums.hpp>
#include <clef/result.hpp>

#include <type_traits>

namespace clef::detail {

/// A parameter that takes a platform or a device, or its C handle, without retaining it.
template <class Raw>
class Borrowed {
public:
    Borrowed(Raw handle) noexcept : raw_(handle) {}

    template <class Object>
        requires std::is_same_v<typename Object::Raw, Raw>
    Borrowed(const Object& object) noexcept : raw_(object.raw()), is_empty_(!object.raw()) {}

    /// The C handle. An empty object gives an error, since a driver would take its null for "the default".
    [[nodiscard]] Result<Raw> handle() const {
        if (!is_empty_) {
            return raw_;
        }
        return std::is_same_v<Raw, cl_platform_id>
                   ? Error{ErrorCode::invalid_platform,
                           "the platform is empty: it was default-constructed or moved from"}
                   : Error{ErrorCode::invalid_device, "the device is empty: it was default-constructed or moved from"};
    }

private:
    Raw raw_;
    bool is_empty_ = false;
};

} // namespace clef::detail
