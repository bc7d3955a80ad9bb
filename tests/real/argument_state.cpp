// The arguments that a kernel remembers between launches.
#include "real/feature_fixture.hpp"

#include <clef/ext/command_buffer.hpp>

#include <atomic>
#include <future>
#include <memory>
#include <optional>
#include <random>

namespace argument_state_test {

using clef::Buffer;
using clef_test::contains;
using clef_test::eventually;

struct Adder : clef_test::FeatureFixture {
    clef::Program program = clef::Program::build(context, R"(
        kernel void add(global int* sum, int term, global const int* factor) { *sum += term * (factor ? *factor : 1); }
        #ifdef __IMAGE_SUPPORT__
        kernel void take(sampler_t sampler) {}
        #endif)");
    clef::Kernel add = program.kernel("add");
    std::shared_ptr<std::atomic<int>> ends = std::make_shared<std::atomic<int>>();
    /// Whether the driver itself keeps a kernel's arguments alive. Programs that rely on that must go on working.
    bool keeps_arguments = driver_is("rusticl");

    /// A buffer of one number, for destroy(). Its callback is its first, and so runs after any of Clef's.
    [[nodiscard]] Buffer<int> mortal(int number) const {
        Buffer<int> buffer{context, {number}};
        buffer.on_destroy([count = ends] { ++*count; });
        return buffer;
    }

    /// Releases the buffer, and waits until the driver has destroyed it. Some keep the last command's until the next.
    void destroy(Buffer<int>& buffer) const {
        const int before = ends->load();
        buffer = {};
        const Buffer<int> other{context, 1};
        REQUIRE(eventually([&] {
            queue.fill(other, 0);
            queue.finish();
            return keeps_arguments || ends->load() > before;
        }));
    }
};

/// A kernel's arguments as plain values. A buffer is the position of its number in the model's list.
struct ModelKernel {
    clef::Kernel real;
    std::optional<std::size_t> sum{};
    std::optional<int> term{};
    bool has_factor = false;
    std::optional<std::size_t> factor{};
    bool was_given_all = false;

    /// Does to the numbers what a launch does to the buffers.
    void apply(std::vector<int>& numbers) const { numbers[*sum] += *term * (factor ? numbers[*factor] : 1); }
};

TEST_CASE_METHOD(Adder, "a launch refuses a buffer that has died, which the kernel doesn't keep alive") {
    Buffer<int> sum = mortal(0);
    queue.launch(add, 1, sum, 1, nullptr);
    add.set_arg(1, 10);
    CHECK(add.num_args() == 3);
    queue.launch(add, 1);
    CHECK(queue.read(sum).at(0) == 11);

    destroy(sum);
    const Buffer<int> unrelated{context, {0}};
    if (keeps_arguments) {
        queue.launch(add, 1);
    } else {
        CHECK_THROWS_WITH(queue.launch(add, 1), contains("(int* sum) of kernel 'add' has been destroyed"));
    }
    CHECK(queue.read(unrelated).at(0) == 0);
    add.set_arg(0, unrelated);
    queue.launch(add, 1);
    CHECK(queue.read(unrelated).at(0) == 10);
}

TEST_CASE_METHOD(Adder, "a dead buffer may have been replaced through the C handle") {
    cl_kernel raw = add.raw();
    Buffer<int> first = mortal(0);
    const Buffer<int> second{context, {0}};
    add.set_args(first, 5, nullptr);
    destroy(first);
    cl_mem memory = second.raw();
    clef::detail::call_or_throw<clef::detail::c::SetKernelArg>(raw, 0U, sizeof(cl_mem), &memory);
    queue.launch(add, 1);
    CHECK(queue.read_one(second) == 5);
}

TEST_CASE_METHOD(Adder, "a clone's null pointer is not the buffer that came before it") {
    if (!is_at_least(2, 1)) {
        clef_test::skip_unsupported("OpenCL 2.1");
    }
    const Buffer<int> sum{context, {0}};
    const Buffer<int> factor{context, {100}};
    add.set_args(sum, 5, factor);
    add.set_arg(2, nullptr);
    queue.launch(add.clone(), 1);
    CHECK(queue.read_one(sum) == 5);

    // Recording clones the kernel on PoCL 3.1.
    if (device.has_extension("cl_khr_command_buffer")) {
        clef::CommandBuffer commands{queue};
        commands.launch(add, 1, sum, 1, nullptr);
        commands.finalize();
        commands.enqueue();
        CHECK(queue.read_one(sum) == 6);
    }
}

TEST_CASE_METHOD(Adder, "random changes to kernels' arguments match a model") {
    std::mt19937 random{20260101};
    const auto below = [&](std::size_t limit) { return random() % limit; };
    std::vector<Buffer<int>> buffers;
    std::vector<int> numbers;
    const auto new_buffer = [&] {
        numbers.push_back(static_cast<int>(below(9)));
        buffers.push_back(mortal(numbers.back()));
        return buffers.size() - 1;
    };
    // The first two are only ever factors, so that no sum overflows.
    std::vector alive{new_buffer(), new_buffer(), new_buffer(), new_buffer(), new_buffer()};
    std::vector<ModelKernel> kernels;
    kernels.push_back({program.kernel("add")});
    int launches = 0;
    int dead_refusals = 0;
    const auto apply = [&](const ModelKernel& kernel) {
        kernel.apply(numbers);
        ++launches;
    };
    for (int step = 0; step < 400; ++step) {
        CAPTURE(step);
        ModelKernel& kernel = kernels[below(kernels.size())];
        const std::size_t place = below(5);
        const std::size_t factor = alive[below(2)];
        const std::size_t sum = alive[2 + below(3)];
        const int term = static_cast<int>(below(100));
        switch (below(12)) {
        case 0:
            queue.launch(kernel.real, 1, Buffer<int>{buffers[sum]}, term, buffers[factor]);
            kernel = {std::move(kernel.real), sum, term, true, factor, true};
            apply(kernel);
            break;
        case 1:
            kernel.real.set_args(buffers[sum], term, nullptr);
            kernel = {std::move(kernel.real), sum, term, true, std::nullopt, false};
            break;
        case 2:
            kernel.real.set_arg(0, buffers[sum]);
            kernel.sum = sum;
            kernel.was_given_all = false;
            break;
        case 3:
        case 4:
            kernel.real.set_arg(1, term);
            kernel.term = term;
            kernel.was_given_all = false;
            break;
        case 5:
            // A refusal changes nothing.
            CHECK_THROWS_WITH(queue.launch(kernel.real, 1, buffers[sum], 1.0F, buffers[factor]),
                              contains("(int term)"));
            break;
        case 6:
            CHECK(queue.read(buffers[alive[place]]).at(0) == numbers[alive[place]]);
            // Its last command may still be running as it ends.
            if (place >= 2) {
                queue.launch(add, 1, buffers[alive[place]], 0, nullptr);
            }
            destroy(buffers[alive[place]]);
            alive[place] = new_buffer();
            break;
        case 7: {
            ModelKernel clone{kernel.real.clone()};
            if (is_at_least(2, 1)) {
                clone = {std::move(clone.real), kernel.sum, kernel.term, kernel.has_factor, kernel.factor, false};
            }
            if (kernels.size() < 3) {
                kernels.push_back(std::move(clone));
            } else {
                kernels[below(3)] = std::move(clone);
            }
            break;
        }
        default:
            const bool has_dead = (kernel.sum && !buffers[*kernel.sum]) || (kernel.factor && !buffers[*kernel.factor]);
            if (kernel.was_given_all) {
                CHECK_THROWS_WITH(queue.launch(kernel.real, 1), contains("takes 3 arguments"));
            } else if (has_dead && !keeps_arguments) {
                CHECK_THROWS_WITH(queue.launch(kernel.real, 1), contains("has been destroyed"));
                ++dead_refusals;
            } else if (kernel.sum && kernel.term && kernel.has_factor) {
                queue.launch(kernel.real, 1);
                apply(kernel);
            }
        }
    }
    for (const std::size_t buffer : alive) {
        CHECK(queue.read(buffers[buffer]).at(0) == numbers[buffer]);
    }
    CHECK(launches > 40);
    CHECK((dead_refusals > 5 || keeps_arguments));
}

TEST_CASE_METHOD(Adder, "threads launch and clone one kernel") {
    if (skips_on(clef_test::oclgrind_21, "calls from several threads")) {
        return;
    }
    constexpr int rounds = 300;
    const auto work = [&](int term) {
        const clef::Queue own{context, device};
        const Buffer<int> sum{context, {0}};
        for (int round = 0; round < rounds; ++round) {
            round % 50 == 0 ? own.launch(add.clone(), 1, sum, term, nullptr) : own.launch(add, 1, sum, term, nullptr);
        }
        return own.read(sum).at(0);
    };
    std::vector<std::future<int>> sums;
    for (int term = 1; term <= 4; ++term) {
        sums.push_back(std::async(std::launch::async, work, term));
    }
    for (int term = 1; std::future<int> & sum : sums) {
        CHECK(sum.get() == rounds * term++);
    }
}

TEST_CASE_METHOD(Adder, "a kernel keeps a sampler that was set") {
    if (!device.image_support()) {
        clef_test::skip_unsupported("images");
    }
    clef::Kernel kernel = program.kernel("take");
    const clef::Sampler sampler{context, false, clef::AddressingMode::none, clef::FilterMode::nearest};
    kernel.set_arg(0, sampler);
    CHECK(sampler.reference_count() >= 2);
    kernel = {};
    CHECK(sampler.reference_count() == 1);
}

} // namespace argument_state_test
