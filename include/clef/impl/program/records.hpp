#pragma once

namespace clef::detail {

CLEF_COLD bool has_executable(Attempt& attempt, cl_program program) {
    // OpenCL 1.2 brought this function, and the queries of a binary's type and of the kernels' names.
    if (!offers<c::GetKernelArgInfo>(attempt, program)) {
        return false;
    }
    for (cl_device_id device : ask<ProgramInfo::devices>(attempt, program)) {
        if (ask<ProgramBuildInfo::status>(attempt, program, device) == BuildStatus::success &&
            ask<ProgramBuildInfo::binary_type>(attempt, program, device) == ProgramBinaryType::executable) {
            return true;
        }
    }
    return false;
}

CLEF_COLD std::size_t fingerprint_of(Attempt& attempt, cl_program program) {
    std::string facts = ask<ProgramInfo::source>(attempt, program);
    for (cl_device_id device : ask<ProgramInfo::devices>(attempt, program)) {
        facts += concat('\n', reinterpret_cast<std::uintptr_t>(device), ' ',
                        ask<ProgramBuildInfo::options>(attempt, program, device));
    }
    // Some drivers crash if any other program is asked for its kernels.
    if (has_executable(attempt, program)) {
        facts += ask<ProgramInfo::kernel_names>(attempt, program);
    }
    return attempt.failed() ? 0 : std::hash<std::string>{}(facts);
}

CLEF_COLD cl_program forget_record(cl_program program) noexcept {
    auto& table = process_wide<ProgramRecords>();
    const std::scoped_lock lock{table.mutex};
    table.records.erase(program);
    return program;
}

CLEF_COLD void count_kernel(cl_program program) {
    auto& table = process_wide<ProgramRecords>();
    const std::scoped_lock lock{table.mutex};
    ++table.kernel_counts[program];
}

CLEF_COLD void uncount_kernel(cl_program program) noexcept {
    auto& table = process_wide<ProgramRecords>();
    const std::scoped_lock lock{table.mutex};
    if (const auto found = table.kernel_counts.find(program);
        found != table.kernel_counts.end() && --found->second == 0) {
        table.kernel_counts.erase(found);
    }
}

CLEF_COLD bool has_counted_kernels(cl_program program) noexcept {
    auto& table = process_wide<ProgramRecords>();
    const std::scoped_lock lock{table.mutex};
    return table.kernel_counts.contains(program);
}

CLEF_COLD cl_device_id root_of(cl_device_id device) noexcept {
    Attempt attempt;
    while (cl_device_id parent = ask<DeviceInfo::parent_device>(attempt, device)) {
        device = parent;
    }
    return device;
}

CLEF_COLD bool is_from_binary(Attempt& attempt, cl_program program) {
    Attempt own;
    const bool has_source = !ask<ProgramInfo::source>(own, program).empty();
    bool is_binary = false;
    for (cl_device_id device : ask<ProgramInfo::devices>(own, program)) {
        const bool has_code = ask<ProgramBuildInfo::binary_type>(own, program, device) != ProgramBinaryType::none;
        const bool is_new = ask<ProgramBuildInfo::status>(own, program, device) == BuildStatus::none;
        is_binary =
            is_binary || (has_code && (!has_source || (is_new && !has_quirk(Quirk::garbage_binary_type, device))));
    }
    is_binary = is_binary || (has_source && recorded(own, program, &ProgramRecord::is_from_binary));
    if (is_exhausted(own)) {
        attempt.inherit(own);
    }
    return is_binary;
}

CLEF_COLD bool is_unbuilt_for(Attempt& attempt, cl_program program, cl_device_id device) {
    cl_device_id root = root_of(device);
    const std::vector<cl_device_id> targets = recorded(attempt, program, &ProgramRecord::built_for);
    bool is_target = targets.empty();
    for (cl_device_id target : targets) {
        is_target = is_target || target == root;
    }
    bool is_listed = false;
    for (cl_device_id each : ask<ProgramInfo::devices>(attempt, program)) {
        if (root_of(each) == root) {
            if (is_target && ask<ProgramBuildInfo::status>(attempt, program, each) == BuildStatus::success) {
                return false;
            }
            is_listed = true;
        }
    }
    // Some drivers list only the devices of the last build, and keep the code of earlier ones.
    return !attempt.failed() && (is_listed || has_quirk(Quirk::build_succeeds_for_other_devices, program));
}

CLEF_COLD KernelTraits traits_of(cl_program program, std::string_view kernel) {
    for (const NamedTraits& named : recorded(program, &ProgramRecord::traits)) {
        if (named.kernel == kernel) {
            return named.traits;
        }
    }
    return {};
}

CLEF_COLD std::vector<std::string> kernel_names_of(Attempt& attempt, cl_program program) {
    // OpenCL 1.2 brought both this function and the query.
    const std::string all =
        offers<c::GetKernelArgInfo>(attempt, program) ? ask<ProgramInfo::kernel_names>(attempt, program) : "";
    std::vector<std::string> names;
    for (std::size_t start = 0; (start = all.find_first_not_of(';', start)) != std::string::npos;) {
        names.push_back(all.substr(start, all.find(';', start) - start));
        start += names.back().size();
    }
    return names;
}

} // namespace clef::detail
