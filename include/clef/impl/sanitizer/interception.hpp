// Puts the sanitizer's functions in place of the driver's, in the dispatch table and in the tables of extensions.
#pragma once

#include <clef/api/ext_buffer_device_address.hpp>
#include <clef/impl/sanitizer/command_buffers.hpp>
#include <clef/impl/sanitizer/transfers.hpp>

#include <string_view>
#include <tuple>
#include <utility>

namespace clef::detail::sanitizing {

/// When a function goes through its handler.
enum class Handled {
    /// While a Sanitizer exists, unless the call is the sanitizer's own.
    for_program,
    /// While a Sanitizer exists.
    while_checking,
    /// For as long as guarded memory may exist.
    always,
};

CLEF_INLINE bool is_handled(Handled handled) noexcept {
    return handled == Handled::always ||
           (state().sanitizers > 0 && (handled == Handled::while_checking || !OwnCommands::is_active()));
}

/// A function with the signature of a C function, which calls `Handler(next, arguments...)`. Each platform has its own
/// functions for an extension, and `Index` tells their stand-ins apart.
template <class Function, auto Handler, Handled When, std::size_t Index, class Type = typename Function::Type>
struct StandIn;

template <class Function, auto Handler, Handled When, std::size_t Index, class Returned, class... Parameters>
struct StandIn<Function, Handler, When, Index, Returned(CL_API_CALL*)(Parameters...)> {
    /// The driver's function.
    static inline std::atomic<void*> address{nullptr};

    /// Calls the driver's function.
    static Returned CL_API_CALL next(Parameters... arguments) {
        const auto function = reinterpret_cast<typename Function::Type>(address.load());
        if constexpr (std::is_same_v<Returned, cl_mem>) {
            return forget_predecessor(function(arguments...));
        } else {
            return function(arguments...);
        }
    }

    static Returned CL_API_CALL stand_in(Parameters... arguments) noexcept {
        if (!is_handled(When)) {
            return next(arguments...);
        }
        if constexpr (std::is_void_v<Returned>) {
            ignore_exceptions([&] { Handler(next, arguments...); });
        } else {
            Returned result{};
            if (!ignore_exceptions([&] { result = Handler(next, arguments...); })) {
                if constexpr (Function::status == StatusIs::returned) {
                    result = to_c(ErrorCode::out_of_host_memory);
                } else if constexpr (Function::status == StatusIs::parameter) {
                    *std::get<sizeof...(Parameters) - 1>(std::tie(arguments...)) = to_c(ErrorCode::out_of_host_memory);
                }
            }
            return result;
        }
    }
};

/// The first stand-in that is free or already serves the function at `address`. Past the last, it is that function.
template <class Function, auto Handler, Handled When, std::size_t Index = 0>
void* stand_in_for(void* address) noexcept {
    constexpr std::size_t most_platforms = Function::is_core ? 1 : 4;
    if constexpr (Index == most_platforms) {
        return address;
    } else {
        using Own = StandIn<Function, Handler, When, Index>;
        void* served = nullptr;
        return Own::address.compare_exchange_strong(served, address) || served == address
                   ? reinterpret_cast<void*>(&Own::stand_in)
                   : stand_in_for<Function, Handler, When, Index + 1>(address);
    }
}

struct Interception {
    std::string_view function;
    /// Its row of the dispatch table. An extension's function has none.
    Entry* entry;
    void* (*stand_in_for)(void* address) noexcept;
};

template <class Function, auto Handler, Handled When = Handled::for_program>
constexpr Interception intercepting() noexcept {
    Entry* entry = nullptr;
    if constexpr (Function::is_core) {
        entry = &Function::entry;
    }
    return {Function::name, entry, &stand_in_for<Function, Handler, When>};
}

template <class Function, class... Leading>
constexpr Interception ordering() noexcept {
    return intercepting<Function, &on_other_command<typename Function::Type, Leading...>>();
}

template <class Function, class... Rest>
constexpr Interception ordering_old() noexcept {
    return intercepting<Function, &on_old_command<typename Function::Type, Rest...>>();
}

CLEF_UNSHARED inline constexpr Interception interceptions[] = {
    intercepting<c::CreateBuffer, on_create_buffer>(),
    intercepting<c::CreateBufferWithProperties, on_create_buffer_with_properties>(),
    intercepting<c::CreateSubBuffer, on_create_sub_buffer, Handled::always>(),
    intercepting<c::CreateImage, on_create_image, Handled::always>(),
    intercepting<c::CreateImageWithProperties, on_create_image_with_properties, Handled::always>(),
    intercepting<c::ReleaseMemObject, on_release_memory, Handled::always>(),
    intercepting<c::GetMemObjectInfo, on_get_memory_info, Handled::always>(),
    intercepting<c::GetImageInfo, on_get_image_info, Handled::always>(),

    intercepting<c::SVMAlloc, on_svm_alloc>(),
    intercepting<c::SVMFree, on_svm_free, Handled::always>(),
    intercepting<c::EnqueueSVMFree, on_enqueue_svm_free, Handled::always>(),
    intercepting<c::HostMemAllocINTEL, on_host_usm_alloc>(),
    intercepting<c::DeviceMemAllocINTEL, on_device_usm_alloc>(),
    intercepting<c::SharedMemAllocINTEL, on_device_usm_alloc>(),
    intercepting<c::MemFreeINTEL, on_usm_free, Handled::always>(),
    intercepting<c::MemBlockingFreeINTEL, on_usm_free, Handled::always>(),
    intercepting<c::GetMemAllocInfoINTEL, on_get_usm_info, Handled::always>(),

    intercepting<c::CreateKernel, on_create_kernel>(),
    intercepting<c::CreateKernelsInProgram, on_create_kernels>(),
    intercepting<c::CloneKernel, on_clone_kernel>(),
    intercepting<c::ReleaseKernel, on_release_kernel>(),
    intercepting<c::SetKernelArg, on_set_argument>(),
    intercepting<c::SetKernelArgSVMPointer, on_set_pointer>(),
    intercepting<c::SetKernelArgMemPointerINTEL, on_set_pointer>(),
    intercepting<c::SetKernelArgDevicePointerEXT,
                 &on_set_unknown_argument<c::SetKernelArgDevicePointerEXT::Type, cl_ulong>>(),

    intercepting<c::EnqueueNDRangeKernel, on_launch>(),
    intercepting<c::EnqueueTask, on_task>(),
    intercepting<c::EnqueueNativeKernel, on_native_kernel>(),
    intercepting<c::CreateCommandBufferKHR, on_create_command_buffer>(),
    intercepting<c::RetainCommandBufferKHR, &on_count_command_buffer<true>>(),
    intercepting<c::ReleaseCommandBufferKHR, &on_count_command_buffer<false>>(),
    intercepting<c::CommandNDRangeKernelKHR, on_record_launch>(),
    intercepting<c::EnqueueCommandBufferKHR, on_run_command_buffer>(),

    intercepting<c::EnqueueReadBuffer, on_read_buffer>(),
    intercepting<c::EnqueueWriteBuffer, on_write_buffer>(),
    intercepting<c::EnqueueReadBufferRect, &on_transfer_rect<c::EnqueueReadBufferRect::Type, void>>(),
    intercepting<c::EnqueueWriteBufferRect, &on_transfer_rect<c::EnqueueWriteBufferRect::Type, const void>>(),
    intercepting<c::EnqueueReadImage, &on_transfer_image<c::EnqueueReadImage::Type, void>>(),
    intercepting<c::EnqueueWriteImage, &on_transfer_image<c::EnqueueWriteImage::Type, const void>>(),
    intercepting<c::EnqueueFillBuffer, on_fill_buffer>(),
    intercepting<c::EnqueueFillImage, on_fill_image>(),
    intercepting<c::EnqueueCopyBuffer, on_copy_buffer>(),
    intercepting<c::EnqueueCopyBufferRect, on_copy_rect>(),
    intercepting<c::EnqueueCopyImage, on_copy_image>(),
    intercepting<c::EnqueueCopyImageToBuffer, on_copy_image_to_buffer>(),
    intercepting<c::EnqueueCopyBufferToImage, on_copy_buffer_to_image>(),
    intercepting<c::EnqueueSVMMemcpy, on_copy_shared>(),
    intercepting<c::EnqueueMemcpyINTEL, on_copy_shared>(),
    intercepting<c::EnqueueSVMMemFill, on_fill_shared>(),
    intercepting<c::EnqueueMemFillINTEL, on_fill_shared>(),
    intercepting<c::EnqueueMapBuffer, on_map_buffer>(),
    intercepting<c::EnqueueMapImage, on_map_image>(),
    intercepting<c::EnqueueSVMMap, on_map_shared>(),
    intercepting<c::EnqueueUnmapMemObject, on_unmap>(),
    intercepting<c::EnqueueSVMUnmap, on_unmap_shared>(),

    intercepting<c::EnqueueMarkerWithWaitList, &on_marker<false>>(),
    intercepting<c::EnqueueBarrierWithWaitList, &on_marker<true>>(),
    intercepting<c::EnqueueMigrateMemObjects, on_migrate, Handled::always>(),
    ordering<c::EnqueueSVMMigrateMem, cl_uint, const void**, const Size*, cl_ulong>(),
    ordering_old<c::EnqueueMarker, cl_event*>(),
    ordering_old<c::EnqueueWaitForEvents, cl_uint, Events>(),
    ordering_old<c::EnqueueBarrier>(),
    intercepting<c::Finish, on_finish>(),
    intercepting<c::WaitForEvents, on_wait_for_events>(),
    intercepting<c::SetUserEventStatus, on_end_user_event>(),
    intercepting<c::SetEventCallback, on_set_event_callback>(),
    intercepting<c::RetainEvent, on_retain_event, Handled::while_checking>(),
    intercepting<c::ReleaseEvent, on_release_event, Handled::while_checking>(),
};

CLEF_COLD const Interception* find_interception(std::string_view function) noexcept {
    for (const Interception& interception : interceptions) {
        if (interception.function == function) {
            return &interception;
        }
    }
    return nullptr;
}

CLEF_COLD void* intercept(const char* function, void* address) noexcept {
    const Interception* const interception = find_interception(function);
    address = mended(function, address);
    return interception ? interception->stand_in_for(address) : address;
}

/// Makes this shared library look its functions up anew. Any other finds the stand-ins of those it has yet to call.
CLEF_COLD void forget_addresses() noexcept {
    for (const Interception& interception : interceptions) {
        if (interception.entry) {
            interception.entry->exported = nullptr;
            interception.entry->unchecked = nullptr;
        }
    }
}

} // namespace clef::detail::sanitizing
