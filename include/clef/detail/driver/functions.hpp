// Finds a C function, calls it and records its status. Include call.hpp, which brings all that this needs.
#pragma once

#include <clef/detail/driver/dispatch.hpp>
#include <clef/detail/process/discovery_lock.hpp>
#include <clef/detail/types/attempt.hpp>
#include <clef/list.hpp>
#include <clef/loader.hpp>

#include <type_traits>

namespace clef::detail {

/// The kinds of C handle that a core function takes as its first argument.
enum class HandleKind { none, platform, device, context, queue, memory, sampler, program, kernel, event };

template <class Raw>
inline constexpr HandleKind handle_kind = HandleKind::none;
// clang-format off
template <> inline constexpr HandleKind handle_kind<cl_platform_id> = HandleKind::platform;
template <> inline constexpr HandleKind handle_kind<cl_device_id> = HandleKind::device;
template <> inline constexpr HandleKind handle_kind<cl_context> = HandleKind::context;
template <> inline constexpr HandleKind handle_kind<cl_command_queue> = HandleKind::queue;
template <> inline constexpr HandleKind handle_kind<cl_mem> = HandleKind::memory;
template <> inline constexpr HandleKind handle_kind<cl_sampler> = HandleKind::sampler;
template <> inline constexpr HandleKind handle_kind<cl_program> = HandleKind::program;
template <> inline constexpr HandleKind handle_kind<cl_kernel> = HandleKind::kernel;
template <> inline constexpr HandleKind handle_kind<cl_event> = HandleKind::event;
// clang-format on

/// Fails the attempt for a null handle. A platform may be null, as OpenCL lets that stand for the default one.
void refuse_empty(Attempt& attempt, const char* action, HandleKind kind) noexcept;

/// Fails the attempt if one of the objects in a list is empty. Drivers follow the null pointer.
template <class Raw>
void refuse_empty(Attempt& attempt, const char* action, List<Raw> objects) noexcept {
    for (Raw object : objects) {
        if (!object) [[unlikely]] {
            refuse_empty(attempt, action, handle_kind<Raw>);
        }
    }
}

/// Gives back an object's handle, for a call that would take null for "none" or "the only one". Throws if it is empty.
template <class Raw>
Raw non_empty(const char* action, Raw object) {
    if (!object) [[unlikely]] {
        Attempt attempt;
        refuse_empty(attempt, action, handle_kind<Raw>);
        attempt.raise();
    }
    return object;
}

/// The handle of a Platform. It fails the attempt for an empty one, which a call would take for the default platform.
cl_platform_id non_empty(Attempt& attempt, cl_platform_id platform) noexcept;

/// The function's address in the OpenCL library, or null if the library lacks it.
void* exported_address(Entry& entry) noexcept;

/// The address to call for a function of the library: its own, or a stand-in. Its body is among those of mending.hpp.
CLEF_UNSHARED void* mended(const char* function, void* address) noexcept;

/// Finds a function that isn't known to be callable on every platform, for the platform of `subject`. Its body is among
/// those of platforms.hpp, since checking a platform's version takes calls of its own.
void* find_for_platform(Attempt& attempt, Entry& entry, HandleKind kind, const void* subject) noexcept;

/// The address to call a core function at, given its first argument. Null, with a failure in the attempt, if the call
/// must not be made: the attempt has already failed, the object is empty, or the function isn't there for it.
CLEF_ALWAYS_INLINE void* find_function(Attempt& attempt, Entry& entry, HandleKind kind, const void* subject) noexcept {
    void* const address = entry.unchecked.load();
    if (address && (subject || kind == HandleKind::none) && !attempt.failed()) [[likely]] {
        return address;
    }
    return find_for_platform(attempt, entry, kind, subject);
}

/// An extension's function, as call() sees it: it is given its table first, and drops it.
template <class Type>
struct TableFunction {
    Type function;

    explicit operator bool() const noexcept { return function != nullptr; }

    template <class... Arguments>
    CLEF_UNCHECKED_CALLS auto operator()(const void* /*table*/, Arguments... arguments) const noexcept {
        return function(arguments...);
    }
};

/// Whether a call may be a driver's first look at its devices, and so needs a DiscoveryLock.
template <class Command>
inline constexpr bool discovers_devices =
    std::is_same_v<Command, c::GetPlatformIDs> || std::is_same_v<Command, c::GetDeviceIDs> ||
    std::is_same_v<Command, c::CreateContextFromType>;

/// Stands in for the lock in every other call.
struct NoLock {};

/// Calls a function with its C arguments, and leaves any failure in the attempt. It adds `errcode_ret`, returns what
/// the function creates, if anything, and does nothing once the attempt has failed. Each platform has its own functions
/// for an extension, so for one of those the address of its table comes before the C arguments.
///
/// The loader exports every core function for all platforms, and jumps through a null pointer if one is called on a
/// platform that is too old. So a function newer than OpenCL 1.0 is first checked against the platform of its first
/// argument. On an older platform, the extension's function that it was promoted from, if any, is called in its place.
template <class Command, class First, class... Rest>
CLEF_ALWAYS_INLINE typename Command::Created call(Attempt& attempt, First first, Rest... rest) noexcept {
    using Type = typename Command::Type;
    std::conditional_t<Command::is_core, Type, TableFunction<Type>> function;
    if constexpr (!Command::is_core) {
        function = {reinterpret_cast<Type>(first->template find_entry<Command>(attempt))};
    } else if constexpr (handle_kind<First> == HandleKind::none) {
        function = reinterpret_cast<Type>(find_function(attempt, Command::entry, HandleKind::none, nullptr));
    } else {
        function = reinterpret_cast<Type>(find_function(attempt, Command::entry, handle_kind<First>, first));
    }
    if (!function) [[unlikely]] {
        return typename Command::Created();
    }
    [[maybe_unused]] const std::conditional_t<discovers_devices<Command>, DiscoveryLock, NoLock> lock{};
    if constexpr (Command::status == StatusIs::returned) {
        attempt.record(Command::name, function(first, rest...));
    } else if constexpr (Command::status == StatusIs::parameter) {
        cl_int status = 0;
        const auto created = function(first, rest..., &status);
        attempt.record(Command::name, status);
        return created;
    } else {
        return function(first, rest...);
    }
}

/// Calls a core function that takes no arguments.
template <class Command>
void call(Attempt& attempt) noexcept {
    if (void* const address = find_function(attempt, Command::entry, HandleKind::none, nullptr)) {
        attempt.record(Command::name, reinterpret_cast<typename Command::Type>(address)());
    }
}

/// Makes one call as an attempt of its own, and throws if it fails.
template <class Command, class... Arguments>
typename Command::Created call_or_throw(Arguments... arguments) {
    Attempt attempt;
    if constexpr (std::is_void_v<typename Command::Created>) {
        call<Command>(attempt, arguments...);
        attempt.throw_if_failed();
    } else {
        return attempt.value(call<Command>(attempt, arguments...));
    }
}

/// Makes one call as an attempt of its own, and gives a Result. Every function of clef::api is one use of this.
template <class Command, class... Arguments>
Result<typename Command::Created> try_call(Arguments... arguments) noexcept {
    Attempt attempt;
    if constexpr (std::is_void_v<typename Command::Created>) {
        call<Command>(attempt, arguments...);
        return attempt.result();
    } else {
        return attempt.result(call<Command>(attempt, arguments...));
    }
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/driver/functions.hpp>
#endif
