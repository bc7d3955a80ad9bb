#pragma once

namespace clef {

CLEF_COLD std::vector<Device> Platform::devices(DeviceType type) const {
    detail::Attempt attempt;
    return detail::adopt_all<Device>(
        attempt.value(detail::list_devices(attempt, detail::non_empty(attempt, raw()), type)));
}

CLEF_COLD bool Platform::has_extension(std::string_view name) const {
    detail::Attempt attempt;
    return attempt.value(
        detail::has_word(detail::ask<PlatformInfo::extensions>(attempt, detail::non_empty(attempt, raw())), name));
}

CLEF_COLD std::vector<std::string> Platform::extension_names() const {
    detail::Attempt attempt;
    return detail::split_words<std::string>(
        attempt.value(detail::ask<PlatformInfo::extensions>(attempt, detail::non_empty(attempt, raw()))));
}

CLEF_COLD Version Platform::api_version() const {
    detail::Attempt attempt;
    return detail::to_version(attempt.value(detail::ask_version(attempt, detail::non_empty(attempt, raw()))));
}

CLEF_COLD void Platform::unload_compiler() const {
    detail::Attempt attempt;
    detail::call<detail::c::UnloadPlatformCompiler>(attempt, detail::non_empty(attempt, raw()));
    attempt.throw_if_failed();
}

CLEF_COLD std::vector<Platform> platforms() {
    detail::learn_platforms();
    detail::Attempt attempt;
    return detail::adopt_all<Platform>(attempt.value(detail::list_platforms(attempt)));
}

CLEF_COLD std::vector<Device> devices(DeviceType type) {
    std::vector<Device> all;
    for (const Platform& platform : platforms()) {
        for (Device& device : platform.devices(type)) {
            all.push_back(std::move(device));
        }
    }
    return all;
}

} // namespace clef
