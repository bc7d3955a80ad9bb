#pragma once

#include <clef/detail/count.hpp>
#include <clef/detail/kernel_holder.hpp>
#include <clef/device.hpp>
#include <clef/views.hpp>

#include <type_traits>

namespace clef {

/// A kernel function and its arguments. It has a getter for each KernelInfo.
///
/// It is move-only, and for one thread at a time, since a launch changes those arguments.
class Kernel : public detail::KernelInfoGetters<detail::Object<Kernel, KernelInfo, detail::KernelHolder>> {
public:
    using KernelInfoGetters::KernelInfoGetters;

    /// Sets one argument for launches that pass none. An object must stay alive until then.
    template <class T>
    void set_arg(detail::Count index, T&& argument) {
        static_assert(std::is_lvalue_reference_v<T> || detail::Argument<std::remove_cvref_t<T>>::is_copied,
                      "a temporary buffer would be gone before the launch; keep it in a variable");
        detail::Access::holder(*this).check_and_set(to_index(index), argument);
    }

    [[nodiscard]] KernelArgInfoView arg_info(detail::Count index) const {
        detail::require<api::get_kernel_arg_info>(raw()).value();
        return KernelArgInfoView{raw(), to_index(index)};
    }

    [[nodiscard]] KernelWorkGroupInfoView work_group_info(const Device& device) const {
        return KernelWorkGroupInfoView{raw(), device.raw()};
    }

    [[nodiscard]] KernelSubGroupInfoView sub_group_info(const Device& device) const {
        detail::require<api::get_kernel_sub_group_info>(device.raw()).value();
        return KernelSubGroupInfoView{raw(), device.raw()};
    }

private:
    static cl_uint to_index(std::size_t index) noexcept {
        return index < UINT32_MAX ? static_cast<cl_uint>(index) : UINT32_MAX;
    }
};

} // namespace clef
