// Which platform a handle belongs to, and which functions that platform has.
#pragma once

#include <clef/detail/base/words.hpp>
#include <clef/detail/driver/answers.hpp>

#include <cstdlib>
#include <cstring>

namespace clef::detail {

/// The number in a text such as "OpenCL 1.2 ...", after `prefix`. Any other text is taken for 1.0.
CLEF_COLD inline Version parse_version(const char* text, const char* prefix = "OpenCL ") noexcept {
    const std::size_t length = std::strlen(prefix);
    char* rest = nullptr;
    const unsigned long number = std::strncmp(text, prefix, length) == 0 ? std::strtoul(text + length, &rest, 10) : 0;
    if (number < 1 || number > 99 || rest[0] != '.' || rest[1] < '0' || rest[1] > '9') {
        return {1, 0};
    }
    return {static_cast<cl_uint>(number), static_cast<cl_uint>(rest[1] - '0')};
}

CLEF_COLD inline Version ask_version(Attempt& attempt, cl_platform_id platform) noexcept {
    return parse_version(
        read_text(attempt, Question<c::GetPlatformInfo, cl_platform_id>{to_c(PlatformInfo::version), platform}));
}

/// Every platform. There are none if there is no loader, or no driver.
CLEF_COLD inline std::span<cl_platform_id> list_platforms(Attempt& attempt) noexcept {
    const auto list = [&](cl_uint room, cl_platform_id* items, cl_uint* count) {
        call<c::GetPlatformIDs>(attempt, room, items, count);
    };
    const bool has_loader = exported_address(c::GetPlatformIDs::entry) != nullptr;
    return has_loader ? enumerate<cl_platform_id>(attempt, list, ErrorCode::platform_not_found_khr)
                      : std::span<cl_platform_id>{};
}

/// The platform's devices of that type, if it has any.
CLEF_COLD inline std::span<cl_device_id> list_devices(Attempt& attempt, cl_platform_id platform,
                                                      DeviceType type = DeviceType::all) noexcept {
    const auto list = [&](cl_uint room, cl_device_id* items, cl_uint* count) {
        call<c::GetDeviceIDs>(attempt, platform, to_c(type), room, items, count);
    };
    return enumerate<cl_device_id>(attempt, list, ErrorCode::device_not_found);
}

/// The platforms' versions. They are asked for once, since neither a loader's platforms nor their versions change.
class KnownPlatforms {
public:
    CLEF_COLD KnownPlatforms() noexcept {
        Attempt attempt;
        const std::span<cl_platform_id> all = list_platforms(attempt);
        for (; count_ < all.size() && count_ < most_known_platforms; ++count_) {
            platforms_[count_] = all[count_];
            versions_[count_] = ask_version(attempt, all[count_]);
            if (attempt.failed()) {
                break;
            }
        }
        is_complete_ = count_ > 0 && count_ == all.size();
    }

    /// Where the platform stands among the known ones, or most_known_platforms if it isn't one of them.
    [[nodiscard]] std::size_t index_of(cl_platform_id platform) const noexcept {
        std::size_t index = 0;
        while (index < count_ && platforms_[index] != platform) {
            ++index;
        }
        return index < count_ ? index : most_known_platforms;
    }

    [[nodiscard]] Version version_of(Attempt& attempt, cl_platform_id platform) const noexcept {
        const std::size_t index = index_of(platform);
        return index < most_known_platforms ? versions_[index] : ask_version(attempt, platform);
    }

    /// Whether every platform of the process has at least this version.
    [[nodiscard]] bool all_have(Version version) const noexcept {
        std::size_t index = 0;
        while (index < count_ && versions_[index] >= version) {
            ++index;
        }
        return is_complete_ && index == count_;
    }

private:
    cl_platform_id platforms_[most_known_platforms]{};
    Version versions_[most_known_platforms];
    std::size_t count_ = 0;
    bool is_complete_ = false;
};

CLEF_UNSHARED inline const KnownPlatforms& known_platforms() noexcept {
    static const KnownPlatforms known;
    return known;
}

/// Every platform, for a program that starts here. Their versions are learnt now, and not during a later command.
CLEF_COLD inline std::span<cl_platform_id> discover_platforms(Attempt& attempt) noexcept {
    known_platforms();
    return list_platforms(attempt);
}

/// The context's first device.
inline cl_device_id first_device(Attempt& attempt, cl_context context) noexcept {
    const Question<c::GetContextInfo, cl_context> question{to_c(ContextInfo::devices), context};
    if (read_array(attempt, question, sizeof(void*)) == 1) {
        return read<cl_device_id>(attempt, question);
    }
    const std::span<cl_device_id> devices = read_span<cl_device_id>(attempt, question);
    return devices.empty() ? nullptr : devices[0];
}

/// The question for the context of each kind of object that lives in one.
inline auto context_question(cl_mem raw) noexcept {
    return Question<c::GetMemObjectInfo, cl_mem>{to_c(MemInfo::context), raw};
}
inline auto context_question(cl_program raw) noexcept {
    return Question<c::GetProgramInfo, cl_program>{to_c(ProgramInfo::context), raw};
}
inline auto context_question(cl_kernel raw) noexcept {
    return Question<c::GetKernelInfo, cl_kernel>{to_c(KernelInfo::context), raw};
}
inline auto context_question(cl_event raw) noexcept {
    return Question<c::GetEventInfo, cl_event>{to_c(EventInfo::context), raw};
}

/// The platform that a handle belongs to. It is found through the handle's device or context.
template <class Raw>
cl_platform_id platform_of(Attempt& attempt, Raw raw) noexcept {
    if constexpr (std::is_same_v<Raw, cl_platform_id>) {
        return raw;
    } else if constexpr (std::is_same_v<Raw, cl_device_id>) {
        return read<cl_platform_id>(attempt, Question<c::GetDeviceInfo, Raw>{to_c(DeviceInfo::platform), raw});
    } else if constexpr (std::is_same_v<Raw, cl_context>) {
        return platform_of(attempt, first_device(attempt, raw));
    } else if constexpr (std::is_same_v<Raw, cl_command_queue>) {
        const Question<c::GetCommandQueueInfo, Raw> device{to_c(CommandQueueInfo::device), raw};
        return platform_of(attempt, read<cl_device_id>(attempt, device));
    } else {
        return platform_of(attempt, read<cl_context>(attempt, context_question(raw)));
    }
}

/// Whether the platform that `subject` belongs to has a core function itself, and the library exports it. It is for
/// choosing between a function and an older one.
template <class Command, class Raw>
CLEF_INLINE bool offers(Attempt& attempt, Raw subject) noexcept {
    const Version version = known_platforms().version_of(attempt, platform_of(attempt, subject));
    return !attempt.failed() && version >= Command::entry.since && exported_address(Command::entry) != nullptr;
}

/// Whether the platform, or any of its devices, lists the extension.
CLEF_COLD inline bool advertises(Attempt& attempt, cl_platform_id platform, const char* extension) noexcept {
    const Question<c::GetPlatformInfo, cl_platform_id> own{to_c(PlatformInfo::extensions), platform};
    bool is_listed = has_word(read_text(attempt, own), extension);
    for (cl_device_id device : list_devices(attempt, platform)) {
        const Question<c::GetDeviceInfo, cl_device_id> listed{to_c(DeviceInfo::extensions), device};
        is_listed = is_listed || has_word(read_text(attempt, listed), extension);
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
CLEF_COLD inline void* find_fallback(Attempt& attempt, Entry& entry, cl_platform_id platform, Version found) noexcept {
    const cl_uint needed[] = {entry.since.major_version(), entry.since.minor_version()};
    if (!entry.fallback) {
        if (found >= entry.since) {
            return bind_for_all(attempt, entry);
        }
        attempt.refuse(entry.name, ErrorCode::invalid_operation, "it needs OpenCL %u.%u, and the platform is OpenCL %u.%u",
                       needed[0], needed[1], found.major_version(), found.minor_version());
        return nullptr;
    }
    const bool is_listed = advertises(attempt, platform, entry.fallback->extension);
    void* const address = is_listed ? extension_address(attempt, platform, entry.fallback->name) : nullptr;
    if (!address) {
        attempt.refuse(entry.name, ErrorCode::invalid_operation,
                       "it needs OpenCL %u.%u in the platform and the loader, or %s", needed[0], needed[1],
                       entry.fallback->extension);
    }
    return address;
}

/// The address of a function newer than OpenCL 1.0 on one platform. Null, with a failure in the attempt, if it has none.
inline void* find_on(Attempt& attempt, Entry& entry, cl_platform_id platform) noexcept {
    const KnownPlatforms& known = known_platforms();
    const std::size_t index = known.index_of(platform);
    std::atomic<void*>* const fallback =
        entry.fallback && index < most_known_platforms ? &entry.fallback->addresses[index] : nullptr;
    if (void* const address = fallback ? fallback->load() : nullptr) {
        return address;
    }
    const Version version = known.version_of(attempt, platform);
    if (attempt.failed()) {
        return nullptr;
    }
    if (void* const address = version >= entry.since ? exported_address(entry) : nullptr) {
        return known.all_have(entry.since) ? bind_for_all(attempt, entry) : address;
    }
    void* const address = find_fallback(attempt, entry, platform, version);
    if (fallback) {
        fallback->store(address);
    }
    return address;
}

template <class Raw>
void* find_for_platform(Attempt& attempt, Entry& entry, Raw subject) noexcept {
    return find_on(attempt, entry, platform_of(attempt, subject));
}

/// Fails the attempt unless a core function could be called for `subject`. It is for a check ahead of other work.
template <class Command, class Raw>
void require(Attempt& attempt, Raw subject) noexcept {
    find_function<Command::is_versioned>(attempt, Command::entry, subject);
}

/// The same as an attempt of its own, which throws if it fails.
template <class Command, class Raw>
void require(Raw subject) {
    Attempt attempt;
    require<Command>(attempt, subject);
    attempt.throw_if_failed();
}

} // namespace clef::detail
