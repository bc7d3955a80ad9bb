#pragma once

#include <clef/detail/object.hpp>
#include <clef/detail/words.hpp>

#include <string_view>
#include <vector>

namespace clef {
namespace detail {

template <class = void>
CLEF_COLD bool lists_word(TextTopic topic, void* raw, std::string_view word) {
    Inquiry inquiry;
    const bool found = has_word(inquiry.get(topic, raw), word);
    inquiry.throw_if_failed();
    return found;
}

template <class = void>
CLEF_COLD Version version_in(TextTopic topic, void* raw, const char* pattern) {
    Inquiry inquiry;
    const unsigned number = parse_version(inquiry.get(topic, raw), pattern);
    inquiry.throw_if_failed();
    return {number / 100, number / 10 % 10};
}

} // namespace detail

/// A GPU, a CPU or a part of one. It has a getter for each DeviceInfo.
class CLEF_EMPTY_BASES Device : public detail::Handle<cl_device_id>,
                                public detail::FromRaw<Device>,
                                public detail::DeviceInfoGetters<detail::Queries<Device, DeviceInfo>> {
public:
    using Handle::Handle;

    /// Matches whole names only.
    template <class = void>
    [[nodiscard]] bool has_extension(std::string_view name) const {
        return detail::lists_word(detail::about<DeviceInfo::extensions>, raw(), name);
    }

    /// The names in extensions(), one by one.
    template <class Item = std::string>
    [[nodiscard]] std::vector<Item> extension_names() const {
        return detail::split_words<Item>(static_cast<const detail::Lazy<Device, Item>&>(*this).extensions());
    }

    /// The number in version(), on every OpenCL release. It is 1.0 if the text is malformed.
    template <class = void>
    [[nodiscard]] Version api_version() const {
        return detail::version_in(detail::about<DeviceInfo::version>, raw(), "OpenCL %2u.%1u");
    }

    /// The number in opencl_c_version(). An OpenCL 3 device may take later ones too: see opencl_c_all_versions().
    template <class = void>
    [[nodiscard]] Version language_version() const {
        // OpenCL 1.0 has no such query.
        return api_version() == Version{1, 0}
                   ? Version{1, 0}
                   : detail::version_in(detail::about<DeviceInfo::opencl_c_version>, raw(), "OpenCL C %2u.%1u");
    }

    /// Splits the device: `device.partition(DevicePartitionProperty{}.equally(2))`.
    template <class Item = Device>
    [[nodiscard]] std::vector<Item> partition(const DevicePartitionProperty& how) const {
        detail::require<detail::c::CreateSubDevices>(raw());
        detail::Inquiry inquiry;
        // A driver that can't partition may leave the function null, whatever its version.
        if (inquiry.get(detail::about<DeviceInfo::partition_max_sub_devices>, raw()) == 0) {
            inquiry.throw_if_failed();
            detail::fail(detail::c::CreateSubDevices::name, ErrorCode::invalid_value,
                         "the device can't be partitioned");
        }
        return detail::adopt_all<Item>(
            detail::enumerate<detail::c::CreateSubDevices, cl_device_id>(inquiry, raw(), how.data()));
    }

    /// Two clocks at one instant, in nanoseconds. That of the device is the one that Event::profiling() uses.
    struct Timestamps {
        cl_ulong device;
        cl_ulong host;
    };

    template <class = void>
    [[nodiscard]] Timestamps device_and_host_timer() const {
        Timestamps now{};
        detail::run_if_offered<detail::c::GetDeviceAndHostTimer>(raw(), &now.device, &now.host);
        return now;
    }

    template <class = void>
    [[nodiscard]] cl_ulong host_timer() const {
        cl_ulong now = 0;
        detail::run_if_offered<detail::c::GetHostTimer>(raw(), &now);
        return now;
    }
};

} // namespace clef
