// How queues tell a Profiler of their commands, without <clef/clef.hpp> having to include it.
#pragma once

#include <clef/list.hpp>

#include <atomic>

namespace clef::detail {

/// A command that a driver has just accepted.
struct QueuedCommand {
    cl_command_queue queue;
    /// The name of the C function.
    const char* function;
    /// The C arguments that stand before the wait list, each as a number. An extension's table comes first.
    List<std::uintptr_t> arguments;
    /// The command's event, or for a launch in several parts, the event of each.
    List<cl_event> events;
    /// Whether it is a launch whose size has no good divisor, and that could not be split.
    bool is_unlucky = false;
};

/// The functions of the profilers that exist.
struct Observer {
    void (*add_queue)(cl_command_queue queue) noexcept;
    void (*add_command)(const QueuedCommand& command) noexcept;
};

/// The process's observer, which is null while no Profiler exists.
CLEF_SHARED inline std::atomic<const Observer*> current_observer{nullptr};

/// One C argument as a number.
template <class Argument>
std::uintptr_t as_word(Argument argument) noexcept {
    if constexpr (std::is_integral_v<Argument>) {
        return static_cast<std::uintptr_t>(argument);
    } else {
        return reinterpret_cast<std::uintptr_t>(argument);
    }
}

} // namespace clef::detail
