#pragma once

#include <clef/detail/process/forgotten_facts.hpp>

namespace clef {
namespace detail {

/// Fails the attempt unless the device can have a queue with these flags in the context.
CLEF_COLD void check_queue(Attempt& attempt, cl_context context, cl_device_id device,
                           CommandQueueProperties flags) noexcept {
    refuse_after_fork(attempt, "clef::Queue");
    check_platform(attempt, "clef::Queue", platform_of(attempt, context), device);
    // A sub-buffer that was made in C must be checked too.
    if (!attempt.failed() && has_quirk(Quirk::kernel_ignores_sub_buffer_offset, device)) {
        start_checking_buffer_arguments();
    }
    // Drivers without device queues ignore the flag, or end the process.
    if (has(flags, CommandQueueProperties::on_device)) {
        if (Attempt own; ask<DeviceInfo::max_on_device_queues>(own, device) == 0) {
            attempt.refuse("clef::Queue", ErrorCode::invalid_queue_properties, "the device has no device queues");
        }
    }
}

CLEF_INLINE void CL_CALLBACK release_device(cl_context /*context*/, void* device) noexcept {
    drop_reference(static_cast<cl_device_id>(device));
}

/// Keeps a queue's sub-device until the context is deleted, or for good if the driver can't tell of that.
CLEF_COLD void keep_sub_device(Attempt& attempt, cl_context context, cl_device_id device) noexcept {
    if (attempt.failed() || !counts_references(device)) {
        return;
    }
    if (has_quirk(Quirk::frees_sub_device_of_queue, context) && add_reference(attempt, device)) {
        Attempt ignored;
        call<c::SetContextDestructorCallback>(ignored, context, &release_device, device);
    }
}

/// The flags that a new queue gets. While a Profiler exists, a queue on the host also keeps the times of its commands.
CLEF_COLD CommandQueueProperties flags_for(const Observer* observer, CommandQueueProperties flags) noexcept {
    const bool is_timed = observer != nullptr && !has(flags, CommandQueueProperties::on_device);
    return is_timed ? flags | CommandQueueProperties::profiling_enable : flags;
}

/// Gives a queue that was just made, and tells the table of queues and the observer. Throws if making it failed.
CLEF_COLD cl_command_queue announce(const Attempt& attempt, const Observer* observer, cl_context context,
                                    cl_device_id device, CommandQueueProperties flags, cl_command_queue queue) {
    attempt.throw_if_failed();
    own_queue(queue, context, device, !has(flags, CommandQueueProperties::out_of_order_exec_mode_enable));
    if (observer) {
        observer->add_queue(queue);
    }
    return queue;
}

/// The first device that a context was made with.
CLEF_COLD cl_device_id first_given_device(Attempt& attempt, cl_context context) noexcept {
    cl_device_id listed = first_device(attempt, context);
    auto& facts = process_wide<ForgottenFacts>();
    const std::scoped_lock lock{facts.mutex};
    const auto found = facts.first_devices.find(context);
    return found == facts.first_devices.end() ? listed : found->second;
}

/// Makes a queue that has only flags. With a null `given`, it is for the context's first device.
CLEF_COLD cl_command_queue create_queue(cl_context context, const cl_device_id* given, CommandQueueProperties flags) {
    Attempt attempt;
    cl_device_id device = given ? *given : first_given_device(attempt, context);
    check_queue(attempt, context, device, flags);
    keep_sub_device(attempt, context, device);
    const Observer* const observer = current_observer.load();
    const cl_ulong bits = to_c(flags_for(observer, flags));
    const cl_ulong properties[] = {to_c(QueuePropertiesKey::properties), bits, 0};
    cl_command_queue queue =
        offers<c::CreateCommandQueueWithProperties>(attempt, device)
            ? call<c::CreateCommandQueueWithProperties>(attempt, context, device, bits == 0 ? nullptr : properties)
            : call<c::CreateCommandQueue>(attempt, context, device, bits);
    return announce(attempt, observer, context, device, flags, queue);
}

CLEF_COLD cl_command_queue create_queue(cl_context context, cl_device_id device, QueueProperties properties) {
    const cl_ulong* const given_flags = properties.find(QueuePropertiesKey::properties);
    const auto flags = static_cast<CommandQueueProperties>(given_flags ? *given_flags : 0);
    if (properties.words().size() == (given_flags ? 2 : 0)) {
        return create_queue(context, &device, flags);
    }
    Attempt attempt;
    check_queue(attempt, context, device, flags);
    keep_sub_device(attempt, context, device);
    const Observer* const observer = current_observer.load();
    if (observer) {
        properties.properties(flags_for(observer, flags));
    }
    return announce(attempt, observer, context, device, flags,
                    call<c::CreateCommandQueueWithProperties>(attempt, context, device, properties.data()));
}

} // namespace detail

CLEF_INLINE Queue::Queue(const Context& context, CommandQueueProperties flags)
    : Queue(detail::Adopt{}, detail::create_queue(context.raw(), nullptr, flags)) {}

CLEF_INLINE Queue::Queue(const Context& context, const Device& device, CommandQueueProperties flags)
    : Queue(detail::Adopt{}, detail::create_queue(context.raw(), detail::handles(&device), flags)) {}

CLEF_INLINE Queue::Queue(const Context& context, const Device& device, const QueueProperties& properties)
    : Queue(detail::Adopt{}, detail::create_queue(context.raw(), device.raw(), properties)) {}

CLEF_COLD Queue Queue::adopt(cl_command_queue raw) {
    Queue queue = CommandQueueInfoGetters::adopt(raw);
    detail::own_queue(raw, nullptr, nullptr, false);
    return queue;
}

CLEF_INLINE NDRange Queue::suggest_local_size(const Kernel& kernel, NDRange range) const {
    detail::WorkSizes& sizes = detail::Access::sizes(range);
    using Command = detail::c::GetKernelSuggestedLocalWorkSize;
    detail::call_or_throw<Command>(raw(), detail::non_empty(Command::name, detail::Access::handle(kernel)),
                                   sizes.dimensions, range.offsets().data(), &sizes.global[0], &sizes.local[0]);
    sizes.has_local = true;
    return range;
}

CLEF_INLINE void Queue::make_device_default() const {
    detail::Attempt attempt;
    cl_context context = detail::ask<CommandQueueInfo::context>(attempt, raw());
    cl_device_id device = detail::ask<CommandQueueInfo::device>(attempt, raw());
    detail::call<detail::c::SetDefaultDeviceCommandQueue>(attempt, context, device, raw());
    if (attempt.code() == ErrorCode::invalid_operation || attempt.code() == ErrorCode::invalid_command_queue) {
        attempt.explain("it takes a queue that was made with on_device, on a device that can replace its default one");
    }
    attempt.throw_if_failed();
}

CLEF_INLINE void Queue::flush() const {
    detail::Attempt attempt;
    detail::flush_queue(attempt, raw());
    attempt.throw_if_failed();
}

CLEF_INLINE void Queue::finish() const {
    if (detail::is_in_callback()) {
        detail::refuse_to_block(detail::c::Finish::name);
    }
    detail::Attempt attempt;
    detail::finish_queue(attempt, raw());
    attempt.throw_if_failed();
}

} // namespace clef
