#pragma once

#include <clef/context.hpp>
#include <clef/detail/building.hpp>
#include <clef/typed_kernel.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace clef {

/// Device code. It has a getter for each ProgramInfo.
class Program : public detail::ProgramInfoGetters<detail::Object<Program, ProgramInfo>> {
public:
    using ProgramInfoGetters::ProgramInfoGetters;

    /// Builds OpenCL C for every device of the context. Throws a BuildError, with the logs, if that fails.
    [[nodiscard]] static Program build(const Context& context, std::string_view source, std::string_view options = {}) {
        return try_build(context, source, options).value();
    }

    static Result<Program, BuildError> try_build(const Context& context, std::string_view source,
                                                 std::string_view options = {}) {
        auto created = detail::create_from_source(context.raw(), source);
        if (!created) {
            return detail::build_failure(created.error(), nullptr);
        }
        Program program{std::move(*created)};
        if (const auto built = program.try_build(options); !built) {
            return detail::Failure{built.error()};
        }
        return program;
    }

    /// Builds this program for the given devices, or else for all of its own.
    void build(std::string_view options = {}, List<Device> devices = {}) const { try_build(options, devices).value(); }

    Result<void, BuildError> try_build(std::string_view options = {}, List<Device> devices = {}) const {
        const Result<std::string> all_options = detail::with_argument_info(options, raw());
        if (!all_options) {
            return detail::build_failure(all_options.error(), nullptr);
        }
        if (const auto built = api::build_program(raw(), devices, all_options->c_str(), nullptr, nullptr); !built) {
            return detail::build_failure(built.error(), raw());
        }
        return {};
    }

    [[nodiscard]] Kernel kernel(std::string_view name) const {
        const std::string terminated{name};
        const Result<cl_kernel> created = api::create_kernel(raw(), terminated.c_str());
        if (!created) {
            refuse_kernel(created.error(), terminated.c_str());
        }
        return Kernel::adopt(*created);
    }

    /// Checks the kernel's parameters against these C++ types, once.
    template <class First, class... Rest>
    [[nodiscard]] TypedKernel<First, Rest...> kernel(std::string_view name) const {
        return TypedKernel<First, Rest...>{kernel(name)};
    }

    [[nodiscard]] ProgramBuildInfoView build_info(const Device& device) const {
        return ProgramBuildInfoView{raw(), device.raw()};
    }

private:
    [[noreturn]] CLEF_COLD void refuse_kernel(const Error& error, const char* name) const {
        const Result<std::string> names = detail::peek<ProgramInfo::kernel_names>(raw());
        if (names && error.code() == ErrorCode::invalid_kernel_name) {
            detail::raise(detail::explained(error, "there is no kernel '%s'; the program has: %s", name,
                                            names->empty() ? "none" : names->c_str()));
        }
        detail::raise(detail::explained(error, "kernel '%s'", name));
    }
};

} // namespace clef
