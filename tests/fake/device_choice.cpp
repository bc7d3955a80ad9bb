#include "support/fake.hpp"

namespace device_choice_test {

using clef_test::FakeDriver;

TEST_CASE_METHOD(FakeDriver, "default_device takes a type, an index or part of a name") {
    const std::vector<clef::Device> all = clef::devices();
    for (std::size_t i = 0; i < all.size(); ++i) {
        CHECK(clef::default_device(std::to_string(i)) == all[i]);
    }
    CHECK(clef::default_device("") == clef::default_device());
    CHECK(clef::default_device("CPU") == device_of(fake::Platform::v3_0, 1));
    CHECK(clef::default_device("fake OTHER") == device_of(fake::Platform::v3_0_other));

    const clef::Device card = device_of(fake::Platform::v1_2);
    driver.answer(card.raw(), CL_DEVICE_NAME, fake::text("Card 4090"));
    CHECK(clef::default_device("4090") == card);
    CHECK_THROWS_WITH(clef::default_device("40"),
                      clef_test::contains("no device matches '40'") && clef_test::contains("[1] Fake 3.0"));
}

struct CutsLoops : clef_test::PosingAs, FakeDriver {
    CutsLoops() : PosingAs{"rusticl"} {}
};

TEST_CASE_METHOD(CutsLoops, "default_device passes over a device that cuts loops short", "[.][cuts-loops]") {
    const clef::Device unsound = clef::devices().at(0);
    REQUIRE(clef::has(unsound.type(), clef::DeviceType::gpu));
    driver.answer(unsound.platform().raw(), CL_PLATFORM_NAME, fake::text("rusticl"));
    driver.answer(unsound.raw(), CL_DEVICE_NAME, fake::text("llvmpipe (LLVM 15)"));
    CHECK(clef::default_device() != unsound);
    CHECK(clef::default_device("gpu") != unsound);
    CHECK(clef::default_device("0") == unsound);
    CHECK(clef::default_device("llvmpipe") == unsound);
    for (const clef::Device& other : clef::devices()) {
        driver.answer(other.raw(), CL_DEVICE_AVAILABLE, fake::bytes_of(cl_bool{other == unsound}));
    }
    CHECK(clef::default_device() == unsound);
    CHECK(clef::default_device("gpu") == unsound);
}

TEST_CASE("the choice among devices that cut loops short") { CHECK(clef_test::passes_in_new_process("[cuts-loops]")); }

TEST_CASE_METHOD(FakeDriver, "an OpenCL 3 device has the features that it lists") {
    const clef::Device device = device_of(fake::Platform::v3_0);
    driver.answer(device.raw(), CL_DEVICE_OPENCL_C_FEATURES, fake::bytes_of(cl_name_version{0, "__opencl_c_fp64"}));
    CHECK(device.has_feature("__opencl_c_fp64"));
    CHECK(device.has_feature("fp64"));
    CHECK_FALSE(device.has_feature("__opencl_c_fp"));
    CHECK_FALSE(device.has_feature("__opencl_c_pipes"));
}

TEST_CASE_METHOD(FakeDriver, "an older device's features follow from its version and extensions") {
    const clef::Device device = device_of(fake::Platform::v1_2);
    const auto features = [&] {
        std::string all;
        for (const std::string name :
             {"images", "read_write_images", "3d_image_writes", "fp64", "int64", "subgroups", "pipes", "nonsense"}) {
            all += device.has_feature("__opencl_c_" + name) ? name + " " : "";
        }
        return all;
    };
    const auto describe = [&](const char* language, const char* profile, const char* extensions, cl_bool has_images) {
        driver.answer(device.raw(), CL_DEVICE_OPENCL_C_VERSION, fake::text(language));
        driver.answer(device.raw(), CL_DEVICE_PROFILE, fake::text(profile));
        driver.answer(device.raw(), CL_DEVICE_EXTENSIONS, fake::text(extensions));
        driver.answer(device.raw(), CL_DEVICE_IMAGE_SUPPORT, fake::bytes_of(has_images));
    };
    describe("OpenCL C 1.2", "EMBEDDED_PROFILE", "", CL_FALSE);
    CHECK(features().empty());
    describe("OpenCL C 1.2", "EMBEDDED_PROFILE", "cles_khr_int64", CL_TRUE);
    CHECK(features() == "images int64 ");
    describe("OpenCL C 1.2", "FULL_PROFILE", "cl_khr_fp64 cl_khr_3d_image_writes", CL_TRUE);
    CHECK(features() == "images 3d_image_writes fp64 int64 ");
    describe("OpenCL C 2.0", "FULL_PROFILE", "cl_khr_subgroups", CL_TRUE);
    CHECK(features() == "images read_write_images int64 subgroups pipes ");
}

TEST_CASE_METHOD(clef_test::FakeQueue, "a code that the registry lacks is given in decimal") {
    driver.fail_call(1, -7777, "clFinish");
    CHECK_THROWS_WITH(queue.finish(), "clFinish failed with a code that the registry doesn't have (-7777)");
    driver.fail_call(1, -9999, "clFinish");
    CHECK_THROWS_WITH(queue.finish(), clef_test::contains("NVIDIA") && clef_test::contains("(-9999)"));
}

} // namespace device_choice_test
