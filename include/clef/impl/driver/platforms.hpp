#pragma once

#include <charconv>

namespace clef::detail {

CLEF_COLD cl_uint parse_version(std::string_view text, std::string_view prefix) noexcept {
    if (!text.starts_with(prefix)) {
        return 100;
    }
    text.remove_prefix(prefix.size());
    text = take_word(text);
    cl_uint major_part = 0;
    const char* const end = text.data() + text.size();
    const char* const rest = std::from_chars(text.data(), text.data() + text.size(), major_part).ptr;
    if (major_part < 1 || major_part > 99 || end - rest < 2 || rest[0] != '.' || rest[1] < '0' || rest[1] > '9') {
        return 100;
    }
    return major_part * 100 + static_cast<cl_uint>(rest[1] - '0') * 10;
}

CLEF_COLD cl_uint ask_version(Attempt& attempt, cl_platform_id platform) noexcept {
    return parse_version(read_text(attempt, platform_info, to_c(PlatformInfo::version), platform));
}

CLEF_COLD std::vector<cl_platform_id> list_platforms(Attempt& attempt) noexcept {
    if (!exported_address(c::GetPlatformIDs::entry)) {
        return {};
    }
    return enumerate<c::GetPlatformIDs, cl_platform_id>(attempt, ErrorCode::platform_not_found_khr);
}

CLEF_COLD std::vector<cl_device_id> list_devices(Attempt& attempt, cl_platform_id platform, DeviceType type) noexcept {
    return enumerate<c::GetDeviceIDs, cl_device_id>(attempt, ErrorCode::device_not_found, platform, to_c(type));
}

CLEF_COLD KnownPlatforms ask_known_platforms() noexcept {
    KnownPlatforms known;
    Attempt attempt;
    const std::vector<cl_platform_id> all = list_platforms(attempt);
    for (; known.count < all.size() && known.count < most_known_platforms; ++known.count) {
        const cl_uint version = ask_version(attempt, all[known.count]);
        if (attempt.failed()) {
            break;
        }
        known.platforms[known.count] = all[known.count];
        known.versions[known.count] = version;
        known.oldest = known.count == 0 || version < known.oldest ? version : known.oldest;
    }
    known.oldest = known.count == all.size() ? known.oldest : 100;
    return known;
}

CLEF_INLINE const KnownPlatforms& known_platforms() noexcept {
    static const KnownPlatforms known = ask_known_platforms();
    return known;
}

CLEF_INLINE PlatformFacts facts_about(Attempt& attempt, cl_platform_id platform) noexcept {
    const KnownPlatforms& known = known_platforms();
    for (std::size_t i = 0; i < known.count; ++i) {
        if (known.platforms[i] == platform) {
            return {known.versions[i], i};
        }
    }
    return {ask_version(attempt, platform), most_known_platforms};
}

CLEF_INLINE const void* read_handle(Attempt& attempt, const InfoFunction& function, cl_uint id,
                                    const void* handle) noexcept {
    const void* answer = nullptr;
    std::size_t answered = sizeof answer;
    auto* const value = static_cast<void*>(&answer);
    if (void* const address = find_function(attempt, function.entry, function.kind, handle)) {
        attempt.record(function.entry.name, function.invoke(address, handle, 0, id, sizeof answer, value, &answered));
    }
    if (answered != sizeof answer || attempt.failed()) [[unlikely]] {
        mend_answer(attempt, function.entry.name, value, sizeof answer, answered, Shape::handle);
    }
    return answer;
}

CLEF_INLINE ContextDevices::ContextDevices(Attempt& attempt, const void* context) noexcept {
    const Question devices = question_about(context_info, to_c(ContextInfo::devices), context);
    const std::size_t count = read_array(attempt, devices, sizeof(void*));
    if (count > few_.size()) {
        many_ = read_container<std::vector<cl_device_id>>(attempt, devices);
        count_ = many_.size();
    } else if (count > 0) {
        count_ = read_array(attempt, devices, sizeof(void*), static_cast<void*>(few_.data()), count);
    }
}

CLEF_INLINE cl_device_id first_device(Attempt& attempt, const void* context) noexcept {
    const ContextDevices devices{attempt, context};
    return devices.list().empty() ? nullptr : devices.list()[0];
}

CLEF_INLINE AnyHandle owner_of(Attempt& attempt, HandleKind kind, const void* handle) noexcept {
    // For each kind of handle from `queue` on, the query that gives its device or its context.
    static constexpr struct {
        const InfoFunction& function;
        cl_uint query;
    } owners[] = {{info_function<c::GetCommandQueueInfo, cl_command_queue>, to_c(CommandQueueInfo::device)},
                  {info_function<c::GetMemObjectInfo, cl_mem>, to_c(MemInfo::context)},
                  {info_function<c::GetSamplerInfo, cl_sampler>, to_c(SamplerInfo::context)},
                  {info_function<c::GetProgramInfo, cl_program>, to_c(ProgramInfo::context)},
                  {info_function<c::GetKernelInfo, cl_kernel>, to_c(KernelInfo::context)},
                  {info_function<c::GetEventInfo, cl_event>, to_c(EventInfo::context)}};
    if (kind < HandleKind::queue) {
        return {kind, handle};
    }
    const auto& owner = owners[to_c(kind) - to_c(HandleKind::queue)];
    return {kind == HandleKind::queue ? HandleKind::device : HandleKind::context,
            read_handle(attempt, owner.function, owner.query, handle)};
}

CLEF_INLINE cl_platform_id platform_of(Attempt& attempt, HandleKind kind, const void* handle) noexcept {
    const AnyHandle owner = owner_of(attempt, kind, handle);
    if (owner.kind >= HandleKind::device) {
        const void* const device =
            owner.kind == HandleKind::context ? first_device(attempt, owner.handle) : owner.handle;
        handle = read_handle(attempt, device_info, to_c(DeviceInfo::platform), device);
    }
    return static_cast<cl_platform_id>(const_cast<void*>(handle));
}

CLEF_INLINE bool offers(Attempt& attempt, Entry& entry, HandleKind kind, const void* subject) noexcept {
    if (entry.unchecked.load()) {
        return !attempt.failed();
    }
    const cl_uint version = facts_about(attempt, platform_of(attempt, kind, subject)).version;
    return version >= entry.since && !attempt.failed() && exported_address(entry) != nullptr;
}

CLEF_COLD bool advertises(Attempt& attempt, cl_platform_id platform, const char* extension) noexcept {
    bool is_listed = has_word(read_text(attempt, platform_info, to_c(PlatformInfo::extensions), platform), extension);
    for (cl_device_id device : list_devices(attempt, platform)) {
        is_listed =
            is_listed || has_word(read_text(attempt, device_info, to_c(DeviceInfo::extensions), device), extension);
    }
    return is_listed;
}

CLEF_COLD void* extension_address(Attempt& attempt, cl_platform_id platform, const char* name) noexcept {
    if (offers<c::GetExtensionFunctionAddressForPlatform>(attempt, platform)) {
        return call<c::GetExtensionFunctionAddressForPlatform>(attempt, platform, name);
    }
    const bool has_older_form = exported_address(c::GetExtensionFunctionAddress::entry) != nullptr;
    return has_older_form ? call<c::GetExtensionFunctionAddress>(attempt, name) : nullptr;
}

/// For a platform or a library that lacks a core function: finds the extension's, or else says what is missing.
CLEF_COLD void* find_fallback(Attempt& attempt, const Entry& entry, cl_platform_id platform, cl_uint found) noexcept {
    const ErrorCode code = ErrorCode::invalid_operation;
    const Version needed = to_version(entry.since);
    if (const Fallback* const fallback = entry.fallback) {
        const bool is_listed = advertises(attempt, platform, fallback->extension);
        if (void* const address = is_listed ? extension_address(attempt, platform, fallback->name) : nullptr) {
            return address;
        }
        attempt.refuse(entry.name, code, "it needs OpenCL ", needed.major_version(), '.', needed.minor_version(),
                       " in the platform and the loader, or ", fallback->extension);
    } else if (found < entry.since) {
        attempt.refuse(entry.name, code, "it needs OpenCL ", needed.major_version(), '.', needed.minor_version(),
                       ", and the platform is OpenCL ", to_version(found).major_version(), '.',
                       to_version(found).minor_version());
    } else {
        attempt.refuse(entry.name, code, "the OpenCL library has no such entry point");
    }
    return nullptr;
}

CLEF_INLINE void* find_for_platform(Attempt& attempt, Entry& entry, HandleKind kind, const void* subject) noexcept {
    if (!subject) {
        refuse_empty(attempt, entry.name, kind);
    }
    // A function of OpenCL 1.0 needs no version, and finding one takes such functions.
    const bool is_versioned = entry.since > 100;
    cl_platform_id platform = is_versioned ? platform_of(attempt, kind, subject) : nullptr;
    const PlatformFacts facts =
        is_versioned ? facts_about(attempt, platform) : PlatformFacts{100, most_known_platforms};
    if (attempt.failed()) {
        return nullptr;
    }
    std::atomic<void*>* const fallback =
        entry.fallback && facts.index < most_known_platforms ? &entry.fallback->addresses[facts.index] : nullptr;
    void* address = fallback ? fallback->load() : nullptr;
    if (!address && facts.version >= entry.since) {
        address = exported_address(entry);
        if (!is_versioned || known_platforms().oldest >= entry.since) {
            entry.unchecked.store(address);
        }
    }
    if (!address) {
        address = find_fallback(attempt, entry, platform, facts.version);
        if (fallback) {
            fallback->store(address);
        }
    }
    return address;
}

} // namespace clef::detail
