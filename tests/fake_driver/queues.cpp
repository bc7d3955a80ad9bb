// Queues, commands and events. Commands run on the application's threads; the driver has none of its own.
#include "fake_driver/state.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace fake {
namespace {

bool is_over(const Object* event) { return event->status <= CL_COMPLETE; }
bool has_failed(const Object* event) { return event->status < CL_COMPLETE; }

void set_status(Object& event, cl_int status) {
    event.status = status;
    // A callback may use its event, which must outlive it.
    while (!event.on_status.empty() && event.on_status.rbegin()->first >= status) {
        auto [awaited, callback] = *event.on_status.rbegin();
        event.on_status.erase(std::prev(event.on_status.end()));
        ++event.holds;
        state().due.emplace_back([&event, notify = callback, given = status < 0 ? status : awaited] {
            notify(given);
            const Lock lock;
            let_go(event);
        });
    }
    state().changed.notify_all();
}

void run_command(std::list<Command>::iterator command) {
    command->has_started = true;
    const bool is_doomed = std::any_of(command->after.begin(), command->after.end(), has_failed);
    if (command->action && !is_doomed) {
        state().mutex.unlock();
        command->action();
        state().mutex.lock();
    }
    set_status(*command->event, is_doomed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE);
    for (Object* held : command->held) {
        let_go(*held);
    }
    state().commands.erase(command);
}

/// Runs the oldest command that is ready, if there is one.
bool run_one() {
    std::set<const Object*> busy;
    for (auto command = state().commands.begin(); command != state().commands.end(); ++command) {
        const bool is_next = busy.insert(command->queue).second || !command->queue->is_in_order;
        if (is_next && !command->has_started && std::all_of(command->after.begin(), command->after.end(), is_over)) {
            run_command(command);
            return true;
        }
    }
    return false;
}

void wait_for(const std::vector<Object*>& events) {
    while (!std::all_of(events.begin(), events.end(), is_over)) {
        if (!run_one() &&
            state().changed.wait_for(state().mutex, std::chrono::seconds{20}) == std::cv_status::timeout) {
            misuse("a wait that would never end");
        }
    }
}

void wait_for_success(const std::vector<Object*>& events) {
    wait_for(events);
    require(std::none_of(events.begin(), events.end(), has_failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

std::vector<Object*> pending_in(const Object& queue) {
    std::vector<Object*> events;
    for (const Command& command : state().commands) {
        if (command.queue == &queue) {
            events.push_back(command.event);
        }
    }
    return events;
}

void make_progress() {
    if (!state().script.defers_commands) {
        run_ready_commands();
    }
}

Word create_queue(const Call& call) {
    cl_bitfield properties = call.at(2);
    if (call.name != "clCreateCommandQueue") {
        properties = 0;
        for (const auto* pair = call.at<const cl_ulong*>(2); pair != nullptr && *pair != 0; pair += 2) {
            properties = *pair == CL_QUEUE_PROPERTIES ? pair[1] : properties;
        }
    }
    Object& device = object(call, 1);
    Object& queue = make_in(object(call, 0), "cl_command_queue", CL_QUEUE_CONTEXT);
    queue.set(CL_QUEUE_DEVICE, &device);
    queue.set(CL_QUEUE_PROPERTIES, properties);
    queue.is_in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    return to_word(&queue);
}

Word set_event_callback(const Call& call) {
    Object& event = object(call, 0);
    event.on_status.emplace(call.at<cl_int>(1), [call](cl_int status) {
        call.at<void(CL_CALLBACK*)(cl_event, cl_int, void*)>(2)(call.at<cl_event>(0), status, call.at<void*>(3));
    });
    set_status(event, event.status);
    return 0;
}

Word set_user_event_status(const Call& call) {
    require(!is_over(&object(call, 0)), CL_INVALID_OPERATION);
    set_status(object(call, 0), call.at<cl_int>(1));
    make_progress();
    return 0;
}

Word enqueue_native_kernel(const Call& call) {
    auto* const original = call.get<char*>("args");
    std::vector<char> copy(original, original + call.get("cb_args"));
    const std::vector<Object*> buffers = objects_of(call.get("num_mem_objects"), call.get("mem_list"));
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        char* const place = copy.data() + (call.get<char**>("args_mem_loc")[i] - original);
        bytes_of(buffers[i]->bytes.data()).copy(place, sizeof(char*));
    }
    return submit(call, [function = call.at<void(CL_CALLBACK*)(void*)>(1), copy]() mutable { function(copy.data()); });
}

} // namespace

void run_ready_commands() {
    while (run_one()) {
    }
}

Word submit(const Call& call, Action action) {
    Object& queue = object(call, 0);
    const Word* const count = call.find("num_events");
    const std::vector<Object*> after = count ? objects_of(count[0], count[1]) : std::vector<Object*>{};
    Object& event = make_in(*queue.context, "cl_event", CL_EVENT_CONTEXT);
    event.references = 0;
    event.set(CL_EVENT_COMMAND_QUEUE, &queue);
    Command command{&queue, &event, after, after, std::move(action)};
    command.held.push_back(&event);
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
        if (i == 0 || (call.at(i) != 0 && call.function->parameters[i].type == std::string_view{"cl_mem"})) {
            command.held.push_back(&object(call, i));
        }
    }
    for (Object* held : command.held) {
        ++held->holds;
    }
    const Word* const blocking = call.find("blocking");
    const bool blocks = blocking != nullptr && *blocking != 0;
    const bool gives_event =
        call.name != "clEnqueueWaitForEvents" && call.find("event") != nullptr && call.get("event") != 0;
    event.references = gives_event ? 1 : 0;
    state().commands.push_back(std::move(command));
    make_progress();
    if (blocks) {
        wait_for({&event});
        if (gives_event && has_failed(&event)) {
            release(event);
        }
        require(!has_failed(&event), event.status);
    }
    if (gives_event) {
        *call.get<cl_event*>("event") = reinterpret_cast<cl_event>(&event);
    }
    return 0;
}

BuiltIns queue_functions() {
    return {
        {"clCreateCommandQueue", create_queue},
        {"clCreateCommandQueueWithProperties", create_queue},
        {"clCreateUserEvent",
         [](const Call& call) { return to_word(&make_in(object(call, 0), "cl_event", CL_EVENT_CONTEXT)); }},
        {"clSetUserEventStatus", set_user_event_status},
        {"clSetEventCallback", set_event_callback},
        {"clEnqueueNativeKernel", enqueue_native_kernel},
        {"clWaitForEvents",
         [](const Call& call) {
             require(call.at(0) != 0, CL_INVALID_VALUE);
             wait_for_success(objects_of(call.at(0), call.at(1)));
             return Word{0};
         }},
        {"clFinish",
         [](const Call& call) {
             wait_for(pending_in(object(call, 0)));
             return Word{0};
         }},
    };
}

} // namespace fake
