#include "extension_fixture.hpp"

#include <clef/api/khr_command_buffer.hpp>
#include <clef/ext/command_buffer.hpp>

#include <array>
#include <atomic>
#include <memory>

namespace command_buffers_test {

using clef::Buffer;
using clef::CommandBuffer;
using clef_test::contains;
using clef_test::refusal;
using std::vector;

struct Fixture : clef_test::ExtensionFixture {
    Fixture() {
        needs_extension("cl_khr_command_buffer", [&] { return CommandBuffer{queue}; });
    }

    [[nodiscard]] CommandBuffer mutable_buffer() const {
        const auto make = [&] { return CommandBuffer{queue, clef::CommandBufferFlagsKhr::mutable_}; };
        needs_extension("cl_khr_command_buffer_mutable_dispatch", make);
        return make();
    }

    [[nodiscard]] vector<int> y_after(const CommandBuffer& commands) const {
        commands.enqueue();
        return queue.read(y);
    }

    Buffer<int> x{context, {1, 2, 3, 4}};
    Buffer<int> y{context, {0, 0, 0, 0}};
};

TEST_CASE_METHOD(Fixture, "a command buffer runs only when enqueued, each launch with its own arguments") {
    const clef::Kernel kernel = axpy();
    clef::CommandBuffer commands{queue};
    commands.fill(y, 3);
    commands.launch(kernel, 4, 2, x, y);
    commands.launch(kernel, 2, 100, x, y);
    commands.launch(kernel, 0, 7, x, y);
    commands.finalize();
    CHECK(queue.read(y) == vector{0, 0, 0, 0});
    commands.enqueue();
    CHECK(queue.read(y) == vector{105, 207, 9, 11});
}

TEST_CASE_METHOD(Fixture, "a command buffer can be enqueued again before it has run, and outlives its handle") {
    const clef::UserEvent gate{context};
    const clef::Event last = [&] {
        const CommandBuffer commands{queue};
        commands.launch(axpy(), 4, 1, x, y);
        commands.finalize();
        const clef::Event first = commands.enqueue(queue.async(gate));
        commands.enqueue();
        return commands.enqueue(queue.async(first));
    }();
    CHECK(clef_test::is_pending(last));
    gate.complete();
    last.wait();
    CHECK(queue.read(y) == vector{3, 6, 9, 12});
}

TEST_CASE_METHOD(Fixture, "a command buffer keeps the buffers that its commands use") {
    const auto destroyed = std::make_shared<std::atomic<int>>(0);
    const auto watched = [&] {
        Buffer<int> buffer{context, {5, 6, 7, 8}};
        buffer.on_destroy([destroyed] { ++*destroyed; });
        return buffer;
    };
    const CommandBuffer commands{queue};
    commands.copy(watched(), y);
    commands.launch(axpy(), 4, 1, watched(), y);
    commands.finalize();
    REQUIRE(*destroyed == 0);
    commands.enqueue();
    CHECK(queue.read(y) == vector{10, 12, 14, 16});
}

TEST_CASE_METHOD(Fixture, "sync points order a command buffer on an out-of-order queue") {
    const auto any_order = clef::CommandQueueProperties::out_of_order_exec_mode_enable;
    const clef::Queue unordered{context, device, device.queue_on_host_properties() & any_order};
    const clef::TypedKernel<int, Buffer<int>, Buffer<int>> kernel{axpy()};
    const CommandBuffer commands{unordered};
    const auto filled = commands.async().fill(y, 10);
    const auto changed = commands.async().fill(x.slice(2), 5);
    const auto nothing = commands.async(filled, changed).fill(y.slice(0, 0), 1);
    const auto launched = commands.async(nothing).launch(kernel, 4, 2, x, y);
    const auto fenced = commands.async(vector{launched}).barrier();
    commands.async(fenced).copy(y.slice(1, 2), x);
    commands.finalize();
    commands.enqueue(unordered.async()).wait();
    CHECK(queue.read(x) == vector{14, 20, 5, 5});
    CHECK(queue.read(y) == vector{12, 14, 20, 20});
}

TEST_CASE_METHOD(Fixture, "a command buffer records boxes and staged fills") {
    using Triple = std::array<int, 3>;
    const Buffer<Triple> triples{context, 2};
    const CommandBuffer commands{queue};
    commands.fill(triples, {7, 8, 9});
    commands.barrier();
    commands.copy_rect(x, {.origin = {1, 0}, .row_pitch = 2}, y, {}, {1, 2});
    commands.finalize();
    commands.enqueue();
    CHECK(queue.read(triples) == vector<Triple>(2, {7, 8, 9}));
    CHECK(queue.read(y) == vector{2, 4, 0, 0});
}

TEST_CASE_METHOD(Fixture, "a command buffer records images") {
    const clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::signed_int32};
    const clef::Image first{context, format, clef::image_2d(2, 1)};
    const clef::Image second{context, format, clef::image_2d(2, 1)};
    const Buffer<int> pixels{context, 8};
    const CommandBuffer commands{queue};
    commands.fill(first, cl_int4{{5, 6, 7, 8}});
    commands.copy(x, first.region({1, 0}, {1, 1}));
    commands.copy(first, second);
    commands.copy(second, pixels);
    commands.finalize();
    commands.enqueue();
    CHECK(queue.read(pixels) == vector{5, 6, 7, 8, 1, 2, 3, 4});
}

TEST_CASE_METHOD(Fixture, "a command buffer records shared virtual memory from revision 0.9.4 on") {
    const clef::Svm<int> first{queue, 3};
    const clef::Svm<int> second{queue, 3};
    const CommandBuffer commands{queue};
    if (commands.revision() < clef::Version{0, 9, 4}) {
        CHECK_THAT(refusal([&] { commands.fill(first, 6); }), contains("clCommandSVMMemFillKHR failed"));
        clef_test::skip_unsupported("SVM in command buffers before revision 0.9.4");
    }
    commands.fill(first, 6);
    commands.copy(first, second);
    commands.finalize();
    commands.enqueue();
    CHECK(queue.read(second) == vector{6, 6, 6});
}

TEST_CASE_METHOD(Fixture, "a command buffer answers queries, and names a step out of order") {
    const CommandBuffer commands{queue};
    CHECK(commands.queues() == vector{queue});
    CHECK(commands.context() == context);
    CHECK(commands.num_queues() == 1);
    CHECK(commands.state() == clef::CommandBufferStateKhr::recording);
    CHECK_THAT(refusal([&] { commands.enqueue(); }), contains("not yet finalized"));
    CHECK_THAT(refusal([&] { commands.copy(x, y.slice(1)); }), contains("past the end"));
    CHECK_THAT(refusal([&] { return commands.launch_mutable(axpy(), 4, 1, x, y); }), contains("the flag mutable_"));
    commands.fill(y, 1);
    commands.finalize();
    CHECK(commands.state() == clef::CommandBufferStateKhr::executable);
    CHECK_THAT(refusal([&] { commands.finalize(); }), contains("already finalized"));
    CHECK_THAT(refusal([&] { commands.fill(y, 2); }), contains("already finalized"));
    const clef::Queue foreign{clef::Context{device}};
    CHECK_THAT(refusal([&] { commands.enqueue(foreign); }), contains("another context"));
    const clef::Queue other{context, device};
    commands.enqueue(other);
    CHECK(other.read(y) == vector{1, 1, 1, 1});
}

TEST_CASE_METHOD(Fixture, "the generated table refuses a revision whose signatures differ") {
    const auto table = clef::api::KhrCommandBuffer::load(device.platform());
    REQUIRE(table.has_value() == (CommandBuffer{queue}.revision() >= clef::Version{0, 9, 5}));
    if (!table) {
        CHECK_THAT(table.error().what(), contains("of cl_khr_command_buffer, and these functions fit"));
    }
}

TEST_CASE_METHOD(Fixture, "a mutable launch takes a new range") {
    const CommandBuffer commands = mutable_buffer();
    commands.fill(y, 0);
    clef::MutableLaunch step = commands.launch_mutable(axpy(), 4, 1, x, y);
    CHECK_THAT(refusal([&] { step.set_range(2); }), contains("not yet finalized"));
    commands.finalize();
    CHECK(y_after(commands) == vector{1, 2, 3, 4});
    step.set_range(clef::NDRange{2}.offset(1).local(1));
    CHECK(y_after(commands) == vector{0, 2, 3, 0});
    step.set_range(3);
    CHECK_THAT(refusal([&] { step.set_range({2, 2}); }), contains("1 dimensions"));
    CHECK(y_after(commands) == vector{1, 2, 3, 0});
    CHECK(step.dispatch_dimensions() == 1);
}

TEST_CASE_METHOD(Fixture, "a mutable launch takes new arguments of every kind") {
    const CommandBuffer commands = mutable_buffer();
    const clef::Kernel kernel = clef::Program::build(context, R"(
        kernel void scale(int a, global const int* in, local int* room, global int* out) {
            room[0] = in ? in[0] : 9;
            out[0] = a * room[0];
        })")
                                    .kernel("scale");
    clef::MutableLaunch step = commands.launch_mutable(kernel, 1, 1, x, clef::Local<int>{1}, y);
    commands.async(step.sync_point()).copy(y.slice(0, 1), y.slice(3));
    commands.finalize();
    CHECK_THAT(refusal([&] { step.set_arg(4, 1); }), contains("none of index 4"));
    if (!has(device.mutable_dispatch_capabilities_khr(), clef::MutableDispatchFieldsKhr::arguments)) {
        CHECK_THAT(refusal([&] { step.set_arg(0, 2); }), contains("can't update CL_MUTABLE_DISPATCH_ARGUMENTS_KHR"));
        clef_test::skip_unsupported("mutable arguments");
    }
    step.set_arg(0, 10);
    CHECK_THAT(refusal([&] { step.set_arg(0, x); }), contains("of kernel 'scale' can't take Buffer<int>"));
    CHECK(y_after(commands) == vector{10, 0, 0, 10});
    step.set_arg(1, Buffer<int>{context, {5, 6}});
    CHECK(y_after(commands) == vector{50, 0, 0, 50});
    step.set_args(2, nullptr, clef::Local<int>{8}, y);
    CHECK(y_after(commands) == vector{18, 0, 0, 18});
    const clef::Svm<int> shared{queue, 1};
    queue.fill(shared, 21);
    step.set_arg(1, shared);
    CHECK(y_after(commands) == vector{42, 0, 0, 42});
}

} // namespace command_buffers_test
