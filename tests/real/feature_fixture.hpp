#pragma once

#include "support/device_fixture.hpp"
#include "support/error_of.hpp"

#include <chrono>
#include <cstddef>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

namespace clef_test {

// The releases whose own bugs, each in docs/drivers.md, some cases step around.
inline constexpr const char* pocl_3 = "PoCL 3.1";
inline constexpr const char* pocl_5 = "PoCL 5.0";
inline constexpr const char* pocl_7 = "PoCL 7.1";
inline constexpr const char* rusticl_22 = "rusticl 22.3";
inline constexpr const char* oclgrind_21 = "Oclgrind 21.10";
inline constexpr const char* nvidia_580 = "NVIDIA CUDA 580";

/// 0, 1, 2, ...
inline std::vector<int> counting(std::size_t size) {
    std::vector<int> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// The message of the clef::Error that `action` must throw.
template <class Action>
std::string refusal(Action action) {
    const ExpectDriverErrors on_purpose;
    return error_of(action).what();
}

/// Skips the case if the device lacks a feature, after checking that using it anyway is an error and no crash.
template <class Use>
void needs(bool is_reported, const std::string& feature, Use use) {
    if (!is_reported) {
        CHECK_THAT(refusal(use), contains("failed with CL_"));
        skip_unsupported(feature);
    }
}

/// Whether `condition` comes true within ten seconds. A driver may run a callback late, on a thread of its own.
template <class Condition>
bool eventually(Condition condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{10};
    while (!condition() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    return condition();
}

inline bool is_pending(const clef::Event& event) {
    // Time enough for a driver that starts commands at once to have run a small one.
    std::this_thread::sleep_for(std::chrono::milliseconds{3});
    return event.command_execution_status() > clef::CommandExecutionStatus::complete;
}

struct FeatureFixture : DeviceFixture {
    [[nodiscard]] bool is_at_least(unsigned major_part, unsigned minor_part) const {
        return device.platform().api_version() >= clef::Version{major_part, minor_part};
    }

    /// Whether this is one of the drivers of docs/drivers.md, told by a part of its version text.
    [[nodiscard]] bool driver_is(const char* text) const {
        const clef::Platform platform = device.platform();
        return (platform.version() + platform.name() + ' ' + device.driver_version()).find(text) != std::string::npos;
    }

    /// Whether this driver is `release`, which gets `part` wrong. If so, the part is listed as skipped.
    [[nodiscard]] bool skips_on(const char* release, const std::string& part) const {
        const bool skips = driver_is(release);
        if (skips) {
            skip_part(part + ", which " + release + " gets wrong");
        }
        return skips;
    }

    /// Runs `command(async)` behind a closed gate, checks that it is held back and of this type, then lets it end.
    template <class Command>
    auto gated(clef::CommandType type, Command command) const {
        const clef::UserEvent gate{context};
        auto result = command(queue.async(gate));
        if constexpr (requires { result.event(); }) {
            open(gate, result.event(), type);
        } else {
            open(gate, result, type);
        }
        return result;
    }

private:
    [[nodiscard]] bool mislabels(clef::CommandType type) const {
        using enum clef::CommandType;
        const std::string part = "the event type " + clef::to_string(type);
        return ((type == write_image || type == fill_image) && skips_on(rusticl_22, part)) ||
               ((type == marker || type == barrier) && skips_on(nvidia_580, part));
    }

    void open(const clef::UserEvent& gate, const clef::Event& held, clef::CommandType type) const {
        INFO(clef::to_string(type));
        CHECK(is_pending(held));
        gate.complete();
        held.wait();
        if (!mislabels(type)) {
            CHECK(clef::to_string(held.command_type()) == clef::to_string(type));
        }
    }
};

} // namespace clef_test
