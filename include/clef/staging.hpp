#pragma once

#include <clef/pinned.hpp>

#include <memory>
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
    explicit Staging(Queue queue, const StagingOptions& options = {});
    Staging(Staging&& other) noexcept;
    Staging& operator=(Staging&& other) noexcept;
    ~Staging();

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
    [[nodiscard]] std::size_t pinned_bytes() const noexcept;

private:
    struct Workers;

    template <class Byte, class T, class Range>
    void transfer(const char* action, Slice<T> part, Range& range) const {
        detail::check_within(action, part.offset(), std::size(range), part.offset() + part.size());
        transfer_bytes(part.raw_buffer(), part.offset_bytes(), reinterpret_cast<Byte*>(std::data(range)),
                       std::size(range) * sizeof(T), std::is_same_v<std::remove_const_t<Range>, PinnedArray<T>>);
    }

    /// Write and read `size` bytes at a buffer's `offset`.
    void transfer_bytes(cl_mem buffer, std::size_t offset, const std::byte* source, std::size_t size,
                        bool is_pinned) const;
    void transfer_bytes(cl_mem buffer, std::size_t offset, std::byte* target, std::size_t size, bool is_pinned) const;

    template <class Byte>
    void move_bytes(cl_mem buffer, std::size_t offset, Byte* host, std::size_t size, bool is_pinned) const;

    /// Gets the pages of a large new vector, if the threads are free.
    void prepare(void* memory, std::size_t size) const;

    Queue queue_;
    StagingOptions options_;
    /// It is null if every transfer goes direct.
    std::unique_ptr<Workers> workers_;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/staging/staging.hpp>
#endif
