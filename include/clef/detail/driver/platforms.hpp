// Which platform a handle belongs to, and which functions that platform has.
#pragma once

#include <clef/detail/base/words.hpp>
#include <clef/detail/driver/answers.hpp>
#include <clef/version.hpp>

#include <array>
#include <string_view>
#include <vector>

namespace clef::detail {

// This layer lies below the typed table of queries, so it names the functions for the few that it needs.
inline constexpr const InfoFunction& platform_info = info_function<c::GetPlatformInfo, cl_platform_id>;
inline constexpr const InfoFunction& device_info = info_function<c::GetDeviceInfo, cl_device_id>;
inline constexpr const InfoFunction& context_info = info_function<c::GetContextInfo, cl_context>;

/// The number in a text such as "OpenCL 1.2 ...", after `prefix`, as 120. Any other text is taken for 1.0.
cl_uint parse_version(std::string_view text, std::string_view prefix = "OpenCL ") noexcept;

/// Such a number as a Version.
constexpr Version to_version(cl_uint number) noexcept { return {number / 100, number / 10 % 10}; }

/// The platform's version of OpenCL, as such a number.
cl_uint ask_version(Attempt& attempt, cl_platform_id platform) noexcept;

/// Every platform. There are none if there is no loader, or no driver.
std::vector<cl_platform_id> list_platforms(Attempt& attempt) noexcept;

/// The platform's devices of that type, if it has any.
std::vector<cl_device_id> list_devices(Attempt& attempt, cl_platform_id platform,
                                       DeviceType type = DeviceType::all) noexcept;

/// The platforms and their versions. They are asked for once, since neither ever changes.
struct KnownPlatforms {
    std::array<cl_platform_id, most_known_platforms> platforms{};
    std::array<cl_uint, most_known_platforms> versions{};
    std::size_t count = 0;
    /// A version that every platform of the process is sure to have.
    cl_uint oldest = 100;
};

CLEF_UNSHARED const KnownPlatforms& known_platforms() noexcept;

/// A platform's version, and where it stands among the known platforms: at most_known_platforms if it isn't one.
struct PlatformFacts {
    cl_uint version;
    std::size_t index;
};

PlatformFacts facts_about(Attempt& attempt, cl_platform_id platform) noexcept;

/// Reads a C handle's answer that is another handle.
const void* read_handle(Attempt& attempt, const InfoFunction& function, cl_uint id, const void* handle) noexcept;

/// A context's devices. It allocates only for a context of more devices than is usual.
class ContextDevices {
public:
    ContextDevices(Attempt& attempt, const void* context) noexcept;

    [[nodiscard]] List<cl_device_id> list() const noexcept {
        return {many_.empty() ? few_.data() : many_.data(), count_};
    }

private:
    std::array<cl_device_id, 8> few_{};
    std::vector<cl_device_id> many_;
    std::size_t count_ = 0;
};

/// The context's first device.
cl_device_id first_device(Attempt& attempt, const void* context) noexcept;

/// A C handle of any kind.
struct AnyHandle {
    HandleKind kind;
    const void* handle;
};

/// What a handle belongs to: a queue's device, or any other object's context. A platform, a device and a context belong
/// to themselves.
AnyHandle owner_of(Attempt& attempt, HandleKind kind, const void* handle) noexcept;

/// The platform that a handle belongs to.
cl_platform_id platform_of(Attempt& attempt, HandleKind kind, const void* handle) noexcept;

template <class Raw>
cl_platform_id platform_of(Attempt& attempt, Raw raw) noexcept {
    return platform_of(attempt, handle_kind<Raw>, raw);
}

/// Whether the platform of a handle has a core function itself, and the library exports it.
bool offers(Attempt& attempt, Entry& entry, HandleKind kind, const void* subject) noexcept;

/// The same for a command. It is for choosing between a function and an older one.
template <class Command, class Raw>
bool offers(Attempt& attempt, Raw subject) noexcept {
    return offers(attempt, Command::entry, handle_kind<Raw>, subject);
}

/// Whether the platform, or any of its devices, lists the extension.
bool advertises(Attempt& attempt, cl_platform_id platform, const char* extension) noexcept;

/// The address of an extension's function, or null if the driver lacks it. The platform must advertise the extension.
void* extension_address(Attempt& attempt, cl_platform_id platform, const char* name) noexcept;

/// Fails the attempt unless a core function could be called for `subject`. It is for a check ahead of other work.
template <class Command, class Raw>
void require(Attempt& attempt, Raw subject) noexcept {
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

#if CLEF_DEFINE_BODIES
#include <clef/impl/driver/platforms.hpp>
#endif
