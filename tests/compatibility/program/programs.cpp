// Programs and kernels.
#include "use.hpp"

#include <array>
#include <string_view>

namespace frozen {

using clef::Program;
using Built = clef::Result<Program, clef::BuildError>;

static_assert(are_copyable<Program> && are_movable<Program, clef::Kernel, clef::TypedKernel<float>>);

void making_programs(Objects& my, const std::vector<cl_uint>& words) {
    gives<Program>(Program::build(my.context, "source"), Program::build(my.context, "source", "options"));
    gives<Built>(Program::try_build(my.context, "source"), Program::try_build(my.context, "source", "options"));
    gives<Program>(Program::from_source(my.context, "source"), Program::from_il(my.context, words),
                   Program::from_binaries(my.context, my.device, my.program.binaries()),
                   Program::from_built_in_kernels(my.context, my.device, "first;second"));
    gives<clef::Result<Program>>(Program::try_from_binaries(my.context, my.device, my.program.binaries()));
}

void building(const clef::Context& context, const Program& program, const clef::Device& device) {
    const clef::ProgramHeader header{"name", "source"};
    gives<std::string_view>(header.name, header.source);
    program.set_specialization_constant(0, true);
    gives<Program>(program.build(), program.build("options", device));
    gives<Built>(program.try_build(), program.try_build("options", device));
    gives<Program>(program.compile(), program.compile("options", header, device));
    gives<Built>(program.try_compile(), program.try_compile("options", header, device));
    const Program other = Program::from_source(context, "void other() {}").compile();
    gives<Program>(Program::link(context, program), Program::link(context, {program, other}, "options", device));
    gives<Built>(Program::try_link(context, program), Program::try_link(context, program, "options", device));
    gives<clef::ProgramBuildInfoView>(program.build_info(device));
    program.on_destroy([] {});
}

void kernels(Objects& my) {
    gives<clef::Kernel>(my.program.kernel("name"), my.kernel.clone());
    gives<std::vector<clef::Kernel>>(my.program.kernels());
    const clef::Kernel::Raw raw = my.kernel.raw();
    gives<cl_kernel>(raw);
    my.kernel.set_arg(0, my.buffer);
    my.kernel.set_arg(1, 1.0F);
    my.kernel.set_args(my.buffer, 1.0F);
    my.kernel.set_exec_info(clef::KernelExecInfo::svm_ptrs, std::array{my.svm.data()});
    my.kernel.set_exec_info(clef::KernelExecInfo::svm_fine_grain_system, true);
    gives<clef::KernelArgInfoView>(my.kernel.arg_info(0));
    gives<clef::KernelWorkGroupInfoView>(my.kernel.work_group_info(my.device));
    gives<clef::KernelSubGroupInfoView>(my.kernel.sub_group_info(my.device));
}

void typed_kernels(Objects& my, const clef::TypedKernel<float>& fixed) {
    gives<clef::TypedKernel<float>>(my.program.kernel<float>("name"), clef::TypedKernel<float>{my.kernel.clone()},
                                    fixed.clone());
    gives<clef::Kernel&>(my.typed.untyped());
    gives<const clef::Kernel&>(fixed.untyped());
}

void local_memory() {
    const clef::Local<float> local{16};
    gives<std::size_t>(local.size(), local.size_bytes());
}

} // namespace frozen
