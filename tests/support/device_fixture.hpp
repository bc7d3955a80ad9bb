#pragma once

#include "support/test.hpp"

#include <clef/clef.hpp>

namespace clef_test {

/// For TEST_CASE_METHOD: the default device, with a context and an in-order queue of the case's own.
struct DeviceFixture {
    clef::Device device = clef::default_device();
    clef::Context context{device};
    clef::Queue queue{context, device};

    /// Whether the driver has a clock. The tested release of rusticl hasn't.
    [[nodiscard]] bool measures_times() const {
        return device.platform().name() != "rusticl" || !device.driver_version().starts_with("22.");
    }

    void needs_times() const {
        if (!measures_times()) {
            skip_unsupported("measuring times");
        }
    }

    // Some drivers crash if the process exits while they still work on a command.
    ~DeviceFixture() { CHECK_NOTHROW(queue.finish()); }
};

} // namespace clef_test
