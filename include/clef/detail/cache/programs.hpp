// Between programs and the cache's keys and entries. Each function gives nothing where the driver fails it.
#pragma once

#include <clef/detail/cache/includes.hpp>
#include <clef/detail/cache/stored_parameters.hpp>
#include <clef/detail/split/proof.hpp>
#include <clef/program.hpp>

namespace clef::detail::cache {

/// What tells one build from every other.
struct Key {
    std::string text;
    /// The options to build with: the user's, and one that keeps a driver's own cache from overlooking a changed
    /// header.
    std::string options;
};

/// The options that drivers add to every build.
inline std::string options_from_environment() {
    std::string options;
    for (const char* const variable : option_variables) {
        options += ' ' + environment(variable);
    }
    return options;
}

/// The key for a build, or nothing if its includes can't be resolved.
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
    Attempt attempt;
    for (cl_device_id device : ask_lent<ContextInfo::devices>(attempt, context.raw())) {
        cl_platform_id platform = platform_of(attempt, device);
        for (const char* text :
             {ask_lent<PlatformInfo::name>(attempt, platform), ask_lent<PlatformInfo::version>(attempt, platform),
              ask_lent<DeviceInfo::vendor>(attempt, device), ask_lent<DeviceInfo::name>(attempt, device),
              ask_lent<DeviceInfo::version>(attempt, device), ask_lent<DeviceInfo::driver_version>(attempt, device),
              ask_lent<DeviceInfo::extensions>(attempt, device)}) {
            put_text(key.text, text);
        }
        put_number(key.text, ask_lent<DeviceInfo::address_bits>(attempt, device));
    }
    return attempt.failed() ? std::nullopt : std::optional{std::move(key)};
}

/// The entry for a built program. Its binaries are in the order of the context's devices, as the key is.
inline std::optional<Entry> entry_for(const Context& context, const Program& program, bool has_types) {
    std::optional<std::string> parameters = stored_parameters(program.raw(), has_types);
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

/// Notes which kernels of a loaded program can be launched in parts, by the source that it had.
inline void note_splitting(cl_program program, std::string_view source, const std::string& options) {
    Attempt attempt;
    char* const kernels = kernels_of(attempt, program);
    strike_unproved(kernels, program, source.data(), source.size(), options.c_str());
    set_recorded(program, &ProgramRecord::splittable_kernels, split_words<std::string>(kernels));
}

/// The built program for an entry, or nothing if the driver no longer takes it.
inline std::optional<Program> program_from(const Context& context, std::string_view source, const Key& key,
                                           const Entry& entry) {
    const auto devices = context.try_get<ContextInfo::devices>();
    if (!devices) {
        return std::nullopt;
    }
    Result<Program> program = Program::try_from_binaries(context, *devices, entry.binaries);
    if (!program || !program->try_build(key.options)) {
        return std::nullopt;
    }
    note_splitting(program->raw(), source, key.options);
    // A rebuild is better than launches without checks.
    return restore_parameters(program->raw(), entry.parameters) ? std::optional{std::move(*program)} : std::nullopt;
}

} // namespace clef::detail::cache
