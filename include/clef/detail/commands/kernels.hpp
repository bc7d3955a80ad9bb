// Launches kernels and host functions.
#pragma once

#include <clef/detail/commands/launch_checks.hpp>
#include <clef/detail/split/split.hpp>

#include <utility>

namespace clef::detail {

/// Sizes for a message, such as "1024 x 768".
CLEF_OLD_COLD inline const char* spell_sizes(Scratch& scratch, const std::size_t* sizes, cl_uint count) noexcept {
    const char* text = "";
    for (cl_uint i = 0; i < count; ++i) {
        text = scratch.format("%s%s%zu", text, i > 0 ? " x " : "", sizes[i]);
    }
    return text;
}

/// Gives a failed launch its cause: the kernel, the range, and any limit that the launch breaks.
CLEF_OLD_COLD inline void explain_launch(Attempt& attempt, cl_command_queue queue, cl_kernel kernel,
                                         const WorkSizes& sizes) noexcept {
    Attempt diagnosis;
    const char* text = diagnosis.format("kernel '%s' over %s", ask_lent<KernelInfo::function_name>(diagnosis, kernel),
                                        spell_sizes(diagnosis, sizes.global, sizes.dimensions));
    std::size_t group_size = 1;
    if (sizes.has_local) {
        bool divides = true;
        for (cl_uint i = 0; i < sizes.dimensions; ++i) {
            group_size *= sizes.local[i];
            divides = divides && sizes.local[i] > 0 && sizes.global[i] % sizes.local[i] == 0;
        }
        text = diagnosis.format("%s in groups of %s%s", text, spell_sizes(diagnosis, sizes.local, sizes.dimensions),
                                divides ? "" : ", which don't divide it (see NDRange::rounded_up)");
    }
    if (attempt.code() == ErrorCode::invalid_kernel_args) {
        text = diagnosis.format("%s; not all of its %u arguments are set", text,
                                ask_lent<KernelInfo::num_args>(diagnosis, kernel));
    }
    cl_device_id device = ask_lent<CommandQueueInfo::device>(diagnosis, queue);
    const auto required = ask_lent<KernelWorkGroupInfo::compile_work_group_size>(diagnosis, kernel, device);
    const std::size_t largest = ask_lent<KernelWorkGroupInfo::work_group_size>(diagnosis, kernel, device);
    const unsigned long long used = ask_lent<KernelWorkGroupInfo::local_mem_size>(diagnosis, kernel, device);
    const unsigned long long available = ask_lent<DeviceInfo::local_mem_size>(diagnosis, device);
    if (required[0] != 0) {
        text = diagnosis.format("%s; its reqd_work_group_size is %s", text, spell_sizes(diagnosis, required.data(), 3));
    }
    if (!diagnosis.failed() && group_size > largest) {
        text = diagnosis.format("%s; %zu work-items exceed its work_group_size of %zu", text, group_size, largest);
    }
    if (!diagnosis.failed() && used > available) {
        text = diagnosis.format("%s; %llu bytes exceed the device's local_mem_size of %llu", text, used, available);
    }
    attempt.explain_printf("%s", text);
}

/// Checks and submits a range that has work-items. Only a queue splits it: a recorded launch may be changed later.
template <class Sink>
CLEF_OLD_INLINE auto submit_range(Attempt& attempt, Sink sink, const KernelState& state, const NDRange& range) {
    const WorkSizes& sizes = Access::sizes(range);
    if (!is_modest(sizes)) [[unlikely]] {
        check_range(attempt, c::EnqueueNDRangeKernel::name, sizes);
    }
    if (!state.launches.runs_anywhere.load()) [[unlikely]] {
        check_device(attempt, state, sink.queue);
    }
    if constexpr (std::is_base_of_v<QueueSink, Sink>) {
        if (may_be_unlucky(state, sizes)) [[unlikely]] {
            return submit_in_parts(attempt, sink, state, sizes);
        }
        return sink.template submit<c::EnqueueNDRangeKernel>(attempt, state.kernel.raw(), range.dimensions(),
                                                             range.offsets().data(), range.global_sizes().data(),
                                                             range.local_sizes().data());
    } else {
        return sink.record_launch(attempt, state, range.dimensions(), range.offsets().data(),
                                  range.global_sizes().data(), range.local_sizes().data());
    }
}

/// Submits a kernel whose arguments are set, and gives the sink's receipt.
template <class Sink>
CLEF_OLD_INLINE auto submit_launch(Sink sink, const KernelState& state, const NDRange& range) {
    Attempt attempt;
    auto receipt = range.empty() ? sink.skip(attempt) : submit_range(attempt, sink, state, range);
    if (attempt.failed()) [[unlikely]] {
        explain_launch(attempt, sink.queue, state.kernel.raw(), Access::sizes(range));
        attempt.raise();
    }
    return receipt;
}

template <class Self, class Completion>
template <class... Arguments>
Completion Commands<Self, Completion>::launch(const Kernel& kernel, const NDRange& range,
                                              const Arguments&... arguments) const {
    // This instantiates each Argument here, so that Clang's message for a refused type names the caller's line.
    static_assert((std::is_empty_v<Argument<Arguments>> && ...));
    KernelState& state = Access::state(kernel);
    const Lock lock{state.is_busy};
    check_types<Arguments...>(state);
    pass_arguments(state, arguments...);
    return to_completion<Completion>(submit_launch(own_sink(), state, range));
}

template <class Self, class Completion>
template <class... Parameters>
Completion Commands<Self, Completion>::launch(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                                              const Passed<Parameters>&... arguments) const {
    KernelState& state = Access::state(kernel.untyped());
    const Lock lock{state.is_busy};
    pass_arguments(state, arguments...);
    return to_completion<Completion>(submit_launch(own_sink(), state, range));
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
    require<c::SetEventCallback>(attempt, sink.queue);
    const cl_mem given[count + 1] = {Access::raw(buffers)...};
    refuse_empty(attempt, c::EnqueueNativeKernel::name, List<cl_mem>(given, count));
    // A driver that has no native kernels may leave the function null, whatever its version.
    cl_device_id device = ask_lent<CommandQueueInfo::device>(attempt, sink.queue);
    if (!has(ask_lent<DeviceInfo::execution_capabilities>(attempt, device), DeviceExecCapabilities::native_kernel)) {
        attempt.refuse_printf(c::EnqueueNativeKernel::name, ErrorCode::invalid_operation,
                              "the device runs no native kernels");
    }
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
