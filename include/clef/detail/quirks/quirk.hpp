// What drivers do wrong, or do in a way of their own. Code asks for a quirk with has_quirk(), never for a vendor:
// impl/quirks/table.hpp says which drivers have each, and docs/drivers.md what a user sees of it.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

enum class Quirk {
    // Threads and lifetimes

    /// Two threads must not call the driver at once. It holds no lock in a callback.
    not_thread_safe,
    /// Every call uses thread-local state, so a call from a static object's destructor corrupts the heap.
    unusable_after_thread_end,
    /// A sub-device that the program has released is freed or refused, though a queue still has it.
    frees_sub_device_of_queue,
    /// A context that the program has released is refused, though a queue still has it.
    refuses_released_context,
    /// A buffer that the program has released is refused, though its sub-buffers or images live.
    refuses_released_parent,
    /// A queued command counts among a memory object's references.
    commands_hold_references,
    /// A memory object's destructor callback comes before its release has ended, and reusing its parent then crashes.
    destructor_callback_before_release,
    /// Queueing a command on a buffer walks its sub-buffers without a lock, and crashes if one is freed meanwhile.
    sub_buffer_races_with_parent,
    /// A context of sub-devices lists the devices that they were divided from.
    context_lists_parents,

    // Events and order

    /// An event's callback is never called if its command fails, or for a status that the event skips.
    no_callback_for_failed_command,
    /// A callback that is set on an event that has ended is never called.
    no_callback_for_ended_event,
    /// A callback is told of success though its command failed.
    callback_hides_failure,
    /// Asking an event for its status, or waiting for it, deadlocks inside that event's callback.
    status_deadlocks_in_callback,
    /// An event gives times though its queue has no profiling.
    times_without_profiling,
    /// Older releases have no clock, and give every command the times 0, 1, 2 and 3.
    makes_up_times,
    /// A command that is queued behind an event that has already failed runs, or never ends.
    overlooks_failed_wait_list,
    /// In an out-of-order queue, a marker with a wait list also waits for every earlier command.
    marker_waits_for_all,
    /// In an out-of-order queue, a barrier holds nothing back, and a marker waits only for its list.
    ignores_order_commands,
    /// A failure isn't passed along a queue. It crashes if it reaches a command through two events, and crashes or
    /// hangs in an out-of-order queue.
    mishandles_failure,
    /// A command that has failed has the status of one that has completed.
    calls_failed_command_complete,
    /// A small blocking write that has no event returns before other queues can see its bytes.
    small_write_returns_early,
    /// clFinish and blocking commands wait only for the commands that nobody has flushed yet.
    waits_only_for_unflushed,
    /// A flush runs the queue's commands, so it blocks behind a user event.
    flush_blocks,
    /// A thread that flushes a queue over and over keeps the other threads' calls from ever returning.
    flush_starves_threads,
    /// Waiting for a user event that has failed succeeds.
    wait_overlooks_failed_user_event,
    /// A user event that has completed can be given another status.
    ends_user_event_twice,
    /// When a user event fails, a command behind it whose event nobody holds aborts the process. So may one in
    /// front of it that ends just then.
    aborts_on_failure_without_event,

    // Buffers and images

    /// MemFlags::copy_host_ptr takes several times as long as creating a buffer and writing it.
    slow_copy_host_ptr,
    /// A fill that ends 2^31 patterns or more from a buffer's start hangs, faults or silently leaves some out.
    short_fill_reach,
    /// Filling a 3D image takes many times as long as copying a buffer to it.
    slow_volume_fill,
    /// A kernel can't be made if the optimizer has inlined a function that returns a large struct.
    trips_on_inlined_structs,
    /// An image on a sub-buffer is refused, or has other pixels.
    no_image_on_sub_buffer,
    /// No image can be made on a buffer that wraps host memory.
    no_image_on_wrapped_memory,
    /// A rectangular transfer or copy is refused or misread if its slice pitch is no multiple of its row pitch.
    misreads_slice_pitch,
    /// The same, for a copy between buffers alone.
    copy_misreads_slice_pitch,
    /// A command takes a memory object or an event of another context, and then touches other memory.
    overlooks_other_context,
    /// A buffer or an image of any size and format is accepted, and the process may then hang or abort.
    overlooks_memory_limits,
    /// Buffers and images past the device's limits are accepted. A buffer works as long as the device's memory holds
    /// it.
    understates_memory_limits,
    /// A kernel that is given a sub-buffer gets the start of its parent.
    kernel_ignores_sub_buffer_offset,
    /// A rectangular copy, or one between a buffer and an image, crashes on a sub-buffer or misses its offset.
    copy_mishandles_sub_buffer,
    /// Rectangular transfers, and the transfers and maps of images, take the host's rows to lie without gaps.
    ignores_host_pitches,
    /// A new image takes the host's rows to lie without gaps.
    new_image_ignores_pitches,
    /// A new one-dimensional image array takes the row pitch for the distance between the host's layers.
    ignores_layer_pitch,
    /// An image that wraps host memory takes its layers or slices to follow each other without gaps.
    wrapped_image_ignores_slice_pitch,
    /// A migration may crash if it waits for a user event, and does if it takes a sub-buffer to the host.
    migration_crashes,
    /// Only the first layer of an image array reaches the device.
    loses_image_layers,
    /// Mapping a one-dimensional image array ignores the origin's layer.
    map_ignores_layer,
    /// Commands on a one-dimensional buffer image crash, or count its pixels as bytes.
    mishandles_buffer_image,
    /// An image on a buffer has that buffer's flags for the host, in place of its own.
    image_takes_host_flags_of_buffer,
    /// The destructor callbacks of a one-dimensional buffer image are never called.
    no_callback_for_buffer_image,
    /// Asking for the VA-API surface of an object that has none crashes.
    crashes_without_surface,

    // Programs and kernels

    /// A link with any options loses the argument info, unless they ask for it again.
    link_loses_argument_info,
    /// With argument info, a source that has a kernel without parameters fails to build or to link.
    argument_info_breaks_empty_kernels,
    /// A program's binary type is garbage until its source is built.
    garbage_binary_type,
    /// A parameter whose type is a typedef of sampler_t is taken for a plain value, and the launch crashes or hangs.
    crashes_on_sampler_typedef,
    /// A kernel crashes on memory that is misaligned for its vectors of 16 bytes or more.
    crashes_on_misaligned_vectors,
    /// The report of a kernel's fault takes the line's number from a #line, and quotes that line of the whole text.
    quotes_wrong_line,
    /// Once a parameter has been given shared memory, a buffer or a null pointer for it counts as no argument.
    parameter_stays_shared,
    /// A private array of structs that end in padding is laid out without it, and read wrongly.
    misplaces_padded_elements,
    /// A work-group's private arrays share one stack, and their size isn't reported.
    private_arrays_share_stack,
    /// A build for some of a program's devices reports success for all, and a launch on another crashes.
    build_succeeds_for_other_devices,
    /// A struct that is passed by value must lack the padding at its end.
    struct_argument_lacks_padding,
    /// A word among the build options that is no option is taken for a file, and the compiler crashes.
    crashes_on_stray_option,
    /// A quote inside a build option splits it, and the compiler crashes.
    quotes_only_whole_options,
    /// A word of one letter among the build options, such as the folder in `-I .`, aborts the process.
    aborts_on_short_option,
    /// Once a program's build has failed, every later one fails with the same log.
    repeats_failed_build,
    /// Asking for the names of a built program's kernels crashes if it has none.
    crashes_without_kernel_names,
    /// Making all the kernels of a program that is only compiled, or isn't built, crashes.
    crashes_without_executable,
    /// The compiler ends the process on `long long`, and on a struct that ends in an array of no size.
    exits_on_rare_types,
    /// It loads its Clang into the process's global scope, and its platform's version names that LLVM.
    exports_its_compiler,
    /// It calls the Clang that another driver exports. Its devices' names say which LLVM it needs.
    calls_exported_compiler,
    /// A binary that isn't its own aborts the process. check_binary() knows the format of these versions only.
    aborts_on_foreign_binary,
    /// It reads past the end of a binary that is cut short.
    trusts_lengths_in_binary,
    /// It builds or compiles a program again while that has kernels, and may crash.
    rebuilds_under_kernels,
    /// Any link crashes.
    link_crashes,
    /// A program of built-in kernels crashes or hangs.
    built_in_kernels_crash,
    /// SPIR-V's specialization constants are ignored.
    ignores_specialization_constants,
    /// A kernel's required work-group size reads as zeros, and a launch in other groups silently does nothing.
    hides_required_group_size,
    /// A kernel's attributes are copied out of freed memory.
    garbage_kernel_attributes,
    /// A kernel's local memory counts bytes of the driver's own, so it may exceed the device's and still run.
    local_size_has_overhead,
    /// A work-item whose global ID is 2^31 or more sees another.
    ids_have_31_bits,
    /// A kernel reads its range's offset and size from signed registers of 32 bits.
    range_registers_have_31_bits,
    /// A global size of 2^32 or more is cut to 32 bits.
    ranges_have_32_bits,
    /// A packed struct that is passed by value is misread.
    misreads_packed_arguments,
    /// Asking about a kernel on a device that its program isn't built for crashes.
    kernel_query_needs_code,
    /// A work-item's loops silently end after 65,535 rounds in all.
    limits_loop_rounds,

    // Strengths

    /// A work-group that has started runs to its end, so a later one may wait for it. Kernels may hold inline PTX.
    ends_every_started_group,

    /// The number of quirks.
    count,
};

/// What to call an error code that the registry doesn't have.
constexpr const char* describe_unregistered_code(cl_int code) noexcept {
    return code == -9999 ? "NVIDIA's code for a kernel that has touched memory outside its buffers"
                         : "a code that the registry doesn't have";
}

} // namespace clef::detail
