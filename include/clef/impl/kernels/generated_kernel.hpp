#pragma once

namespace clef::detail {

CLEF_COLD RequiredSize::RequiredSize(cl_kernel kernel) {
    Attempt attempt;
    bool is_first = true;
    for (cl_device_id device : ask<ProgramInfo::devices>(attempt, ask<KernelInfo::program>(attempt, kernel))) {
        const auto sizes = ask<KernelWorkGroupInfo::compile_work_group_size>(attempt, kernel, device);
        if (!is_first && sizes != sizes_) {
            sizes_ = {};
            break;
        }
        sizes_ = sizes;
        is_first = false;
    }
    attempt.throw_if_failed();
}

} // namespace clef::detail
