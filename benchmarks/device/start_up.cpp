// From a source to its kernel's first result. It is meant for a driver without a cache of its own, such as
// Intel's CPU runtime: `./dev on intel`.
#include "peers.hpp"

#include <clef/program_cache.hpp>

#include <filesystem>
#include <random>
#include <vector>

namespace device_benchmark {

struct StartUp : Peers {
    const char* source = R"(
        kernel void saxpy(float a, global const float* x, global float* y) {
            size_t i = get_global_id(0);
            y[i] += a * x[i];
        })";
    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("clef-start-up-" + std::to_string(std::random_device{}()));
    std::vector<std::byte> binary = clef::ProgramCache{{.folder = folder}}.build(context, source).binaries().at(0);

    StartUp() {
        measure("source/c", [this] {
            cl_int status = CL_SUCCESS;
            cl_program program = clCreateProgramWithSource(context.raw(), 1, &source, nullptr, &status);
            check(status);
            return build_in_c(program);
        });
        measure("source/opencl_hpp", [this] {
            const cl::Program program{hpp_context, source, true};
            return clef::Kernel::retain(cl::Kernel{program, "saxpy"}.get());
        });
        measure("source/boost", [this] {
            const auto program = compute::program::build_with_source(source, boost_context);
            return clef::Kernel::retain(program.create_kernel("saxpy").get());
        });
        measure("source/clef", [this] { return clef::Program::build(context, source).kernel("saxpy"); });
        // Each text is new, so that no driver's cache has it. Compare a run with CLEF_CHECK_TYPES=0.
        measure("typedef/clef", [this] {
            const std::string number = std::to_string(std::random_device{}());
            const std::string start = "typedef float real; constant ulong unique = " + number + ";\n#define float real";
            return clef::Program::build(context, start + source).kernel("saxpy");
        });
        // The limit for any cache.
        measure("binary_in_memory/c", [this] {
            cl_device_id raw_device = device.raw();
            const std::size_t size = binary.size();
            const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
            cl_int status = CL_SUCCESS;
            cl_program program =
                clCreateProgramWithBinary(context.raw(), 1, &raw_device, &size, &bytes, nullptr, &status);
            check(status);
            return build_in_c(program);
        });
        measure("cache/clef", [this] {
            const clef::ProgramCache cache{{.folder = folder}};
            clef::Kernel kernel = cache.build(context, source).kernel("saxpy");
            verify(cache.statistics().hits == 1, "the cache");
            return kernel;
        });
    }

    ~StartUp() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    static clef::Kernel build_in_c(cl_program program) {
        cl_int status = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
        check(status);
        cl_kernel kernel = clCreateKernel(program, "saxpy", &status);
        check(status);
        check(clReleaseProgram(program));
        return clef::Kernel::adopt(kernel);
    }

    /// The first launch is timed too, since a driver may put off some of its work until then.
    template <class Start>
    void measure(const std::string& name, Start start) {
        add("start_up/" + name, benchmark::kMillisecond, [=, this](benchmark::State& state) {
            const clef::Buffer<float> x{context, {1.0F, 2.0F}};
            const clef::Buffer<float> y{context, 2};
            for ([[maybe_unused]] auto iteration : state) {
                queue.fill(y, 1.0F);
                queue.launch(start(), 2, 2.0F, x, y);
                verify(queue.read(y) == std::vector{3.0F, 5.0F}, name);
            }
        });
    }
};

} // namespace device_benchmark

int main(int argc, char** argv) { return device_benchmark::run<device_benchmark::StartUp>(argc, argv); }
