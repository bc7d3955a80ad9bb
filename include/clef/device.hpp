#pragma once

#include <clef/detail/capabilities.hpp>
#include <clef/detail/object.hpp>

namespace clef {

/// A GPU, a CPU or a part of one. It has a getter for each DeviceInfo.
class Device : public detail::DeviceInfoGetters<detail::Object<Device, DeviceInfo>> {
public:
    using DeviceInfoGetters::DeviceInfoGetters;
};

} // namespace clef
