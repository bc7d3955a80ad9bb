// Which drivers have which quirk.
#pragma once

#include <clef/detail/quirks/quirk.hpp>
#include <clef/version.hpp>

#include <string_view>

namespace clef::detail {

/// How a driver is recognised.
struct Driver {
    /// Its name in messages.
    std::string_view name;
    /// How its platform's name starts.
    std::string_view platform;
    /// A part of its devices' name or version, if the platform has other drivers' devices too.
    std::string_view device{};
    /// What stands before its own version in its platform's, if a row needs that.
    std::string_view version_label{};
};

namespace drivers {

inline constexpr Driver pocl_remote{"PoCL-Remote", "Portable Computing Language", "pocl-remote"};
inline constexpr Driver pocl{"PoCL", "Portable Computing Language", {}, "PoCL "};
inline constexpr Driver llvmpipe{"rusticl on llvmpipe", "rusticl", "llvmpipe"};
inline constexpr Driver rusticl{"rusticl", "rusticl"};
inline constexpr Driver oclgrind{"Oclgrind", "Oclgrind"};
inline constexpr Driver nvidia{"NVIDIA's driver", "NVIDIA CUDA"};
inline constexpr Driver intel_cpu{"Intel's CPU runtime", "Intel(R)", "(Build "};
inline constexpr Driver intel_gpu{"Intel's GPU runtime", "Intel(R)", " NEO"};
inline constexpr Driver intel{"Intel's runtime", "Intel(R)"};

/// A device goes by the name of the first that matches it, and has the quirks of all that do.
inline constexpr const Driver* all[] = {&pocl_remote, &pocl,      &llvmpipe,  &rusticl, &oclgrind,
                                        &nvidia,      &intel_cpu, &intel_gpu, &intel};

} // namespace drivers

/// One quirk of one driver. The versions are those of DeviceInfo::driver_version, to two numbers.
struct QuirkRow {
    const Driver& driver;
    Quirk quirk;
    /// The first version that is known to be free of it, if there is one.
    Version fixed_in{};
    /// The first version that has it, if older ones are known not to. It is read from the platform's version.
    Version since{};
};

inline constexpr QuirkRow quirk_table[] = {
    {drivers::pocl, Quirk::frees_sub_device_of_queue},
    {drivers::pocl, Quirk::commands_hold_references},
    {drivers::pocl, Quirk::no_callback_for_failed_command},
    {drivers::pocl, Quirk::callback_hides_failure},
    {drivers::pocl, Quirk::overlooks_failed_wait_list},
    {drivers::pocl, Quirk::aborts_on_failure_without_event},
    {drivers::pocl, Quirk::marker_waits_for_all},
    {drivers::pocl, Quirk::no_image_on_sub_buffer},
    {drivers::pocl, Quirk::exports_its_compiler},
    {drivers::pocl, Quirk::build_succeeds_for_other_devices},
    {drivers::pocl, Quirk::misreads_slice_pitch},
    {drivers::pocl, Quirk::copy_mishandles_sub_buffer, {7, 0}},
    {drivers::pocl, Quirk::mishandles_buffer_image, {7, 0}},
    {drivers::pocl, Quirk::no_callback_for_buffer_image, {7, 0}},
    {drivers::pocl, Quirk::ignores_layer_pitch},
    {drivers::pocl, Quirk::link_loses_argument_info},
    {drivers::pocl, Quirk::crashes_on_sampler_typedef},
    {drivers::pocl, Quirk::crashes_on_misaligned_vectors},
    {drivers::pocl, Quirk::private_arrays_share_stack},
    {drivers::pocl, Quirk::context_lists_parents},
    {drivers::pocl, Quirk::trusts_lengths_in_binary},
    {drivers::pocl, Quirk::sub_buffer_races_with_parent, {}, {7, 0}},
    {drivers::pocl, Quirk::image_takes_host_flags_of_buffer, {}, {7, 0}},

    {drivers::pocl_remote, Quirk::kernel_ignores_sub_buffer_offset},
    {drivers::pocl_remote, Quirk::ignores_host_pitches},
    {drivers::pocl_remote, Quirk::new_image_ignores_pitches},
    {drivers::pocl_remote, Quirk::loses_image_layers},

    {drivers::rusticl, Quirk::commands_hold_references},
    {drivers::rusticl, Quirk::no_callback_for_failed_command},
    {drivers::rusticl, Quirk::status_deadlocks_in_callback},
    {drivers::rusticl, Quirk::misplaces_padded_elements},
    {drivers::rusticl, Quirk::waits_only_for_unflushed},
    {drivers::rusticl, Quirk::no_image_on_sub_buffer},
    {drivers::rusticl, Quirk::crashes_on_stray_option},
    {drivers::rusticl, Quirk::exits_on_rare_types},
    {drivers::rusticl, Quirk::aborts_on_foreign_binary, {23, 0}},
    {drivers::rusticl, Quirk::misreads_packed_arguments},
    {drivers::rusticl, Quirk::ranges_have_32_bits},
    {drivers::rusticl, Quirk::calls_exported_compiler, {23, 0}},
    {drivers::rusticl, Quirk::quotes_only_whole_options},
    {drivers::rusticl, Quirk::aborts_on_short_option},
    {drivers::rusticl, Quirk::struct_argument_lacks_padding},
    {drivers::rusticl, Quirk::no_image_on_wrapped_memory},
    {drivers::rusticl, Quirk::copy_misreads_slice_pitch},
    {drivers::rusticl, Quirk::copy_mishandles_sub_buffer},
    {drivers::rusticl, Quirk::map_ignores_layer},
    {drivers::rusticl, Quirk::mishandles_buffer_image},
    {drivers::rusticl, Quirk::times_without_profiling},
    {drivers::rusticl, Quirk::makes_up_times},
    {drivers::llvmpipe, Quirk::limits_loop_rounds},

    {drivers::oclgrind, Quirk::not_thread_safe},
    {drivers::oclgrind, Quirk::unusable_after_thread_end},
    {drivers::oclgrind, Quirk::commands_hold_references},
    {drivers::oclgrind, Quirk::no_callback_for_ended_event},
    {drivers::oclgrind, Quirk::rebuilds_under_kernels},
    {drivers::oclgrind, Quirk::garbage_kernel_attributes},
    {drivers::oclgrind, Quirk::crashes_on_stray_option},
    {drivers::oclgrind, Quirk::flush_blocks},
    {drivers::oclgrind, Quirk::trips_on_inlined_structs},
    {drivers::oclgrind, Quirk::ignores_order_commands},
    {drivers::oclgrind, Quirk::times_without_profiling},
    {drivers::oclgrind, Quirk::overlooks_other_context},
    {drivers::oclgrind, Quirk::overlooks_memory_limits},
    {drivers::oclgrind, Quirk::new_image_ignores_pitches},
    {drivers::oclgrind, Quirk::quotes_wrong_line},
    {drivers::oclgrind, Quirk::garbage_binary_type},
    {drivers::oclgrind, Quirk::image_takes_host_flags_of_buffer},
    {drivers::oclgrind, Quirk::no_callback_for_buffer_image},

    {drivers::nvidia, Quirk::destructor_callback_before_release},
    {drivers::nvidia, Quirk::callback_hides_failure},
    {drivers::nvidia, Quirk::flush_starves_threads},
    {drivers::nvidia, Quirk::wait_overlooks_failed_user_event},
    {drivers::nvidia, Quirk::ends_every_started_group},
    {drivers::nvidia, Quirk::parameter_stays_shared},
    {drivers::nvidia, Quirk::short_fill_reach},
    {drivers::nvidia, Quirk::slow_volume_fill},
    {drivers::nvidia, Quirk::range_registers_have_31_bits},
    {drivers::nvidia, Quirk::slow_copy_host_ptr},
    {drivers::nvidia, Quirk::local_size_has_overhead},
    {drivers::nvidia, Quirk::misreads_slice_pitch},
    {drivers::nvidia, Quirk::argument_info_breaks_empty_kernels},
    {drivers::nvidia, Quirk::ends_user_event_twice},
    {drivers::nvidia, Quirk::rebuilds_under_kernels},
    {drivers::nvidia, Quirk::crashes_without_kernel_names},
    {drivers::nvidia, Quirk::understates_memory_limits},
    {drivers::nvidia, Quirk::wrapped_image_ignores_slice_pitch},
    {drivers::nvidia, Quirk::migration_crashes},

    {drivers::intel_cpu, Quirk::refuses_released_context},
    {drivers::intel_cpu, Quirk::frees_sub_device_of_queue},
    {drivers::intel_cpu, Quirk::small_write_returns_early},
    {drivers::intel_cpu, Quirk::refuses_released_parent},
    {drivers::intel_cpu, Quirk::mishandles_failure},
    {drivers::intel_cpu, Quirk::calls_failed_command_complete},
    {drivers::intel_cpu, Quirk::overlooks_failed_wait_list},

    {drivers::pocl_remote, Quirk::link_crashes},
    {drivers::pocl_remote, Quirk::built_in_kernels_crash},
    {drivers::pocl_remote, Quirk::hides_required_group_size},
    {drivers::pocl_remote, Quirk::ignores_specialization_constants},

    {drivers::intel_cpu, Quirk::ids_have_31_bits},
    {drivers::intel_cpu, Quirk::repeats_failed_build},
    {drivers::intel_cpu, Quirk::crashes_without_executable},

    {drivers::intel_gpu, Quirk::kernel_query_needs_code},
    {drivers::intel_gpu, Quirk::overlooks_other_context},
    {drivers::intel_gpu, Quirk::crashes_without_surface},
};

} // namespace clef::detail
