#pragma once

#include <clef/build_error.hpp>
#include <clef/context.hpp>
#include <clef/detail/base/text.hpp>
#include <clef/typed_kernel.hpp>

#include <string_view>
#include <vector>

namespace clef {

/// A header for Program::compile.
struct ProgramHeader {
    /// The name that `#include "name"` finds it by.
    std::string_view name;
    /// Its text.
    std::string_view source;
};

/// Device code. It has a getter for each ProgramInfo.
///
/// Building, compiling and linking block, and on failure throw a BuildError with the logs. Each has a try_ form that
/// returns the failure in place of throwing it. Where they take devices, none means all. Any white space separates
/// options, and double quotes keep a value together.
class Program : public detail::ProgramInfoGetters<detail::Object<Program, detail::Handle<cl_program>, ProgramInfo>> {
    using Text = detail::Text;

public:
    using ProgramInfoGetters::ProgramInfoGetters;

    /// An empty program, to be assigned to later.
    Program() noexcept = default;

    explicit Program(const Context&, ...) = delete; // Use Program::build(context, source).

    /// Builds OpenCL C for every device of the context.
    [[nodiscard]] static Program build(const Context& context, Text source, Text options = {});
    static Result<Program, BuildError> try_build(const Context& context, Text source, Text options = {});

    /// A program of OpenCL C, which is yet to be built or compiled.
    [[nodiscard]] static Program from_source(const Context& context, Text source);

    /// A program of SPIR-V, given as a range of bytes or of words, which is yet to be built or compiled. Throws Error
    /// without OpenCL 2.1 or cl_khr_il_program.
    template <detail::HostRange Range>
    [[nodiscard]] static Program from_il(const Context& context, const Range& il) {
        return from_il_bytes(context, std::data(il), std::size(il) * sizeof *std::data(il));
    }

    /// A program from a range of bytes for each device, as binaries() gives them, which is yet to be built. Throws
    /// Error if a device refuses its binary, as is routine once the driver has changed; the try_ form returns it.
    template <class Binaries>
    [[nodiscard]] static Program from_binaries(const Context& context, List<Device> devices, const Binaries& binaries) {
        return try_from_binaries(context, devices, binaries).value();
    }
    template <class Binaries>
    static Result<Program> try_from_binaries(const Context& context, List<Device> devices, const Binaries& binaries) {
        std::vector<std::string_view> bytes;
        for (const auto& binary : binaries) {
            static_assert(sizeof *std::data(binary) == 1, "a binary is a range of bytes");
            bytes.emplace_back(reinterpret_cast<const char*>(std::data(binary)), std::size(binary));
        }
        return from_binary_bytes(context, devices, bytes);
    }

    /// A program of the devices' own kernels. `names` are separated by semicolons, as in Device::built_in_kernels().
    /// Throws Error if the devices lack one.
    [[nodiscard]] static Program from_built_in_kernels(const Context& context, List<Device> devices,
                                                       std::string_view names);

    /// Sets a SPIR-V specialization constant for the next build. Throws Error if the program has no such constant.
    template <class T>
        requires std::is_arithmetic_v<T>
    void set_specialization_constant(cl_uint id, T value) const {
        const std::conditional_t<std::is_same_v<T, bool>, cl_uchar, T> stored = value;
        specialize(id, sizeof stored, &stored);
    }

    /// Builds this program and returns it, for chaining: `Program::from_il(context, il).build()`. It fails while the
    /// program has kernels, and for one that came from link().
    Program build(Text options = {}, List<Device> devices = {}) const;
    Result<Program, BuildError> try_build(Text options = {}, List<Device> devices = {}) const;

    /// Compiles this program without linking it, and returns it. It needs OpenCL 1.2.
    Program compile(Text options = {}, List<ProgramHeader> headers = {}, List<Device> devices = {}) const;
    Result<Program, BuildError> try_compile(Text options = {}, List<ProgramHeader> headers = {},
                                            List<Device> devices = {}) const;

    /// Links compiled programs into an executable, or with "-create-library" into a library. It needs OpenCL 1.2.
    [[nodiscard]] static Program link(const Context& context, List<Program> programs, Text options = {},
                                      List<Device> devices = {});
    static Result<Program, BuildError> try_link(const Context& context, List<Program> programs, Text options = {},
                                                List<Device> devices = {});

    /// The kernel of that name. Throws Error, with the names that there are, if the program has none.
    [[nodiscard]] Kernel kernel(std::string_view name) const;

    /// The kernel of that name, with its parameters checked once against these C++ types. Throws Error if one doesn't
    /// fit.
    template <class First, class... Rest>
    [[nodiscard]] TypedKernel<First, Rest...> kernel(std::string_view name) const {
        return TypedKernel<First, Rest...>{kernel(name)};
    }

    /// A kernel for each kernel function, in no fixed order.
    [[nodiscard]] std::vector<Kernel> kernels() const;

    /// The queries about the last build on one device, such as its log.
    [[nodiscard]] ProgramBuildInfoView build_info(const Device& device) const;

    /// Calls `function()`, on any thread, once the driver has destroyed the program. Throws Error before OpenCL 2.2,
    /// and on most OpenCL 3 drivers.
    template <class Function>
    void on_destroy(Function function) const {
        detail::call_on_destroy<detail::c::SetProgramReleaseCallback>(raw(), std::move(function));
    }

private:
    static Program from_il_bytes(const Context& context, const void* il, std::size_t size);
    static Result<Program> from_binary_bytes(const Context& context, List<Device> devices,
                                             List<std::string_view> binaries);
    void specialize(cl_uint id, std::size_t size, const void* value) const;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/program.hpp>
#include <clef/impl/classes/program_build.hpp>
#endif
