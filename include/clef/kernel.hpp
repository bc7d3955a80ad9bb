#pragma once

#include <clef/detail/count.hpp>
#include <clef/detail/host_range.hpp>
#include <clef/detail/kernel_state.hpp>
#include <clef/device.hpp>
#include <clef/views.hpp>

#include <string_view>
#include <type_traits>
#include <utility>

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
    Kernel() = delete;              // No object starts out empty. Hold one that comes later in a std::optional.
    Kernel(const Kernel&) = delete; // Its arguments are shared state: pass a reference, or use clone().
    Kernel(const Program&, std::string_view) = delete; // Use program.kernel(name).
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

    /// The same for every argument, in order.
    template <class First, class... Rest>
    void set_args(First&& first, Rest&&... rest) {
        detail::check_types<std::remove_cvref_t<First>, std::remove_cvref_t<Rest>...>(*state_);
        std::size_t index = 0;
        set_arg(index, std::forward<First>(first));
        (set_arg(++index, std::forward<Rest>(rest)), ...);
    }

    /// A kernel of its own, for another thread. From OpenCL 2.1 on it starts with this one's arguments.
    template <class = void>
    [[nodiscard]] Kernel clone() const {
        Kernel copy{detail::Adopt{}, detail::clone_kernel(raw())};
        detail::keep_program(*copy.state_, state_->program);
        return copy;
    }

    /// Takes a `bool`, a number, or a range of pointers: `set_exec_info(KernelExecInfo::svm_ptrs, pointers)` names the
    /// shared memory that the kernel reaches through other memory.
    template <class Value>
    void set_exec_info(KernelExecInfo what, const Value& value) {
        using Command = detail::c::SetKernelExecInfo;
        if constexpr (detail::HostRange<const Value>) {
            detail::run_if_offered<Command>(raw(), detail::to_c(what), std::size(value) * sizeof *std::data(value),
                                            std::data(value));
        } else {
            static_assert(std::is_scalar_v<Value>, "exec info is a bool, a number, a pointer or a range of them");
            const std::conditional_t<std::is_same_v<Value, bool>, cl_uint, Value> stored = value;
            detail::run_if_offered<Command>(raw(), detail::to_c(what), sizeof stored, &stored);
        }
    }

    template <class = void>
    [[nodiscard]] KernelArgInfoView arg_info(cl_uint index) const {
        detail::require<detail::c::GetKernelArgInfo>(raw());
        return KernelArgInfoView{raw(), index};
    }

    template <class = void>
    [[nodiscard]] KernelWorkGroupInfoView work_group_info(const Device& device) const {
        return KernelWorkGroupInfoView{raw(), device.raw()};
    }

    template <class = void>
    [[nodiscard]] KernelSubGroupInfoView sub_group_info(const Device& device) const {
        return KernelSubGroupInfoView{raw(), device.raw()};
    }

private:
    friend detail::Access;

    detail::KernelState* state_;
};

} // namespace clef
