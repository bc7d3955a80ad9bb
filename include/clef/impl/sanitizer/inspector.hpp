// Reads and writes allocations for the sanitizer, on a queue that isn't the program's.
#pragma once

#include <clef/detail/commands/long_fill.hpp>
#include <clef/impl/commands/spare_queue.hpp>
#include <clef/impl/sanitizer/records.hpp>

#include <cstring>
#include <optional>
#include <utility>

namespace clef::detail::sanitizing {

/// While one exists, this thread's commands are the sanitizer's own, and go straight to the driver.
class OwnCommands {
public:
    OwnCommands() noexcept : outer_(std::exchange(innermost(), this)) {}
    OwnCommands(const OwnCommands&) = delete;
    OwnCommands& operator=(const OwnCommands&) = delete;
    ~OwnCommands() { innermost() = outer_; }

    /// A driver may run the program's callbacks inside a call of the sanitizer's, and their commands are not its own.
    static bool is_active() noexcept {
        return innermost() != nullptr && innermost()->is_in_callback_ == is_in_callback();
    }

private:
    static const OwnCommands*& innermost() noexcept {
        static thread_local const OwnCommands* innermost = nullptr;
        return innermost;
    }

    const OwnCommands* outer_;
    bool is_in_callback_ = is_in_callback();
};

/// The contents of a span at one time.
struct Snapshot {
    Span span;
    std::string bytes;
};

using Snapshots = std::vector<Snapshot>;

/// Spans that are about to be read.
struct Reading {
    std::shared_ptr<Allocation> allocation;
    Spans spans;
};

/// Each function blocks. A failure is no mistake of the program's: the check that needed the bytes is left out.
class Inspector {
public:
    explicit Inspector(cl_device_id device) noexcept : device_(device) {}

    /// Fetches the small spans of buffers on a device at once, since each read takes a GPU as long as many copies.
    /// Until the next call, read() gives them as they are now.
    void prefetch(const std::vector<Reading>& readings) {
        prefetched_.clear();
        std::vector<Prefetched> wanted;
        std::size_t total = 0;
        std::shared_ptr<GatherBuffer> gather;
        for (const auto& [allocation, spans] : readings) {
            for (const Span span : spans) {
                if (!allocation->address && !allocation->is_image() && span.size() <= GatherBuffer::size - total) {
                    gather = gather_buffer_of(*allocation);
                    wanted.push_back({allocation.get(), span, total});
                    total += span.size();
                }
            }
        }
        const auto lock = gather ? std::unique_lock{gather->mutex, std::try_to_lock} : std::unique_lock<std::mutex>{};
        if (!lock) {
            return;
        }
        gathered_.resize(total);
        const auto enqueue = [&](Attempt& attempt, cl_command_queue queue) {
            if (!gather->buffer.raw()) {
                gather->buffer = {Adopt{}, call<c::CreateBuffer>(attempt, wanted.front().allocation->context,
                                                                 cl_ulong{0}, GatherBuffer::size, nullptr)};
            }
            for (const auto& [allocation, span, at] : wanted) {
                call<c::EnqueueCopyBuffer>(attempt, queue, allocation->object, gather->buffer.raw(),
                                           span.begin - allocation->object_start, at, span.size(), 0U, nullptr,
                                           nullptr);
            }
            call<c::EnqueueReadBuffer>(attempt, queue, gather->buffer.raw(), 1U, 0U, total, gathered_.data(), 0U,
                                       nullptr, nullptr);
        };
        if (run(*wanted.front().allocation, enqueue)) {
            prefetched_ = std::move(wanted);
        }
    }

    /// A snapshot of each span, or none at all.
    Snapshots read(const Allocation& allocation, const Spans& spans) {
        Snapshots snapshots;
        std::size_t found = 0;
        for (const Span span : spans) {
            const auto ready = std::find_if(prefetched_.begin(), prefetched_.end(), [&](const Prefetched& one) {
                return one.allocation == &allocation && one.span == span;
            });
            found += ready != prefetched_.end() ? 1U : 0U;
            snapshots.push_back({span, ready != prefetched_.end() ? gathered_.substr(ready->offset, span.size())
                                                                  : std::string(span.size(), '\0')});
        }
        if (found == spans.size()) {
            return snapshots;
        }
        const bool is_read =
            allocation.is_image() ? read_image(allocation, snapshots) : transfer(allocation, snapshots, false);
        return is_read ? std::move(snapshots) : Snapshots{};
    }

    /// Writes the snapshots to a buffer or to shared memory, and returns whether that worked.
    bool write(const Allocation& allocation, Snapshots snapshots) { return transfer(allocation, snapshots, true); }

    /// Repeats a word over the contents, and returns whether that worked.
    bool fill(const Allocation& allocation, std::uint32_t word) {
        const Span contents = allocation.contents;
        const std::size_t filled = allocation.is_image() ? 0 : contents.size() / sizeof word * sizeof word;
        std::string rest(contents.size() - filled, '\0');
        for (std::size_t at = 0; at < rest.size(); at += sizeof word) {
            std::memcpy(&rest[at], &word, (std::min)(sizeof word, rest.size() - at));
        }
        if (allocation.is_image()) {
            return transfer_image<c::EnqueueWriteImage>(allocation, rest);
        }
        const auto enqueue = [&](Attempt& attempt, cl_command_queue queue) {
            for (std::size_t done = 0; done < filled; done += fill_reach) {
                fill_part(attempt, queue, allocation, word, done, (std::min)(filled - done, fill_reach));
            }
        };
        return (filled == 0 || run(allocation, enqueue)) &&
               (rest.empty() || write(allocation, {{{contents.begin + filled, contents.end}, rest}}));
    }

private:
    /// Fills `size` bytes of the contents, behind the `done` bytes that have been filled.
    static void fill_part(Attempt& attempt, cl_command_queue queue, const Allocation& allocation, std::uint32_t word,
                          std::size_t done, std::size_t size) {
        const std::size_t begin = allocation.contents.begin;
        if (cl_mem object = allocation.object) {
            const std::size_t first = begin - allocation.object_start;
            if (done > 0 && has_quirk(Quirk::short_fill_reach, queue)) {
                call<c::EnqueueCopyBuffer>(attempt, queue, object, object, first, first + done, size, 0U, nullptr,
                                           nullptr);
            } else {
                call<c::EnqueueFillBuffer>(attempt, queue, object, &word, sizeof word, first + done, size, 0U, nullptr,
                                           nullptr);
            }
        } else if (char* const start = allocation.address + begin + done; allocation.fill_unified) {
            attempt.record("filling memory",
                           allocation.fill_unified(queue, start, &word, sizeof word, size, 0, nullptr, nullptr));
        } else {
            call<c::EnqueueSVMMemFill>(attempt, queue, start, &word, sizeof word, size, 0U, nullptr, nullptr);
        }
    }

    /// A span, and where it lies in `gathered_`.
    struct Prefetched {
        const Allocation* allocation;
        Span span;
        std::size_t offset;
    };

    static std::shared_ptr<GatherBuffer> gather_buffer_of(Allocation& allocation) {
        return with_state([&](State& known) {
            if (!allocation.gather_buffer) {
                std::erase_if(known.gather_buffers, [](const auto& entry) { return entry.second.expired(); });
                std::weak_ptr<GatherBuffer>& listed = known.gather_buffers[allocation.context];
                allocation.gather_buffer = listed.lock();
                if (!allocation.gather_buffer) {
                    listed = allocation.gather_buffer = std::make_shared<GatherBuffer>();
                }
            }
            return allocation.gather_buffer;
        });
    }

    /// Calls `enqueue(attempt, queue)`, and waits for its commands.
    template <class Enqueue>
    bool run(const Allocation& allocation, const Enqueue& enqueue) {
        const auto lock = allocation.is_shared_memory() ? std::unique_lock{allocation.free_mutex}
                                                        : std::unique_lock<std::recursive_mutex>{};
        if (allocation.is_freed) {
            return false;
        }
        const OwnCommands own;
        Attempt attempt;
        if (!queue_) {
            queue_.emplace(attempt, allocation.context, allocation.device ? allocation.device : device_);
        }
        enqueue(attempt, queue_->raw());
        // Even after a failure, the earlier commands must be done with the host's memory.
        Attempt waiting;
        call<c::Flush>(waiting, queue_->raw());
        queue_->run<c::EnqueueMarkerWithWaitList>(waiting, queue_->raw());
        if (waiting.failed()) {
            Attempt ignored;
            call<c::Finish>(ignored, queue_->raw());
        }
        return !attempt.failed() && !waiting.failed();
    }

    bool transfer(const Allocation& allocation, Snapshots& snapshots, bool writes) {
        std::vector<Snapshot*> on_device;
        for (Snapshot& snapshot : snapshots) {
            // The guards of wrapped host memory lie outside the buffer.
            if (!allocation.object || !allocation.address || allocation.contents.contains(snapshot.span)) {
                on_device.push_back(&snapshot);
            } else if (char* const guard = allocation.address + snapshot.span.begin; writes) {
                snapshot.bytes.copy(guard, snapshot.bytes.size());
            } else {
                std::memcpy(snapshot.bytes.data(), guard, snapshot.bytes.size());
            }
        }
        std::vector<Handle<cl_mem>> relays;
        return on_device.empty() || run(allocation, [&](Attempt& attempt, cl_command_queue queue) {
                   for (Snapshot* const snapshot : on_device) {
                       if (allocation.is_shared_memory()) {
                           copy_shared(attempt, queue, allocation, *snapshot, writes);
                           continue;
                       }
                       // A buffer that the host may not read or write can still be copied.
                       if (allocation.is_barred_to_host) {
                           relays.emplace_back(Adopt{}, call<c::CreateBuffer>(attempt, allocation.context, cl_ulong{0},
                                                                              snapshot->bytes.size(), nullptr));
                       }
                       copy_buffer(attempt, queue, allocation, relays.empty() ? nullptr : relays.back().raw(),
                                   *snapshot, writes);
                   }
               });
    }

    static void copy_shared(Attempt& attempt, cl_command_queue queue, const Allocation& allocation, Snapshot& snapshot,
                            bool writes) {
        char* const shared = allocation.address + snapshot.span.begin;
        char* const target = writes ? shared : snapshot.bytes.data();
        const char* const source = writes ? snapshot.bytes.data() : shared;
        const std::size_t size = snapshot.bytes.size();
        if (allocation.copy_unified) {
            attempt.record("copying memory",
                           allocation.copy_unified(queue, 0, target, source, size, 0, nullptr, nullptr));
        } else {
            call<c::EnqueueSVMMemcpy>(attempt, queue, 0U, target, source, size, 0U, nullptr, nullptr);
        }
    }

    static void copy_buffer(Attempt& attempt, cl_command_queue queue, const Allocation& allocation, cl_mem relay,
                            Snapshot& snapshot, bool writes) {
        const std::size_t at = snapshot.span.begin - allocation.object_start;
        const std::size_t size = snapshot.bytes.size();
        cl_mem near_host = relay ? relay : allocation.object;
        if (writes) {
            call<c::EnqueueWriteBuffer>(attempt, queue, near_host, 0U, relay ? 0 : at, size, snapshot.bytes.data(), 0U,
                                        nullptr, nullptr);
        }
        if (relay) {
            call<c::EnqueueCopyBuffer>(attempt, queue, writes ? relay : allocation.object,
                                       writes ? allocation.object : relay, writes ? 0 : at, writes ? at : 0, size, 0U,
                                       nullptr, nullptr);
        }
        if (!writes) {
            call<c::EnqueueReadBuffer>(attempt, queue, near_host, 0U, relay ? 0 : at, size, snapshot.bytes.data(), 0U,
                                       nullptr, nullptr);
        }
    }

    template <class Command>
    bool transfer_image(const Allocation& image, std::string& pixels) {
        const ImageSides origin{};
        const ImageSides region{image.sides[0] / image.pixel_size, image.sides[1], image.sides[2]};
        return !image.is_barred_to_host && run(image, [&](Attempt& attempt, cl_command_queue queue) {
            call<Command>(attempt, queue, image.object, 0U, origin.data(), region.data(), 0U, 0U, pixels.data(), 0U,
                          nullptr, nullptr);
        });
    }

    bool read_image(const Allocation& image, Snapshots& snapshots) {
        std::string pixels(image.size, '\0');
        if (!transfer_image<c::EnqueueReadImage>(image, pixels)) {
            return false;
        }
        for (Snapshot& snapshot : snapshots) {
            snapshot.bytes.assign(pixels, snapshot.span.begin, snapshot.span.size());
        }
        return true;
    }

    cl_device_id device_;
    std::optional<SpareQueue> queue_;
    std::vector<Prefetched> prefetched_;
    std::string gathered_;
};

} // namespace clef::detail::sanitizing
