// Queues, events, and every command: on a queue, and through async().
#include "use.hpp"

#include <optional>

namespace frozen {

static_assert(are_copyable<clef::Queue, clef::Event, clef::UserEvent>);
static_assert(are_movable<clef::Queue, clef::Event, clef::Transfer>);

void queues(Objects& my, clef::CommandQueueProperties flags) {
    gives<clef::Queue>(clef::Queue{my.context}, clef::Queue{my.context, flags}, clef::Queue{my.context, my.device},
                       clef::Queue{my.context, my.device, flags},
                       clef::Queue{my.context, my.device, clef::QueueProperties{}});
    gives<clef::NDRange>(my.queue.suggest_local_size(my.kernel, 8));
    my.queue.make_device_default();
    my.queue.flush();
    my.queue.finish();
}

void on_a_queue(Objects& my) {
    const clef::Queue& queue = my.queue;
    queue.fill(my.buffer, 1);
    queue.fill(my.image, cl_float4{});
    queue.fill(my.svm, 1);
    queue.copy(my.buffer, my.buffer.slice(1));
    queue.copy(my.image, my.other_image);
    queue.copy(my.image, my.buffer);
    queue.copy(my.buffer, my.image);
    queue.copy(my.svm, my.svm.slice(1));
    queue.copy_rect(my.buffer, {}, my.buffer, {{1}}, {1, 1});
    queue.launch(my.kernel, 8, 1, my.buffer);
    queue.launch(my.typed, 8, 1);
    queue.barrier();
    queue.launch_native([](float*) {}, my.buffer);
    queue.marker();
    queue.migrate(my.buffer);
    queue.migrate({my.buffer, my.image});
    queue.migrate(my.svm);
    queue.unmap(my.queue.map(my.buffer));
    queue.free(clef::Svm<float>{my.queue, 8});
    queue.write(my.buffer, my.host);
    queue.write(my.image, my.host);
    queue.write(my.svm, my.host);
    queue.read(my.buffer, my.host);
    queue.read(my.image, my.host);
    queue.read(my.svm, my.host);
    queue.write_rect(my.buffer, {}, my.host, {}, {1, 1});
    queue.read_rect(my.buffer, {}, my.host, {}, {1, 1});
    gives<Floats>(queue.read(my.buffer), queue.read<float>(my.image), queue.read(my.svm));
    gives<clef::Mapping<float>>(queue.map(my.buffer), queue.map(my.svm));
    gives<clef::ImageMapping<float>>(queue.map<float>(my.image));
}

void with_options(Objects& my, clef::MapFlags access, clef::MemMigrationFlags flags) {
    const clef::Queue& queue = my.queue;
    queue.write(my.image, my.host, {{1, 1}, 8});
    queue.read(my.image, my.host, {{1, 1}, 8});
    queue.migrate(my.buffer, flags);
    queue.migrate({my.buffer, my.image}, flags);
    queue.migrate(my.svm, flags);
    gives<clef::Mapping<float>>(queue.map(my.buffer, access), queue.map(my.svm, access));
    queue.unmap(queue.map<float>(my.image, access));
}

void with_each_kind_of_argument(Objects& my) {
    my.queue.launch(my.kernel, 8);
    my.queue.launch(my.kernel, 8, 1.0F, cl_int4{}, nullptr, my.buffer, clef::Memory{my.buffer}, my.image, my.sampler,
                    my.pipe, my.svm, my.svm.slice(1), my.queue, clef::Local<float>{8});
}

void through_async(Objects& my) {
    const auto after = my.queue.async(my.event);
    gives<clef::Event>(after.fill(my.buffer, 1));
    gives<clef::Event>(after.fill(my.image, cl_float4{}));
    gives<clef::Event>(after.fill(my.svm, 1));
    gives<clef::Event>(after.copy(my.buffer, my.buffer.slice(1)));
    gives<clef::Event>(after.copy(my.image, my.other_image));
    gives<clef::Event>(after.copy(my.image, my.buffer));
    gives<clef::Event>(after.copy(my.buffer, my.image));
    gives<clef::Event>(after.copy(my.svm, my.svm.slice(1)));
    gives<clef::Event>(after.copy_rect(my.buffer, {}, my.buffer, {{1}}, {1, 1}));
    gives<clef::Event>(after.launch(my.kernel, 8, 1, my.buffer));
    gives<clef::Event>(after.launch(my.typed, 8, 1));
    gives<clef::Event>(after.barrier());
    gives<clef::Event>(after.launch_native([](float*) {}, my.buffer));
    gives<clef::Event>(after.marker());
    gives<clef::Event>(after.migrate(my.buffer));
    gives<clef::Event>(after.migrate({my.buffer, my.image}));
    gives<clef::Event>(after.migrate(my.svm));
    gives<clef::Event>(after.unmap(my.queue.map(my.buffer)));
    gives<clef::Event>(after.free(clef::Svm<float>{my.queue, 8}));
    gives<clef::Transfer>(after.write(my.buffer, my.host));
    gives<clef::Transfer>(after.write(my.image, my.host));
    gives<clef::Transfer>(after.write(my.svm, my.host));
    gives<clef::Transfer>(after.read(my.buffer, my.host));
    gives<clef::Transfer>(after.read(my.image, my.host));
    gives<clef::Transfer>(after.read(my.svm, my.host));
    gives<clef::Transfer>(after.write_rect(my.buffer, {}, my.host, {}, {1, 1}));
    gives<clef::Transfer>(after.read_rect(my.buffer, {}, my.host, {}, {1, 1}));
    gives<clef::PendingMapping<clef::Mapping<float>>>(after.map(my.buffer), after.map(my.svm));
    gives<clef::PendingMapping<clef::ImageMapping<float>>>(after.map<float>(my.image));
}

void wait_lists(const clef::Queue& queue, const clef::Transfer& transfer, const std::vector<clef::Event>& events) {
    const clef::Async none = queue.async();
    gives<clef::Event>(none.marker(), queue.async(events[0], transfer, none.marker()).marker(),
                       queue.async(events).marker());
    std::optional<clef::Event> previous;
    previous = queue.async(previous).marker();
    clef::Event::wait_all(events);
    clef::Event::wait_all(events[0], transfer);
    clef::Event::wait_all({events[0], events[1]});
}

void events(const clef::Context& context, const clef::Event& event) {
    event.wait();
    event.on_status(clef::CommandExecutionStatus::running, [](clef::CommandExecutionStatus) {});
    event.on_complete([] {});
    gives<clef::ProfilingInfoView>(event.profiling());
    gives<cl_ulong>(event.duration_ns());

    const clef::UserEvent gate{context};
    gives<clef::Event>(gate);
    gate.complete();
    gate.fail();
    gate.fail(clef::ErrorCode::invalid_value);

    const clef::Transfer transfer{event};
    transfer.wait();
    gives<clef::Event>(transfer.event());
    gives<cl_event>(transfer.raw(), clef::Transfer::Raw{});
}

} // namespace frozen
