// The test's side of the driver.
#include "fake_driver/state.hpp"

namespace fake {
namespace {

Object& platform_object(Platform which) { return *state().platforms.at(static_cast<std::size_t>(which)); }

/// Does something under the mutex, and gives a copy of its result.
template <class Step>
auto locked(Step step) {
    const Lock lock;
    return step(state());
}

void forget_everything(State& all) {
    std::erase_if(all.objects, [](const auto& entry) { return !entry.second->is_permanent; });
    all.svm.clear();
    all.commands.clear();
    all.calls.clear();
    all.misuses.clear();
    describe_platforms(all);
}

std::vector<std::string> find_leaks(const State& all) {
    std::vector<std::string> found(all.svm.size(), "SVM");
    for (const auto& [handle, held] : all.objects) {
        found.insert(found.end(), held->is_permanent ? 0 : held->references, std::string{held->type});
        found.insert(found.end(), held->mappings.size(), "mapping");
    }
    return found;
}

class Control final : public Driver {
    void reset() override {
        // A handler may own objects, whose destructors call the driver.
        locked([](State& all) { return std::exchange(all.script, {}); });
        locked(forget_everything);
    }
    cl_platform_id platform(Platform which) override {
        return reinterpret_cast<cl_platform_id>(&platform_object(which));
    }
    cl_device_id device(Platform which, std::size_t index) override {
        return reinterpret_cast<cl_device_id>(platform_object(which).devices.at(index));
    }

    void answer(const void* handle, cl_uint query, Bytes bytes) override {
        locked([&](State& all) { all.script.answers[{handle, query}] = {CL_SUCCESS, std::move(bytes)}; });
    }
    void refuse(const void* handle, cl_uint query, cl_int code) override {
        locked([&](State& all) { all.script.answers[{handle, query}] = {code, {}}; });
    }
    void advertise(Platform which, std::string_view extension, cl_uint version) override {
        const Lock lock;
        add_extension(platform_object(which), extension, version);
    }
    void withhold(Platform which, std::string_view function) override {
        locked([&](State& all) { all.script.withheld.emplace(which, known(function)); });
    }
    void handle(Platform which, std::string_view function, Handler handler) override {
        locked([&](State& all) { all.script.handlers[{which, known(function)}].swap(handler); });
    }
    Word proceed() override { return proceed_with_current_call(); }
    void* new_object(Platform which, const char* type) override {
        return locked([&](State& all) { return &make_object(all, which, type); });
    }

    void fail_call(std::size_t nth, cl_int code, std::string_view function) override {
        const Lock lock;
        Script& script = state().script;
        script.calls_until_failure = nth;
        script.failure = code;
        script.failing_function = function.empty() ? "" : known(function);
        script.failed_call.clear();
    }
    std::string failed_call() override {
        return locked([](State& all) { return all.script.failed_call; });
    }

    void defer_commands(bool defer) override {
        locked([&](State& all) { all.script.defers_commands = defer; });
    }
    void run_commands() override {
        const Lock lock;
        run_ready_commands();
    }
    std::size_t pending_commands() override {
        return locked([](State& all) { return all.commands.size(); });
    }

    std::vector<Call> calls(std::string_view function) override {
        std::vector<Call> found = locked([](State& all) { return all.calls; });
        if (!function.empty()) {
            std::erase_if(found, [name = known(function)](const Call& call) { return call.name != name; });
        }
        return found;
    }
    void forget_calls() override {
        locked([](State& all) { all.calls.clear(); });
    }
    unsigned references(const void* handle) override {
        return locked([&](State& all) { return all.objects.at(handle)->references; });
    }
    std::vector<std::string> leaks() override { return locked(find_leaks); }
    std::vector<std::string> misuses() override {
        return locked([](State& all) { return all.misuses; });
    }
    Bytes contents(cl_mem memory) override {
        const Lock lock;
        const std::span<char> bytes = object(memory).bytes;
        return {bytes.begin(), bytes.end()};
    }
    Bytes kernel_argument(cl_kernel kernel, cl_uint index) override {
        return locked([&](State& all) { return all.objects.at(kernel)->arguments.at(index); });
    }
    void report_error(cl_context context, const char* message) override {
        locked([&](State& all) { return all.objects.at(context)->on_error; })(message);
    }

    bool is_running() override { return is_in_call(); }
    void shut_down() override {
        locked([](State& all) { all.is_shut_down = true; });
    }

    const Function& function(std::string_view name) override {
        const Entry* const entry = find_entry(name);
        if (!entry) {
            throw std::logic_error("the registry has no function " + std::string{name});
        }
        return entry->function;
    }

    std::vector<std::string> core_functions() override {
        std::vector<std::string> names;
        for (const Entry& entry : entries()) {
            if (entry.function.since != 0) {
                names.emplace_back(entry.function.name);
            }
        }
        return names;
    }

    /// A misspelt name would make a check that can't fail.
    std::string known(std::string_view name) { return function(name).name; }
};

} // namespace
} // namespace fake

FAKE_EXPORT fake::Driver* clef_fake_driver() {
    static fake::Control control;
    return &control;
}
