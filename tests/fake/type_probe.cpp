// How often the check of typedefs and structs builds a program.
#include "support/fake.hpp"
#include "support/temporary_folder.hpp"

#include <clef/program_cache.hpp>

#include <cstdlib>

namespace type_probe_test {

using clef::Buffer;

struct Probe : clef_test::FakeQueue {
    const char* source = R"(
        kernel void plain(float value, global void* memory) {}
        kernel void bytes(global Point* points) {}
        kernel void first(real value) {}
        kernel void second(real value, Count count) {})";

    [[nodiscard]] std::size_t sources() const { return driver.calls("clCreateProgramWithSource").size(); }

    void launch_with_typedefs(const clef::Program& program) const {
        queue.launch(program.kernel("first"), 1, 2.0F);
        queue.launch(program.kernel("second").clone(), 1, 2.0F, 3);
    }
};

TEST_CASE_METHOD(Probe, "a program is built once more, and only when an argument's type depends on it") {
    const clef::Program program = clef::Program::build(context, source);
    queue.launch(program.kernel("plain"), 1, 2.0F, Buffer<int>{context, 1});
    queue.launch(program.kernel("bytes"), 1, Buffer<std::byte>{context, 8});
    CHECK(sources() == 1);
    launch_with_typedefs(program);
    CHECK(sources() == 2);
}

TEST_CASE_METHOD(Probe, "a probe that fails lets the launch through, and is not repeated") {
    const clef::Program program = clef::Program::build(context, source);
    driver.handle(which, "clBuildProgram", [](const fake::Call&) { return fake::to_word(CL_BUILD_PROGRAM_FAILURE); });
    launch_with_typedefs(program);
    // The three types are asked about together, as one and two, and those two alone.
    CHECK(driver.calls("clBuildProgram").size() == 1 + 5);
    launch_with_typedefs(program);
    CHECK(driver.calls("clBuildProgram").size() == 1 + 5);
    CHECK(driver.calls("clEnqueueNDRangeKernel").size() == 4);
}

TEST_CASE_METHOD(Probe, "C++ for OpenCL is not probed, since the compiler would print errors") {
    launch_with_typedefs(clef::Program::build(context, source, "-cl-std=CLC++"));
    CHECK(sources() == 1);
}

TEST_CASE_METHOD(Probe, "a program from the cache is not probed") {
    const clef_test::TemporaryFolder folder;
    const clef::ProgramCache cache{{.folder = folder.path}};
    launch_with_typedefs(cache.build(context, source));
    CHECK(sources() == 2);
    launch_with_typedefs(cache.build(context, source));
    CHECK(cache.statistics().hits == 1);
    CHECK(sources() == 2);
}

TEST_CASE("CLEF_CHECK_TYPES=0 spares the second build") {
    CHECK(clef_test::passes_in_new_process("child: unchecked types"));
}

TEST_CASE_METHOD(Probe, "child: unchecked types", "[.]") {
#ifdef _WIN32
    _putenv_s("CLEF_CHECK_TYPES", "0");
#else
    setenv("CLEF_CHECK_TYPES", "0", 1);
#endif
    const clef::Program program = clef::Program::build(context, source);
    launch_with_typedefs(program);
    CHECK(sources() == 1);
    CHECK_THROWS_WITH(queue.launch(program.kernel("plain"), 1, 2, nullptr), clef_test::contains("(float value)"));
}

} // namespace type_probe_test
