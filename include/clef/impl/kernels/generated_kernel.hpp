#pragma once

#include <clef/detail/commands/launch.hpp>
#include <clef/detail/program/records.hpp>

namespace clef::detail {

CLEF_COLD RequiredSize::RequiredSize(cl_kernel kernel) {
    Attempt attempt;
    bool is_first = true;
    cl_program program = ask<KernelInfo::program>(attempt, kernel);
    for (cl_device_id device : ask<ProgramInfo::devices>(attempt, program)) {
        if (is_unbuilt_for(attempt, program, device)) {
            continue;
        }
        const auto sizes = required_group_size(attempt, kernel, device);
        if (!is_first && sizes != sizes_) {
            sizes_ = {};
            break;
        }
        sizes_ = sizes;
        is_first = false;
    }
    attempt.throw_if_failed();
}

CLEF_COLD void refuse_absent_kernel(const char* name) {
    fail("launching a kernel", ErrorCode::invalid_kernel, "an #if has left kernel '", name,
         "' out, on this device or with these build options; it tests false");
}

} // namespace clef::detail
