#include "support/test.hpp"

#include <clef/api.hpp>
#include <clef/clef.hpp>
#include <clef/ext/icd.hpp>

#include <algorithm>

namespace loader_info_test {

TEST_CASE("the loader describes itself", "[no-device]") {
    const auto info = clef::loader_info();
    if (clef_test::driver() == "oclgrind") {
        // It is preloaded in the loader's place.
        CHECK_FALSE(info.has_value());
        return;
    }
    // Every ocl-icd gives this function; the loader that comes with CUDA doesn't.
    const auto find = [](const char* name) { return clef::api::get_extension_function_address(name).value(); };
    if (clef_test::driver() == "system" && find("clGetICDLoaderInfoOCLICD") == nullptr) {
        CHECK_FALSE(info.has_value());
        clef_test::skip_unsupported("cl_loader_info");
    }
    REQUIRE(info.has_value());
    CHECK_THAT(info->name(), clef_test::contains("Loader"));
    CHECK_THAT(info->ocl_version(), clef_test::contains("OpenCL "));
    CHECK_THAT(info->version(), clef_test::contains("."));
    CHECK_FALSE(info->vendor().empty());
}

TEST_CASE("a driver lists each platform that the loader got from it", "[no-device]") {
    for (const clef::Platform& platform : clef::platforms()) {
        if (!platform.has_extension(clef::api::KhrIcd::name)) {
            clef_test::skip_unsupported(clef::api::KhrIcd::name);
        }
        if (clef::api::KhrIcd::load(platform)->has("clIcdGetPlatformIDsKHR")) {
            CHECK(std::ranges::count(clef::driver_platforms(platform), platform) == 1);
        } else {
            // Clover and a preloaded Oclgrind give the function to the loader alone.
            CHECK(platform.api_version() < clef::Version{2, 0});
            CHECK_THROWS_WITH(clef::driver_platforms(platform), clef_test::contains("clIcdGetPlatformIDsKHR"));
        }
    }
}

} // namespace loader_info_test
