#pragma once

#include <clef/context.hpp>

#include <atomic>
#include <string_view>

namespace clef {
namespace detail {

/// Fails the attempt unless the device is the platform's. The loader sends a call to the driver of its first object,
/// which would crash on another driver's device.
CLEF_COLD inline void check_platform(Attempt& attempt, const char* action, cl_platform_id platform,
                                     cl_device_id device) noexcept {
    if (platform_of(attempt, device) != platform) {
        attempt.refuse(action, ErrorCode::invalid_device, "the device %s belongs to another platform",
                       ask<DeviceInfo::name>(attempt, device));
    }
}

using ErrorCallback = Callback<const char*, const void*, std::size_t, void*>;

CLEF_COLD inline cl_context create_context(const cl_device_id* devices, cl_uint count, const std::intptr_t* properties,
                                           ErrorCallback callback = nullptr, void* closure = nullptr) {
    Attempt attempt;
    if (count == 0) {
        attempt.refuse("clef::Context", ErrorCode::invalid_value, "it needs at least one device");
    }
    for (cl_uint i = 0; i < count; ++i) {
        check_platform(attempt, "clef::Context", platform_of(attempt, devices[0]), devices[i]);
    }
    return attempt.value(call<c::CreateContext>(attempt, properties, count, devices, callback, closure));
}

inline cl_context create_context(const Platform& platform, DeviceType type, ContextProperties& properties,
                                 ErrorCallback callback = nullptr, void* closure = nullptr) {
    Attempt attempt;
    non_empty(attempt, platform.raw());
    return attempt.value(
        call<c::CreateContextFromType>(attempt, properties.platform(platform).data(), to_c(type), callback, closure));
}

/// A link in the list of error closures that are never destroyed. The list keeps them from showing up as leaks.
struct KeptForGood {
    static inline std::atomic<void*> last{};
    void* previous = nullptr;
};

/// Makes a context with `create(callback, closure)`, and ties the life of `on_error` to it.
template <class Function, class Create>
cl_context create_reporting_context(Function on_error, const Create& create) {
    static_assert(std::is_invocable_v<Function&, std::string_view>, "the callback must take a std::string_view");
    struct Reporter {
        KeptForGood link;
        Function function;

        static void CL_CALLBACK report(const char* message, const void*, std::size_t, void* self) noexcept {
            const char* const text = message ? message : "";
            if (self) {
                call_from_c(static_cast<Reporter*>(self)->function, std::string_view{text});
            } else {
                // Oclgrind loses the closure's address.
                std::fprintf(stderr, "clef: the driver reported: %s\n", text);
            }
        }

        static void CL_CALLBACK destroy(cl_context, void* self) noexcept { dispose_of(static_cast<Reporter*>(self)); }
    };
    Closure<Reporter> reporter{Reporter{{}, std::move(on_error)}};
    Handle<cl_context> context{Adopt{}, create(&Reporter::report, reporter.get())};
    Attempt attempt;
    if (attempt.value(offers<c::SetContextDestructorCallback>(attempt, context.raw()))) {
        call_or_throw<c::SetContextDestructorCallback>(context.raw(), &Reporter::destroy, reporter.get());
    } else {
        reporter.get()->link.previous = KeptForGood::last.exchange(reporter.get());
    }
    reporter.hand_over();
    return Access::disown(context);
}

} // namespace detail

inline Context::Context(const Device& device)
    : Context(detail::Adopt{}, detail::create_context(detail::handles(&device), 1, nullptr)) {}

inline Context::Context(List<Device> devices, const ContextProperties& properties)
    : Context(detail::Adopt{},
              detail::create_context(detail::handles(devices.data()), devices.count(), properties.data())) {}

template <class Function>
Context::Context(List<Device> devices, const ContextProperties& properties, Function on_error)
    : Context(detail::Adopt{}, detail::create_reporting_context(std::move(on_error), [&](auto callback, void* closure) {
                  return detail::create_context(detail::handles(devices.data()), devices.count(), properties.data(),
                                                callback, closure);
              })) {}

inline Context::Context(const Platform& platform, DeviceType type, ContextProperties properties)
    : Context(detail::Adopt{}, detail::create_context(platform, type, properties)) {}

template <class Function>
Context::Context(const Platform& platform, DeviceType type, ContextProperties properties, Function on_error)
    : Context(detail::Adopt{}, detail::create_reporting_context(std::move(on_error), [&](auto callback, void* closure) {
                  return detail::create_context(platform, type, properties, callback, closure);
              })) {}

template <class Format>
std::vector<Format> Context::supported_image_formats(MemObjectType type, MemFlags flags) const {
    detail::Attempt attempt;
    const auto listed = attempt.value(detail::enumerate<detail::c::GetSupportedImageFormats, _cl_image_format>(
        attempt, {}, raw(), detail::to_c(flags), detail::to_c(type)));
    const auto* const formats = reinterpret_cast<const Format*>(listed.data());
    return {formats, formats + listed.size()};
}

} // namespace clef
