#pragma once

#include <clef/detail/staging/crew.hpp>
#include <clef/detail/staging/fresh_pages.hpp>
#include <clef/detail/staging/staged_transfer.hpp>
#include <clef/pinned.hpp>

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

namespace clef {

/// How a Staging works.
struct StagingOptions {
    /// How many threads copy, the caller included. With 0, one for each hardware thread, up to 12.
    std::size_t threads = 0;
    /// Two blocks of this size are pinned for each thread.
    std::size_t block_bytes = std::size_t{2} << 20;
    /// Smaller transfers go direct.
    std::size_t threshold_bytes = std::size_t{8} << 20;
    /// Stages every transfer, even where going direct is faster.
    bool force = false;
};

/// Blocking transfers of ordinary memory, like a queue's own, but through pinned blocks and on several threads.
/// Where that would gain nothing, they go direct. Any number of threads may share it.
class Staging {
public:
    /// Pins the blocks and starts the threads, unless this device and host have no use for them.
    explicit Staging(Queue queue, const StagingOptions& options = {}) : queue_(std::move(queue)), options_(options) {
        if (options_.threads == 0) {
            options_.threads = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_threads);
        }
        if (options_.block_bytes == 0 || options_.block_bytes > SIZE_MAX / 2 / options_.threads) {
            detail::fail_printf("clef::Staging", ErrorCode::invalid_value, "%zu threads can't have blocks of %zu bytes",
                                options_.threads, options_.block_bytes);
        }
        if (options_.force || (options_.threads >= fewest_useful_threads && has_own_memory(queue_.device()))) {
            workshop_ = std::make_unique<Workshop>(queue_.context(), options_);
        }
    }

    /// Copies a host range to the start of `buffer`, and blocks. Throws Error if the range is the longer of the two.
    template <detail::BufferPart Part, detail::HostRange Range>
    void write(const Part& buffer, const Range& source) const {
        detail::check_source<typename Part::value_type, const Range>();
        transfer<const std::byte>("writing a buffer", buffer.slice(), source);
    }

    /// Fills a host range from the start of `buffer`, and blocks. Throws Error if the range is the longer of the two.
    template <detail::BufferPart Part, detail::HostRange Range>
    void read(const Part& buffer, Range&& target) const {
        detail::check_target<typename Part::value_type, Range>();
        transfer<std::byte>("reading a buffer", buffer.slice(), target);
    }

    /// Reads all of `buffer` into a new vector, and blocks.
    template <detail::BufferPart Part>
    [[nodiscard]] std::vector<typename Part::value_type> read(const Part& buffer) const {
        const auto part = buffer.slice();
        std::vector<typename Part::value_type> elements;
        elements.reserve(part.size());
        prepare(elements.data(), part.size_bytes());
        elements.resize(part.size());
        read(part, elements);
        return elements;
    }

    /// All the memory that this object uses. It is 0 if every transfer goes direct.
    [[nodiscard]] std::size_t pinned_bytes() const noexcept { return workshop_ ? workshop_->blocks.size() : 0; }

private:
    static constexpr std::size_t most_threads = 12;
    /// With fewer threads than this, the driver's own copy may be as fast.
    static constexpr std::size_t fewest_useful_threads = 4;
    static constexpr std::size_t page_bytes = 4096;
    /// What a thread copies at a time. The device can't start until the first few pieces are in.
    static constexpr std::size_t piece_bytes = std::size_t{128} << 10;
    /// Below this, glibc's allocator mostly hands out memory that has its pages already.
    static constexpr std::size_t smallest_fresh_bytes = std::size_t{32} << 20;

    struct Workshop {
        Workshop(const Context& context, const StagingOptions& options)
            : blocks(context, 2 * options.threads * options.block_bytes), crew(options.threads) {}

        PinnedArray<std::byte> blocks;
        detail::Crew crew;
        std::mutex in_use;
    };

    static bool has_own_memory(const Device& device) {
        return !has(device.type(), DeviceType::cpu) &&
               !device.try_get<DeviceInfo::host_unified_memory>().value_or(false);
    }

    static bool lies_on_host(cl_mem buffer) {
        const MemFlags flags = Memory::retain(buffer).flags();
        return has(flags, MemFlags::use_host_ptr) || has(flags, MemFlags::alloc_host_ptr);
    }

    /// Gets the pages of a large new vector, if the threads are free.
    void prepare(void* memory, std::size_t size) const {
        if (workshop_ && size >= smallest_fresh_bytes) {
            if (const std::unique_lock lock{workshop_->in_use, std::try_to_lock}) {
                detail::populate_pages(workshop_->crew, memory, size);
            }
        }
    }

    template <class Byte, class T, class Range>
    void transfer(const char* action, Slice<T> part, Range& range) const {
        detail::check_within(action, part.offset(), std::size(range), part.offset() + part.size());
        move_bytes(part.raw_buffer(), part.offset_bytes(), reinterpret_cast<Byte*>(std::data(range)),
                   std::size(range) * sizeof(T), std::is_same_v<std::remove_const_t<Range>, PinnedArray<T>>);
    }

    template <class Byte>
    void move_bytes(cl_mem buffer, std::size_t offset, Byte* host, std::size_t size, bool is_pinned) const {
        const auto go_direct = [&](std::size_t from, std::size_t to) {
            detail::submit_transfer<typename detail::StagedTransfer<Byte>::Command>(
                detail::QueueSink{queue_.raw()}, to > from, buffer, cl_uint{1}, offset + from, to - from, host + from);
        };
        const std::size_t block = options_.block_bytes;
        const std::size_t head = (std::min)(page_bytes, block);
        if (!workshop_ || size <= head ||
            (!options_.force && (is_pinned || size < options_.threshold_bytes || lies_on_host(buffer)))) {
            return go_direct(0, size);
        }
        // The first page goes direct. That waits for the earlier commands which may still be using the host range.
        go_direct(0, head);
        const std::unique_lock lock{workshop_->in_use, std::try_to_lock};
        if (!lock) {
            return go_direct(head, size);
        }
        detail::StagedTransfer<Byte> staged{queue_.raw(),      buffer,
                                            offset + head,     {host + head, size - head},
                                            workshop_->blocks, (std::min)(block, piece_bytes)};
        workshop_->crew.run([&](std::size_t member) { member == 0 ? staged.lead() : staged.help(); });
        staged.throw_if_failed();
    }

    Queue queue_;
    StagingOptions options_;
    std::unique_ptr<Workshop> workshop_;
};

} // namespace clef
