#pragma once

#include <clef/detail/object.hpp>

namespace clef {

/// A GPU, a CPU or a part of one. It has a getter for each DeviceInfo.
class CLEF_EMPTY_BASES Device : public detail::Handle<cl_device_id>,
                                public detail::FromRaw<Device>,
                                public detail::DeviceInfoGetters<detail::Queries<Device, DeviceInfo>> {
public:
    using Handle::Handle;
};

} // namespace clef
