// The driver's objects and scripts. All of it is guarded by one mutex, which no handler or callback runs under.
#pragma once

#include "fake_driver/driver.hpp"
#include "fake_driver/entries.hpp"

#include <condition_variable>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace fake {

using Action = std::function<void()>;

/// Thrown to make the current call fail.
struct Refusal {
    cl_int code;
    Word result = 0;
};

inline void require(bool condition, cl_int code) {
    if (!condition) {
        throw Refusal{code};
    }
}

/// Any OpenCL object. A destroyed one is kept until the next reset, so that its use can be reported.
struct Object {
    /// The loader reads this through the handle.
    void* const* dispatch = nullptr;
    std::string_view type;
    Platform platform{};
    bool is_permanent = false;
    unsigned references = 1;
    /// The references of other objects and of pending commands.
    unsigned holds = 0;
    std::vector<Object*> held;
    /// By query, and by the device or index that some queries take.
    std::map<std::pair<cl_uint, Word>, Bytes> answers;
    std::vector<Action> on_destroy;

    Object* context = nullptr;
    std::vector<Object*> devices;
    std::function<void(const char*)> on_error;

    std::vector<cl_long16> storage;
    std::span<char> bytes;
    std::multiset<void*> mappings;

    std::string source;
    std::map<Word, Bytes> arguments;

    bool is_in_order = true;
    cl_int status = CL_SUBMITTED;
    std::multimap<cl_int, std::function<void(cl_int)>> on_status;

    [[nodiscard]] bool is_alive() const { return references + holds > 0; }
    void hold(Object& other) {
        ++other.holds;
        held.push_back(&other);
    }
    template <class... Values>
    void set(cl_uint query, const Values&... values) {
        answers[{query, 0}] = bytes_of(values...);
    }
    void set_text(cl_uint query, std::string_view value, Word detail = 0) { answers[{query, detail}] = text(value); }
};

struct Command {
    Object* queue;
    Object* event;
    std::vector<Object*> after;
    /// The command's own references.
    std::vector<Object*> held;
    Action action;
    bool has_started = false;
};

struct Script {
    std::map<std::pair<const void*, cl_uint>, std::pair<cl_int, Bytes>> answers;
    std::map<std::pair<Platform, std::string>, Handler> handlers;
    std::set<std::pair<Platform, std::string>> withheld;
    std::size_t calls_until_failure = 0;
    cl_int failure = 0;
    std::string failing_function;
    std::string failed_call;
    bool defers_commands = false;
};

struct State {
    State();

    std::mutex mutex;
    std::condition_variable_any changed;
    std::vector<void*> dispatch[platform_count];
    std::vector<Object*> platforms;
    std::map<const void*, std::unique_ptr<Object>> objects;
    std::map<const void*, std::vector<cl_long16>> svm;
    std::list<Command> commands;
    /// The application's callbacks, to be run once the mutex is free.
    std::vector<Action> due;
    Script script;
    std::vector<Call> calls;
    std::vector<std::string> misuses;
    bool is_shut_down = false;
};

State& state();

/// Holds the mutex, and runs the due callbacks afterwards.
class Lock {
public:
    Lock() { state().mutex.lock(); }
    ~Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
};

using BuiltIns = std::map<std::string_view, Word (*)(const Call&)>;
BuiltIns platform_functions();
BuiltIns memory_functions();
BuiltIns program_functions();
BuiltIns queue_functions();

const Entry* find_entry(std::string_view name);
unsigned version_of(Platform which);
void describe_platforms(State& all);
void add_extension(Object& platform, std::string_view extension, cl_uint version);
Word answer_query(const Call& call);

Object& make_object(State& all, Platform which, std::string_view type);
/// An object that holds its context, and gives it for `context_query`.
Object& make_in(Object& context, std::string_view type, cl_uint context_query);
/// Refuses the call, as a misuse, unless the handle is alive.
Object& object(const void* handle);
inline Object& object(const Call& call, std::size_t index) { return object(call.at<void*>(index)); }
[[noreturn]] void misuse(const std::string& what);
void let_go(Object& held);
void release(Object& released);

template <class T>
Bytes bytes_of_all(const std::vector<T>& values) {
    Bytes bytes;
    for (const T& value : values) {
        bytes += bytes_of(value);
    }
    return bytes;
}

std::vector<Object*> objects_of(Word count, Word handles);
/// Ends a function that lists handles, whose last parameters are the room, the array and the count.
Word give_handles(const Call& call, std::size_t count, const std::function<Object*(std::size_t)>& handle);
Word set_destructor_callback(const Call& call);

/// Enqueues a command with the call's wait list, event and blocking flag. The action runs without the mutex.
Word submit(const Call& call, Action action = {});
/// Runs every command that can run.
void run_ready_commands();

Word proceed_with_current_call();
bool is_in_call();

} // namespace fake
