// Uses what GCC's optimizer has warned of, with -O2 -D_FORTIFY_SOURCE=3, and what Clang 14 has refused.
#include <clef/clef.hpp>

#include <algorithm>

namespace past_faults {

clef::QueueProperties one_key() { return clef::QueueProperties{}.size(64); }

clef::QueueProperties one_key_twice() {
    return clef::QueueProperties{}.size(64).priority_khr(clef::QueuePriorityKhr::high).size(128);
}

clef::Context context_with_properties(const clef::Device& device) {
    return clef::Context{device, clef::ContextProperties{}.platform(device.platform()).interop_user_sync(true)};
}

cl_uint number_or(const clef::Device& device) {
    return device.try_get<clef::DeviceInfo::max_compute_units>().value_or(1);
}

std::string text_or(const clef::Device& device) { return device.try_get<clef::DeviceInfo::name>().value_or("none"); }

std::size_t sizes_or(const clef::Device& device) {
    const auto sizes = device.try_get<clef::DeviceInfo::max_work_item_sizes>();
    return sizes.value_or({}).size();
}

int error_or(const clef::Error& error) { return clef::Result<int>{error}.value_or(1); }

int copied_error_or(const clef::Error& error) {
    const clef::Result<int> failed{error};
    return clef::Result<int>{failed}.value_or(1) + failed.value_or(2) + failed.value();
}

void wait_for(const std::vector<clef::Event>& events) { std::ranges::for_each(events, &clef::Event::wait); }

} // namespace past_faults
