#pragma once

#include <clef/detail/arguments/kernel_state.hpp>

namespace clef {
namespace detail {

CLEF_COLD void check_built_for(const char* action, cl_kernel kernel, cl_device_id device) {
    if (Attempt attempt; is_unbuilt_for(attempt, ask<KernelInfo::program>(attempt, kernel), device)) {
        fail(action, ErrorCode::invalid_device, "the kernel's program isn't built for ",
             ask<DeviceInfo::name>(attempt, device));
    }
}

/// The handle of a device that a kernel can be asked about. Throws for any other.
CLEF_INLINE cl_device_id device_to_ask(const char* action, cl_kernel kernel, const Device& device) {
    if (has_quirk(Quirk::kernel_query_needs_code, non_empty(action, device.raw()))) [[unlikely]] {
        check_built_for(action, kernel, device.raw());
    }
    return device.raw();
}

} // namespace detail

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
    cloned.traits = state.traits;
    if (copies_arguments) {
        cloned.is_exposed = state.is_exposed.load();
        cloned.context = state.context;
        cloned.parameters = state.parameters;
    }
    return clone;
}

CLEF_INLINE KernelArgInfoView Kernel::arg_info(cl_uint index) const {
    return KernelArgInfoView{KernelOwner::raw(), index};
}

CLEF_INLINE KernelWorkGroupInfoView Kernel::work_group_info(const Device& device) const {
    return KernelWorkGroupInfoView{KernelOwner::raw(),
                                   detail::device_to_ask("clef::Kernel::work_group_info", KernelOwner::raw(), device)};
}

CLEF_INLINE KernelSubGroupInfoView Kernel::sub_group_info(const Device& device) const {
    return KernelSubGroupInfoView{KernelOwner::raw(),
                                  detail::device_to_ask("clef::Kernel::sub_group_info", KernelOwner::raw(), device)};
}

} // namespace clef
