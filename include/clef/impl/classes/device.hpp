#pragma once

namespace clef {

CLEF_COLD bool Device::has_extension(std::string_view name) const {
    detail::Attempt attempt;
    return attempt.value(detail::has_word(detail::ask<DeviceInfo::extensions>(attempt, raw()), name));
}

CLEF_COLD bool Device::has_feature(std::string_view name) const {
    constexpr std::string_view prefix = "__opencl_c_";
    name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
    detail::Attempt attempt;
    if (api_version() >= Version{3, 0}) {
        for (const auto& feature : attempt.value(detail::ask<DeviceInfo::opencl_c_features>(attempt, raw()))) {
            if (const std::string_view listed = feature.name.view();
                listed.starts_with(prefix) && listed.substr(prefix.size()) == name) {
                return true;
            }
        }
        return false;
    }
    const bool has_images = attempt.value(detail::ask<DeviceInfo::image_support>(attempt, raw()));
    const bool is_2_0 = language_version() >= Version{2, 0};
    if (name == "images") {
        return has_images;
    }
    if (name == "read_write_images") {
        return has_images && is_2_0;
    }
    if (name == "3d_image_writes") {
        return has_images && has_extension("cl_khr_3d_image_writes");
    }
    if (name == "fp64") {
        return has_extension("cl_khr_fp64");
    }
    if (name == "int64") {
        const std::string profile = attempt.value(detail::ask<DeviceInfo::profile>(attempt, raw()));
        return profile == "FULL_PROFILE" || has_extension("cles_khr_int64");
    }
    if (name == "subgroups") {
        return has_extension("cl_khr_subgroups");
    }
    const char* const required_by_2_0 =
        "atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices device_enqueue "
        "generic_address_space pipes program_scope_global_variables work_group_collective_functions";
    return is_2_0 && detail::has_word(required_by_2_0, name);
}

CLEF_COLD std::vector<std::string> Device::extension_names() const {
    detail::Attempt attempt;
    return detail::split_words<std::string>(attempt.value(detail::ask<DeviceInfo::extensions>(attempt, raw())));
}

CLEF_COLD Version Device::api_version() const {
    detail::Attempt attempt;
    return detail::to_version(detail::parse_version(attempt.value(detail::ask<DeviceInfo::version>(attempt, raw()))));
}

CLEF_COLD Version Device::language_version() const {
    // OpenCL 1.0 has no such query.
    if (api_version() == Version{1, 0}) {
        return {1, 0};
    }
    detail::Attempt attempt;
    const std::string text = attempt.value(detail::ask<DeviceInfo::opencl_c_version>(attempt, raw()));
    return detail::to_version(detail::parse_version(text, "OpenCL C "));
}

CLEF_COLD std::vector<Device> Device::partition(const DevicePartitionProperty& how) const {
    using Command = detail::c::CreateSubDevices;
    detail::Attempt attempt;
    detail::require<Command>(attempt, raw());
    // A driver that can't partition may leave the function null, whatever its version.
    if (detail::ask<DeviceInfo::partition_max_sub_devices>(attempt, raw()) == 0) {
        attempt.refuse(Command::name, ErrorCode::invalid_value, "the device can't be partitioned");
    }
    const auto parts = detail::enumerate<Command, cl_device_id>(attempt, {}, raw(), how.data());
    if (detail::Attempt own; attempt.failed()) {
        attempt.explain("the device has ", detail::ask<DeviceInfo::max_compute_units>(own, raw()),
                        " compute units, for at most ", detail::ask<DeviceInfo::partition_max_sub_devices>(own, raw()),
                        " sub-devices; its partition_properties() are the ways to divide it");
    }
    attempt.throw_if_failed();
    return detail::adopt_all<Device>(parts);
}

CLEF_INLINE Device::Timestamps Device::device_and_host_timer() const {
    Timestamps now{};
    detail::call_or_throw<detail::c::GetDeviceAndHostTimer>(raw(), &now.device, &now.host);
    return now;
}

CLEF_INLINE cl_ulong Device::host_timer() const {
    cl_ulong now = 0;
    detail::call_or_throw<detail::c::GetHostTimer>(raw(), &now);
    return now;
}

} // namespace clef
