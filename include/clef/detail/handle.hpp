#pragma once

#include <clef/api.hpp>
#include <clef/detail/parse_version.hpp>
#include <clef/detail/queries.hpp>

namespace clef::detail {

template <class Raw>
constexpr bool is_counted(Raw /*handle*/) noexcept {
    return true;
}

CLEF_COLD inline bool may_be_sub_device(cl_device_id device) noexcept {
    const Result<std::string> version = peek<DeviceInfo::version>(device);
    return version && parse_version(*version) >= Since<api::retain_device>::version;
}

/// Only sub-devices count references. Asking for the parent is safe on OpenCL 1.1, where retaining would crash.
inline bool is_counted(cl_device_id device) noexcept {
    cl_device_id parent = nullptr;
    const cl_int status = RawSource<cl_device_id>{device}.ask(DeviceInfo::parent_device, sizeof(void*), &parent, nullptr);
    return status == 0 ? parent != nullptr : may_be_sub_device(device);
}

/// Owns one reference to a C handle, which may be null.
template <class RawHandle>
class Handle {
public:
    using Raw = RawHandle;
    static constexpr bool is_bare_handle = true;

    Handle() noexcept = default;
    /// Takes a reference of its own.
    explicit Handle(Raw raw) : Handle(try_retain(raw).value()) {}
    Handle(const Handle& other) : Handle(other.raw_) {}
    Handle(Handle&& other) noexcept : raw_(other.raw_) { other.raw_ = nullptr; }
    Handle& operator=(Handle other) noexcept {
        const Raw old = raw_;
        raw_ = other.raw_;
        other.raw_ = old;
        return *this;
    }
    ~Handle() {
        if constexpr (has_count) {
            if (raw_ && is_counted(raw_)) {
                entry<typename Counting<Raw>::Release>()(raw_);
            }
        }
    }

    /// Takes over the caller's reference.
    static Handle adopt(Raw raw) noexcept {
        Handle handle;
        handle.raw_ = raw;
        return handle;
    }

    static Result<Handle> try_retain(Raw raw) noexcept {
        if constexpr (has_count) {
            using Retain = typename Counting<Raw>::Retain;
            if (const cl_int status = raw && is_counted(raw) ? entry<Retain>()(raw) : 0; status != 0) [[unlikely]] {
                return failure(Retain::name, status);
            }
        }
        return adopt(raw);
    }

    /// Hands the reference to the caller.
    void release() noexcept { raw_ = nullptr; }

    [[nodiscard]] Raw get() const noexcept { return raw_; }

private:
    static constexpr bool has_count = requires { typename Counting<Raw>::Retain; };

    Raw raw_ = nullptr;
};

} // namespace clef::detail
