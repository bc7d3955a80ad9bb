#pragma once

#include <clef/kernel.hpp>

#include <utility>

namespace clef {

/// A kernel whose parameters were checked once. A launch converts its arguments as a function call does.
template <class... Parameters>
class TypedKernel {
public:
    explicit TypedKernel(Kernel kernel) : kernel_(std::move(kernel)) {
        detail::check_types<Parameters...>(detail::Access::state(kernel_));
    }

    /// The kernel itself, for its queries.
    [[nodiscard]] const Kernel& untyped() const noexcept { return kernel_; }

private:
    Kernel kernel_;
};

} // namespace clef
