// A kernel whose parameters `clefgen kernels` read from its source.
#pragma once

#include <clef/detail/kernels/takes.hpp>
#include <clef/nd_range.hpp>
#include <clef/program.hpp>

#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace clef::detail {

/// The base of the class that is generated for each kernel. That one adds `has_required_size`, and `check`, whose
/// static_asserts hold the parameters' names.
template <class... Parameters>
struct KernelSignature {
    /// Whether the argument at `Index` fits its parameter. With too few or too many, that is the one error to report.
    template <std::size_t Index, class... Arguments>
    static constexpr bool fits() noexcept {
        if constexpr (sizeof...(Arguments) == sizeof...(Parameters)) {
            constexpr bool each[] = {Parameters::template fits<Arguments>...};
            return each[Index];
        }
        return true;
    }

    template <class... Arguments>
    static constexpr bool all_fit() noexcept {
        if constexpr (sizeof...(Arguments) == sizeof...(Parameters)) {
            return (Parameters::template fits<Arguments> && ...);
        }
        return false;
    }

    template <class Launch, cl_uint... Index, class... Arguments>
    static auto pass(const Launch& launch, const Kernel& kernel, const NDRange& range,
                     std::integer_sequence<cl_uint, Index...> /*indices*/, const Arguments&... arguments) {
        return launch(kernel, range, Parameters::pass(arguments, kernel, Index)...);
    }
};

/// A kernel's reqd_work_group_size, as the driver built it, so that a build option can tune it.
class RequiredSize {
public:
    RequiredSize() noexcept = default;

    /// It stays unknown if the devices differ in it.
    explicit RequiredSize(cl_kernel kernel);

    /// The range in groups of this size, unless it has its own.
    [[nodiscard]] NDRange apply(NDRange range) const noexcept {
        if (WorkSizes& sizes = Access::sizes(range); !sizes.has_local && sizes_[0] != 0) {
            std::memcpy(sizes.local, sizes_.data(), sizeof sizes.local);
            sizes.has_local = true;
        }
        return range;
    }

private:
    std::array<std::size_t, 3> sizes_{};
};

/// A kernel of a program, or the name of one that an #if has left out of it.
struct OptionalKernel {
    Kernel kernel{};
    const char* absent_name = nullptr;
};

[[noreturn]] void refuse_absent_kernel(const char* name);

/// A member of a generated `Kernels`. A launch with a wrong argument doesn't compile. It has the queries of a
/// TypedKernel.
template <class Signature>
class GeneratedKernel : public TypedKernel<> {
public:
    /// An empty kernel, to be assigned to later.
    GeneratedKernel() noexcept = default;

    /// Takes a kernel whose program has passed the generated checks, or an empty one.
    explicit GeneratedKernel(Kernel kernel) {
        if (kernel) {
            TypedKernel::operator=(TypedKernel{Trusted{}, std::move(kernel)});
            required_ = Signature::has_required_size ? RequiredSize{Access::handle(untyped())} : RequiredSize{};
        }
    }

    explicit GeneratedKernel(OptionalKernel found) : GeneratedKernel(std::move(found.kernel)) {
        absent_name_ = found.absent_name;
    }

    /// A kernel of its own, for another thread.
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the copy keeps its signature.
    [[nodiscard]] GeneratedKernel clone() const {
        return GeneratedKernel{OptionalKernel{absent_name_ ? Kernel{} : untyped().clone(), absent_name_}};
    }

    /// The range, grown to whole work-groups of the kernel's reqd_work_group_size. The kernel must leave out the
    /// work-items that this adds.
    [[nodiscard]] NDRange rounded_up(const NDRange& range) const
        requires Signature::has_required_size
    {
        require_presence();
        return required_.apply(range).rounded_up();
    }

private:
    template <class Completion, class Launch, class Generated, class... Arguments>
    friend Completion launch_generated(const Launch&, const GeneratedKernel<Generated>&, const NDRange&,
                                       const Arguments&...);

    void require_presence() const {
        if (absent_name_) [[unlikely]] {
            refuse_absent_kernel(absent_name_);
        }
    }

    RequiredSize required_;
    const char* absent_name_ = nullptr;
};

/// Converts the arguments, and hands them to `launch(kernel, range, arguments...)`.
template <class Completion, class Launch, class Signature, class... Arguments>
Completion launch_generated(const Launch& launch, const GeneratedKernel<Signature>& kernel, const NDRange& range,
                            const Arguments&... arguments) {
    Signature::template check<Arguments...>();
    kernel.require_presence();
    constexpr std::make_integer_sequence<cl_uint, sizeof...(Arguments)> indices;
    if constexpr (!Signature::template all_fit<Arguments...>()) {
        std::abort(); // `check` has failed the compilation, and this keeps further errors from burying its message.
    } else if constexpr (Signature::has_required_size) {
        return Signature::pass(launch, kernel.untyped(), kernel.required_.apply(range), indices, arguments...);
    } else {
        return Signature::pass(launch, kernel.untyped(), range, indices, arguments...);
    }
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/kernels/generated_kernel.hpp>
#endif
