// Launches kernels and host functions.
#pragma once

#include <clef/detail/commands/launch.hpp>

#include <utility>

namespace clef::detail {

template <class Self, class Completion>
template <class... Arguments>
Completion Commands<Self, Completion>::launch(const Kernel& kernel, const NDRange& range,
                                              const Arguments&... arguments) const {
    // This instantiates each Argument here, so that Clang's message for a refused type names the caller's line.
    static_assert((std::is_empty_v<Argument<Arguments>> && ...));
    if constexpr (sizeof...(Arguments) == 0) {
        static_cast<void>(arguments_are_watched<Arguments...>);
    }
    return to_completion<Completion>(launch_kernel(own_sink(), Access::state(kernel), range,
                                                   argument_types<Arguments...>, {value_of(arguments)...}));
}

template <class Self, class Completion>
template <class... Parameters>
Completion Commands<Self, Completion>::launch(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                                              const Passed<Parameters>&... arguments) const {
    return launch(kernel.untyped(), range, arguments...);
}

/// What a native kernel's command carries. The driver copies it, and turns each handle in the copy into a pointer.
template <class Function, class... Elements>
struct NativeCall {
    Function* function;
    void* memory[sizeof...(Elements) + 1];

    static void CL_CALLBACK run(void* copy) noexcept {
        const NativeCall& own = *static_cast<NativeCall*>(copy);
        [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            call_from_c(*own.function, static_cast<Elements*>(own.memory[Index])...);
        }(std::index_sequence_for<Elements...>{});
    }

    static void CL_CALLBACK destroy(cl_event, cl_int, void* closure) noexcept {
        dispose_of(static_cast<Function*>(closure));
    }
};

template <class Self, class Completion>
template <class Function, class... Elements>
Completion Commands<Self, Completion>::launch_native(Function function, const Buffer<Elements>&... buffers) const {
    static_assert(std::is_invocable_v<Function&, Elements*...>, "the function must take a pointer for each buffer");
    using Native = NativeCall<Function, Elements...>;
    constexpr cl_uint count = sizeof...(Elements);
    const QueueSink sink{own_sink().queue, own_sink().waits, true};
    Attempt attempt;
    const cl_mem given[count + 1] = {Access::raw(buffers)...};
    check_native_launch(attempt, sink.queue, {given, count});
    Closure<Function> closure{std::move(function)};
    Native native{closure.get(), {buffers.raw()...}};
    // A buffer of no elements is left out of the driver's list, so its pointer stays null.
    cl_mem memory[count + 1];
    const void* places[count + 1];
    cl_uint listed = 0;
    for (cl_uint i = 0; i != count; ++i) {
        if (given[i] != no_elements()) {
            memory[listed] = given[i];
            places[listed++] = &native.memory[i];
        }
    }
    Handle<cl_event> event =
        sink.submit<c::EnqueueNativeKernel>(attempt, &Native::run, &native, sizeof native, listed,
                                            listed > 0 ? memory : nullptr, listed > 0 ? places : nullptr);
    // A command whose wait list fails never runs, so it is the event that ends the closure's life.
    call_at_status(attempt, event.raw(), CommandExecutionStatus::complete, &Native::destroy, closure.get());
    if (attempt.failed()) {
        const auto outlasts_the_function = to_completion<Transfer>(std::move(event));
        attempt.raise();
    }
    closure.hand_over();
    return to_completion<Completion>(std::move(event));
}

} // namespace clef::detail
