// Which platform a handle belongs to, and which functions that platform has.
#pragma once

#include <clef/detail/base/words.hpp>
#include <clef/detail/driver/answers.hpp>
#include <clef/detail/driver/thread_end.hpp>
#include <clef/version.hpp>

#include <cstdlib>
#include <cstring>

namespace clef::detail {

// This layer lies below the typed table of queries, so it names the functions for the few that it needs.
inline constexpr const InfoFunction& platform_info = info_function<c::GetPlatformInfo, cl_platform_id>;
inline constexpr const InfoFunction& device_info = info_function<c::GetDeviceInfo, cl_device_id>;
inline constexpr const InfoFunction& context_info = info_function<c::GetContextInfo, cl_context>;

/// The number in a text such as "OpenCL 1.2 ...", after `prefix`, as 120. Any other text is taken for 1.0.
CLEF_COLD inline cl_uint parse_version(const char* text, const char* prefix = "OpenCL ") noexcept {
    const std::size_t length = std::strlen(prefix);
    char* rest = nullptr;
    const unsigned long number = std::strncmp(text, prefix, length) == 0 ? std::strtoul(text + length, &rest, 10) : 0;
    if (number < 1 || number > 99 || rest[0] != '.' || rest[1] < '0' || rest[1] > '9') {
        return 100;
    }
    return static_cast<cl_uint>(number) * 100 + static_cast<cl_uint>(rest[1] - '0') * 10;
}

/// Such a number as a Version.
constexpr Version to_version(cl_uint number) noexcept { return {number / 100, number / 10 % 10}; }

CLEF_COLD inline cl_uint ask_version(Attempt& attempt, cl_platform_id platform) noexcept {
    const char* const text = read_text(attempt, platform_info, to_c(PlatformInfo::version), platform);
    // Every program asks this before it makes an object.
    if (std::strstr(text, "(Oclgrind ")) {
        ThreadEnd::watch();
    }
    return parse_version(text);
}

/// Every platform. There are none if there is no loader, or no driver.
CLEF_COLD inline List<cl_platform_id> list_platforms(Attempt& attempt) noexcept {
    if (!exported_address(c::GetPlatformIDs::entry)) {
        return {};
    }
    return enumerate<c::GetPlatformIDs, cl_platform_id>(attempt, ErrorCode::platform_not_found_khr);
}

/// The platform's devices of that type, if it has any.
CLEF_INLINE List<cl_device_id> list_devices(Attempt& attempt, cl_platform_id platform,
                                            DeviceType type = DeviceType::all) noexcept {
    return enumerate<c::GetDeviceIDs, cl_device_id>(attempt, ErrorCode::device_not_found, platform, to_c(type));
}

/// The platforms' versions. They are asked for once, since neither a loader's platforms nor their versions change.
struct KnownPlatforms {
    CLEF_COLD KnownPlatforms() noexcept {
        Attempt attempt;
        const List<cl_platform_id> all = list_platforms(attempt);
        for (; count < all.size() && count < most_known_platforms; ++count) {
            platforms[count] = all[count];
            versions[count] = ask_version(attempt, platforms[count]);
            if (attempt.failed()) {
                break;
            }
            oldest = count == 0 || versions[count] < oldest ? versions[count] : oldest;
        }
        oldest = count == all.size() ? oldest : 100;
    }

    cl_platform_id platforms[most_known_platforms]{};
    cl_uint versions[most_known_platforms]{};
    std::size_t count = 0;
    /// A version that every platform of the process is sure to have.
    cl_uint oldest = 100;
};

CLEF_UNSHARED CLEF_NOINLINE inline const KnownPlatforms& known_platforms() noexcept {
    static const KnownPlatforms known;
    return known;
}

/// Every platform, for a program that starts here. Their versions are learnt now, and not during a later command.
CLEF_INLINE List<cl_platform_id> discover_platforms(Attempt& attempt) noexcept {
    known_platforms();
    return list_platforms(attempt);
}

/// A platform's version, and where it stands among the known platforms: at most_known_platforms if it isn't one.
struct PlatformFacts {
    cl_uint version;
    std::size_t index;
};

CLEF_NOINLINE inline PlatformFacts facts_about(Attempt& attempt, cl_platform_id platform) noexcept {
    const KnownPlatforms& known = known_platforms();
    for (std::size_t i = 0; i < known.count; ++i) {
        if (known.platforms[i] == platform) {
            return {known.versions[i], i};
        }
    }
    return {ask_version(attempt, platform), most_known_platforms};
}

/// Reads a C handle's answer that is another handle.
CLEF_NOINLINE inline const void* read_handle(Attempt& attempt, const InfoFunction& function, cl_uint id,
                                             const void* handle) noexcept {
    return reinterpret_cast<const void*>(read_word(attempt, function, id, handle, sizeof(void*), Shape::handle));
}

/// The context's first device. It allocates only for a context of more devices than is usual.
CLEF_NOINLINE inline cl_device_id first_device(Attempt& attempt, const void* context) noexcept {
    const Question devices = question_about(context_info, to_c(ContextInfo::devices), context);
    cl_device_id few[8];
    std::size_t count = read_array(attempt, devices, sizeof(void*));
    auto* const all = count <= 8 ? few : static_cast<cl_device_id*>(make_room(attempt, count, sizeof(void*)));
    return count > 0 && read_array(attempt, devices, sizeof(void*), all, count) > 0 ? all[0] : nullptr;
}

/// The platform that a handle belongs to, which is found through its context or device.
CLEF_NOINLINE inline cl_platform_id platform_of(Attempt& attempt, HandleKind kind, const void* handle) noexcept {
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
    if (kind >= HandleKind::queue) {
        const auto& owner = owners[to_c(kind) - to_c(HandleKind::queue)];
        handle = read_handle(attempt, owner.function, owner.query, handle);
        kind = kind == HandleKind::queue ? HandleKind::device : HandleKind::context;
    }
    if (kind >= HandleKind::device) {
        const void* const device = kind == HandleKind::context ? first_device(attempt, handle) : handle;
        handle = read_handle(attempt, device_info, to_c(DeviceInfo::platform), device);
    }
    return static_cast<cl_platform_id>(const_cast<void*>(handle));
}

template <class Raw>
CLEF_INLINE cl_platform_id platform_of(Attempt& attempt, Raw raw) noexcept {
    return platform_of(attempt, handle_kind<Raw>, raw);
}

/// Whether the platform of a handle has a core function itself, and the library exports it.
CLEF_NOINLINE inline bool offers(Attempt& attempt, Entry& entry, HandleKind kind, const void* subject) noexcept {
    if (entry.unchecked.load()) {
        return !attempt.failed();
    }
    const cl_uint version = facts_about(attempt, platform_of(attempt, kind, subject)).version;
    return version >= entry.since && !attempt.failed() && exported_address(entry) != nullptr;
}

/// The same for a command. It is for choosing between a function and an older one.
template <class Command, class Raw>
CLEF_INLINE bool offers(Attempt& attempt, Raw subject) noexcept {
    return offers(attempt, Command::entry, handle_kind<Raw>, subject);
}

/// Whether the platform, or any of its devices, lists the extension.
CLEF_COLD inline bool advertises(Attempt& attempt, cl_platform_id platform, const char* extension) noexcept {
    bool is_listed = has_word(read_text(attempt, platform_info, to_c(PlatformInfo::extensions), platform), extension);
    for (cl_device_id device : list_devices(attempt, platform)) {
        is_listed =
            is_listed || has_word(read_text(attempt, device_info, to_c(DeviceInfo::extensions), device), extension);
    }
    return is_listed;
}

/// The address of an extension's function, or null if the driver lacks it. The platform must advertise the extension.
CLEF_COLD inline void* extension_address(Attempt& attempt, cl_platform_id platform, const char* name) noexcept {
    if (offers<c::GetExtensionFunctionAddressForPlatform>(attempt, platform)) {
        return call<c::GetExtensionFunctionAddressForPlatform>(attempt, platform, name);
    }
    const bool has_older_form = exported_address(c::GetExtensionFunctionAddress::entry) != nullptr;
    return has_older_form ? call<c::GetExtensionFunctionAddress>(attempt, name) : nullptr;
}

/// For a platform or a library that lacks a core function: finds the extension's, or else says what is missing.
CLEF_COLD inline void* find_fallback(Attempt& attempt, const Entry& entry, cl_platform_id platform,
                                     cl_uint found) noexcept {
    const ErrorCode code = ErrorCode::invalid_operation;
    const cl_uint needed = entry.since;
    if (const Fallback* const fallback = entry.fallback) {
        const bool is_listed = advertises(attempt, platform, fallback->extension);
        if (void* const address = is_listed ? extension_address(attempt, platform, fallback->name) : nullptr) {
            return address;
        }
        attempt.refuse(entry.name, code, "it needs OpenCL %u.%u in the platform and the loader, or %s", needed / 100,
                       needed / 10 % 10, fallback->extension);
    } else if (found < needed) {
        attempt.refuse(entry.name, code, "it needs OpenCL %u.%u, and the platform is OpenCL %u.%u", needed / 100,
                       needed / 10 % 10, found / 100, found / 10 % 10);
    } else {
        attempt.refuse(entry.name, code, "the OpenCL library has no such entry point");
    }
    return nullptr;
}

/// Finds a function that isn't known to be callable on every platform, for the platform of `subject`.
CLEF_NOINLINE inline void* find_for_platform(Attempt& attempt, Entry& entry, HandleKind kind,
                                             const void* subject) noexcept {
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

inline void* find_function(Attempt& attempt, Entry& entry, HandleKind kind, const void* subject) noexcept {
    void* const address = entry.unchecked.load();
    if (address && (subject || kind == HandleKind::none) && !attempt.failed()) [[likely]] {
        return address;
    }
    return find_for_platform(attempt, entry, kind, subject);
}

/// Fails the attempt unless a core function could be called for `subject`. It is for a check ahead of other work.
template <class Command, class Raw>
CLEF_INLINE void require(Attempt& attempt, Raw subject) noexcept {
    find_function(attempt, Command::entry, handle_kind<Raw>, subject);
}

/// The same as an attempt of its own, which throws if it fails.
template <class Command, class Raw>
void require(Raw subject) {
    Attempt attempt;
    require<Command>(attempt, subject);
    attempt.throw_if_failed();
}

} // namespace clef::detail
