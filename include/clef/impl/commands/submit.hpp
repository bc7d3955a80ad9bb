#pragma once

#include <clef/detail/memory/flag_rules.hpp>

#include <string>
#include <vector>

namespace clef::detail {

CLEF_COLD void check_contexts(Attempt& attempt, const CommandInputs& command) noexcept {
    Attempt own;
    cl_context context = ask<CommandQueueInfo::context>(own, command.queue);
    for (cl_mem object : command.objects) {
        if (object && ask<MemInfo::context>(own, object) != context && !own.failed()) {
            const bool is_buffer = ask<MemInfo::type>(own, object) == MemObjectType::buffer;
            attempt.refuse(command.function, ErrorCode::invalid_context, is_buffer ? "the buffer" : "the image",
                           " belongs to another context than the queue");
        }
    }
    for (cl_event event : command.waits) {
        if (ask<EventInfo::context>(own, event) != context && !own.failed()) {
            attempt.refuse(command.function, ErrorCode::invalid_context,
                           "an event that it waits for belongs to another context than the queue");
        }
    }
}

CLEF_COLD void check_same_format(Attempt& attempt, cl_mem source, cl_mem target) {
    const ImageFormat from = ask<ImageInfo::format>(attempt, source);
    const ImageFormat to = ask<ImageInfo::format>(attempt, target);
    if (from != to) {
        attempt.refuse(c::EnqueueCopyImage::name, ErrorCode::image_format_mismatch, "the source has ",
                       c_name(from.image_channel_order), " and ", c_name(from.image_channel_data_type),
                       ", but the target ", c_name(to.image_channel_order), " and ", c_name(to.image_channel_data_type),
                       "; a copy converts nothing, so use a kernel");
    }
}

/// Fails `found` with the rule that a command has broken, if its code points to one.
CLEF_COLD void find_broken_rule(Attempt& found, ErrorCode code, const CommandInputs& command) {
    std::vector<cl_mem> objects(command.objects.begin(), command.objects.end());
    std::erase(objects, nullptr);
    // Drivers disagree on the code for a map that the flags forbid.
    const bool may_be_barred = code == ErrorCode::invalid_operation || code == ErrorCode::invalid_value;
    if (code == ErrorCode::invalid_context) {
        check_contexts(found, command);
    } else if (may_be_barred && command.host_use != MapFlags{} && !objects.empty()) {
        check_host_access(found, command.function, objects[0], command.host_use);
    } else if (code == ErrorCode::image_format_mismatch && objects.size() == 2) {
        check_same_format(found, objects[0], objects[1]);
    } else if (code == ErrorCode::invalid_value && objects.size() == 2 && objects[0] == objects[1] &&
               std::string_view{command.function} == c::EnqueueCopyBufferRect::name) {
        found.refuse(command.function, code, "within one buffer's memory, both layouts must have the same pitches");
    }
}

CLEF_COLD void raise_command_failure(Attempt& attempt, const CommandInputs& command) {
    Attempt found;
    if (!attempt.is_explained()) {
        ignore_exceptions([&] { find_broken_rule(found, attempt.code(), command); });
    }
    // A failure without a cause is that of a query.
    (found.is_explained() ? found : attempt).raise();
}

} // namespace clef::detail
