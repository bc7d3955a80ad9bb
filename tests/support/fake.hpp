// The one support header that a test on the fake driver includes.
#pragma once

#include "fake_driver/driver.hpp"
#include "support/error_of.hpp"
#include "support/test.hpp"

#include <clef/clef.hpp>

namespace clef_test {

fake::Driver& fake_driver();

/// Runs one hidden case of this program in a process of its own, and tells whether it passed.
bool passes_in_new_process(const std::string& test_case);

/// How often this thread allocates while it runs `action`, outside the driver.
std::size_t allocations_in(const std::function<void()>& action);

/// A first base for a fixture, which gives the first platform a real driver's name, and so its quirks. Clef asks for
/// the name only once, so such a case needs passes_in_new_process().
struct PosingAs {
    explicit PosingAs(std::string_view platform_name);
};

/// For TEST_CASE_METHOD: a driver with no script. The case fails if it leaks an object or misuses one.
struct FakeDriver {
    fake::Driver& driver = fake_driver();

    FakeDriver();
    ~FakeDriver();
    FakeDriver(const FakeDriver&) = delete;
    FakeDriver& operator=(const FakeDriver&) = delete;

    [[nodiscard]] clef::Platform platform_of(fake::Platform which) const {
        return clef::Platform::adopt(driver.platform(which));
    }
    [[nodiscard]] clef::Device device_of(fake::Platform which, std::size_t index = 0) const {
        return clef::Device::adopt(driver.device(which, index));
    }
    /// The names of the recorded calls, with a space between them.
    [[nodiscard]] std::string call_names() const;
};

/// The same, with a device of the first 3.0 platform, a context and a queue.
struct FakeQueue : FakeDriver {
    static constexpr fake::Platform which = fake::Platform::v3_0;
    clef::Device device = device_of(which);
    clef::Context context{device};
    clef::Queue queue{context, device};
};

/// The same, on a platform that poses as NVIDIA's.
struct FakeNvidiaQueue : PosingAs, FakeQueue {
    FakeNvidiaQueue() : PosingAs("NVIDIA CUDA") {}
};

} // namespace clef_test
