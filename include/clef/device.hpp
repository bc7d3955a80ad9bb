#pragma once

#include <clef/detail/handles/object.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace clef {

/// A GPU, a CPU or a part of one. It has a getter for each DeviceInfo.
class Device : public detail::DeviceInfoGetters<detail::Object<Device, detail::Handle<cl_device_id>, DeviceInfo>> {
public:
    using DeviceInfoGetters::DeviceInfoGetters;

    /// Whether the device lists the extension. Only a whole name matches.
    [[nodiscard]] bool has_extension(std::string_view name) const;

    /// Whether kernels can use an optional feature of OpenCL C, such as "__opencl_c_fp64", or just "fp64". A device
    /// older than OpenCL 3.0 lists none, so there the answer follows from its version, extensions and limits.
    [[nodiscard]] bool has_feature(std::string_view name) const;

    /// The names in extensions(), one by one.
    [[nodiscard]] std::vector<std::string> extension_names() const;

    /// The number in version(), on every OpenCL release. It is 1.0 if the text is malformed.
    [[nodiscard]] Version api_version() const;

    /// The number in opencl_c_version(). An OpenCL 3 device may take later ones too: see opencl_c_all_versions().
    [[nodiscard]] Version language_version() const;

    /// Splits the device into sub-devices: `device.partition(DevicePartitionProperty{}.equally(2))`. Throws Error if
    /// it can't be split that way.
    [[nodiscard]] std::vector<Device> partition(const DevicePartitionProperty& how) const;

    /// Two clocks at one instant.
    struct Timestamps {
        /// The device's clock in nanoseconds. It is the one that Event::profiling() uses.
        cl_ulong device;
        /// The host's clock in nanoseconds, as host_timer() gives it.
        cl_ulong host;
    };

    /// Reads the device's clock and the host's together. Throws Error before OpenCL 2.1.
    [[nodiscard]] Timestamps device_and_host_timer() const;

    /// Reads the host's clock, in nanoseconds. Throws Error before OpenCL 2.1.
    [[nodiscard]] cl_ulong host_timer() const;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/device.hpp>
#endif
