#pragma once

#include <clef/detail/commands/long_fill.hpp>
#include <clef/detail/process/hooks.hpp>
#include <clef/impl/commands/spare_queue.hpp>
#include <clef/impl/memory/host_zeros.hpp>
#include <clef/properties.hpp>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <string_view>
#include <thread>

namespace clef::detail {

CLEF_COLD bool has_importing_key(const cl_ulong* properties) noexcept {
    // Keys are told by their C names, since an earlier registry may lack cl_khr_external_memory and its enumerators.
    for (const cl_ulong* word = properties; *word != 0; ++word) {
        const char* const name = find_name(value_names(MemPropertiesKey{}), static_cast<long long>(*word++));
        if (name == nullptr || std::string_view{name}.starts_with("CL_EXTERNAL_MEMORY_HANDLE_")) {
            return true;
        }
        while (std::string_view{name}.ends_with("_DEVICE_HANDLE_LIST_KHR") && *word != 0) {
            ++word;
        }
    }
    return false;
}

CLEF_INLINE cl_device_id device_for_zeroing(Attempt& attempt, cl_context context) noexcept {
    const bool can_fill = !is_in_callback() && offers<c::EnqueueFillBuffer>(attempt, context) &&
                          ask<ContextInfo::num_devices>(attempt, context) == 1;
    return can_fill ? first_device(attempt, context) : nullptr;
}

CLEF_INLINE bool is_out_of_memory(ErrorCode code) noexcept {
    return code == ErrorCode::mem_object_allocation_failure || code == ErrorCode::out_of_resources ||
           code == ErrorCode::out_of_host_memory;
}

/// Gives the driver's thread a moment to drop the reference of a fill that has ended. The object's release is then its
/// end, as it would be without the fill.
CLEF_INLINE void await_sole_reference(Attempt& attempt, cl_mem memory) noexcept {
    if (attempt.failed() || !has_quirk(Quirk::commands_hold_references, memory)) {
        return;
    }
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{20};
    while (ask<MemInfo::reference_count>(attempt, memory) > 1 && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::yield();
    }
}

/// Calls `fill(offset, size)` for parts of the bytes that no driver cuts short.
template <class Fill>
void for_each_fill(std::size_t bytes, const Fill& fill) noexcept {
    for (std::size_t done = 0; done < bytes; done += fill_reach) {
        fill(done, bytes - done < fill_reach ? bytes - done : fill_reach);
    }
}

CLEF_INLINE void zero_buffer(Attempt& attempt, cl_context context, cl_device_id device, cl_mem buffer,
                             std::size_t bytes) noexcept {
    SpareQueue queue{attempt, context, device};
    for_each_fill(bytes, [&](std::size_t offset, std::size_t size) {
        if (offset > 0 && has_quirk(Quirk::short_fill_reach, buffer)) {
            queue.run<c::EnqueueCopyBuffer>(attempt, queue.raw(), buffer, buffer, 0U, offset, size);
        } else {
            queue.run<c::EnqueueFillBuffer>(attempt, queue.raw(), buffer, zero_pattern, zero_pattern_size(size), offset,
                                            size);
        }
    });
    await_sole_reference(attempt, buffer);
    attempt.explain("filling ", bytes, " new bytes with zeros");
}

/// Copies a buffer of zeros to each part of a box: to several whole slices at a time, or else to several rows.
CLEF_COLD void zero_by_copying(Attempt& attempt, cl_context context, SpareQueue& queue, const ImageBox& box) noexcept {
    constexpr std::size_t largest_source = std::size_t{16} << 20;
    const auto [width, height, depth] = box.extent;
    const std::size_t row_bytes = width * ask<ImageInfo::element_size>(attempt, box.image);
    if (attempt.failed()) {
        return;
    }
    const std::size_t rows_that_fit = std::max<std::size_t>(largest_source / row_bytes, 1);
    const std::size_t rows = (std::min)(rows_that_fit, height);
    const std::size_t slices = std::clamp<std::size_t>(rows_that_fit / height, 1, depth);
    const std::size_t bytes = row_bytes * rows * slices;
    const Handle<cl_mem> zeros{Adopt{}, create_buffer(attempt, context, MemFlags::read_write, bytes, 1, nullptr)};
    queue.run<c::EnqueueFillBuffer>(attempt, queue.raw(), zeros.raw(), zero_pattern, zero_pattern_size(bytes), 0U,
                                    bytes);
    for (std::size_t z = 0; z < depth; z += slices) {
        for (std::size_t y = 0; y < height; y += rows) {
            const std::size_t origin[] = {box.origin[0], box.origin[1] + y, box.origin[2] + z, box.origin[3]};
            const std::size_t extent[] = {width, (std::min)(rows, height - y), (std::min)(slices, depth - z)};
            queue.run<c::EnqueueCopyBufferToImage>(attempt, queue.raw(), zeros.raw(), box.image, 0U, origin, extent);
        }
    }
}

CLEF_INLINE void zero_image(Attempt& attempt, cl_context context, cl_device_id device, const ImageBox& box) noexcept {
    SpareQueue queue{attempt, context, device};
    // A small volume is filled in less time than a buffer takes to make.
    const bool is_large_volume =
        box.type == MemObjectType::image3d && box.extent[0] * box.extent[1] * box.extent[2] > 32768;
    if (is_large_volume && has_quirk(Quirk::slow_volume_fill, box.image)) {
        zero_by_copying(attempt, context, queue, box);
    } else {
        queue.run<c::EnqueueFillImage>(attempt, queue.raw(), box.image, zero_pattern, box.origin, box.extent);
    }
    await_sole_reference(attempt, box.image);
}

CLEF_INLINE void zero_svm(Attempt& attempt, cl_command_queue owner, SvmMemFlags flags, void* memory,
                          std::size_t bytes) noexcept {
    if (attempt.failed()) {
        return;
    }
    if (has(flags, SvmMemFlags::svm_fine_grain_buffer)) {
        std::memset(memory, 0, bytes);
        return;
    }
    if (is_in_callback()) {
        // A callback must not wait, so here the fill goes before the later commands of the memory's own queue.
        for_each_fill(bytes, [&](std::size_t offset, std::size_t size) {
            call<c::EnqueueSVMMemFill>(attempt, owner, static_cast<char*>(memory) + offset, zero_pattern,
                                       zero_pattern_size(size), size, 0U, nullptr, nullptr);
        });
        call<c::EnqueueBarrierWithWaitList>(attempt, owner, 0U, nullptr, nullptr);
        return;
    }
    SpareQueue queue{attempt, ask<CommandQueueInfo::context>(attempt, owner),
                     ask<CommandQueueInfo::device>(attempt, owner)};
    for_each_fill(bytes, [&](std::size_t offset, std::size_t size) {
        queue.run<c::EnqueueSVMMemFill>(attempt, queue.raw(), static_cast<char*>(memory) + offset, zero_pattern,
                                        zero_pattern_size(size), size);
    });
}

CLEF_INLINE cl_mem create_zeroed_buffer(Attempt& attempt, cl_context context, MemFlags flags, std::size_t count,
                                        std::size_t element_size, const cl_ulong* properties) noexcept {
    // This also lets the driver refuse the request before any zeros are allocated for it.
    Handle<cl_mem> buffer{Adopt{}, create_buffer(attempt, context, flags, count, element_size, nullptr, properties)};
    if (attempt.failed() || count == 0 || may_import_memory(properties)) {
        return Access::disown(buffer);
    }
    const std::size_t bytes = count * element_size;
    if (cl_device_id device = device_for_zeroing(attempt, context)) {
        zero_buffer(attempt, context, device, buffer.raw(), bytes);
        if (!attempt.failed()) {
            return Access::disown(buffer);
        }
    }
    if (is_out_of_memory(attempt.code())) {
        return nullptr;
    }
    attempt.forget_failure();
    buffer = {};
    const HostZeros zeros{attempt, bytes};
    return create_buffer(attempt, context, flags | MemFlags::copy_host_ptr, count, element_size, zeros.data(),
                         properties);
}

} // namespace clef::detail
