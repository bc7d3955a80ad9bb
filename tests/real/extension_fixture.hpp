#pragma once

#include "feature_fixture.hpp"

namespace clef_test {

struct ExtensionFixture : FeatureFixture {
    /// Skips the case if the device lacks the extension, after checking that using it is an error that names it.
    template <class Use>
    void needs_extension(const std::string& name, Use use) const {
        if (!device.has_extension(name)) {
            CHECK_THAT(refusal(use), contains("doesn't have " + name));
            skip_unsupported(name);
        }
    }

    /// Sets `y = a * x + y`.
    [[nodiscard]] clef::Kernel axpy() const {
        return clef::Program::build(context, R"(
            kernel void axpy(int a, global const int* x, global int* y) {
                y[get_global_id(0)] += a * x[get_global_id(0)];
            })")
            .kernel("axpy");
    }
};

} // namespace clef_test
