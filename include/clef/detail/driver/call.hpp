// The one way to call a driver: `call<c::Flush>(attempt, queue)`.
#pragma once

#include <clef/detail/driver/dispatch.hpp>
#include <clef/detail/types/attempt.hpp>
#include <clef/loader.hpp>

#include <type_traits>

namespace clef::detail {

/// What a message calls the object behind a C handle, and OpenCL's code for a null one.
struct HandleKind {
    const char* name = nullptr;
    ErrorCode invalid{};
};

/// A platform has no entry here, since OpenCL lets a null platform stand for the default one.
template <class Raw>
inline constexpr HandleKind handle_kind{};
template <>
inline constexpr HandleKind handle_kind<cl_device_id>{"device", ErrorCode::invalid_device};
template <>
inline constexpr HandleKind handle_kind<cl_context>{"context", ErrorCode::invalid_context};
template <>
inline constexpr HandleKind handle_kind<cl_command_queue>{"queue", ErrorCode::invalid_command_queue};
template <>
inline constexpr HandleKind handle_kind<cl_mem>{"memory object", ErrorCode::invalid_mem_object};
template <>
inline constexpr HandleKind handle_kind<cl_sampler>{"sampler", ErrorCode::invalid_sampler};
template <>
inline constexpr HandleKind handle_kind<cl_program>{"program", ErrorCode::invalid_program};
template <>
inline constexpr HandleKind handle_kind<cl_kernel>{"kernel", ErrorCode::invalid_kernel};
template <>
inline constexpr HandleKind handle_kind<cl_event>{"event", ErrorCode::invalid_event};

CLEF_COLD inline void refuse_empty(Attempt& attempt, const char* action, HandleKind kind) noexcept {
    attempt.refuse(action, kind.invalid, "the %s is empty: it was default-constructed or moved from", kind.name);
}

/// The function's address in the OpenCL library, or null if the library lacks it.
inline void* exported_address(Entry& entry) noexcept {
    void* address = entry.exported.load();
    if (!address) [[unlikely]] {
        address = library().find(entry.name);
        entry.exported.store(address);
    }
    return address;
}

/// Finds a function that every platform has, and notes that its later calls need no check.
CLEF_COLD inline void* bind_for_all(Attempt& attempt, Entry& entry) noexcept {
    void* const address = exported_address(entry);
    if (!address) {
        attempt.refuse(entry.name, ErrorCode::invalid_operation, "the OpenCL library has no such entry point");
    }
    entry.unchecked.store(address);
    return address;
}

/// Finds a function newer than OpenCL 1.0 for the platform of `subject`. platforms.hpp defines it.
template <class Raw>
void* find_for_platform(Attempt& attempt, Entry& entry, Raw subject) noexcept;

/// The address to call a core function at, given its first argument. Null, with a failure in the attempt, if the call
/// must not be made: the attempt has already failed, the object is empty, or the function isn't there for it.
template <bool IsVersioned, class Subject>
void* find_function(Attempt& attempt, Entry& entry, Subject subject) noexcept {
    if constexpr (handle_kind<Subject>.name != nullptr) {
        if (!subject) [[unlikely]] {
            refuse_empty(attempt, entry.name, handle_kind<Subject>);
        }
    }
    if (attempt.failed()) [[unlikely]] {
        return nullptr;
    }
    if (void* const address = entry.unchecked.load()) [[likely]] {
        return address;
    }
    if constexpr (IsVersioned && std::is_pointer_v<Subject>) {
        return find_for_platform(attempt, entry, subject);
    } else {
        return bind_for_all(attempt, entry);
    }
}

/// Calls the function at `address`, unless that is null, and records its status. It adds the `errcode_ret` argument.
template <class Command, class... Arguments>
CLEF_INLINE auto call_at(Attempt& attempt, void* address, const Arguments&... arguments) noexcept {
    const auto function = reinterpret_cast<typename Command::Type>(address);
    if constexpr (!requires { function(arguments...); }) {
        cl_int status = 0;
        const auto created = function ? function(arguments..., &status) : nullptr;
        attempt.record(Command::name, status);
        return created;
    } else if constexpr (std::is_same_v<decltype(function(arguments...)), cl_int>) {
        attempt.record(Command::name, function ? function(arguments...) : 0);
    } else {
        return function ? function(arguments...) : decltype(function(arguments...))();
    }
}

/// Calls a core function with its C arguments, and leaves any failure in the attempt. It returns what the function
/// creates, if anything, and does nothing once the attempt has failed.
///
/// The loader exports every function for all platforms, and jumps through a null pointer if one is called on a platform
/// that is too old. So a function newer than OpenCL 1.0 is first checked against the platform of its first argument. On
/// an older platform, the extension's function that it was promoted from is called in its place, if there is one.
template <class Command, class Subject, class... Rest>
    requires requires { Command::entry; }
CLEF_INLINE auto call(Attempt& attempt, const Subject& subject, const Rest&... rest) noexcept {
    return call_at<Command>(attempt, find_function<Command::is_versioned>(attempt, Command::entry, subject), subject,
                            rest...);
}

/// Calls a core function that takes no arguments.
template <class Command>
void call(Attempt& attempt) noexcept {
    call_at<Command>(attempt, find_function<false>(attempt, Command::entry, nullptr));
}

/// Calls an extension's function. Each platform has its own, so the table that holds it comes before the C arguments.
template <class Command, class Table, class... Arguments>
    requires(!requires { Command::entry; })
auto call(Attempt& attempt, const Table& table, const Arguments&... arguments) noexcept {
    return call_at<Command>(attempt, table.template find_entry<Command>(attempt), arguments...);
}

/// Makes one call as an attempt of its own, and throws if it fails.
template <class Command, class... Arguments>
auto call_or_throw(const Arguments&... arguments) {
    Attempt attempt;
    if constexpr (std::is_void_v<decltype(call<Command>(attempt, arguments...))>) {
        call<Command>(attempt, arguments...);
        attempt.throw_if_failed();
    } else {
        return attempt.value(call<Command>(attempt, arguments...));
    }
}

/// Makes one call as an attempt of its own, and gives a Result. Every function of clef::api is one use of this.
template <class Command, class... Arguments>
auto try_call(const Arguments&... arguments) noexcept {
    Attempt attempt;
    if constexpr (std::is_void_v<decltype(call<Command>(attempt, arguments...))>) {
        call<Command>(attempt, arguments...);
        return attempt.result();
    } else {
        return attempt.result(call<Command>(attempt, arguments...));
    }
}

} // namespace clef::detail

// Checking a platform's version takes calls of its own, so it comes last.
#include <clef/detail/driver/platforms.hpp>
