// The way of every call: recorded, failed on demand, given to a handler, or else done by the driver itself.
#include "fake_driver/state.hpp"

#include <cstdio>
#include <cstdlib>

namespace fake {
namespace {

thread_local const Call* current_call = nullptr;

bool is_core_handle(std::string_view type) {
    static const auto& types =
        *new std::set<std::string_view>{"cl_platform_id", "cl_device_id", "cl_context", "cl_command_queue", "cl_mem",
                                        "cl_program",     "cl_kernel",    "cl_event",   "cl_sampler"};
    return types.contains(type);
}

/// The platform of the first handle, whether it is an argument or in a list.
Platform platform_of(const Call& call) {
    std::vector<Word> candidates = call.arguments;
    if (call.name == "clCreateContext" || call.name == "clWaitForEvents") {
        const auto* const list = call.get<void**>(call.name == "clCreateContext" ? "devices" : "event_list");
        candidates = {list ? to_word(*list) : 0};
    } else if (call.name == "clCreateContextFromType") {
        for (const auto* pair = call.at<cl_context_properties*>(0); pair != nullptr && *pair != 0; pair += 2) {
            candidates.push_back(static_cast<std::uintptr_t>(pair[1]));
        }
    }
    for (const Word candidate : candidates) {
        if (const auto found = state().objects.find(from_word<void*>(candidate)); found != state().objects.end()) {
            return found->second->platform;
        }
    }
    return Platform::v3_0;
}

Word conclude(const Call& call, cl_int status, Word result) {
    if (const Word* const errcode = call.find("errcode_ret"); errcode != nullptr && *errcode != 0) {
        *from_word<cl_int*>(*errcode) = status;
    }
    return call.function->returns == std::string_view{"cl_int"} ? to_word(status) : result;
}

Word (*find_built_in(std::string_view name))(const Call&) {
    static const BuiltIns& all = *[] {
        auto* const merged = new BuiltIns{platform_functions()};
        merged->merge(memory_functions());
        merged->merge(program_functions());
        merged->merge(queue_functions());
        return merged;
    }();
    // A function that was promoted does what its core form does.
    const auto found = all.find(name.ends_with("KHR") ? name.substr(0, name.size() - 3) : name);
    return found == all.end() ? nullptr : found->second;
}

Word perform(const Call& call) {
    const Function& function = *call.function;
    if (function.since > version_of(call.platform)) {
        misuse("the platform is too old");
    }
    for (std::size_t i = 0; i < function.count; ++i) {
        if (call.at(i) != 0 && is_core_handle(function.parameters[i].type) &&
            object(call, i).type != function.parameters[i].type) {
            misuse(std::string{"a handle of another type for "} + function.parameters[i].name);
        }
    }
    if (const auto built_in = find_built_in(call.name)) {
        return built_in(call);
    }
    if (call.name.starts_with("clRetain")) {
        object(call, 0).references += object(call, 0).is_permanent ? 0U : 1U;
    } else if (call.name.starts_with("clRelease")) {
        release(object(call, 0));
    } else if (call.name.starts_with("clEnqueue") && function.parameters[0].type == std::string{"cl_command_queue"}) {
        return submit(call);
    } else if (call.find("param_value_size_ret")) {
        return answer_query(call);
    } else if (call.find("errcode_ret") != nullptr && std::string_view{function.returns}.starts_with("cl_")) {
        return to_word(&make_object(state(), call.platform, function.returns));
    }
    return 0;
}

bool is_due_to_fail(const Call& call) {
    Script& script = state().script;
    const bool can_fail = !call.name.starts_with("clRelease") && call.function->returns != std::string_view{"void"};
    const bool counts = script.failing_function.empty() ? can_fail : script.failing_function == call.name;
    if (!counts || script.calls_until_failure == 0 || --script.calls_until_failure > 0) {
        return false;
    }
    script.failed_call = call.name;
    return true;
}

[[noreturn]] void crash(const Call& call, const char* why) {
    std::fprintf(stderr, "fake driver: %s: %s\n", call.function->name, why);
    std::_Exit(EXIT_FAILURE);
}

Word route(Call& call, int platform) {
    Handler handler;
    {
        const Lock lock;
        if (state().is_shut_down) {
            crash(call, "called after the exit handler");
        }
        call.platform = platform == shared_address ? platform_of(call) : static_cast<Platform>(platform);
        if (call.find("event_wait_list") != nullptr && call.get("event_wait_list") != 0) {
            const auto* const events = call.get<cl_event*>("event_wait_list");
            call.wait_list.assign(events, events + call.get("num_events"));
        }
        call.was_failed = is_due_to_fail(call);
        state().calls.push_back(call);
        if (call.was_failed) {
            return conclude(call, state().script.failure, 0);
        }
        const auto& handlers = state().script.handlers;
        if (const auto found = handlers.find({call.platform, call.function->name}); found != handlers.end()) {
            // By reference, so that a mutable lambda keeps its state.
            handler = std::cref(found->second);
        }
    }
    return handler ? handler(call) : proceed_with_current_call();
}

} // namespace

Word proceed_with_current_call() {
    const Call& call = *current_call;
    const Lock lock;
    try {
        return conclude(call, CL_SUCCESS, perform(call));
    } catch (const Refusal& refusal) {
        return conclude(call, refusal.code, refusal.result);
    }
}

bool is_in_call() { return current_call != nullptr; }

Word enter(std::size_t entry, int platform, const Word* arguments) noexcept {
    const Function& function = entries()[entry].function;
    Call call{&function, function.name, {}, {}, {}};
    const Call* const outer = std::exchange(current_call, &call);
    try {
        call.arguments.assign(arguments, arguments + function.count);
        const Word result = route(call, platform);
        current_call = outer;
        return result;
    } catch (const std::exception& error) {
        crash(call, error.what());
    }
}

} // namespace fake
