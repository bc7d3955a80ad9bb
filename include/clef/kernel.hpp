#pragma once

#include <clef/detail/count.hpp>
#include <clef/detail/kernel_state.hpp>
#include <clef/device.hpp>
#include <clef/views.hpp>

#include <type_traits>

namespace clef {

/// A kernel function and its arguments. It has a getter for each KernelInfo.
///
/// It is move-only, and for one thread at a time, since a launch changes those arguments.
class CLEF_EMPTY_BASES Kernel : public detail::FromRaw<Kernel>,
                                public detail::KernelInfoGetters<detail::Queries<Kernel, KernelInfo>> {
public:
    using Raw = cl_kernel;
    static constexpr bool is_bare_handle = false;

    Kernel(detail::Adopt /*tag*/, cl_kernel raw) : state_(detail::new_kernel_state(raw)) {}
    Kernel(Kernel&& other) noexcept : state_(other.state_) { other.state_ = &detail::moved_from_kernel; }
    Kernel& operator=(Kernel&& other) noexcept {
        detail::KernelState* const taken = other.state_;
        other.state_ = &detail::moved_from_kernel;
        detail::delete_kernel_state(state_);
        state_ = taken;
        return *this;
    }
    ~Kernel() { detail::delete_kernel_state(state_); }

    /// The C handle, still owned by this object.
    [[nodiscard]] cl_kernel raw() const noexcept { return state_->raw; }

    /// Sets one argument for launches that pass none. An object must stay alive until then.
    template <class T>
    void set_arg(detail::Count index, T&& argument) {
        using Argument = detail::Argument<std::remove_cvref_t<T>>;
        static_assert(std::is_lvalue_reference_v<T> || Argument::is_copied,
                      "a temporary buffer would be gone before the launch; keep it in a variable");
        detail::check_argument(*state_, index, Argument::type);
        detail::set_argument(*state_, static_cast<cl_uint>(index), argument);
    }

    [[nodiscard]] KernelArgInfoView arg_info(cl_uint index) const {
        detail::require<detail::c::GetKernelArgInfo>(raw());
        return KernelArgInfoView{raw(), index};
    }

    [[nodiscard]] KernelWorkGroupInfoView work_group_info(const Device& device) const {
        return KernelWorkGroupInfoView{raw(), device.raw()};
    }

    [[nodiscard]] KernelSubGroupInfoView sub_group_info(const Device& device) const {
        detail::require<detail::c::GetKernelSubGroupInfo>(device.raw());
        return KernelSubGroupInfoView{raw(), device.raw()};
    }

private:
    friend detail::Access;

    detail::KernelState* state_;
};

} // namespace clef
