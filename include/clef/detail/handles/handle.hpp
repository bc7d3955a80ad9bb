#pragma once

#include <clef/detail/driver/references.hpp>
#include <clef/detail/types/access.hpp>

#include <type_traits>
#include <utility>

namespace clef::detail {

/// What a buffer of no elements holds in place of a C handle, since OpenCL has no such buffer. It tells that buffer
/// from one that was moved from, whose use is a mistake. Handle::raw() gives null for both.
inline cl_mem no_elements() noexcept {
    return reinterpret_cast<cl_mem>(std::uintptr_t{1}); // NOLINT(performance-no-int-to-ptr)
}

/// Owns one reference to a C handle, or nothing. Copying retains, and moving leaves the source empty.
template <class RawHandle>
class Handle {
public:
    /// The type of the C handle, such as cl_context.
    using Raw = RawHandle;
    /// An array of these objects can be passed as an array of C handles.
    static constexpr bool is_bare_handle = true;

    Handle() noexcept = default;
    Handle(Adopt /*tag*/, Raw raw) noexcept : raw_(raw) {}

    Handle(const Handle& other) {
        Attempt attempt;
        raw_ = other.raw() ? attempt.value(add_reference(attempt, other.raw_)) : other.raw_;
    }

    Handle(Handle&& other) noexcept : raw_(other.raw_) { other.raw_ = nullptr; }

    Handle& operator=(const Handle& other) {
        *this = Handle{other};
        return *this;
    }

    Handle& operator=(Handle&& other) noexcept {
        Handle taken{std::move(other)};
        const Raw old = raw_;
        raw_ = taken.raw_;
        taken.raw_ = old;
        return *this;
    }

    ~Handle() {
        if (raw()) {
            drop_reference(raw_);
        }
    }

    /// The C handle, which this object still owns. It is null if the object is empty.
    [[nodiscard]] Raw raw() const noexcept {
        if constexpr (std::is_same_v<Raw, cl_mem>) {
            return raw_ == no_elements() ? nullptr : raw_;
        } else {
            return raw_;
        }
    }

private:
    friend Access;

    Raw raw_ = nullptr;
};

/// A reference of its own to a C handle, which may be null. Throws if the driver refuses it.
template <class Raw>
Handle<Raw> retained(Raw raw) {
    Attempt attempt;
    return {Adopt{}, attempt.value(add_reference(attempt, raw))};
}

} // namespace clef::detail
