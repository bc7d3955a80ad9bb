#pragma once

#include <clef/enums.hpp>
#include <clef/result.hpp>

#include <type_traits>

namespace clef::detail {

/// A parameter that takes an object or its C handle, without retaining it.
template <class Raw>
class Borrowed {
public:
    Borrowed(Raw handle) noexcept : raw_(handle) {}

    template <class Object>
        requires std::is_same_v<typename Object::Raw, Raw>
    Borrowed(const Object& object) noexcept : raw_(object.raw()), is_empty_(!object.raw()) {}

    /// The C handle. An empty object gives an error, since a driver would take its null for "the default".
    [[nodiscard]] Result<Raw> handle() const {
        if (is_empty_) {
            return Error{ErrorCode::invalid_value, "the object is empty: it was default-constructed or moved from"};
        }
        return raw_;
    }

private:
    Raw raw_;
    bool is_empty_ = false;
};

} // namespace clef::detail
