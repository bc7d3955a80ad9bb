#pragma once

#include <clef/detail/arguments/set_arguments.hpp>
#include <clef/detail/types/count.hpp>
#include <clef/detail/types/host_range.hpp>
#include <clef/device.hpp>
#include <clef/views.hpp>

#include <string_view>
#include <type_traits>
#include <utility>

namespace clef {
namespace detail {

/// Whether an argument that was forwarded as T can still serve a later launch.
template <class T>
inline constexpr bool outlasts_call = std::is_lvalue_reference_v<T> || Argument<std::remove_cvref_t<T>>::is_copied;

} // namespace detail

/// A kernel function and its arguments; Program::kernel makes one. It has a getter for each KernelInfo.
///
/// It is move-only, since a launch changes those arguments. Threads that launch one kernel take turns; clone() spares
/// them that, and gives each its own arguments for set_arg().
class Kernel : public detail::KernelInfoGetters<detail::Object<Kernel, detail::KernelOwner, KernelInfo>> {
public:
    using KernelInfoGetters::KernelInfoGetters;

    /// An empty kernel, to be assigned to later.
    Kernel() noexcept = default;

    Kernel(const Kernel&) = delete; // Its arguments are shared state: pass a reference, or use clone().
    Kernel(const Program&, std::string_view) = delete; // Use program.kernel(name).
    Kernel(Kernel&&) noexcept = default;
    Kernel& operator=(Kernel&&) noexcept = default;

    /// The C handle, which this object still owns. It is null if the object is empty. Since arguments can be set
    /// through it, launches no longer check that those given to set_arg() are alive.
    [[nodiscard]] cl_kernel raw() const noexcept { // NOLINT(bugprone-derived-method-shadowing-base-method)
        return expose();
    }

    /// Sets one argument, for launches that pass none. A buffer or image must stay alive until then, or the launch
    /// throws. Throws Error if the argument doesn't fit its parameter.
    template <class T>
    void set_arg(detail::Count index, T&& argument) {
        static_assert(detail::outlasts_call<T>,
                      "a temporary buffer would be gone before the launch; keep it in a variable");
        detail::set_argument(detail::Access::state(*this), index, detail::argument_types<std::remove_cvref_t<T>>[0],
                             detail::value_of(argument));
    }

    /// Sets every argument in order, as set_arg() does.
    template <class First, class... Rest>
    void set_args(First&& first, Rest&&... rest) {
        static_assert(detail::outlasts_call<First> && (detail::outlasts_call<Rest> && ...),
                      "a temporary buffer would be gone before the launch; keep it in a variable");
        detail::set_arguments(detail::Access::state(*this),
                              detail::argument_types<std::remove_cvref_t<First>, std::remove_cvref_t<Rest>...>,
                              {detail::value_of(first), detail::value_of(rest)...});
    }

    /// A kernel of its own, for another thread. From OpenCL 2.1 on it starts with this one's arguments.
    [[nodiscard]] Kernel clone() const;

    /// Tells the driver more about the kernel, as a `bool`, a number, or a range of pointers. For example,
    /// `set_exec_info(KernelExecInfo::svm_ptrs, pointers)` names the shared memory that the kernel reaches through
    /// other memory. Throws Error before OpenCL 2.0.
    template <class Value>
    void set_exec_info(KernelExecInfo what, const Value& value) {
        using Command = detail::c::SetKernelExecInfo;
        if constexpr (detail::HostRange<const Value>) {
            detail::call_or_throw<Command>(KernelOwner::raw(), detail::to_c(what),
                                           std::size(value) * sizeof *std::data(value), std::data(value));
        } else {
            static_assert(std::is_scalar_v<Value>, "exec info is a bool, a number, a pointer or a range of them");
            const std::conditional_t<std::is_same_v<Value, bool>, cl_uint, Value> stored = value;
            detail::call_or_throw<Command>(KernelOwner::raw(), detail::to_c(what), sizeof stored, &stored);
        }
    }

    /// The queries about one parameter. Throws Error before OpenCL 1.2.
    [[nodiscard]] KernelArgInfoView arg_info(cl_uint index) const;

    /// The queries about the kernel's work-groups on one device.
    [[nodiscard]] KernelWorkGroupInfoView work_group_info(const Device& device) const;

    /// The queries about its sub-groups on one device. Throws Error without OpenCL 2.1 or cl_khr_subgroups.
    [[nodiscard]] KernelSubGroupInfoView sub_group_info(const Device& device) const;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/kernel.hpp>
#endif
