#pragma once

#include <clef/detail/access.hpp>
#include <clef/detail/capabilities.hpp>
#include <clef/detail/hot_entry.hpp>

#include <type_traits>

namespace clef::detail {

/// Root devices last as long as the process and count no references, so the last one seen needn't be asked again.
CLEF_UNSHARED inline void* known_root_device = nullptr;

/// Asking for the parent is safe on OpenCL 1.1, where retaining would crash.
CLEF_COLD inline bool is_sub_device(cl_device_id device) noexcept {
    if (!device) {
        return false;
    }
    Inquiry inquiry;
    const bool has_parent = inquiry.get(about<DeviceInfo::parent_device>, device) != nullptr;
    if (inquiry.failed()) {
        inquiry.forget_failure();
        return offers<c::RetainDevice>(inquiry, device);
    }
    if (!has_parent) {
        CLEF_STORE(known_root_device, static_cast<void*>(device));
    }
    return has_parent;
}

template <class Raw>
concept Counted = requires { typename Counting<Raw>::Retain; };

/// The objects that programs make and drop in their inner loops.
template <class Raw>
inline constexpr bool is_short_lived = std::is_same_v<Raw, cl_event> || std::is_same_v<Raw, cl_mem>;

/// Retains or releases any handle, and gives the status. As in Inquiry, one function type serves for all of them.
CLEF_COLD CLEF_UNCHECKED_CALLS inline cl_int count_reference(int slot, void* raw) noexcept {
    if (!raw) {
        return 0;
    }
    const auto function = reinterpret_cast<cl_int(CL_API_CALL*)(void*)>(find_address(slot));
    return function ? function(raw) : missing_entry_point;
}

CLEF_INLINE cl_int count_reference(int slot, cl_device_id device) noexcept {
    if (CLEF_LOAD(known_root_device) == device || !is_sub_device(device)) [[likely]] {
        return 0;
    }
    return count_reference(slot, static_cast<void*>(device));
}

/// Gives the status. A null handle needs no reference.
template <Counted Raw>
CLEF_INLINE cl_int add_reference(Raw raw) noexcept {
    using Retain = typename Counting<Raw>::Retain;
    if constexpr (is_short_lived<Raw>) {
        return raw ? hot_entry<Retain>()(raw) : 0;
    } else {
        return count_reference(Retain::slot, raw);
    }
}

/// Marks the constructors that take over a reference.
struct Adopt {};

/// Owns one reference to a C handle.
template <class RawHandle>
class Handle {
public:
    using Raw = RawHandle;
    /// An array of these objects can be passed as an array of C handles.
    static constexpr bool is_bare_handle = true;

    Handle() = delete; // No object starts out empty. Hold one that comes later in a std::optional.
    CLEF_INLINE Handle(Adopt /*tag*/, Raw raw) noexcept : raw_(raw) {}
    Handle(const Handle& other) : raw_(other.raw_) {
        if constexpr (Counted<Raw>) {
            check(Counting<Raw>::Retain::name, add_reference(raw_));
        }
    }
    Handle(Handle&& other) noexcept : raw_(other.raw_) { other.raw_ = nullptr; }
    Handle& operator=(const Handle& other) {
        *this = Handle{other};
        return *this;
    }
    Handle& operator=(Handle&& other) noexcept {
        Raw taken = other.raw_;
        other.raw_ = nullptr;
        const Handle old{Adopt{}, raw_};
        raw_ = taken;
        return *this;
    }
    CLEF_INLINE ~Handle() {
        if constexpr (is_short_lived<Raw>) {
            if (raw_) {
                hot_entry<typename Counting<Raw>::Release>()(raw_);
            }
        } else if constexpr (Counted<Raw>) {
            count_reference(Counting<Raw>::Release::slot, raw_);
        }
    }

    /// The C handle, still owned by this object.
    [[nodiscard]] CLEF_INLINE Raw raw() const noexcept { return raw_; }

private:
    friend Access;

    Raw raw_;
};

/// A reference of its own to a C handle, which may be null.
template <Counted Raw>
Handle<Raw> retained(Raw raw) {
    check(Counting<Raw>::Retain::name, add_reference(raw));
    return {Adopt{}, raw};
}

} // namespace clef::detail
