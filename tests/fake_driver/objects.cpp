// The lifetime of objects.
#include "fake_driver/state.hpp"

namespace fake {

State& state() {
    // Never destroyed, so that a call during exit is still seen.
    static auto* const only = new State;
    return *only;
}

Lock::~Lock() {
    const std::vector<Action> due = std::exchange(state().due, {});
    state().mutex.unlock();
    for (const Action& action : due) {
        action();
    }
}

Object& make_object(State& all, Platform which, std::string_view type) {
    auto made = std::make_unique<Object>();
    Object& result = *made;
    result.dispatch = all.dispatch[static_cast<std::size_t>(which)].data();
    result.type = type;
    result.platform = which;
    all.objects[&result] = std::move(made);
    return result;
}

Object& make_in(Object& context, std::string_view type, cl_uint context_query) {
    Object& made = make_object(state(), context.platform, type);
    made.context = &context;
    made.hold(context);
    made.set(context_query, &context);
    return made;
}

void misuse(const std::string& what) {
    state().misuses.push_back((state().calls.empty() ? "" : std::string{state().calls.back().name} + ": ") + what);
    throw Refusal{CL_INVALID_OPERATION};
}

Object& object(const void* handle) {
    require(handle != nullptr, CL_INVALID_VALUE);
    const auto found = state().objects.find(handle);
    if (found == state().objects.end()) {
        misuse("not a handle");
    }
    if (!found->second->is_alive()) {
        misuse("a destroyed " + std::string{found->second->type});
    }
    return *found->second;
}

std::vector<Object*> objects_of(Word count, Word handles) {
    if ((count == 0) != (handles == 0)) {
        misuse("a list and its length disagree about being empty");
    }
    std::vector<Object*> objects;
    for (const void* handle : std::span{from_word<void**>(handles), from_word<std::size_t>(count)}) {
        objects.push_back(&object(handle));
    }
    return objects;
}

Word give_handles(const Call& call, std::size_t count, const std::function<Object*(std::size_t)>& handle) {
    const std::size_t last = call.arguments.size() - 1;
    auto* const handles = call.at<void**>(last - 1);
    for (std::size_t i = 0; handles != nullptr && i < count && i < call.at(last - 2); ++i) {
        handles[i] = handle(i);
    }
    if (auto* const count_ret = call.at<cl_uint*>(last)) {
        *count_ret = static_cast<cl_uint>(count);
    }
    return 0;
}

static void destroy_if_unused(Object& unused) {
    if (unused.is_alive()) {
        return;
    }
    state().due.insert(state().due.end(), unused.on_destroy.rbegin(), unused.on_destroy.rend());
    unused.storage = std::vector<cl_long16>{};
    for (Object* held : unused.held) {
        let_go(*held);
    }
}

void let_go(Object& held) {
    --held.holds;
    destroy_if_unused(held);
}

void release(Object& released) {
    if (released.is_permanent) {
        return;
    }
    if (released.references == 0) {
        misuse("one release too many");
    }
    --released.references;
    destroy_if_unused(released);
}

template <class Handle>
static Action destructor_callback(const Call& call) {
    return [call] { call.at<void(CL_CALLBACK*)(Handle, void*)>(1)(call.at<Handle>(0), call.at<void*>(2)); };
}

Word set_destructor_callback(const Call& call) {
    Object& target = object(call, 0);
    if (target.type == "cl_mem") {
        target.on_destroy.push_back(destructor_callback<cl_mem>(call));
    } else if (target.type == "cl_program") {
        target.on_destroy.push_back(destructor_callback<cl_program>(call));
    } else {
        target.on_destroy.push_back(destructor_callback<cl_context>(call));
    }
    return 0;
}

} // namespace fake
