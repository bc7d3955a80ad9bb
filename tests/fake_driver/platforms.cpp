// Platforms, devices and contexts.
#include "fake_driver/state.hpp"

#include <CL/cl_ext.h>

namespace fake {
namespace {

struct Model {
    const char* name;
    const char* version;
    unsigned newest_functions;
    std::size_t devices;
};

// A test may script a 3.0 platform's version as 3.1.
constexpr Model models[platform_count] = {
    {"Fake 3.0", "3.0", 310, 2}, {"Fake empty", "3.0", 310, 0}, {"Fake other", "3.0", 310, 1},
    {"Fake 1.2", "1.2", 120, 1}, {"Fake 1.1", "1.1", 110, 1},
};

constexpr cl_uint compute_units = 4;

void describe_device(Object& device, const Object& platform, std::size_t index) {
    const Model& model = models[static_cast<std::size_t>(platform.platform)];
    const std::string name = model.name + std::string{index == 0 ? " GPU" : " CPU"};
    device.answers.clear();
    device.set_text(CL_DEVICE_NAME, name);
    device.set_text(CL_DEVICE_VENDOR, "Clef");
    device.set_text(CL_DEVICE_PROFILE, "FULL_PROFILE");
    device.set_text(CL_DEVICE_VERSION, std::string{"OpenCL "} + model.version + " fake");
    device.set_text(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.1 fake");
    device.set_text(CL_DEVICE_BUILT_IN_KERNELS, "k");
    device.set_text(CL_DRIVER_VERSION, "1.0");
    device.set(CL_DEVICE_PLATFORM, &platform);
    device.set(CL_DEVICE_TYPE, static_cast<cl_device_type>(index == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU));
    for (const int query : {CL_DEVICE_AVAILABLE, CL_DEVICE_COMPILER_AVAILABLE, CL_DEVICE_LINKER_AVAILABLE,
                            CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_PIPE_SUPPORT, CL_DEVICE_ENDIAN_LITTLE}) {
        device.set(static_cast<cl_uint>(query), cl_bool{CL_TRUE});
    }
    device.set(CL_DEVICE_MAX_COMPUTE_UNITS, compute_units);
    device.set(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, compute_units);
    device.set(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint{3});
    device.set(CL_DEVICE_MAX_WORK_GROUP_SIZE, std::size_t{256});
    device.set(CL_DEVICE_MAX_WORK_ITEM_SIZES, std::size_t{256}, std::size_t{256}, std::size_t{64});
    device.set(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong{1} << 28U);
    device.set(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong{1} << 33U);
    device.set(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{1} << 15U);
    device.set(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint{1024});
    device.set(CL_DEVICE_SVM_CAPABILITIES, cl_bitfield{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER});
    device.set(CL_DEVICE_EXECUTION_CAPABILITIES, cl_bitfield{CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL});
    // What this device's binaries start with, so that those of two devices differ in size.
    device.answers[{CL_PROGRAM_BINARIES, 0}] = "binary" + std::string(index + 1, '!') + '\n';
}

Word get_platform_ids(const Call& call) {
    return give_handles(call, platform_count, [](std::size_t i) { return state().platforms[i]; });
}

std::vector<Object*> devices_of_type(Platform which, Word type) {
    std::vector<Object*> found;
    for (Object* device : state().platforms[static_cast<std::size_t>(which)]->devices) {
        const Word own = found.empty() ? CL_DEVICE_TYPE_DEFAULT : 0;
        const bool is_gpu = device->answers[{CL_DEVICE_TYPE, 0}] == bytes_of(cl_device_type{CL_DEVICE_TYPE_GPU});
        if ((type & (own | (is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU))) != 0) {
            found.push_back(device);
        }
    }
    require(!found.empty(), CL_DEVICE_NOT_FOUND);
    return found;
}

Word get_device_ids(const Call& call) {
    const std::vector<Object*> found = devices_of_type(call.platform, call.at(1));
    return give_handles(call, found.size(), [&](std::size_t i) { return found[i]; });
}

/// Into halves, whatever is asked for.
Word create_sub_devices(const Call& call) {
    Object& parent = object(call, 0);
    return give_handles(call, 2, [&](std::size_t /*index*/) {
        Object& part = make_object(state(), parent.platform, "cl_device_id");
        part.answers = parent.answers;
        part.set(CL_DEVICE_PARENT_DEVICE, &parent);
        part.set(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint{compute_units / 2});
        part.hold(parent);
        return &part;
    });
}

Word make_context(const Call& call, const std::vector<Object*>& devices) {
    require(!devices.empty(), CL_INVALID_VALUE);
    Object& context = make_object(state(), call.platform, "cl_context");
    context.devices = devices;
    for (Object* device : devices) {
        context.hold(*device);
    }
    context.answers[{CL_CONTEXT_DEVICES, 0}] = bytes_of_all(devices);
    context.set(CL_CONTEXT_NUM_DEVICES, static_cast<cl_uint>(devices.size()));
    if (const auto notify = call.get<void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*)>("pfn_notify")) {
        context.on_error = [notify, data = call.get<void*>("user_data")](const char* message) {
            notify(message, nullptr, 0, data);
        };
    }
    return to_word(&context);
}

Word extension_address(const Call& call) {
    const auto* const name = call.get<const char*>("func_name");
    const Entry* const entry = find_entry(name);
    const bool is_given = entry != nullptr && !state().script.withheld.contains({call.platform, name});
    return is_given ? to_word(entry->addresses[static_cast<std::size_t>(call.platform)]) : 0;
}

} // namespace

const Entry* find_entry(std::string_view name) {
    for (const Entry& entry : entries()) {
        if (entry.function.name == name) {
            return &entry;
        }
    }
    return nullptr;
}

unsigned version_of(Platform which) { return models[static_cast<std::size_t>(which)].newest_functions; }

State::State() {
    for (std::size_t index = 0; index < platform_count; ++index) {
        const auto which = static_cast<Platform>(index);
        for (const char* name : dispatch_order()) {
            const Entry* const entry = find_entry(name);
            const bool has_it = entry != nullptr && entry->function.since <= version_of(which);
            dispatch[index].push_back(has_it ? entry->addresses[index] : nullptr);
        }
        Object& platform = *platforms.emplace_back(&make_object(*this, which, "cl_platform_id"));
        platform.is_permanent = true;
        while (platform.devices.size() < models[index].devices) {
            platform.devices.emplace_back(&make_object(*this, which, "cl_device_id"))->is_permanent = true;
        }
    }
    describe_platforms(*this);
}

void describe_platforms(State& all) {
    for (Object* platform : all.platforms) {
        const Model& model = models[static_cast<std::size_t>(platform->platform)];
        platform->answers.clear();
        platform->set_text(CL_PLATFORM_NAME, model.name);
        platform->set_text(CL_PLATFORM_VENDOR, "Clef");
        platform->set_text(CL_PLATFORM_PROFILE, "FULL_PROFILE");
        platform->set_text(CL_PLATFORM_VERSION, std::string{"OpenCL "} + model.version + " fake");
        platform->set_text(CL_PLATFORM_ICD_SUFFIX_KHR, "FAKE");
        for (std::size_t i = 0; i < platform->devices.size(); ++i) {
            describe_device(*platform->devices[i], *platform, i);
        }
        add_extension(*platform, "cl_khr_icd", CL_MAKE_VERSION(1, 0, 0));
    }
}

void add_extension(Object& platform, std::string_view extension, cl_uint version) {
    cl_name_version versioned{version, {}};
    extension.copy(versioned.name, sizeof versioned.name - 1);
    const auto add = [&](Object& target, cl_uint names_query, cl_uint versions_query) {
        const Bytes names = target.answers[{names_query, 0}];
        target.set_text(names_query, (names.empty() ? "" : names.substr(0, names.size() - 1) + ' ').append(extension));
        target.answers[{versions_query, 0}] += bytes_of(versioned);
    };
    add(platform, CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
    for (Object* device : platform.devices) {
        add(*device, CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    }
}

BuiltIns platform_functions() {
    return {
        {"clGetPlatformIDs", get_platform_ids},
        {"clIcdGetPlatformIDs", get_platform_ids},
        {"clGetDeviceIDs", get_device_ids},
        {"clCreateSubDevices", create_sub_devices},
        {"clCreateContext", [](const Call& call) { return make_context(call, objects_of(call.at(1), call.at(2))); }},
        {"clCreateContextFromType",
         [](const Call& call) { return make_context(call, devices_of_type(call.platform, call.at(1))); }},
        {"clSetContextDestructorCallback", set_destructor_callback},
        {"clGetExtensionFunctionAddress", extension_address},
        {"clGetExtensionFunctionAddressForPlatform", extension_address},
    };
}

} // namespace fake
