#pragma once

#include <clef/api/ext_buffer_device_address.hpp>
#include <clef/clef.hpp>
#include <clef/detail/ext/calls.hpp>

namespace clef {
namespace detail {

/// The address of a buffer's first byte on one device. Throws if it has none.
inline cl_ulong address_on(const Device& device, const Memory& buffer) {
    const char* const action = "clef::DeviceAddress";
    const auto addresses = buffer.try_get<MemInfo::device_address_ext>();
    if (!addresses && addresses.error().code() == ErrorCode::invalid_operation) {
        fail(action, ErrorCode::invalid_operation,
             "the buffer must be made with MemProperties{}.device_private_address_ext(true)");
    }
    const std::vector<Device> devices = buffer.context().devices();
    for (std::size_t i = 0; i < devices.size() && i < addresses->size(); ++i) {
        if (devices[i] == device) {
            return (*addresses)[i];
        }
    }
    fail(action, ErrorCode::invalid_device, "the buffer has no address on the device ", device.name());
}

} // namespace detail

/// Where an element of a buffer lies on one device (cl_ext_buffer_device_address). It is a kernel argument that can
/// point into the middle of a buffer, which it keeps alive.
template <class T>
class DeviceAddress {
    using Table = api::ExtBufferDeviceAddress;

public:
    /// The first element of a buffer made with `MemProperties{}.device_private_address_ext(true)`.
    DeviceAddress(const Buffer<T>& buffer, const Device& device)
        : table_(detail::load_for_device<Table>(device.raw()).value()), buffer_(buffer),
          context_(buffer.context().raw()), value_(detail::address_on(device, buffer)), remaining_(buffer.size()) {}

    /// The number to store in other memory. A kernel that finds it there must be told, with
    /// `set_exec_info(KernelExecInfo::device_ptrs_ext, values)`.
    [[nodiscard]] cl_ulong value() const noexcept { return value_; }

    /// The address `count` elements further on. Throws Error if that is past the end.
    [[nodiscard]] DeviceAddress operator+(detail::Count count) const {
        detail::check_within("advancing a device address", 0, count, remaining_);
        DeviceAddress advanced = *this;
        advanced.value_ += count * sizeof(T);
        advanced.remaining_ -= count;
        return advanced;
    }

private:
    friend detail::Argument<DeviceAddress>;

    Table table_;
    Buffer<T> buffer_;
    cl_context context_;
    cl_ulong value_;
    std::size_t remaining_;
};

template <class T>
struct detail::Argument<DeviceAddress<T>> {
    using Command = c::SetKernelArgDevicePointerEXT;
    static constexpr ArgumentType type{ArgumentType::Kind::memory, value_type_of<T>(), "DeviceAddress"};
    static constexpr bool is_copied = false;

    static void set(Attempt& attempt, cl_kernel kernel, cl_uint index, const DeviceAddress<T>& address) noexcept {
        check_context(attempt, Command::name, kernel, address.context_);
        check_address(attempt, Command::name, kernel, index, static_cast<std::uintptr_t>(address.value_));
        call<Command>(attempt, &address.table_, kernel, index, address.value_);
    }
};

} // namespace clef
