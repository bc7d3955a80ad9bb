// Answers about programs and kernels that only drivers which aren't tested here give.
#include "support/fake.hpp"

namespace program_answers_test {

using clef::Program;
using clef_test::contains;
using clef_test::FakeQueue;

TEST_CASE_METHOD(FakeQueue, "a program's devices may change their order, and be only those of its last build") {
    const std::vector devices = platform_of(which).devices();
    const clef::Context both{devices};
    const Program program = Program::from_source(both, "kernel void k() {}");
    program.build("", {devices[0]});
    program.build("", {devices[1]});
    const bool lists_both = GENERATE(false, true);
    driver.answer(program.raw(), CL_PROGRAM_DEVICES,
                  fake::bytes_of(devices[1].raw()) + (lists_both ? fake::bytes_of(devices[0].raw()) : ""));
    for (const clef::Device& each : devices) {
        clef::Queue{both, each}.launch(program.kernel("k"), 1);
    }
    CHECK(driver.calls("clEnqueueNDRangeKernel").size() == 2);
}

TEST_CASE_METHOD(FakeQueue, "a made-up name for a pointer takes any buffer, whatever its access") {
    clef::Kernel kernel = Program::build(context, "kernel void k(global float* x) {}").kernel("k");
    driver.answer(nullptr, CL_KERNEL_ARG_TYPE_NAME, fake::text("__opaque_ptr;8"));
    driver.answer(nullptr, CL_KERNEL_ARG_ACCESS_QUALIFIER, fake::bytes_of(cl_uint{CL_KERNEL_ARG_ACCESS_READ_WRITE}));
    const clef::Buffer<double> buffer{context, 1};
    CHECK_NOTHROW(kernel.set_args(buffer));
    CHECK_THROWS_WITH(kernel.set_args(1), contains("can't take int"));
}

TEST_CASE_METHOD(FakeQueue, "what a parameter of SPIR-V points to is checked only if the module says") {
    const std::string names_types = GENERATE("", "kernel_arg_type.k.int*");
    const std::string module = "kernel void k(global int* x, int n) {}" + names_types;
    const Program program = Program::from_il(context, module).build();
    driver.answer(program.raw(), CL_PROGRAM_SOURCE, fake::text(""));
    driver.answer(program.raw(), CL_PROGRAM_IL, module);
    const auto typed = [&] { return program.kernel<clef::Buffer<float>, int>("k"); };
    if (names_types.empty()) {
        CHECK_NOTHROW(typed());
    } else {
        CHECK_THROWS_WITH(typed(), contains("can't take Buffer<float>"));
    }
    CHECK_THROWS_WITH((program.kernel<clef::Buffer<int>, float>("k")), contains("can't take float"));
}

TEST_CASE_METHOD(FakeQueue, "IDs must fit in a device's address bits") {
    if constexpr (sizeof(std::size_t) > 4) {
        driver.answer(device.raw(), CL_DEVICE_ADDRESS_BITS, fake::bytes_of(cl_uint{32}));
        const clef::Kernel kernel = Program::build(context, "kernel void k() {}").kernel("k");
        queue.launch(kernel, clef::NDRange{2}.offset(UINT32_MAX - 1));
        CHECK_THROWS_WITH(queue.launch(kernel, clef::NDRange{3}.offset(UINT32_MAX - 1)), contains("32 bits"));
    }
}

} // namespace program_answers_test
