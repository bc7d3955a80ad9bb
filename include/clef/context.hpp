#pragma once

#include <clef/detail/context_creation.hpp>
#include <clef/platform.hpp>

#include <utility>
#include <vector>

namespace clef {

/// Devices of one platform that share memory objects, programs and events. It has a getter for each ContextInfo.
class CLEF_EMPTY_BASES Context : public detail::Handle<cl_context>,
                                 public detail::FromRaw<Context>,
                                 public detail::ContextInfoGetters<detail::Queries<Context, ContextInfo>> {
public:
    using Handle::Handle;

    explicit Context(const Device& device) : Handle(detail::Adopt{}, detail::create_context(device.raw())) {}

    /// Takes a braced list, a vector or one device.
    template <class = void>
    explicit Context(List<Device> devices, const ContextProperties& properties = {})
        : Handle(detail::Adopt{},
                 detail::create_context(detail::handles(devices.data()), devices.count(), properties.data())) {}

    /// `on_error(std::string_view)` gets the driver's messages, on any thread. It is destroyed with the context on
    /// OpenCL 3.0 and later, and never on older platforms, which don't say when that is.
    template <class Function>
    Context(List<Device> devices, const ContextProperties& properties, Function on_error)
        : Handle(detail::Adopt{},
                 detail::create_reporting_context(std::move(on_error), [&](auto callback, void* closure) {
                     return detail::create_context(detail::handles(devices.data()), devices.count(), properties.data(),
                                                   callback, closure);
                 })) {}

    /// For all of the platform's devices of that type.
    template <class Properties = ContextProperties>
    Context(const Platform& platform, DeviceType type, std::type_identity_t<Properties> properties = {})
        : Handle(detail::Adopt{}, detail::create<detail::c::CreateContextFromType>(
                                      properties.platform(platform).data(), detail::to_c(type), nullptr, nullptr)) {}

    template <class Function, class Properties = ContextProperties>
    Context(const Platform& platform, DeviceType type, std::type_identity_t<Properties> properties, Function on_error)
        : Handle(detail::Adopt{},
                 detail::create_reporting_context(std::move(on_error), [&](auto callback, void* closure) {
                     return detail::create<detail::c::CreateContextFromType>(properties.platform(platform).data(),
                                                                             detail::to_c(type), callback, closure);
                 })) {}

    /// Calls `function()`, on any thread, once the driver has destroyed the context.
    template <class Function>
    void on_destroy(Function function) const {
        detail::call_on_destroy<detail::c::SetContextDestructorCallback>(raw(), std::move(function));
    }

    template <class Item = ImageFormat>
    [[nodiscard]] std::vector<Item> supported_image_formats(MemObjectType type,
                                                            MemFlags flags = MemFlags::read_write) const {
        detail::Scratch scratch;
        const auto found = detail::enumerate<detail::c::GetSupportedImageFormats, _cl_image_format>(
            scratch, raw(), detail::to_c(flags), detail::to_c(type));
        const auto* const formats = reinterpret_cast<const Item*>(found.items);
        return {formats, formats + found.count};
    }
};

} // namespace clef
