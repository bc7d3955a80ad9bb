#pragma once

#include <clef/detail/process/callbacks.hpp>
#include <clef/detail/process/forgotten_facts.hpp>

#include <cstring>

namespace clef {
namespace detail {

CLEF_COLD void check_platform(Attempt& attempt, const char* action, cl_platform_id platform,
                              cl_device_id device) noexcept {
    if (platform_of(attempt, device) != platform) {
        attempt.refuse(action, ErrorCode::invalid_device, "the device ", ask<DeviceInfo::name>(attempt, device),
                       " belongs to another platform");
    }
}

/// Has the callback's closure, if there is one, destroyed with the context, or kept for good if the driver can't tell
/// when that is.
CLEF_COLD void tie_to_context(const ErrorCallback& callback, cl_context context) {
    if (!callback.closure) {
        return;
    }
    Attempt attempt;
    if (attempt.value(offers<c::SetContextDestructorCallback>(attempt, context))) {
        call_or_throw<c::SetContextDestructorCallback>(context, callback.destroy, callback.closure);
    } else {
        auto& kept = process_wide<PermanentClosures>();
        const std::scoped_lock lock{kept.mutex};
        kept.closures.push_back(callback.closure);
    }
}

CLEF_COLD void CL_CALLBACK forget_first_device(cl_context context, void* device) noexcept {
    auto& facts = process_wide<ForgottenFacts>();
    std::unique_lock lock{facts.mutex};
    facts.first_devices.erase(context);
    lock.unlock();
    drop_reference(static_cast<cl_device_id>(device));
}

/// Remembers a new context's first device, if that is a sub-device which the driver won't list.
CLEF_COLD void remember_first_device(cl_context context, cl_device_id device) {
    if (!has_quirk(Quirk::context_lists_parents, context) || !counts_references(device)) {
        return;
    }
    Attempt attempt;
    Handle<cl_device_id> kept{Adopt{}, add_reference(attempt, device)};
    call<c::SetContextDestructorCallback>(attempt, context, &forget_first_device, device);
    if (!attempt.failed()) {
        Access::disown(kept);
        auto& facts = process_wide<ForgottenFacts>();
        const std::scoped_lock lock{facts.mutex};
        facts.first_devices[context] = device;
    }
}

} // namespace detail

CLEF_COLD Context Context::create(const detail::ErrorCallback& callback, List<Device> devices,
                                  const ContextProperties& properties) {
    detail::learn_platforms();
    detail::Attempt attempt;
    if (devices.empty()) {
        attempt.refuse("clef::Context", ErrorCode::invalid_value, "it needs at least one device");
    }
    for (const Device& device : devices) {
        detail::check_platform(attempt, "clef::Context", detail::platform_of(attempt, devices[0].raw()), device.raw());
    }
    Context context{detail::Adopt{}, attempt.value(detail::call<detail::c::CreateContext>(
                                         attempt, properties.data(), devices.count(), detail::handles(devices.data()),
                                         callback.report, callback.closure))};
    detail::remember_first_device(context.raw(), devices[0].raw());
    detail::tie_to_context(callback, context.raw());
    return context;
}

CLEF_COLD Context Context::create(const detail::ErrorCallback& callback, const Platform& platform, DeviceType type,
                                  ContextProperties& properties) {
    detail::learn_platforms();
    detail::Attempt attempt;
    detail::non_empty(attempt, platform.raw());
    cl_context created = detail::call<detail::c::CreateContextFromType>(
        attempt, properties.platform(platform).data(), detail::to_c(type), callback.report, callback.closure);
    if (detail::Attempt own;
        attempt.code() == ErrorCode::device_not_found || attempt.code() == ErrorCode::invalid_device_type) {
        attempt.explain(detail::ask<PlatformInfo::name>(own, platform.raw()), " has no device of ",
                        detail::c_names_of_bits(type));
    }
    Context context{detail::Adopt{}, attempt.value(created)};
    detail::tie_to_context(callback, context.raw());
    return context;
}

CLEF_COLD Context::Context(const Device& device) : Context(create({}, device, {})) {}

CLEF_COLD Context::Context(List<Device> devices, const ContextProperties& properties)
    : Context(create({}, devices, properties)) {}

CLEF_COLD Context::Context(const Platform& platform, DeviceType type, ContextProperties properties)
    : Context(create({}, platform, type, properties)) {}

CLEF_COLD std::vector<ImageFormat> Context::supported_image_formats(MemObjectType type, MemFlags flags) const {
    detail::Attempt attempt;
    if (type == MemObjectType::buffer || type == MemObjectType::pipe) {
        attempt.refuse(detail::c::GetSupportedImageFormats::name, ErrorCode::invalid_value, detail::c_name(type),
                       " is no kind of image");
    }
    const auto listed = attempt.value(detail::enumerate<detail::c::GetSupportedImageFormats, _cl_image_format>(
        attempt, {}, raw(), detail::to_c(flags), detail::to_c(type)));
    std::vector<ImageFormat> formats(listed.size());
    for (std::size_t i = 0; i < listed.size(); ++i) {
        std::memcpy(static_cast<void*>(&formats[i]), &listed[i], sizeof(ImageFormat));
    }
    return formats;
}

} // namespace clef
