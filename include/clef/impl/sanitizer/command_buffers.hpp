// Checks the guard zones of a command buffer's launches after each run. What else its commands do isn't followed.
#pragma once

#include <clef/api/khr_command_buffer.hpp>
#include <clef/impl/sanitizer/launch.hpp>

namespace clef::detail::sanitizing {

CLEF_COLD cl_command_buffer_khr on_create_command_buffer(c::CreateCommandBufferKHR::Type next, cl_uint queue_count,
                                                         const cl_command_queue* queues, const cl_ulong* properties,
                                                         cl_int* status) {
    cl_command_buffer_khr buffer = next(queue_count, queues, properties, status);
    if (buffer) {
        with_state([&](State& known) { known.command_buffers[buffer] = {queues[0]}; });
    }
    return buffer;
}

template <bool Retains>
cl_int on_count_command_buffer(c::RetainCommandBufferKHR::Type next, cl_command_buffer_khr buffer) {
    with_state([&](State& known) {
        const auto found = known.command_buffers.find(buffer);
        if (found != known.command_buffers.end() &&
            (Retains ? ++found->second.references : --found->second.references) == 0) {
            known.command_buffers.erase(found);
        }
    });
    return next(buffer);
}

CLEF_COLD cl_int on_record_launch(c::CommandNDRangeKernelKHR::Type next, cl_command_buffer_khr buffer,
                                  cl_command_queue queue, const cl_ulong* properties, cl_kernel kernel,
                                  cl_uint dimensions, const std::size_t* offsets, const std::size_t* global,
                                  const std::size_t* local, cl_uint count, const cl_uint* waits, cl_uint* point,
                                  cl_mutable_command_khr* handle) {
    const cl_int status =
        next(buffer, queue, properties, kernel, dimensions, offsets, global, local, count, waits, point, handle);
    // A launch with a handle may be given other arguments later.
    if (status == 0 && !handle) {
        const KernelRecord record = record_for_launch(kernel);
        const std::vector<Binding> bindings = bindings_of(
            record, std::make_shared<CommandLabel>(CommandLabel{record.name, range_text(dimensions, global)}));
        with_state([&](State& known) {
            if (const auto found = known.command_buffers.find(buffer); found != known.command_buffers.end()) {
                found->second.bindings.insert(found->second.bindings.end(), bindings.begin(), bindings.end());
            }
        });
    }
    return status;
}

CLEF_COLD cl_int on_run_command_buffer(c::EnqueueCommandBufferKHR::Type next, cl_uint queue_count,
                                       cl_command_queue* queues, cl_command_buffer_khr buffer, cl_uint count,
                                       const cl_event* waits, cl_event* wanted) {
    CommandBufferRecord record = with_state([&](State& known) {
        const auto found = known.command_buffers.find(buffer);
        return found != known.command_buffers.end() ? found->second : CommandBufferRecord{};
    });
    cl_command_queue queue = queues && queue_count > 0 ? queues[0] : record.queue;
    if (!queue) {
        return next(queue_count, queues, buffer, count, waits, wanted);
    }
    Command command{"a command buffer", queue, count, waits};
    command.is_opaque = true;
    command.bindings = std::move(record.bindings);
    for (const Binding& binding : command.bindings) {
        const auto allocation = binding.argument.allocation.lock();
        command.may_wait_for_host = command.may_wait_for_host || (allocation && allocation->has_atomics);
    }
    cl_event event = nullptr;
    cl_int status = command.start();
    if (status == 0) {
        arm_guards(command);
        status = next(queue_count, queues, buffer, count, waits, &event);
    }
    if (status != 0) {
        return status;
    }
    check_end(command, command.wait(event));
    command.record();
    return command.conclude(wanted);
}

} // namespace clef::detail::sanitizing
