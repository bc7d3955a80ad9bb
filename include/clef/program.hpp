#pragma once

#include <clef/context.hpp>
#include <clef/detail/building.hpp>
#include <clef/detail/host_range.hpp>
#include <clef/detail/program_creation.hpp>
#include <clef/detail/text.hpp>
#include <clef/typed_kernel.hpp>

#include <string_view>
#include <vector>

namespace clef {

/// The text that `#include "name"` finds in Program::compile.
struct ProgramHeader {
    std::string_view name;
    std::string_view source;
};

/// Device code. It has a getter for each ProgramInfo.
///
/// A build, compile or link that fails throws a BuildError, with the logs. Where they take devices, none means all.
class CLEF_EMPTY_BASES Program : public detail::Handle<cl_program>,
                                 public detail::FromRaw<Program>,
                                 public detail::ProgramInfoGetters<detail::Queries<Program, ProgramInfo>> {
    template <class Self>
    using Built = Result<Self, BuildError>;

public:
    using Handle::Handle;

    explicit Program(const Context&, ...) = delete; // Use Program::build(context, source).

    /// Builds OpenCL C for every device of the context.
    [[nodiscard]] static Program build(const Context& context, detail::Text source, detail::Text options = {}) {
        return {detail::Adopt{},
                detail::build_from_source(context.raw(), source.data(), source.size(), options.data(), options.size())};
    }

    template <class Self = Program>
    static Built<Self> try_build(const Context& context, detail::Text source, detail::Text options = {}) {
        detail::Inquiry inquiry;
        Self program{detail::Adopt{}, detail::create_from_source(inquiry, context.raw(), source.data(), source.size())};
        detail::build(inquiry, context.raw(), program.raw(), options.data(), options.size(), nullptr, 0);
        return outcome(inquiry, program);
    }

    // These make a program that is yet to be built or compiled.

    template <class = void>
    [[nodiscard]] static Program from_source(const Context& context, detail::Text source) {
        detail::Inquiry inquiry;
        cl_program program = detail::create_from_source(inquiry, context.raw(), source.data(), source.size());
        inquiry.throw_if_failed();
        return {detail::Adopt{}, program};
    }

    /// From SPIR-V, as a range of bytes or of words.
    template <detail::HostRange Range>
    [[nodiscard]] static Program from_il(const Context& context, const Range& il) {
        cl_int status = 0;
        cl_program program = detail::promoted_entry<detail::c::CreateProgramWithIL>(context.raw())(
            context.raw(), std::data(il), std::size(il) * sizeof *std::data(il), &status);
        detail::check(detail::c::CreateProgramWithIL::name, status);
        return {detail::Adopt{}, program};
    }

    /// Takes a range of bytes for each device, as binaries() gives them.
    template <class Binaries>
    [[nodiscard]] static Program from_binaries(const Context& context, List<Device> devices, const Binaries& binaries) {
        return try_from_binaries(context, devices, binaries).value();
    }

    /// A stored binary routinely stops fitting its driver.
    template <class Binaries, class Self = Program>
    static Result<Self> try_from_binaries(const Context& context, List<Device> devices, const Binaries& binaries) {
        return detail::create_from_binaries<Self>(context.raw(), devices, binaries);
    }

    /// `names` are separated by semicolons, as in Device::built_in_kernels().
    template <class = void>
    [[nodiscard]] static Program from_built_in_kernels(const Context& context, List<Device> devices,
                                                       std::string_view names) {
        return {detail::Adopt{}, detail::create_from_built_ins(context.raw(), detail::handles(devices.data()),
                                                               devices.count(), names.data(), names.size())};
    }

    /// Sets a SPIR-V specialization constant for the next build.
    template <class T>
        requires std::is_arithmetic_v<T>
    void set_specialization_constant(cl_uint id, T value) const {
        const std::conditional_t<std::is_same_v<T, bool>, cl_uchar, T> stored = value;
        detail::specialize(raw(), id, sizeof stored, &stored);
    }

    /// Gives this program, for chaining: `Program::from_il(context, il).build()`.
    template <class Self = Program>
    Self build(detail::Text options = {}, List<Device> devices = {}) const {
        return try_build<Self>(options, devices).value();
    }

    template <class Self = Program>
    Built<Self> try_build(detail::Text options = {}, List<Device> devices = {}) const {
        detail::Inquiry inquiry;
        Self program{detail::Adopt{}, detail::retain_in(inquiry, raw())};
        detail::build(inquiry, inquiry.get(detail::about<ProgramInfo::context>, raw()), raw(), options.data(),
                      options.size(), detail::handles(devices.data()), devices.count());
        return outcome(inquiry, program);
    }

    /// Compiles without linking, and gives this program.
    template <class Self = Program>
    Self compile(detail::Text options = {}, List<ProgramHeader> headers = {}, List<Device> devices = {}) const {
        return try_compile<Self>(options, headers, devices).value();
    }

    template <class Self = Program>
    Built<Self> try_compile(detail::Text options = {}, List<ProgramHeader> headers = {},
                            List<Device> devices = {}) const {
        detail::Inquiry inquiry;
        Self program{detail::Adopt{}, detail::retain_in(inquiry, raw())};
        const char* const cause = detail::compile(inquiry, raw(), options, headers, devices);
        return outcome(inquiry, program, cause);
    }

    /// Links compiled programs into an executable, or with "-create-library" into a library.
    template <class Self = Program>
    [[nodiscard]] static Self link(const Context& context, List<Program> programs, detail::Text options = {},
                                   List<Device> devices = {}) {
        return try_link<Self>(context, programs, options, devices).value();
    }

    template <class Self = Program>
    static Built<Self> try_link(const Context& context, List<Program> programs, detail::Text options = {},
                                List<Device> devices = {}) {
        if (programs.empty()) {
            return BuildError{detail::make_error(detail::c::LinkProgram::name, ErrorCode::invalid_value,
                                                 "it needs at least one program"),
                              ""};
        }
        detail::Inquiry inquiry;
        const List<cl_device_id> targets = devices;
        const List<cl_program> inputs = static_cast<const List<Self>&>(programs);
        cl_program linked = nullptr;
        const char* const cause = detail::try_create<detail::c::LinkProgram>(
            inquiry, linked, context.raw(), targets.count(), targets.data(),
            inquiry.copy(options.data(), options.size()), inputs.count(), inputs.data(), nullptr, nullptr);
        // A failed link may still give a program, which holds the log.
        Self program{detail::Adopt{}, linked};
        return outcome(inquiry, program, cause);
    }

    [[nodiscard]] Kernel kernel(std::string_view name) const {
        Kernel created{detail::Adopt{}, detail::create_kernel(raw(), name.data(), name.size())};
        detail::keep_program(detail::Access::state(created), raw());
        return created;
    }

    /// Checks the kernel's parameters against these C++ types, once.
    template <class First, class... Rest>
    [[nodiscard]] TypedKernel<First, Rest...> kernel(std::string_view name) const {
        return TypedKernel<First, Rest...>{kernel(name)};
    }

    /// One for each kernel function, in no fixed order.
    template <class Item = Kernel>
    [[nodiscard]] std::vector<Item> kernels() const {
        detail::Scratch scratch;
        std::vector<Item> all =
            detail::adopt_all<Item>(detail::enumerate<detail::c::CreateKernelsInProgram, cl_kernel>(scratch, raw()));
        for (const Item& each : all) {
            detail::keep_program(detail::Access::state(each), raw());
        }
        return all;
    }

    template <class = void>
    [[nodiscard]] ProgramBuildInfoView build_info(const Device& device) const {
        return ProgramBuildInfoView{raw(), device.raw()};
    }

    /// Calls `function()`, on any thread, once the driver has destroyed the program. Most OpenCL 3 drivers refuse it.
    template <class Function>
    void on_destroy(Function function) const {
        detail::call_on_destroy<detail::c::SetProgramReleaseCallback>(raw(), std::move(function));
    }

private:
    template <class Self>
    static Built<Self> outcome(detail::Inquiry& inquiry, Self& program, const char* cause = "") {
        if (*cause != '\0') {
            return BuildError{detail::make_error(inquiry.failed_call(), inquiry.code(), cause), ""};
        }
        if (inquiry.failed()) {
            return detail::build_error(inquiry, program.raw());
        }
        return std::move(program);
    }
};

} // namespace clef
