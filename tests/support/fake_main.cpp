// The main of suites on the fake driver. It makes no OpenCL call, so that a case can make the process's first.
#include "support/fake.hpp"
#include "support/run.hpp"

#include <cstdlib>
#include <iostream>

#ifndef CLEF_FAKE_DRIVER
#define CLEF_FAKE_DRIVER "OpenCL.dll"
#define CLEF_FAKE_VENDORS ""
#endif

namespace clef_test {
namespace {

const char* this_program = nullptr;

fake::Driver& load_fake_driver() {
    const std::string named = environment("CLEF_OPENCL_LIBRARY");
    void* const library = clef::detail::open_library(named.empty() ? CLEF_FAKE_DRIVER : named.c_str());
    void* const function = library ? clef::detail::find_symbol(library, "clef_fake_driver") : nullptr;
    if (!function) {
        throw std::runtime_error(std::string{"can't load the fake driver: "} + clef::detail::library_error());
    }
    return *reinterpret_cast<fake::Driver* (*)()>(function)();
}

void show_loader_only_the_fake() {
#ifndef _WIN32
    setenv("OCL_ICD_VENDORS", CLEF_FAKE_VENDORS, 1);
    setenv("OCL_ICD_PLATFORM_SORT", "none", 1);
    unsetenv("OCL_ICD_FILENAMES");
    unsetenv("CLEF_DEVICE");
#endif
}

} // namespace

fake::Driver& fake_driver() {
    static fake::Driver& driver = load_fake_driver();
    return driver;
}

bool passes_in_new_process(const std::string& test_case) {
    std::string command = '"' + std::string{this_program} + "\" \"" + test_case + "\" --reporter compact";
#ifdef _WIN32
    // cmd.exe drops the outermost quotes.
    command = '"' + command + '"';
#endif
    return std::system(command.c_str()) == 0;
}

PosingAs::PosingAs(std::string_view platform_name) {
    fake::Driver& driver = fake_driver();
    driver.reset();
    driver.answer(driver.platform(fake::Platform::v3_0), CL_PLATFORM_NAME, fake::text(platform_name));
    static_cast<void>(clef::platforms());
}

FakeDriver::FakeDriver() {
    // The loader asks its own questions on the first call, and a script must not answer those.
    driver.reset();
    static_cast<void>(clef::platforms());
    driver.reset();
}

FakeDriver::~FakeDriver() {
    driver.run_commands();
    const std::vector leaks = driver.leaks();
    const std::vector misuses = driver.misuses();
    CAPTURE(leaks, misuses);
    CHECK(leaks.empty());
    CHECK(misuses.empty());
    driver.reset();
}

std::string FakeDriver::call_names() const {
    std::string names;
    for (const fake::Call& call : driver.calls()) {
        names.append(names.empty() ? "" : " ").append(call.name);
    }
    return names;
}

} // namespace clef_test

int main(int argc, char** argv) try {
    clef_test::this_program = argv[0];
    clef_test::show_loader_only_the_fake();
    fake::Driver& driver = clef_test::fake_driver();
    const int status = clef_test::run(argc, argv);
    // From here on, a call from any static destructor or exit handler fails the run.
    driver.shut_down();
    return status;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
