// Every generated extension function, called through its table.
#include "proofs/extension_calls.hpp"
#include "support/fake.hpp"

namespace extension_calls {

constexpr fake::Platform which = fake::Platform::v3_0_other;
constexpr fake::Word created = 0x7654'3210;

bool returns(const fake::Call& call, std::string_view type) { return call.function->returns == type; }
bool reports_status(const fake::Call& call) { return returns(call, "cl_int") || call.find("errcode_ret") != nullptr; }

void check_call(const Function& function, cl_int status) {
    fake::Driver& driver = clef_test::fake_driver();
    driver.reset();
    if (function.extension) {
        driver.advertise(which, function.extension, function.revision);
    }
    // The loader's own function belongs to no platform, and the driver files it under its first.
    const fake::Platform owner = function.extension ? which : fake::Platform::v3_0;
    driver.handle(owner, function.name, [&](const fake::Call& call) {
        if (call.find("errcode_ret")) {
            *call.get<cl_int*>("errcode_ret") = status;
        }
        return returns(call, "cl_int") ? fake::to_word(status) : created;
    });

    const Outcome sent = function.call(driver.platform(which), status == CL_SUCCESS);

    const auto calls = driver.calls(function.name);
    REQUIRE(calls.size() == 1);
    fake::Call arrived = calls[0];
    const bool has_failed = status != CL_SUCCESS && reports_status(arrived);
    const bool creates = !has_failed && !returns(arrived, "cl_int") && !returns(arrived, "void");
    if (arrived.find("errcode_ret")) {
        arrived.arguments.pop_back();
    }
    CHECK(arrived.platform == owner);
    CHECK(arrived.arguments == sent.arguments);
    CHECK(sent.created == (creates ? created : 0));
    CHECK(sent.status == (has_failed ? status : CL_SUCCESS));
    CHECK(sent.message.starts_with(std::string{function.name} + " failed") == has_failed);
}

// The loader answers some of these functions itself, and follows the handles given to others. So this goes without it.
TEST_CASE("extension functions without a loader", "[.]") {
    REQUIRE(clef::set_resolver([](const char* name) {
        static void* const library = clef::detail::open_library(driver_path());
        return clef::detail::find_symbol(library, name);
    }));
    REQUIRE_FALSE(functions().empty());
    for (const Function& function : functions()) {
        INFO(function.name);
        check_call(function, CL_SUCCESS);
        check_call(function, CL_OUT_OF_RESOURCES);
    }
}

TEST_CASE("every extension function passes its arguments to the driver, and its result back") {
    CHECK(clef_test::passes_in_new_process("extension functions without a loader"));
}

} // namespace extension_calls
