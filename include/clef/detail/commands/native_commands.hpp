#pragma once

#include <clef/buffer.hpp>
#include <clef/detail/closure.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/transfer.hpp>

#include <utility>

namespace clef::detail {

/// A driver that has no native kernels may leave the function null, whatever its version.
template <class = void>
CLEF_COLD void require_native_kernels(cl_command_queue queue) {
    require<c::SetEventCallback>(queue);
    Inquiry inquiry;
    cl_device_id device = inquiry.get(about<CommandQueueInfo::device>, queue);
    const cl_ulong abilities = inquiry.get(about<DeviceInfo::execution_capabilities>, device);
    inquiry.throw_if_failed();
    if ((abilities & to_c(DeviceExecCapabilities::native_kernel)) == 0) {
        fail(c::EnqueueNativeKernel::name, ErrorCode::invalid_operation, "the device runs no native kernels");
    }
}

template <class Self>
class NativeCommands {
public:
    /// Runs a host function in the queue's order, with a pointer to each buffer's elements. The device's
    /// execution_capabilities must hold native_kernel.
    template <class Function, class... Elements>
    auto launch_native(Function function, const Buffer<Elements>&... buffers) const {
        static_assert(std::is_invocable_v<Function&, Elements*...>, "the function must take a pointer for each buffer");
        constexpr cl_uint count = sizeof...(Elements);
        // The driver copies this block, and turns each handle in the copy into a pointer.
        struct Block {
            Function* function;
            void* memory[count + 1];

            static void CL_CALLBACK run(void* copy) noexcept {
                const Block& block = *static_cast<Block*>(copy);
                [&]<std::size_t... Index>(std::index_sequence<Index...>) {
                    call_from_c(*block.function, static_cast<Elements*>(block.memory[Index])...);
                }(std::index_sequence_for<Elements...>{});
            }
            static void CL_CALLBACK destroy(cl_event, cl_int, void* own) noexcept {
                delete static_cast<Function*>(own);
            }
        };

        const auto& sink = sink_of<Self>(this);
        require_native_kernels(sink.queue);
        Closure<Function> closure{std::move(function)};
        Block block{closure.get(), {buffers.raw()...}};
        const cl_mem memory[count + 1] = {buffers.raw()...};
        const void* places[count + 1];
        for (std::size_t i = 0; i <= count; ++i) {
            places[i] = &block.memory[i];
        }
        cl_event raw = nullptr;
        run<c::EnqueueNativeKernel>(sink.queue, &Block::run, &block, sizeof block, count, count > 0 ? memory : nullptr,
                                    count > 0 ? places : nullptr, sink.waits.count(), sink.waits.data(), &raw);
        Event event{Adopt{}, raw};

        // A command whose wait list fails never runs, so it is the event that ends the closure's life.
        const auto on_end = find_entry<c::SetEventCallback>();
        const cl_int status = on_end
                                  ? on_end(raw, to_c(CommandExecutionStatus::complete), &Block::destroy, closure.get())
                                  : missing_entry_point;
        if (status != 0) {
            const Transfer outlasts_the_function{std::move(event)};
            fail(c::SetEventCallback::name, status);
        }
        closure.hand_over();
        if constexpr (!is_blocking<decltype(sink)>) {
            return event;
        }
    }
};

} // namespace clef::detail
