#pragma once

#include <clef/detail/context_creation.hpp>
#include <clef/detail/promotion.hpp>

namespace clef::detail {

/// Drivers without device queues ignore the flag, or end the process.
CLEF_COLD inline void check_queue_flags(cl_device_id device, cl_ulong flags) {
    Inquiry inquiry;
    if ((flags & static_cast<cl_ulong>(CommandQueueProperties::on_device)) != 0 &&
        inquiry.get(about<DeviceInfo::max_on_device_queues>, device) == 0) {
        fail("clef::Queue", ErrorCode::invalid_queue_properties, "the device has no device queues");
    }
}

/// With no device, it takes the context's first.
CLEF_COLD inline cl_command_queue create_queue(cl_context context, const cl_device_id* given,
                                               CommandQueueProperties flags) {
    Inquiry inquiry;
    cl_device_id first = first_device(inquiry, context);
    cl_device_id device = given ? *given : first;
    const bool takes_list = offers<c::CreateCommandQueueWithProperties>(inquiry, device);
    check_platform(inquiry, "clef::Queue", platform_of(inquiry, first), device);
    check_queue_flags(device, static_cast<cl_ulong>(flags));
    if (!takes_list) {
        return create<c::CreateCommandQueue>(context, device, static_cast<cl_ulong>(flags));
    }
    const cl_ulong properties[] = {static_cast<cl_ulong>(QueuePropertiesKey::properties), static_cast<cl_ulong>(flags),
                                   0};
    return create<c::CreateCommandQueueWithProperties>(context, device,
                                                       static_cast<cl_ulong>(flags) == 0 ? nullptr : properties);
}

template <class Properties>
CLEF_COLD cl_command_queue create_queue_with(cl_context context, cl_device_id device, const Properties& properties) {
    const List<cl_ulong> words = properties.words();
    if (words.empty() || (words.size() == 2 && words[0] == static_cast<cl_ulong>(QueuePropertiesKey::properties))) {
        return create_queue(context, &device, static_cast<CommandQueueProperties>(words.empty() ? 0 : words[1]));
    }
    Inquiry inquiry;
    check_platform(inquiry, "clef::Queue", platform_of(inquiry, context), device);
    if (const cl_ulong* const flags = properties.find(QueuePropertiesKey::properties)) {
        check_queue_flags(device, *flags);
    }
    cl_int status = 0;
    cl_command_queue queue =
        promoted_entry<c::CreateCommandQueueWithProperties>(device)(context, device, properties.data(), &status);
    check(c::CreateCommandQueueWithProperties::name, status);
    return queue;
}

} // namespace clef::detail
