// The functions of the frozen program that make sense on a real driver. tests/compatibility runs all on the fake one.
#include "compatibility/calls/calls.hpp"
#include "real/feature_fixture.hpp"

namespace frozen_program_test {

using clef_test::FeatureFixture;

TEST_CASE_METHOD(FeatureFixture, "the frozen program's portable functions return") {
    if (!device.image_support() ||
        device.try_get<clef::DeviceInfo::svm_capabilities>().value_or({}) == clef::DeviceSvmCapabilities{}) {
        clef_test::skip_unsupported("images and SVM, which the frozen program's objects need");
    }
    // The others need an extension or a rare feature, or give a driver what it may refuse, such as "source" to compile.
    for (const char* name : {"wait_lists",
                             "platforms",
                             "handles",
                             "making_buffers",
                             "buffers",
                             "images",
                             "shared_virtual_memory",
                             "mappings",
                             "typed_kernels",
                             "single_elements",
                             "conversions",
                             "tests_and_choices",
                             "listing_queries",
                             "asking",
                             "reflected_values",
                             "extension_functions",
                             "pinned_memory",
                             "staging",
                             "pools",
                             "errors",
                             "lists",
                             "property_lists",
                             "with_options"}) {
        for (const auto& [place, error] : frozen_calls::call(name, queue)) {
            FAIL_CHECK(place << ": " << error.what());
        }
    }
}

} // namespace frozen_program_test
