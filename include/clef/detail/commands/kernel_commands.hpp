#pragma once

#include <clef/detail/commands/sink.hpp>
#include <clef/nd_range.hpp>
#include <clef/typed_kernel.hpp>

#include <type_traits>

namespace clef::detail {

/// "1024 x 768"
CLEF_COLD inline const char* spell_sizes(Scratch& scratch, const std::size_t* sizes, cl_uint count) noexcept {
    const char* text = "";
    for (cl_uint i = 0; i < count; ++i) {
        text = scratch.format("%s%s%zu", text, i > 0 ? " x " : "", sizes[i]);
    }
    return text;
}

/// Names the kernel, the range, and any limit that the launch exceeds.
[[noreturn]] CLEF_COLD inline void refuse_launch(const char* call, cl_int status, cl_command_queue queue,
                                                 cl_kernel kernel, cl_uint dimensions, const std::size_t* global,
                                                 const std::size_t* local) {
    Inquiry inquiry;
    const char* text = inquiry.format("kernel '%s' over %s", inquiry.get(about<KernelInfo::function_name>, kernel),
                                      spell_sizes(inquiry, global, dimensions));
    std::size_t group_size = 1;
    if (local) {
        bool divides = true;
        for (cl_uint i = 0; i < dimensions; ++i) {
            group_size *= local[i];
            divides = divides && local[i] > 0 && global[i] % local[i] == 0;
        }
        text = inquiry.format("%s in groups of %s%s", text, spell_sizes(inquiry, local, dimensions),
                              divides ? "" : ", which don't divide it (see NDRange::rounded_up)");
    }
    if (code_of(status) == ErrorCode::invalid_kernel_args) {
        text = inquiry.format("%s; not all of its %u arguments are set", text,
                              static_cast<cl_uint>(inquiry.get(about<KernelInfo::num_args>, kernel)));
    }
    cl_device_id device = inquiry.get(about<CommandQueueInfo::device>, queue);
    const unsigned long long largest = inquiry.get(about<KernelWorkGroupInfo::work_group_size>, kernel, device);
    const unsigned long long used = inquiry.get(about<KernelWorkGroupInfo::local_mem_size>, kernel, device);
    const unsigned long long available = inquiry.get(about<DeviceInfo::local_mem_size>, device);
    std::size_t required[3] = {};
    if (!inquiry.failed()) {
        CLEF_FIND(c::GetKernelWorkGroupInfo)(kernel, device,
                                             static_cast<cl_uint>(KernelWorkGroupInfo::compile_work_group_size),
                                             sizeof required, required, nullptr);
    }
    if (required[0] != 0) {
        text = inquiry.format("%s; its reqd_work_group_size is %s", text, spell_sizes(inquiry, required, 3));
    }
    if (!inquiry.failed() && group_size > largest) {
        text = inquiry.format("%s; %zu work-items exceed its work_group_size of %llu", text, group_size, largest);
    }
    if (!inquiry.failed() && used > available) {
        text = inquiry.format("%s; %llu bytes exceed the device's local_mem_size of %llu", text, used, available);
    }
    fail(call, code_of(status), "%s", text);
}

/// The C function that a sink launches with.
template <class Sink>
inline constexpr const char* launch_call = c::EnqueueNDRangeKernel::name;

template <class Sink>
    requires requires { Sink::launch_call; }
inline constexpr const char* launch_call<Sink> = Sink::launch_call;

struct Triple {
    std::size_t numbers[3];

    CLEF_INLINE const std::size_t* take(const std::size_t* source, cl_uint count) noexcept {
        numbers[0] = source[0];
        if (count > 1) {
            numbers[1] = source[1];
            numbers[2] = source[2];
        }
        return numbers;
    }
};

template <class Self>
class KernelCommands {
public:
    /// Checks the arguments' types against the kernel's parameters. With no arguments, uses those of set_arg.
    template <class... Arguments>
    CLEF_INLINE auto launch(const Kernel& kernel, const NDRange& range, const Arguments&... arguments) const {
        // Instantiated here, a refusal names the caller's line in Clang too.
        static_assert((std::is_empty_v<Argument<Arguments>> && ...));
        check_types<Arguments...>(Access::state(kernel));
        return set_and_enqueue(kernel, Access::sizes(range), arguments...);
    }

    template <class... Parameters>
    CLEF_INLINE auto launch(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                            const std::type_identity_t<Parameters>&... arguments) const {
        return set_and_enqueue(kernel.untyped(), Access::sizes(range), arguments...);
    }

private:
    template <class... Arguments>
    CLEF_INLINE auto set_and_enqueue(const Kernel& kernel, const WorkSizes& sizes,
                                     const Arguments&... arguments) const {
        const KernelState& state = Access::state(kernel);
        [[maybe_unused]] cl_uint index = 0;
        (set_argument(state, index++, arguments), ...);

        const auto& sink = sink_of<Self>(this);
        if (sizes.global[0] == 0 || sizes.global[1] == 0 || sizes.global[2] == 0) [[unlikely]] {
            const auto receipt = sink.skip();
            check(c::EnqueueNDRangeKernel::name, receipt.status);
            return sink.ticket(receipt);
        }
        // The driver gets copies. Were it given the range's own address, all of the range would have to be stored.
        Triple copies[3];
        const cl_uint dimensions = sizes.dimensions;
        const std::size_t* const global = copies[0].take(sizes.global, dimensions);
        const std::size_t* const local = sizes.has_local ? copies[1].take(sizes.local, dimensions) : nullptr;
        const std::size_t* const offset = sizes.has_offset ? copies[2].take(sizes.offset, dimensions) : nullptr;
        const auto receipt =
            sink.template submit<c::EnqueueNDRangeKernel>(state.raw, dimensions, offset, global, local);
        if (receipt.status != 0) [[unlikely]] {
            // Read again, the handles needn't be kept in registers across the call.
            refuse_launch(launch_call<std::remove_cvref_t<decltype(sink)>>, receipt.status, sink_of<Self>(this).queue,
                          Access::state(kernel).raw, dimensions, global, local);
        }
        return sink.ticket(receipt);
    }
};

} // namespace clef::detail
