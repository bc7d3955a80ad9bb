#pragma once

#include <clef/context.hpp>
#include <clef/detail/building.hpp>
#include <clef/typed_kernel.hpp>

#include <string_view>

namespace clef {

/// Device code. It has a getter for each ProgramInfo.
class CLEF_EMPTY_BASES Program : public detail::Handle<cl_program>,
                                 public detail::FromRaw<Program>,
                                 public detail::ProgramInfoGetters<detail::Queries<Program, ProgramInfo>> {
public:
    using Handle::Handle;

    /// Builds OpenCL C for every device of the context. Throws a BuildError, with the logs, if that fails.
    [[nodiscard]] static Program build(const Context& context, std::string_view source, std::string_view options = {}) {
        return {detail::Adopt{},
                detail::build_from_source(context.raw(), source.data(), source.size(), options.data(), options.size())};
    }

    template <class Self = Program>
    static Result<Self, BuildError> try_build(const Context& context, std::string_view source,
                                              std::string_view options = {}) {
        detail::Inquiry inquiry;
        Self program{detail::Adopt{}, detail::create_from_source(inquiry, context.raw(), source.data(), source.size())};
        detail::build(inquiry, context.raw(), program.raw(), options.data(), options.size(), nullptr, 0);
        if (inquiry.failed()) {
            return detail::build_error(inquiry, program.raw());
        }
        return program;
    }

    [[nodiscard]] Kernel kernel(std::string_view name) const {
        return {detail::Adopt{}, detail::create_kernel(raw(), name.data(), name.size())};
    }

    /// Checks the kernel's parameters against these C++ types, once.
    template <class First, class... Rest>
    [[nodiscard]] TypedKernel<First, Rest...> kernel(std::string_view name) const {
        return TypedKernel<First, Rest...>{kernel(name)};
    }

    [[nodiscard]] ProgramBuildInfoView build_info(const Device& device) const {
        return ProgramBuildInfoView{raw(), device.raw()};
    }
};

} // namespace clef
