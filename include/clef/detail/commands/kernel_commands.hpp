#pragma once

#include <clef/detail/commands/sink.hpp>
#include <clef/nd_range.hpp>
#include <clef/typed_kernel.hpp>

#include <string>
#include <type_traits>

namespace clef::detail {

/// "1024 x 768"
inline std::string spell_sizes(List<std::size_t> sizes) {
    std::string text;
    for (const std::size_t size : sizes) {
        append(text, "%s%zu", text.empty() ? "" : " x ", size);
    }
    return text;
}

/// Names the kernel, the range, and any limit that the launch exceeds.
[[noreturn]] CLEF_COLD inline void refuse_launch(const Error& error, cl_command_queue queue, const KernelHolder& kernel,
                                                 const NDRange& range) {
    std::string text = format("kernel '%s' over %s", kernel.name().c_str(), spell_sizes(range.global_sizes()).c_str());
    std::size_t group_size = 1;
    bool divides = true;
    for (std::size_t i = 0; i < range.local_sizes().size(); ++i) {
        const std::size_t local = range.local_sizes()[i];
        group_size *= local;
        divides = divides && local > 0 && range.global_sizes()[i] % local == 0;
    }
    if (!range.local_sizes().empty()) {
        append(text, " in groups of %s%s", spell_sizes(range.local_sizes()).c_str(),
               divides ? "" : ", which don't divide it");
    }
    if (error.code() == ErrorCode::invalid_kernel_args) {
        text += "; too few of its arguments are set";
    }
    if (cl_device_id device = peek<CommandQueueInfo::device>(queue).value_or(nullptr)) {
        const std::size_t largest = peek<KernelWorkGroupInfo::work_group_size>(kernel.get(), device).value_or(SIZE_MAX);
        if (group_size > largest) {
            append(text, "; %zu work-items exceed its work_group_size of %zu", group_size, largest);
        }
        const unsigned long long used = peek<KernelWorkGroupInfo::local_mem_size>(kernel.get(), device).value_or(0);
        const unsigned long long available = peek<DeviceInfo::local_mem_size>(device).value_or(used);
        if (used > available) {
            append(text, "; %llu bytes exceed the device's local_mem_size of %llu", used, available);
        }
    }
    raise(explained(error, "%s", text.c_str()));
}

template <class Self>
class KernelCommands {
public:
    /// Checks the arguments' types against the kernel's parameters. With no arguments, uses those of set_arg.
    template <class... Arguments>
    auto launch(const Kernel& kernel, const NDRange& range, const Arguments&... arguments) const {
        const KernelHolder& holder = Access::holder(kernel);
        holder.check<Arguments...>();
        holder.set_all(arguments...);
        return enqueue(holder, range);
    }

    template <class... Parameters>
    auto launch(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                const std::type_identity_t<Parameters>&... arguments) const {
        const KernelHolder& holder = Access::holder(kernel.untyped());
        holder.set_all(arguments...);
        return enqueue(holder, range);
    }

private:
    auto enqueue(const KernelHolder& kernel, const NDRange& range) const {
        const auto& sink = sink_of<Self>(this);
        auto ticket = submit_unless_empty<api::enqueue_nd_range_kernel>(
            sink, range.empty() ? 0 : 1, kernel.get(), range.dimensions(), range.offsets().data(),
            range.global_sizes().data(), range.local_sizes().data());
        if (!ticket) [[unlikely]] {
            refuse_launch(ticket.error(), sink.queue, kernel, range);
        }
        return std::move(ticket).value();
    }
};

} // namespace clef::detail
