// Headers that `clefgen kernels` of a release wrote. Users commit such headers, so they must go on working.
#include "compatibility/stored/kernels/optional_types.h"
#include "compatibility/stored/kernels/running.h"
#include "compatibility/stored/kernels/weights.h"
#include "support/device_fixture.hpp"

#include <vector>

namespace stored_kernels_test {

using clef_test::DeviceFixture;

/// Only compiled, since few devices have all three types.
[[maybe_unused]] void launch_with_optional_types(const clef::Queue& queue, const clef::Pipe<int>& pipe) {
    const optional_types::Kernels kernels{queue.context()};
    queue.launch(kernels.optional, 1, cl_half{}, pipe, queue);
}

TEST_CASE_METHOD(DeviceFixture, "the kernels of a header from 0.2.0 build and run") {
    std::vector<running::Sample> host(running::sample_count);
    int index = 0;
    for (running::Sample& sample : host) {
        sample.low = index++;
        sample.high = 10;
        sample.words[1].value = 0.5F;
    }
    const clef::Buffer<running::Sample> samples{context, host};
    const clef::Buffer<float> out{context, host.size()};
    const running::Kernels kernels{context};

    queue.launch(kernels.total, host.size(), samples, out, 100);
    CHECK(queue.read(out) == std::vector<float>{121, 123, 125, 127, 129, 131, 133, 135});
    queue.launch(kernels.reverse_groups, host.size(), out, clef::Local<float>{4});
    CHECK(queue.read(out) == std::vector<float>{127, 125, 123, 121, 135, 133, 131, 129});
    queue.launch(kernels.untyped, 1, nullptr, out);
    CHECK(queue.read_one(out) == -1);

    const running::Kernels tripled{context, "-DSCALE=3"};
    queue.launch(tripled.total, 1, samples, out, 0);
    CHECK(queue.read_one(out) == 31.5F);
}

TEST_CASE_METHOD(DeviceFixture, "the kernels of a header from 0.3.0 build and run") {
    const weights::Kernels<float> kernels{context};
    const clef::Buffer<weights::Weight<float>> all{context, {{1.5F, 7}}};
    queue.launch(kernels.scale, 1, all);
    CHECK(queue.read_one(all).mass == 1.5F * weights::FACTOR);
    CHECK(static_cast<bool>(kernels.extra));
}

} // namespace stored_kernels_test
