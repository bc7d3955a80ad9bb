// Between programs and the cache's keys and entries. Each function gives nothing where the driver fails it.
#pragma once

#include <clef/detail/cache/folder.hpp>
#include <clef/detail/cache/includes.hpp>
#include <clef/detail/cache/stored_parameters.hpp>
#include <clef/detail/quirks/option_variables.hpp>
#include <clef/detail/split/verdicts.hpp>
#include <clef/program.hpp>

#include <algorithm>

namespace clef::detail::cache {

/// What tells one build from every other.
struct Key {
    std::string text;
    /// The options to build with: the user's, and one that keeps a driver's own cache from overlooking a changed
    /// header.
    std::string options;
};

/// The options that drivers add to every build.
CLEF_COLD std::string options_from_environment() {
    std::string options;
    for (const char* const variable : option_variables) {
        const char* const value = environment(variable);
        options += concat(' ', value ? value : "");
    }
    return options;
}

/// The key for a build, or nothing if its includes can't be resolved.
CLEF_COLD std::optional<Key> key_for(const Context& context, std::string_view source, std::string_view options) {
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
    for (cl_device_id device : ask<ContextInfo::devices>(attempt, context.raw())) {
        cl_platform_id platform = platform_of(attempt, device);
        for (const std::string& text :
             {ask<PlatformInfo::name>(attempt, platform), ask<PlatformInfo::version>(attempt, platform),
              ask<DeviceInfo::vendor>(attempt, device), ask<DeviceInfo::name>(attempt, device),
              ask<DeviceInfo::version>(attempt, device), ask<DeviceInfo::driver_version>(attempt, device),
              ask<DeviceInfo::extensions>(attempt, device)}) {
            put_text(key.text, text);
        }
        put_number(key.text, ask<DeviceInfo::address_bits>(attempt, device));
    }
    return attempt.failed() ? std::nullopt : std::optional{std::move(key)};
}

/// The entry for a built program. Its binaries are in the order of the context's devices, as the key is.
CLEF_COLD std::optional<Entry> entry_for(const Context& context, const Program& program, bool has_types) {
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

/// The built program for an entry, or nothing if the driver no longer takes it.
CLEF_COLD std::optional<Program> program_from(const Context& context, std::string_view source, const Key& key,
                                              const Entry& entry) {
    const auto devices = context.try_get<ContextInfo::devices>();
    if (!devices) {
        return std::nullopt;
    }
    Result<Program> program = Program::try_from_binaries(context, *devices, entry.binaries);
    if (!program || !program->try_build(key.options)) {
        return std::nullopt;
    }
    judge_kernels(program->raw(), source, key.options);
    // A rebuild is better than launches without checks.
    return restore_parameters(program->raw(), entry.parameters, source, key.options)
               ? std::optional{std::move(*program)}
               : std::nullopt;
}

} // namespace clef::detail::cache
