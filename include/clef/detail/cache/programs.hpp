// Between programs and the cache's keys and entries. Each function gives nothing where the driver fails it.
#pragma once

#include <clef/detail/cache/includes.hpp>
#include <clef/detail/cache/parameter_note.hpp>
#include <clef/program.hpp>

namespace clef::detail::cache {

struct Key {
    std::string text;
    /// The user's, and one that keeps a driver's own cache from overlooking a changed header.
    std::string options;
};

/// What drivers add to every build.
inline std::string options_from_environment() {
    std::string options;
    for (const char* const variable :
         {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS",
          "CLOVER_EXTRA_BUILD_OPTIONS"}) {
        options += ' ' + environment(variable);
    }
    return options;
}

inline std::optional<Key> key_for(const Context& context, std::string_view source, std::string_view options) {
    Key key{{}, std::string{options}};
    const std::string all_options = key.options + options_from_environment();
    const std::optional<std::string> includes = describe_includes(source, all_options);
    if (!includes) {
        return std::nullopt;
    }
    if (!includes->empty()) {
        key.options += " -DCLEF_INCLUDES=0x" + to_hex(fnv1a(*includes));
    }
    put_text(key.text, source);
    put_text(key.text, all_options);
    put_text(key.text, *includes);
    Inquiry inquiry;
    const auto devices = inquiry.get(about<ContextInfo::devices>, context.raw());
    for (std::size_t i = 0; i < devices.count; ++i) {
        cl_device_id device = devices.items[i];
        for (const TextTopic topic : {about<PlatformInfo::name>, about<PlatformInfo::version>}) {
            put_text(key.text, inquiry.get(topic, platform_of(inquiry, device)));
        }
        for (const TextTopic topic : {about<DeviceInfo::vendor>, about<DeviceInfo::name>, about<DeviceInfo::version>,
                                      about<DeviceInfo::driver_version>, about<DeviceInfo::extensions>}) {
            put_text(key.text, inquiry.get(topic, device));
        }
        put_number(key.text, inquiry.get(about<DeviceInfo::address_bits>, device));
    }
    return inquiry.failed() ? std::nullopt : std::optional{std::move(key)};
}

/// Its binaries are in the order of the context's devices, as the key is.
inline std::optional<Entry> entry_for(const Context& context, const Program& program) {
    std::optional<std::string> parameters = note_parameters(program.raw());
    const auto devices = context.try_get<ContextInfo::devices>();
    const auto own_devices = program.try_get<ProgramInfo::devices>();
    const auto binaries = program.try_get<ProgramInfo::binaries>();
    if (!parameters || !devices || !own_devices || !binaries) {
        return std::nullopt;
    }
    Entry entry{std::move(*parameters), {}};
    for (const Device& device : *devices) {
        const auto found = std::find(own_devices->begin(), own_devices->end(), device);
        const auto index = static_cast<std::size_t>(found - own_devices->begin());
        if (index >= binaries->size() || (*binaries)[index].empty()) {
            return std::nullopt;
        }
        const std::vector<std::byte>& binary = (*binaries)[index];
        entry.binaries.emplace_back(reinterpret_cast<const char*>(binary.data()), binary.size());
    }
    return entry;
}

inline std::optional<Program> program_from(const Context& context, const Key& key, const Entry& entry) {
    const std::string options = key.options + ' ' + std::string{note_option} + to_letters(entry.parameters);
    const auto devices = context.try_get<ContextInfo::devices>();
    if (!devices) {
        return std::nullopt;
    }
    Result<Program> program = Program::try_from_binaries(context, *devices, entry.binaries);
    // A rebuild is better than launches without checks.
    if (!program || !program->try_build(options) || !is_described(program->raw(), entry.parameters)) {
        return std::nullopt;
    }
    return std::move(*program);
}

} // namespace clef::detail::cache
