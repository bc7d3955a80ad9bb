// Calls the functions in an extension's table, for the classes.
#pragma once

#include <clef/detail/extension_table.hpp>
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

template <class Command, class Table>
Error missing_function() {
    return make_error(Command::name, ErrorCode::invalid_operation,
                      Scratch{}.format("the driver has no such entry point, though it lists %s", Table::name));
}

/// Throws if the driver lacks the function.
template <class Command, class Table>
typename Command::Type entry_in(const Table& table) {
    const auto function = table.template find_entry<Command>();
    if (!function) {
        CLEF_THROW((missing_function<Command, Table>()));
    }
    return function;
}

template <class Command, class Table, class... Arguments>
void run_in(const Table& table, Arguments... arguments) {
    check(Command::name, entry_in<Command>(table)(arguments...));
}

/// Creates an object only if the driver has the function that will release it.
template <class Command, class Release, class Table, class... Arguments>
auto create_in(const Table& table, Arguments... arguments) {
    entry_in<Release>(table);
    cl_int status = 0;
    const auto created = entry_in<Command>(table)(arguments..., &status);
    check(Command::name, status);
    return created;
}

/// Answers a getter's query through a table.
template <class Command, class Table, class... Arguments>
cl_int ask_in(const Table& table, Arguments... arguments) noexcept {
    const auto function = table.template find_entry<Command>();
    return function ? function(arguments...) : missing_entry_point;
}

/// A Queue, or what its async() returns.
template <class On>
concept QueueOrAsync = std::is_base_of_v<QueueCommands<On>, On>;

/// An extension's function goes straight to its own driver, which would crash on another driver's queue.
CLEF_COLD inline void check_context(const char* call, cl_command_queue queue, cl_context context) {
    Inquiry inquiry;
    const bool belongs = inquiry.get(about<CommandQueueInfo::context>, queue) == context;
    inquiry.throw_if_failed();
    if (!belongs) {
        fail(call, ErrorCode::invalid_context, "the queue belongs to another context");
    }
}

/// The same for a kernel's argument, as a status.
inline cl_int context_status(cl_kernel kernel, cl_context context) noexcept {
    Inquiry inquiry;
    const bool belongs = inquiry.get(about<KernelInfo::context>, kernel) == context;
    return belongs ? 0 : to_c(inquiry.failed() ? inquiry.code() : ErrorCode::invalid_context);
}

/// Calls an enqueue function with a queue sink's wait list and event behind `arguments`. The receipt has the status.
template <class Command, class Table, class Sink, class... Arguments>
auto try_enqueue_in(const Table& table, cl_context context, const Sink& sink, Arguments... arguments) {
    check_context(Command::name, sink.queue, context);
    typename Sink::Receipt receipt{};
    cl_event* event = nullptr;
    if constexpr (!Sink::blocking) {
        event = &receipt.event;
    }
    receipt.status = entry_in<Command>(table)(arguments..., sink.waits.count(), sink.waits.data(), event);
    return receipt;
}

template <class Command, class... Arguments>
auto enqueue_in(const Arguments&... arguments) {
    const auto receipt = try_enqueue_in<Command>(arguments...);
    check(Command::name, receipt.status);
    return receipt;
}

} // namespace clef::detail
