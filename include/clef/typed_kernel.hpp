#pragma once

#include <clef/kernel.hpp>

#include <utility>

namespace clef {
namespace detail {

/// What a launch converts its argument for a parameter to.
template <class Parameter>
using Passed = std::conditional_t<std::is_same_v<Parameter, cl_half>, ShortOrHalf, Parameter>;

// What is wrong with the arguments of a launch. The compiler shows one of these as it refuses that launch.

template <std::size_t Index, class Wanted, class Given>
struct WrongArgument {};
template <std::size_t Wanted, std::size_t Given>
struct WrongNumberOfArguments {};

/// The types of a kernel's parameters, or of a launch's arguments.
template <class... Types>
struct TypeList {};

template <class What>
struct Mistake {
    using Type = What;
};

/// Its `Type` is the first mistake among the arguments from `Index` on. It has none if they all convert.
template <std::size_t Index, class Parameters, class Arguments>
struct FirstMistake {};

template <std::size_t Index, class... Parameters, class... Arguments>
    requires(sizeof...(Parameters) != sizeof...(Arguments))
struct FirstMistake<Index, TypeList<Parameters...>, TypeList<Arguments...>> {
    using Type = WrongNumberOfArguments<sizeof...(Parameters), sizeof...(Arguments)>;
};

template <std::size_t Index, class Wanted, class... Parameters, class Given, class... Arguments>
    requires(sizeof...(Parameters) == sizeof...(Arguments))
struct FirstMistake<Index, TypeList<Wanted, Parameters...>, TypeList<Given, Arguments...>>
    : std::conditional_t<std::is_convertible_v<Given, const Wanted&>,
                         FirstMistake<Index + 1, TypeList<Parameters...>, TypeList<Arguments...>>,
                         Mistake<WrongArgument<Index, Wanted, std::remove_cvref_t<Given>>>> {};

/// The first mistake among a launch's arguments. There is no such type if they all convert.
template <class Parameters, class... Arguments>
using MistakeIn = typename FirstMistake<0, Parameters, TypeList<Arguments...>>::Type;

} // namespace detail

/// A kernel whose parameters were checked once. A launch converts its arguments as a function call does. It has a
/// getter for each KernelInfo.
template <class... Parameters>
class TypedKernel
    : public detail::KernelInfoGetters<detail::Queries<TypedKernel<Parameters...>, detail::NoBase, KernelInfo>> {
public:
    /// The type of the C handle.
    using Raw = cl_kernel;

    /// An empty kernel, to be assigned to later.
    TypedKernel() noexcept = default;

    /// Checks the kernel's parameters against the C++ types. Throws Error if one doesn't fit.
    explicit TypedKernel(Kernel kernel) : kernel_(std::move(kernel)) {
        detail::check_types<detail::Passed<Parameters>...>(detail::Access::state(kernel_));
    }

    /// Checks only what needs no second build of the program: typedefs and structs pass.
    TypedKernel(detail::Trusted /*tag*/, Kernel kernel) : kernel_(std::move(kernel)) {
        detail::set_trusted(detail::Access::state(kernel_), true);
        detail::check_types<detail::Passed<Parameters>...>(detail::Access::state(kernel_));
    }

    /// Whether it is not empty.
    explicit operator bool() const noexcept { return static_cast<bool>(kernel_); }

    /// The C handle, which this object still owns. It is null if the object is empty.
    [[nodiscard]] cl_kernel raw() const noexcept { return kernel_.raw(); }

    /// A kernel of its own, for another thread.
    [[nodiscard]] TypedKernel clone() const { return TypedKernel{kernel_.clone()}; }

    /// The queries about one parameter. Throws Error before OpenCL 1.2.
    [[nodiscard]] KernelArgInfoView arg_info(cl_uint index) const { return kernel_.arg_info(index); }

    /// The queries about the kernel's work-groups on one device.
    [[nodiscard]] KernelWorkGroupInfoView work_group_info(const Device& device) const {
        return kernel_.work_group_info(device);
    }

    /// The queries about its sub-groups on one device. Throws Error without OpenCL 2.1 or cl_khr_subgroups.
    [[nodiscard]] KernelSubGroupInfoView sub_group_info(const Device& device) const {
        return kernel_.sub_group_info(device);
    }

    /// The kernel itself, for its exec info and for functions that take a Kernel.
    [[nodiscard]] const Kernel& untyped() const noexcept { return kernel_; }
    [[nodiscard]] Kernel& untyped() noexcept { return kernel_; }

private:
    friend detail::Access;

    [[nodiscard]] cl_kernel unexposed() const noexcept { return detail::Access::handle(kernel_); }

    Kernel kernel_;
};

} // namespace clef
