// Allocates shared virtual memory and unified memory with a guard zone at either end.
#pragma once

#include <clef/api/intel_unified_shared_memory.hpp>
#include <clef/impl/sanitizer/guarded_buffers.hpp>

namespace clef::detail::sanitizing {

/// Gives the middle of what `allocate(bytes)` does, and lists it once `describe(allocation)` has filled in the rest.
/// Memory that has no room for guards goes without.
template <class Allocate, class Describe>
void* allocate_guarded(cl_context context, std::size_t size, cl_uint alignment, const Allocate& allocate,
                       const Describe& describe) {
    if (size == 0 || size > SIZE_MAX / 2 || alignment > guard_bytes) {
        return allocate(size);
    }
    View view = new_view(context, {}, size);
    void* memory = allocate(size + 2 * guard_bytes);
    if (memory) {
        add_guards(view, guard_bytes);
    } else if (memory = allocate(size); !memory) {
        return nullptr;
    }
    view.allocation->address = static_cast<char*>(memory);
    describe(*view.allocation);
    char* const contents = view.allocation->address + view.span.begin;
    with_state([&](State& known) { known.shared_memory[contents] = view.allocation; });
    return contents;
}

/// Stops listing the memory at an address, and gives the address that the driver knows it by.
CLEF_COLD void* unlist_shared_memory(void* address) {
    const auto node =
        with_state([&](State& known) { return known.shared_memory.extract(static_cast<char*>(address)); });
    if (!node) {
        return address;
    }
    Allocation& allocation = *node.mapped();
    const std::scoped_lock lock{allocation.free_mutex};
    allocation.is_freed = true;
    return allocation.address;
}

CLEF_COLD void* on_svm_alloc(c::SVMAlloc::Type next, cl_context context, cl_ulong flags, std::size_t size,
                             cl_uint alignment) {
    return allocate_guarded(
        context, size, alignment, [&](std::size_t bytes) { return next(context, flags, bytes, alignment); },
        [&](Allocation& allocation) {
            allocation.needs_no_map = has(static_cast<SvmMemFlags>(flags), SvmMemFlags::svm_fine_grain_buffer);
            allocation.has_atomics = has(static_cast<SvmMemFlags>(flags), SvmMemFlags::svm_atomics);
        });
}

CLEF_COLD void on_svm_free(c::SVMFree::Type next, cl_context context, void* address) {
    next(context, unlist_shared_memory(address));
}

CLEF_COLD void describe_unified(Allocation& allocation, cl_device_id device) {
    Attempt attempt;
    cl_platform_id platform = platform_of(attempt, allocation.context);
    allocation.device = device;
    allocation.needs_no_map = true;
    allocation.copy_unified = reinterpret_cast<c::EnqueueMemcpyINTEL::Type>(
        extension_address(attempt, platform, c::EnqueueMemcpyINTEL::name));
    allocation.fill_unified = reinterpret_cast<c::EnqueueMemFillINTEL::Type>(
        extension_address(attempt, platform, c::EnqueueMemFillINTEL::name));
}

CLEF_COLD void* on_host_usm_alloc(c::HostMemAllocINTEL::Type next, cl_context context, const cl_ulong* properties,
                                  std::size_t size, cl_uint alignment, cl_int* status) {
    return allocate_guarded(
        context, size, alignment,
        [&](std::size_t bytes) { return next(context, properties, bytes, alignment, status); },
        [](Allocation& allocation) { describe_unified(allocation, nullptr); });
}

/// It serves the device's own memory, and that which it shares with the host.
CLEF_COLD void* on_device_usm_alloc(c::DeviceMemAllocINTEL::Type next, cl_context context, cl_device_id device,
                                    const cl_ulong* properties, std::size_t size, cl_uint alignment, cl_int* status) {
    return allocate_guarded(
        context, size, alignment,
        [&](std::size_t bytes) { return next(context, device, properties, bytes, alignment, status); },
        [&](Allocation& allocation) { describe_unified(allocation, device); });
}

CLEF_COLD cl_int on_usm_free(c::MemFreeINTEL::Type next, cl_context context, void* address) {
    return next(context, unlist_shared_memory(address));
}

CLEF_COLD cl_int on_get_usm_info(c::GetMemAllocInfoINTEL::Type next, cl_context context, const void* address,
                                 cl_uint id, std::size_t room, void* value, std::size_t* size) {
    const cl_int status = next(context, address, id, room, value, size);
    if (const auto allocation = status == 0 ? view_at(address).allocation : nullptr) {
        if (id == to_c(MemInfoIntel::base_ptr)) {
            replace_answer(room, value, allocation->address + allocation->contents.begin);
        } else if (id == to_c(MemInfoIntel::size)) {
            replace_answer(room, value, allocation->contents.size());
        }
    }
    return status;
}

} // namespace clef::detail::sanitizing
