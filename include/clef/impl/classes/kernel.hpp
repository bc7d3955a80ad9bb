#pragma once

#include <clef/detail/arguments/kernel_state.hpp>

namespace clef {

CLEF_INLINE Kernel Kernel::clone() const {
    using detail::ask;
    detail::KernelState& state = detail::Access::state(*this);
    const std::scoped_lock lock{state.mutex};
    detail::Attempt attempt;
    cl_kernel own = state.kernel.raw();
    const bool copies_arguments = detail::offers<detail::c::CloneKernel>(attempt, own);
    cl_kernel made = copies_arguments
                         ? detail::clone_kernel(attempt, state)
                         : detail::call<detail::c::CreateKernel>(attempt, ask<KernelInfo::program>(attempt, own),
                                                                 ask<KernelInfo::function_name>(attempt, own).c_str());
    Kernel clone{detail::Adopt{}, attempt.value(made), state.program.raw()};
    detail::KernelState& cloned = detail::Access::state(clone);
    cloned.is_trusted = state.is_trusted;
    if (copies_arguments) {
        cloned.is_exposed = state.is_exposed.load();
        cloned.is_described = state.is_described;
        cloned.parameters = state.parameters;
    }
    return clone;
}

CLEF_INLINE KernelArgInfoView Kernel::arg_info(cl_uint index) const {
    return KernelArgInfoView{KernelOwner::raw(), index};
}

CLEF_INLINE KernelWorkGroupInfoView Kernel::work_group_info(const Device& device) const {
    return KernelWorkGroupInfoView{KernelOwner::raw(),
                                   detail::non_empty("clef::Kernel::work_group_info", device.raw())};
}

CLEF_INLINE KernelSubGroupInfoView Kernel::sub_group_info(const Device& device) const {
    return KernelSubGroupInfoView{KernelOwner::raw(), detail::non_empty("clef::Kernel::sub_group_info", device.raw())};
}

} // namespace clef
