// What a driver was told about an object, and doesn't give back. An entry ends with its object, or when a new one
// takes that address.
#pragma once

#include <clef/detail/process/instance.hpp>
#include <clef/flags.hpp>

#include <map>
#include <mutex>

namespace clef::detail {

struct CLEF_SHARED ForgottenFacts {
    std::mutex mutex;
    /// A context's first device, if that is a sub-device. It owns a reference. See Quirk::context_lists_parents.
    std::map<cl_context, cl_device_id> first_devices;
    /// What the host may do with a 1D buffer image. See Quirk::image_takes_host_flags_of_buffer.
    std::map<cl_mem, MemFlags> host_flags;
};

} // namespace clef::detail
