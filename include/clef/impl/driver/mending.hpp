#pragma once

#include <clef/detail/process/forgotten_facts.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/detail/process/thread_end.hpp>
#include <clef/impl/driver/kept_sub_buffers.hpp>

#include <cstring>
#include <string_view>

namespace clef::detail {
namespace mending {

CLEF_COLD bool is_buffer_image(cl_mem memory) noexcept {
    MemObjectType type{};
    own<c::GetMemObjectInfo>()(memory, to_c(MemInfo::type), sizeof type, &type, nullptr);
    return type == MemObjectType::image1d_buffer;
}

/// Leaves Clef's reference out of a kept sub-buffer's count, and gives an image on a buffer its own flags.
CLEF_COLD cl_int CL_API_CALL get_memory_info(cl_mem memory, cl_uint id, std::size_t room, void* value,
                                             std::size_t* size) noexcept {
    const cl_int status = own<c::GetMemObjectInfo>()(memory, id, room, value, size);
    if (status != 0 || !value) {
        return status;
    }
    if (cl_uint count = 0; id == to_c(MemInfo::reference_count) && is_kept(memory)) {
        std::memcpy(&count, value, sizeof count);
        --count;
        std::memcpy(value, &count, sizeof count);
    } else if (MemFlags flags{}; id == to_c(MemInfo::flags) && is_buffer_image(memory)) {
        auto& facts = process_wide<ForgottenFacts>();
        const std::scoped_lock lock{facts.mutex};
        if (const auto found = facts.host_flags.find(memory); found != facts.host_flags.end()) {
            std::memcpy(&flags, value, sizeof flags);
            flags = (flags & ~(MemFlags::host_read_only | MemFlags::host_write_only)) | found->second;
            std::memcpy(value, &flags, sizeof flags);
        }
    }
    return status;
}

/// With Quirk::calls_failed_command_complete, only a wait tells that a command has failed.
CLEF_COLD cl_int CL_API_CALL get_event_info(cl_event event, cl_uint id, std::size_t room, void* value,
                                            std::size_t* size) noexcept {
    const cl_int status = own<c::GetEventInfo>()(event, id, room, value, size);
    if (status == 0 && value && id == to_c(EventInfo::command_execution_status) && has_seen_failed_event.load()) {
        cl_int reached = 0;
        std::memcpy(&reached, value, sizeof reached);
        if (reached == 0 && has_quirk(Quirk::calls_failed_command_complete, event)) {
            reached = own<c::WaitForEvents>()(1, &event);
            std::memcpy(value, &reached, sizeof reached);
        }
    }
    return status;
}

/// With Quirk::crashes_without_kernel_names, gives an empty text for the names of no kernels.
CLEF_COLD cl_int CL_API_CALL get_program_info(cl_program program, cl_uint id, std::size_t room, void* value,
                                              std::size_t* size) noexcept {
    const auto ask_driver = own<c::GetProgramInfo>();
    std::size_t kernels = 1;
    if (id == to_c(ProgramInfo::kernel_names) && program && has_quirk(Quirk::crashes_without_kernel_names, program)) {
        ask_driver(program, to_c(ProgramInfo::num_kernels), sizeof kernels, &kernels, nullptr);
    }
    if (kernels != 0) {
        return ask_driver(program, id, room, value, size);
    }
    if (value && room == 0) {
        return to_c(ErrorCode::invalid_value);
    }
    if (value) {
        *static_cast<char*>(value) = '\0';
    }
    if (size) {
        *size = 1;
    }
    return 0;
}

/// Whether a static mapping or transfer must leave the driver alone as it ends. The queues have been waited for by
/// then.
CLEF_COLD bool has_driver_ended() noexcept {
    return ThreadEnd::is_past() && all_have_quirk(Quirk::unusable_after_thread_end);
}

CLEF_COLD cl_int CL_API_CALL unmap_memory(cl_command_queue queue, cl_mem memory, void* pointer, cl_uint wait_count,
                                          const cl_event* waits, cl_event* event) noexcept {
    return has_driver_ended()
               ? to_c(ErrorCode::invalid_operation)
               : Guarded<c::EnqueueUnmapMemObject>::call(queue, memory, pointer, wait_count, waits, event);
}

CLEF_COLD cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event* events) noexcept {
    return has_driver_ended() ? 0 : own<c::WaitForEvents>()(count, events);
}

/// Finds the stand-in for one function.
struct CLEF_UNSHARED Search {
    std::string_view function;
    void* address;

    template <class Command>
    void offer(Quirk quirk, typename Command::Type stand_in) noexcept {
        if (function == Command::name && some_may_have_quirk(quirk)) {
            address = reinterpret_cast<void*>(stand_in);
        }
    }

    template <template <class, class> class StandIn, class... Commands>
    void offer_guards() noexcept {
        (offer<Commands>(Quirk::sub_buffer_races_with_parent, &StandIn<Commands, typename Commands::Type>::call), ...);
    }
};

} // namespace mending

CLEF_COLD void* mended(const char* function, void* address) noexcept {
    using namespace mending;
    Search search{address ? function : "", address};
    search.offer<c::GetEventInfo>(Quirk::calls_failed_command_complete, get_event_info);
    search.offer<c::GetMemObjectInfo>(Quirk::image_takes_host_flags_of_buffer, get_memory_info);
    search.offer<c::GetProgramInfo>(Quirk::crashes_without_kernel_names, get_program_info);

    const Quirk races = Quirk::sub_buffer_races_with_parent;
    search.offer<c::GetMemObjectInfo>(races, get_memory_info);
    search.offer<c::CreateSubBuffer>(races, mending::create_sub_buffer);
    search.offer<c::SetMemObjectDestructorCallback>(races, set_destructor_callback);
    search.offer<c::ReleaseMemObject>(races, release_memory);
    search.offer_guards<Guarded, c::EnqueueNDRangeKernel, c::EnqueueNativeKernel, c::EnqueueFillBuffer,
                        c::EnqueueFillImage, c::EnqueueCopyBuffer, c::EnqueueCopyBufferRect, c::EnqueueCopyImage,
                        c::EnqueueCopyImageToBuffer, c::EnqueueCopyBufferToImage, c::EnqueueUnmapMemObject,
                        c::EnqueueMigrateMemObjects>();
    search.offer_guards<GuardedTransfer, c::EnqueueReadBuffer, c::EnqueueWriteBuffer, c::EnqueueReadBufferRect,
                        c::EnqueueWriteBufferRect, c::EnqueueReadImage, c::EnqueueWriteImage, c::EnqueueMapBuffer,
                        c::EnqueueMapImage>();

    search.offer<c::EnqueueUnmapMemObject>(Quirk::unusable_after_thread_end, unmap_memory);
    search.offer<c::WaitForEvents>(Quirk::unusable_after_thread_end, wait_for_events);
    return search.address;
}

} // namespace clef::detail
