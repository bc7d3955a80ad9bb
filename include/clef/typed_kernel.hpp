#pragma once

#include <clef/kernel.hpp>

#include <utility>

namespace clef {

/// A kernel whose parameters were checked once. A launch converts its arguments as a function call does.
template <class... Parameters>
class TypedKernel {
public:
    /// Checks the kernel's parameters against the C++ types. Throws Error if one doesn't fit.
    explicit TypedKernel(Kernel kernel) : kernel_(std::move(kernel)) {
        detail::check_types<Parameters...>(detail::Access::state(kernel_));
    }

    /// A kernel of its own, for another thread.
    [[nodiscard]] TypedKernel clone() const { return TypedKernel{kernel_.clone()}; }

    /// The kernel itself, for its queries and its exec info.
    [[nodiscard]] const Kernel& untyped() const noexcept { return kernel_; }
    [[nodiscard]] Kernel& untyped() noexcept { return kernel_; }

private:
    Kernel kernel_;
};

} // namespace clef
