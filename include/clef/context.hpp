#pragma once

#include <clef/detail/callbacks/error_callback.hpp>
#include <clef/platform.hpp>

#include <utility>
#include <vector>

namespace clef {

/// Devices of one platform that share memory objects, programs and events. It has a getter for each ContextInfo.
class Context : public detail::ContextInfoGetters<detail::Object<Context, detail::Handle<cl_context>, ContextInfo>> {
public:
    using ContextInfoGetters::ContextInfoGetters;

    /// An empty context, to be assigned to later.
    Context() noexcept = default;

    /// A context for one device. Throws Error if the driver refuses it.
    explicit Context(const Device& device);

    /// A context for a braced list or a vector of devices. Throws Error unless they are of one platform.
    explicit Context(List<Device> devices, const ContextProperties& properties = {});

    /// A context whose driver's messages go to `on_error(std::string_view)`, on any thread. The function is destroyed
    /// with the context on OpenCL 3.0 and later, and never on older platforms, which don't say when that is.
    template <class Function>
    Context(List<Device> devices, const ContextProperties& properties, Function on_error)
        : Context(with_callback(std::move(on_error), devices, properties)) {}

    /// A context for all of the platform's devices of that type. Throws Error if there are none.
    Context(const Platform& platform, DeviceType type, ContextProperties properties = {});

    /// A context for all of the platform's devices of that type, whose driver's messages go to `on_error`.
    template <class Function>
    Context(const Platform& platform, DeviceType type, ContextProperties properties, Function on_error)
        : Context(with_callback(std::move(on_error), platform, type, properties)) {}

    /// Calls `function()`, on any thread, once the driver has destroyed the context. Throws Error before OpenCL 3.0.
    template <class Function>
    void on_destroy(Function function) const {
        detail::call_on_destroy<detail::c::SetContextDestructorCallback>(raw(), std::move(function));
    }

    /// The formats that an image of this type and with these flags may have.
    [[nodiscard]] std::vector<ImageFormat> supported_image_formats(MemObjectType type,
                                                                   MemFlags flags = MemFlags::read_write) const;

private:
    static Context create(const detail::ErrorCallback& callback, List<Device> devices,
                          const ContextProperties& properties);
    static Context create(const detail::ErrorCallback& callback, const Platform& platform, DeviceType type,
                          ContextProperties& properties);

    template <class Function, class... Arguments>
    static Context with_callback(Function on_error, Arguments&... arguments) {
        detail::Closure<Function> closure{std::move(on_error)};
        Context context = create(detail::error_callback_for(closure), arguments...);
        closure.hand_over();
        return context;
    }
};

namespace detail {

/// Fails the attempt unless the device is the platform's. The loader sends a call to the driver of its first object,
/// which would crash on another driver's device.
void check_platform(Attempt& attempt, const char* action, cl_platform_id platform, cl_device_id device) noexcept;

} // namespace detail
} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/context.hpp>
#endif
