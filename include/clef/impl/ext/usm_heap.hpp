#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include <clef/impl/commands/deferred_free.hpp>
#include <clef/impl/commands/spare_queue.hpp>
#include <clef/impl/memory/host_zeros.hpp>

namespace clef::detail {

CLEF_COLD Result<Shared<UsmHeap>> UsmHeap::open(const Queue& queue, UsmKind kind,
                                                const MemPropertiesIntel& properties) {
    Attempt attempt;
    Queue owner{Adopt{}, add_reference(attempt, queue.raw())};
    cl_context context = ask<CommandQueueInfo::context>(attempt, queue.raw());
    cl_device_id device = ask<CommandQueueInfo::device>(attempt, queue.raw());
    const Result<Table> table = attempt.failed() ? attempt.error() : load_for_device<Table>(device);
    if (!table) {
        return table.error();
    }
    // Nothing is allocated that couldn't be freed.
    table->find_entry<Free>(attempt);
    return attempt.result(
        Shared<UsmHeap>{std::in_place, UsmHeap{std::move(owner), context, device, *table, kind, properties}});
}

template <class Command, class... Devices>
void* allocate_usm(Attempt& attempt, const UsmHeap& heap, std::size_t count, std::size_t element_size,
                   cl_uint alignment, Devices... devices) {
    const std::size_t bytes = allocation_size(attempt, Command::name, count, element_size);
    attempt.record(Command::name, bytes > 0 ? 0 : to_c(ErrorCode::invalid_buffer_size));
    void* const memory =
        call<Command>(attempt, &heap.table, heap.context, devices..., heap.properties.data(), bytes, alignment);
    if (!memory) {
        attempt.record(Command::name, to_c(ErrorCode::mem_object_allocation_failure));
        explain_allocation(attempt, heap.context, bytes);
    }
    count_allocation(memory ? bytes : 0);
    return memory;
}

CLEF_COLD void* UsmHeap::allocate(Attempt& attempt, std::size_t count, std::size_t element_size,
                                  cl_uint alignment) const {
    switch (kind) {
    case UsmKind::host:
        return allocate_usm<c::HostMemAllocINTEL>(attempt, *this, count, element_size, alignment);
    case UsmKind::device:
        return allocate_usm<c::DeviceMemAllocINTEL>(attempt, *this, count, element_size, alignment, device);
    case UsmKind::shared:
        return allocate_usm<c::SharedMemAllocINTEL>(attempt, *this, count, element_size, alignment, device);
    default:
        attempt.refuse("allocating USM", ErrorCode::invalid_value, "its kind must be host, device or shared");
        return nullptr;
    }
}

CLEF_COLD void UsmHeap::zero(Attempt& attempt, void* memory, std::size_t bytes) const noexcept {
    using Fill = c::EnqueueMemFillINTEL;
    if (kind == UsmKind::host || (kind == UsmKind::shared && is_in_callback())) {
        std::memset(memory, 0, bytes);
    } else if (is_in_callback()) {
        // A callback must not wait, so here the fill goes before the later commands of the memory's own queue.
        call<Fill>(attempt, &table, queue.raw(), memory, zero_pattern, zero_pattern_size(bytes), bytes, 0U, nullptr,
                   nullptr);
        call<c::EnqueueBarrierWithWaitList>(attempt, queue.raw(), 0U, nullptr, nullptr);
    } else {
        SpareQueue spare{attempt, context, device};
        spare.run<Fill>(attempt, &table, spare.raw(), memory, zero_pattern, zero_pattern_size(bytes), bytes);
    }
}

CLEF_COLD void UsmHeap::free(void* memory, SharedWatch watch) const noexcept {
    end_allocation(watch);
    let_callback_return();
    ignore_exceptions([&] {
        const std::vector<QueueVisit> queues = used_queues_of(context);
        const auto is_gated = [](const QueueVisit& visit) { return first_open_gate(*visit) != nullptr; };
        if (is_in_callback() || std::any_of(queues.begin(), queues.end(), is_gated)) {
            free_after(queues, [functions = table, kept = retained(context), memory] {
                Attempt ignored;
                call<Free>(ignored, &functions, kept.raw(), memory);
            });
            return;
        }
        Attempt ignored;
        finish_queue(ignored, queue.raw());
        for (const QueueVisit& visit : queues) {
            ignored.forget_failure();
            if (visit->queue.load() != queue.raw()) {
                finish_queue(ignored, visit->queue.load());
            }
        }
        ignored.forget_failure();
        call<Free>(ignored, &table, context, memory);
    });
}

} // namespace clef::detail
