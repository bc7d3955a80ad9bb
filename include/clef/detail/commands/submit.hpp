// Submits one command to any sink, and says why the driver refused it.
#pragma once

#include <clef/detail/commands/sink.hpp>

#include <type_traits>

namespace clef::detail {

/// What a command was given. Among `objects`, null stands for an argument that is no memory object.
struct CommandInputs {
    const char* function;
    cl_command_queue queue;
    List<cl_mem> objects;
    List<cl_event> waits{};
    /// What the host does with the objects.
    MapFlags host_use{};
};

/// Fails the attempt if an object or an event belongs to another context than the queue.
void check_contexts(Attempt& attempt, const CommandInputs& command) noexcept;

/// Throws the attempt's failure, with its cause if Clef can find one.
[[noreturn]] void raise_command_failure(Attempt& attempt, const CommandInputs& command);

/// Fails the attempt unless two images have one format.
void check_same_format(Attempt& attempt, cl_mem source, cl_mem target);

template <class Argument>
cl_mem as_memory([[maybe_unused]] Argument argument) noexcept {
    if constexpr (std::is_same_v<Argument, cl_mem>) {
        return argument;
    } else {
        return nullptr;
    }
}

template <class Command, class... Commands>
inline constexpr bool is_one_of = (std::is_same_v<Command, Commands> || ...);

template <class Command>
inline constexpr bool writes_to_device =
    is_one_of<Command, c::EnqueueWriteBuffer, c::EnqueueWriteBufferRect, c::EnqueueWriteImage, c::EnqueueSVMMemcpy>;

template <class Command>
inline constexpr bool reads_to_host =
    is_one_of<Command, c::EnqueueReadBuffer, c::EnqueueReadBufferRect, c::EnqueueReadImage>;

template <class Command, class Sink>
CommandInputs inputs_of(const Sink& sink, List<cl_mem> objects) noexcept {
    CommandInputs inputs{Command::name, sink.queue, objects};
    if constexpr (std::is_base_of_v<QueueSink, Sink>) {
        inputs.waits = sink.waits;
    }
    if constexpr (requires { sink.map_flags; }) {
        inputs.host_use = sink.map_flags;
    } else if constexpr (writes_to_device<Command> || reads_to_host<Command>) {
        inputs.host_use = writes_to_device<Command> ? MapFlags::write : MapFlags::read;
    }
    return inputs;
}

/// Submits a command, and throws if that fails. OpenCL refuses a command over no items, so that one is skipped.
template <class Command, class Sink, class... Arguments>
inline auto submit(const Sink& sink, bool has_items, Arguments... arguments) {
    Attempt attempt;
    if constexpr (is_one_of<cl_mem, Arguments...>) {
        if (has_items && has_quirk(Quirk::overlooks_other_context, sink.queue)) [[unlikely]] {
            check_contexts(attempt, inputs_of<Command>(sink, {as_memory(arguments)...}));
        }
    }
    auto receipt = has_items ? sink.template submit<Command>(attempt, arguments...) : sink.skip(attempt);
    if (attempt.failed()) [[unlikely]] {
        const cl_mem objects[] = {as_memory(arguments)..., nullptr};
        raise_command_failure(attempt, inputs_of<Command>(sink, objects));
    }
    return receipt;
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/submit.hpp>
#endif
