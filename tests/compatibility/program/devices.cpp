// Loading, platforms, devices, contexts, and what all objects have.
#include "use.hpp"

#include <string>
#include <string_view>

namespace frozen {

static_assert(are_copyable<clef::Platform, clef::Device, clef::Context>);
static_assert(are_movable<clef::Platform, clef::Device, clef::Context>);

static_assert(CLEF_VERSION_MAJOR * 10000 + CLEF_VERSION_MINOR * 100 + CLEF_VERSION_PATCH >= 100);

void loading(void* (*find)(const char*)) {
    const clef::Resolver resolver = find;
    gives<bool>(clef::set_resolver(resolver));
    gives<std::vector<clef::Platform>>(clef::platforms());
    gives<std::vector<clef::Device>>(clef::devices(), clef::devices(clef::DeviceType::gpu));
    gives<clef::Device>(clef::default_device());
}

void platforms(const clef::Platform& platform) {
    gives<std::vector<clef::Device>>(platform.devices(), platform.devices(clef::DeviceType::gpu));
    gives<std::vector<std::string>>(platform.extension_names());
    gives<bool>(platform.has_extension("cl_khr_icd"));
    gives<clef::Version>(platform.api_version());
    platform.unload_compiler();
}

void devices(const clef::Device& device) {
    gives<std::vector<std::string>>(device.extension_names());
    gives<bool>(device.has_extension("cl_khr_fp64"));
    gives<clef::Version>(device.api_version(), device.language_version());
    gives<std::vector<clef::Device>>(device.partition(clef::DevicePartitionProperty{}.equally(2)));
    const clef::Device::Timestamps now = device.device_and_host_timer();
    gives<cl_ulong>(now.device, now.host, device.host_timer());
}

void contexts(Objects& my, const clef::ContextProperties& properties) {
    const auto on_error = [](std::string_view) {};
    const auto type = clef::DeviceType::gpu;
    gives<clef::Context>(clef::Context{my.device}, clef::Context{{my.device, my.device}},
                         clef::Context{my.platform.devices()}, clef::Context{my.device, properties},
                         clef::Context{my.device, {}, on_error});
    gives<clef::Context>(clef::Context{my.platform, type}, clef::Context{my.platform, type, properties},
                         clef::Context{my.platform, type, {}, on_error});
    my.context.on_destroy([] {});
    gives<std::vector<clef::ImageFormat>>(
        my.context.supported_image_formats(clef::MemObjectType::image2d),
        my.context.supported_image_formats(clef::MemObjectType::image2d, clef::MemFlags::read_only));
}

void queries(Objects& my) {
    gives<std::string>(my.device.name(), my.device.get<clef::DeviceInfo::name>());
    gives<clef::Result<std::string>>(my.device.try_get<clef::DeviceInfo::name>());
    gives<cl_uint>(my.device.get_raw<cl_uint>(0x4008));
    gives<clef::Result<cl_uint>>(my.device.try_get_raw<cl_uint>(0x4008));

    constexpr auto count = clef::KernelSubGroupInfo::sub_group_count_for_ndrange;
    gives<std::size_t>(my.kernel.sub_group_info(my.device).get<count>({8, 8}));
    gives<clef::Result<std::size_t>>(my.kernel.sub_group_info(my.device).try_get<count>({8, 8}));

    gives<std::size_t>(my.image.get<clef::ImageInfo::width>(), my.image.get<clef::MemInfo::size_bytes>(),
                       my.pipe.get<clef::PipeInfo::packet_size>(), my.pipe.get<clef::MemInfo::size_bytes>());
}

template <class Object>
void enters_and_compares(const Object& object, const Object& other) {
    gives<Object>(Object::adopt(object.raw()), Object::retain(object.raw()));
    gives<bool>(object == other, object < other);
    gives<std::size_t>(std::hash<Object>{}(object));
}

template <class... Classes>
void each_enters_and_compares(const Classes&... objects) {
    (enters_and_compares(objects, objects), ...);
}

void handles(Objects& my, const clef::Context& other) {
    const clef::Context::Raw raw = my.context.raw();
    gives<cl_context>(raw);
    gives<clef::Context>(clef::Context::adopt(raw), clef::Context::retain(raw));
    gives<clef::Result<clef::Context>>(clef::Context::try_retain(raw));
    gives<bool>(my.context == other, my.context < other);
    each_enters_and_compares(my.platform, my.device, my.context, my.queue, my.program, my.kernel, my.event, my.buffer,
                             my.image, my.sampler, my.pipe);
}

} // namespace frozen
