// What an Algorithms owns.
#pragma once

#include <clef/impl/algorithms/host_buffers.hpp>
#include <clef/impl/algorithms/programs.hpp>
#include <clef/queue.hpp>

#include <mutex>
#include <vector>

namespace clef::detail::algorithms {

enum class NewMemory { undefined, zeros };

/// Device memory that grows to the largest call.
struct Scratch {
    Buffer<std::byte> buffer;
    std::size_t bytes = 0;

    /// Makes room for `needed` bytes. If that takes new memory, the old contents are lost.
    void reserve(const Context& context, std::size_t needed, NewMemory contents) {
        if (needed <= bytes) {
            return;
        }
        // The old memory goes first, since there may be no room for both. The margin is for sizes that creep up.
        *this = {};
        const std::size_t size = divide_up(needed + std::min<std::size_t>(needed / 32, 1 << 20), 256) * 256;
        buffer = contents == NewMemory::zeros ? Buffer<std::byte>{context, size}
                                              : Buffer<std::byte>{context, size, uninitialized};
        bytes = size;
    }

    [[nodiscard]] Range as_range(const ElementType* type, std::size_t count) const {
        return {type, count, buffer.raw()};
    }
};

struct ScratchMemory {
    /// The sums of spans, or a sort's counts.
    Scratch tables;
    /// A second copy of the elements or keys, and of a sort's values.
    Scratch elements;
    Scratch values;
    /// The statuses of a look-back, and the number of its last launch. Each launch tags its statuses with its own.
    Scratch statuses;
    cl_uint last_launch = 0;
    /// The claims of scatter.cl, which are all zero between calls.
    Scratch claims;
    /// Room for values on their way to the host. A call takes one, so that it can wait without the lock.
    std::vector<Scratch> results;

    [[nodiscard]] std::size_t bytes() const noexcept {
        std::size_t sum = tables.bytes + elements.bytes + values.bytes + statuses.bytes + claims.bytes;
        for (const Scratch& result : results) {
            sum += result.bytes;
        }
        return sum;
    }
};

struct State {
    State(const Queue& given, const ProgramCache* cache, const AlgorithmOptions& options)
        : queue(given), is_out_of_order(has(given.properties(), CommandQueueProperties::out_of_order_exec_mode_enable)),
          host_buffers(given.device()), programs(given.context(), given.device(), cache, options) {}

    const Queue queue;
    const bool is_out_of_order;
    /// Where they are offered, results lie in them.
    const HostBuffers host_buffers;

    /// Guards the members below. A call holds it until its commands are queued, so the queue's order keeps the calls
    /// from sharing scratch memory.
    std::mutex mutex;
    Programs programs;
    ScratchMemory scratch;
    /// In an out-of-order queue, the last command, which the next waits for; and room for that one's wait list.
    Handle<cl_event> last_command;
    std::vector<cl_event> waits;
};

} // namespace clef::detail::algorithms
