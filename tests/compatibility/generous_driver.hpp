#pragma once

#include "compatibility/calls/calls.hpp"
#include "support/fake.hpp"
#include "support/temporary_folder.hpp"

#include <clef/api.hpp>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <list>

// The build defines these, but not for clang-tidy.
#ifndef CLEF_SOURCE_FOLDER
#define CLEF_SOURCE_FOLDER ""
#define CLEF_FAKE_DRIVER ""
#endif

namespace clef_test {

/// Makes Clef call the fake driver directly, since a loader answers some calls itself and adds calls of its own.
struct NoLoader {
    NoLoader() { setenv("CLEF_OPENCL_LIBRARY", CLEF_FAKE_DRIVER, 1); }
};

/// Works in an empty folder, since the frozen program keeps a program cache under a relative path.
struct InTemporaryFolder {
    TemporaryFolder folder;
    std::filesystem::path before = std::filesystem::current_path();

    InTemporaryFolder() {
        std::filesystem::current_path(folder.path);
        setenv("CLEF_CACHE_DIR", folder.path.c_str(), 1);
    }
    ~InTemporaryFolder() { std::filesystem::current_path(before); }
};

/// The fake driver with every extension and ability that the frozen program asks for.
struct GenerousDriver : NoLoader, InTemporaryFolder, FakeQueue {
    GenerousDriver() {
        for (const char* extension : {"cl_khr_suggested_local_work_size",
                                      "cl_pocl_content_size",
                                      "cl_khr_command_buffer",
                                      "cl_khr_command_buffer_mutable_dispatch",
                                      "cl_khr_semaphore",
                                      "cl_khr_external_semaphore",
                                      "cl_khr_external_semaphore_opaque_fd",
                                      "cl_khr_external_semaphore_sync_fd",
                                      "cl_intel_unified_shared_memory",
                                      "cl_khr_gl_sharing",
                                      "cl_khr_gl_event",
                                      "cl_khr_egl_image",
                                      "cl_khr_egl_event",
                                      "cl_khr_d3d10_sharing",
                                      "cl_khr_d3d11_sharing",
                                      "cl_khr_dx9_media_sharing",
                                      "cl_intel_dx9_media_sharing",
                                      "cl_intel_va_api_media_sharing",
                                      "cl_khr_external_memory",
                                      "cl_khr_external_memory_opaque_fd"}) {
            driver.advertise(which, extension);
        }
        driver.advertise(which, "cl_ext_buffer_device_address", clef::Version{1, 0, 2}.raw());
        answer(clef::DeviceInfo::svm_capabilities, ~clef::DeviceSvmCapabilities{});
        answer(clef::DeviceInfo::command_buffer_capabilities_khr, cl_ulong{0});
        answer(clef::DeviceInfo::mutable_dispatch_capabilities_khr, ~clef::MutableDispatchFieldsKhr{});
        answer(clef::DeviceInfo::external_memory_import_handle_types_khr, clef::ExternalMemoryHandleTypeKhr::opaque_fd);
        answer(clef::MemInfo::device_address_ext, cl_ulong{4096});
        answer(0x4008, cl_uint{0}); // The frozen program asks this by number.
        answer(clef::KernelWorkGroupInfo::compile_work_group_size, std::array<std::size_t, 3>{4, 1, 1});
        answer(clef::KernelSubGroupInfo::sub_group_count_for_ndrange, std::size_t{1});
        answer(clef::SemaphoreInfoKhr::export_handle_types, clef::ExternalSemaphoreHandleTypeKhr::opaque_fd);
        answer(clef::GlContextInfo::current_device_for_gl_context_khr, device.raw());
        answer(clef::GlContextInfo::devices_for_gl_context_khr, device.raw());
        driver.answer(nullptr, CL_DEVICE_IL_VERSION, fake::text("SPIR-V_1.0"));
        driver.handle(which, "clCreateFromVA_APIMediaSurfaceINTEL", [this](const fake::Call& call) {
            const fake::Word image = driver.proceed();
            driver.answer(fake::from_word<void*>(image), CL_MEM_CONTEXT, fake::bytes_of(call.at<cl_context>(0)));
            return image;
        });
        for (const char* allocate : {"clHostMemAllocINTEL", "clDeviceMemAllocINTEL", "clSharedMemAllocINTEL"}) {
            driver.handle(which, allocate, [this](const fake::Call& call) {
                *call.get<cl_int*>("errcode_ret") = CL_SUCCESS;
                return fake::to_word(usm.emplace_back().floats.data());
            });
        }
    }

    /// Calls one function of the frozen program.
    frozen_calls::Errors run(const std::string& function) {
        if (function == "algorithms") {
            stand_in_for_algorithms();
        }
        return frozen_calls::call(function, queue);
    }

    /// The algorithms declare their kernels through macros, which the fake compiler doesn't expand. So each is made
    /// from a plain declaration with the same parameters.
    void stand_in_for_algorithms() {
        answer(clef::KernelWorkGroupInfo::compile_work_group_size, std::array<std::size_t, 3>{});
        driver.handle(which, "clCreateKernel", [this](const fake::Call& call) {
            if (const std::string_view name = call.at<const char*>(1); name == "name" || name == "plain") {
                return driver.proceed();
            }
            constexpr std::string_view macro = "#define EXTRA_PARAMETERS";
            const std::string source = clef::Program::retain(call.at<cl_program>(0)).source();
            const std::size_t extras = source.find(macro) + macro.size();
            const auto plain = clef::Program::build(
                context, "kernel void plain(global void* a, global void* b, global void* c, global void* d, "
                         "global void* e, global void* scratch, Numbers numbers" +
                             source.substr(extras, source.find('\n', extras) - extras) + ") {}");
            *call.get<cl_int*>("errcode_ret") = CL_SUCCESS;
            return fake::to_word(clef::api::create_kernel(plain.raw(), "plain").value());
        });
    }

    template <class Query, class Value>
    void answer(Query query, Value value) {
        driver.answer(nullptr, static_cast<cl_uint>(query), fake::bytes_of(value));
    }

    struct Block {
        alignas(cl_long16) std::array<float, 64> floats{};
    };
    /// One for each allocation, since Clef tells those of a container apart by their addresses.
    std::list<Block> usm;
};

} // namespace clef_test
