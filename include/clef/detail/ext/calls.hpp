// What the classes for extensions share.
#pragma once

#include <clef/detail/extensions/extension_table.hpp>
#include <clef/queue.hpp>

#include <memory>
#include <utility>

namespace clef::detail {

/// A std::shared_ptr that is never null, since a move copies it.
template <class State>
class Shared {
public:
    template <class... Arguments>
    explicit Shared(std::in_place_t /*tag*/, Arguments&&... arguments)
        : state_(std::make_shared<State>(std::forward<Arguments>(arguments)...)) {}
    Shared(const Shared&) noexcept = default;
    Shared& operator=(const Shared&) noexcept = default;
    ~Shared() = default;

    State& operator*() const noexcept { return *state_; }
    State* operator->() const noexcept { return state_.get(); }

private:
    std::shared_ptr<State> state_;
};

/// Creates an object only if the driver has the function that will release it. Throws if either fails.
template <class Command, class Release, class Table, class... Arguments>
auto create_releasable(const Table& table, const Arguments&... arguments) {
    Attempt attempt;
    table.template find_entry<Release>(attempt);
    return attempt.value(call<Command>(attempt, &table, arguments...));
}

/// A Queue, or what its async() returns.
template <class On>
concept QueueOrAsync = std::is_base_of_v<QueueSink, decltype(Access::sink(std::declval<const On&>()))>;

/// What a command returns on a Queue or through async(): void, or an Event.
template <class On>
using CompletionOf = decltype(std::declval<const On&>().marker());

/// Fails the attempt unless the kernel belongs to the context. An extension's function goes straight to its own driver,
/// which would crash on another driver's object.
inline void check_context(Attempt& attempt, const char* action, cl_kernel kernel, cl_context context) noexcept {
    if (ask<KernelInfo::context>(attempt, kernel) != context) {
        attempt.record(action, to_c(ErrorCode::invalid_context));
    }
}

/// Calls an extension's enqueue function with the sink's wait list and event behind `arguments`, and gives the receipt.
/// The sink's queue must belong to `context`, for the same reason.
template <class Command, class Table, class... Arguments>
Handle<cl_event> enqueue_in(Attempt& attempt, const QueueSink& sink, const Table& table, cl_context context,
                            const Arguments&... arguments) noexcept {
    if (ask<CommandQueueInfo::context>(attempt, sink.queue) != context) {
        attempt.refuse(Command::name, ErrorCode::invalid_context, "the queue belongs to another context");
    }
    Handle<cl_event> event;
    sink.enqueue<Command>(attempt, event, &table, arguments...);
    return event;
}

} // namespace clef::detail
