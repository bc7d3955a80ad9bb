// Makes one object of each kind that the driver has, and compares all its getters with the C calls.
#include "proofs/comparison.hpp"
#include "support/test.hpp"

#include <clef/api/ext_image_requirements_info.hpp>
#include <clef/api/intel_unified_shared_memory.hpp>
#include <clef/api/khr_command_buffer.hpp>
#include <clef/api/khr_command_buffer_mutable_dispatch.hpp>
#include <clef/api/khr_semaphore.hpp>
#include <clef/api/loader_info.hpp>
#include <clef/clef.hpp>

#include <iostream>

namespace getters_against_c_test {

using getter_checks::ask;
using getter_checks::c_function;
using getter_checks::call;
using getter_checks::create;

/// Gives `is_supported`, and lists the feature as skipped if it is false.
bool covers(bool is_supported, std::string_view feature) {
    if (!is_supported) {
        clef_test::skip_part("unsupported: " + std::string{feature});
    }
    return is_supported;
}

constexpr const char* source = R"(
    kernel __attribute__((reqd_work_group_size(2, 1, 1))) void twice(global const int* restrict in, global int* out) {
        out[get_global_id(0)] = 2 * in[get_global_id(0)];
    })";

constexpr cl_uint empty_kernel_spirv[] = {
    0x07230203, 0x00010000, 0, 5,   0, // SPIR-V 1.0, ids below 5
    0x00020011, 4,                     // OpCapability Addresses
    0x00020011, 6,                     // OpCapability Kernel
    0x0003000E, 2,          2,         // OpMemoryModel Physical64 OpenCL
    0x0004000F, 6,          3, 'k',    // OpEntryPoint Kernel %3 "k"
    0x00020013, 1,                     // %1 = OpTypeVoid
    0x00030021, 2,          1,         // %2 = OpTypeFunction %1
    0x00050036, 1,          3, 0,   2, // %3 = OpFunction %1 None %2
    0x000200F8, 4,                     // %4 = OpLabel
    0x000100FD,                        // OpReturn
    0x00010038,                        // OpFunctionEnd
};

template <class Enum>
constexpr cl_ulong word(Enum value) {
    return static_cast<cl_ulong>(value);
}

struct Subjects : getter_checks::Comparison {
    clef::Device device = clef::default_device();
    clef::Platform platform = device.platform();
    clef::Context context{device};
    clef::Queue queue{context, device, clef::CommandQueueProperties::profiling_enable};
    clef::Buffer<int> buffer{context, 1024};
    clef::Program program = clef::Program::build(context, source, "-cl-kernel-arg-info");
    clef::Kernel kernel = program.kernel("twice");

    void* extension_function(const char* name) const {
        return call<void*>(c_function("clGetExtensionFunctionAddressForPlatform"), platform.raw(), name);
    }

    bool has_extension(const std::string& name) const {
        return (' ' + device.extensions() + ' ' + platform.extensions() + ' ').find(' ' + name + ' ') !=
               std::string::npos;
    }

    /// Whether the device knows the query, and answers other than zero or empty.
    template <clef::DeviceInfo Id>
    bool reports() const {
        const clef_test::ExpectDriverErrors older_device;
        const auto answer = device.try_get<Id>();
        return answer.has_value() && answer.value() != std::remove_cvref_t<decltype(answer.value())>{};
    }

    void run_memory(const clef::Memory& memory) { run(memory, ask(c_function("clGetMemObjectInfo"), memory.raw())); }

    void compare_core() {
        run(platform, ask(c_function("clGetPlatformInfo"), platform.raw()));
        if (!reports<clef::DeviceInfo::luid_valid_khr>()) {
            // These are undefined without a valid LUID, and NVIDIA leaves the bytes unwritten.
            left_out.insert({"CL_DEVICE_LUID", "CL_DEVICE_LUID_KHR", "CL_DEVICE_NODE_MASK", "CL_DEVICE_NODE_MASK_KHR"});
        }
        run(device, ask(c_function("clGetDeviceInfo"), device.raw()));
        run(context, ask(c_function("clGetContextInfo"), context.raw()));
        run(queue, ask(c_function("clGetCommandQueueInfo"), queue.raw()));

        run_memory(buffer);
        const cl_buffer_region region{0, 64};
        run_memory(clef::Memory::adopt(create<cl_mem>(c_function("clCreateSubBuffer"), buffer.raw(), cl_mem_flags{},
                                                      cl_uint{CL_BUFFER_CREATE_TYPE_REGION}, &region)));

        const clef::Event event = queue.async().fill(buffer, 1);
        queue.finish();
        run(event, ask(c_function("clGetEventInfo"), event.raw()));
        // Clef refuses the times that a driver without a clock makes up.
        if (clef_test::driver() != "rusticl") {
            run(event.profiling(), ask(c_function("clGetEventProfilingInfo"), event.raw()));
        }
        const auto user = clef::Event::adopt(create<cl_event>(c_function("clCreateUserEvent"), context.raw()));
        REQUIRE(call(c_function("clSetUserEventStatus"), user.raw(), cl_int{CL_COMPLETE}) == 0);
        run(user, ask(c_function("clGetEventInfo"), user.raw()));
    }

    [[nodiscard]] bool covers_extension(const std::string& name) const { return covers(has_extension(name), name); }

    void leave_out(const char* query) {
        clef_test::skip_part(std::string{query} + ", which the driver gets wrong");
        left_out.insert(query);
    }

    void compare_programs() {
        if (clef_test::driver() == "oclgrind") {
            // It answers out of freed memory.
            leave_out("CL_KERNEL_ATTRIBUTES");
        }
        run(program, ask(c_function("clGetProgramInfo"), program.raw()));
        CHECK(answered.contains("CL_PROGRAM_BINARIES"));
        run(program.build_info(device), ask(c_function("clGetProgramBuildInfo"), program.raw(), device.raw()));
        run(kernel, ask(c_function("clGetKernelInfo"), kernel.raw()));
        run(kernel.work_group_info(device), ask(c_function("clGetKernelWorkGroupInfo"), kernel.raw(), device.raw()));
        for (const cl_uint index : {0U, 1U}) {
            run(kernel.arg_info(index), ask(c_function("clGetKernelArgInfo"), kernel.raw(), index));
        }
        if (covers(reports<clef::DeviceInfo::max_num_sub_groups>(), "sub-groups")) {
            run(kernel.sub_group_info(device),
                getter_checks::ask_with_input(c_function("clGetKernelSubGroupInfo"), kernel.raw(), device.raw()));
        }
        if (covers(reports<clef::DeviceInfo::il_version>() && device.address_bits() == 64, "64-bit SPIR-V")) {
            const auto from_il = clef::Program::adopt(
                create<cl_program>(c_function("clCreateProgramWithIL"), context.raw(),
                                   static_cast<const void*>(empty_kernel_spirv), sizeof empty_kernel_spirv));
            REQUIRE(call(c_function("clBuildProgram"), from_il.raw(), 0U, nullptr, "", nullptr, nullptr) == 0);
            run(from_il, ask(c_function("clGetProgramInfo"), from_il.raw()));
            CHECK(from_il.il().size() == std::size(empty_kernel_spirv) * sizeof(cl_uint));
        }
    }

    void compare_images() {
        const clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8};
        const clef::ImageDesc shape{.image_type = clef::MemObjectType::image2d, .image_width = 16, .image_height = 8};
        const auto image = clef::Image::adopt(
            create<cl_mem>(c_function("clCreateImage"), context.raw(), cl_mem_flags{}, &format, &shape, nullptr));
        run(image, ask(c_function("clGetImageInfo"), image.raw()));
        run_memory(image);

        const auto sampler =
            clef::Sampler::adopt(create<cl_sampler>(c_function("clCreateSampler"), context.raw(), cl_bool{CL_TRUE},
                                                    cl_uint{CL_ADDRESS_REPEAT}, cl_uint{CL_FILTER_LINEAR}));
        run(sampler, ask(c_function("clGetSamplerInfo"), sampler.raw()));

        if (covers_extension(clef::api::ExtImageRequirementsInfo::name)) {
            const auto table = clef::api::ExtImageRequirementsInfo::load(platform).value();
            const auto flags = clef::MemFlags::read_write;
            run(clef::ImageRequirementsInfoExtView{table, context.raw(), {}, flags, &format, &shape},
                ask(extension_function("clGetImageRequirementsInfoEXT"), context.raw(), nullptr, word(flags), &format,
                    &shape));
        }
    }

    void compare_pipe() {
        const clef::Pipe<int> pipe{context, 8};
        run(pipe, ask(c_function("clGetPipeInfo"), pipe.raw()));
        run_memory(pipe);
    }

    void compare_usm() {
        void* const pointer =
            create<void*>(extension_function("clHostMemAllocINTEL"), context.raw(), nullptr, std::size_t{256}, 0U);
        run(clef::MemInfoIntelView{clef::api::IntelUnifiedSharedMemory::load(platform).value(), context.raw(), pointer},
            ask(extension_function("clGetMemAllocInfoINTEL"), context.raw(), pointer));
        CHECK(call(extension_function("clMemBlockingFreeINTEL"), context.raw(), pointer) == 0);
    }

    void compare_mutable_command(cl_command_buffer_khr commands) {
        kernel.set_arg(0, buffer);
        kernel.set_arg(1, buffer);
        const std::size_t global = 8;
        const std::size_t local = 2;
        cl_mutable_command_khr command = nullptr;
        REQUIRE(call(extension_function("clCommandNDRangeKernelKHR"), commands, nullptr, nullptr, kernel.raw(), 1U,
                     nullptr, &global, &local, 0U, nullptr, nullptr, &command) == 0);
        const auto table = clef::api::KhrCommandBufferMutableDispatch::load(platform).value();
        run(clef::MutableCommandInfoKhrView{table, command},
            ask(extension_function("clGetMutableCommandInfoKHR"), command));
    }

    void compare_command_buffer() {
        const auto table = clef::api::KhrCommandBuffer::load(platform);
        // The view needs the table, which refuses a revision with other signatures, such as PoCL 5.0's.
        if (!table) {
            CHECK_THAT(table.error().what(), clef_test::contains("these functions fit revisions from"));
            clef_test::skip_part("command buffers of an older revision");
            return;
        }
        const bool is_mutable = covers_extension(clef::api::KhrCommandBufferMutableDispatch::name);
        const cl_ulong properties[] = {word(clef::CommandBufferPropertiesKhrKey::flags),
                                       is_mutable ? word(clef::CommandBufferFlagsKhr::mutable_) : 0, 0};
        cl_command_queue raw_queue = queue.raw();
        const auto commands =
            create<cl_command_buffer_khr>(extension_function("clCreateCommandBufferKHR"), 1U, &raw_queue, properties);
        const getter_checks::Ask ask_buffer = ask(extension_function("clGetCommandBufferInfoKHR"), commands);

        // PoCL 3.1 answers with the address of its array of queues. Retaining that as a queue would crash.
        cl_command_queue listed = nullptr;
        const getter_checks::Request queues{static_cast<cl_uint>(clef::CommandBufferInfoKhr::queues)};
        if (ask_buffer(queues, sizeof(void*), &listed, nullptr) == 0 && listed != raw_queue) {
            REQUIRE(*reinterpret_cast<cl_command_queue*>(listed) == raw_queue);
            leave_out("CL_COMMAND_BUFFER_QUEUES_KHR");
        }
        run(clef::CommandBufferInfoKhrView{table.value(), commands}, ask_buffer);
        if (is_mutable) {
            compare_mutable_command(commands);
        }
        CHECK(call(extension_function("clReleaseCommandBufferKHR"), commands) == 0);
    }

    void compare_semaphore() {
        const cl_ulong properties[] = {word(clef::SemaphorePropertiesKhrKey::type),
                                       word(clef::SemaphoreTypeKhr::binary), 0};
        cl_int status = 0;
        const auto semaphore = call<cl_semaphore_khr>(extension_function("clCreateSemaphoreWithPropertiesKHR"),
                                                      context.raw(), properties, &status);
        // A driver may offer only semaphores imported from another API.
        if (status != 0) {
            clef_test::skip_part("semaphores, since creating one gave " + std::to_string(status));
            return;
        }
        run(clef::SemaphoreInfoKhrView{clef::api::KhrSemaphore::load(platform).value(), semaphore},
            ask(extension_function("clGetSemaphoreInfoKHR"), semaphore));
        CHECK(call(extension_function("clReleaseSemaphoreKHR"), semaphore) == 0);
    }

    void compare_loader() {
        // The loader provides this extension, so no platform lists it.
        if (void* const function =
                call<void*>(c_function("clGetExtensionFunctionAddress"), "clGetICDLoaderInfoOCLICD")) {
            const auto table = clef::api::LoaderInfo::load(platform);
            INFO((table.has_value() ? "" : table.error().what()));
            CHECK(table.has_value());
            if (table.has_value()) {
                run(clef::IcdlInfoView{table.value()}, ask(function));
            }
        }
    }
};

TEST_CASE("every getter gives what the C call gives") {
    if (!clef_test::environment("CLEF_TEST_SANITIZER").empty()) {
        clef_test::skip_unsupported("the C calls see through a sanitizer's guard zones");
    }
    Subjects subjects;
    subjects.compare_core();
    subjects.compare_programs();
    subjects.compare_loader();
    if (covers(subjects.device.image_support(), "images")) {
        subjects.compare_images();
    }
    if (covers(subjects.reports<clef::DeviceInfo::pipe_support>(), "pipes")) {
        subjects.compare_pipe();
    }
    if (subjects.covers_extension(clef::api::IntelUnifiedSharedMemory::name)) {
        subjects.compare_usm();
    }
    if (subjects.covers_extension(clef::api::KhrCommandBuffer::name)) {
        subjects.compare_command_buffer();
    }
    if (subjects.covers_extension(clef::api::KhrSemaphore::name)) {
        subjects.compare_semaphore();
    }

    std::cout << "compared with C on " << clef_test::driver() << ": " << subjects.answered.size() << " answers, "
              << subjects.refused.size() << " refusals, " << subjects.left_out.size() << " left out\n";
    // Oclgrind, at OpenCL 1.2, answers the fewest: 210.
    CHECK(subjects.answered.size() >= 180);
    CHECK_FALSE(subjects.refused.empty());
}

} // namespace getters_against_c_test
