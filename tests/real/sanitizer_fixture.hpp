#pragma once

#include "support/device_fixture.hpp"
#include "support/error_of.hpp"

#include <clef/sanitizer.hpp>

#include <string>
#include <utility>
#include <vector>

namespace clef_test {

/// The default device under a Sanitizer, with a second queue and a few kernels.
struct SanitizerFixture : clef::Sanitizer, DeviceFixture {
    using Floats = std::vector<float>;

    clef::Queue other{context, device};
    clef::Program program = clef::Program::build(context, R"(
        kernel void put(global float* out, int at, float value) { out[at + (int)get_global_id(0)] = value; }
        kernel void add(global const float* x, global float* y) { y[get_global_id(0)] += x[get_global_id(0)]; }
        kernel void copy(global float* from, global float* to) { to[get_global_id(0)] = from[get_global_id(0)]; }
        kernel void number(global float* out, int first, int step) {
            int i = first + step * (int)get_global_id(0);
            out[i] = i;
        }
        kernel void invert(global float* x) { x[get_global_id(0)] = 1 / x[get_global_id(0)]; })");
    clef::Kernel put = program.kernel("put");
    clef::Kernel add = program.kernel("add");
    clef::Kernel copy = program.kernel("copy");
    clef::Kernel number = program.kernel("number");

    /// The text of the SanitizerError that `action` must throw.
    template <class Action>
    static std::string mistake_of(Action&& action) {
        return error_of<clef::SanitizerError>(std::forward<Action>(action)).what();
    }

    /// The elements from one start of a sub-buffer to the next.
    [[nodiscard]] std::size_t alignment() const { return device.mem_base_addr_align() / 8 / sizeof(float); }

    [[nodiscard]] bool has_svm() const {
        return device.try_get<clef::DeviceInfo::svm_capabilities>().value_or({}) != clef::DeviceSvmCapabilities{};
    }
};

} // namespace clef_test
