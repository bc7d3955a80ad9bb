// Blocking writes and reads of a std::vector, and of pinned memory as the limit.
#include "peers.hpp"

#include <clef/staging.hpp>

#include <algorithm>
#include <random>
#include <span>
#include <vector>

namespace device_benchmark {

struct Transfers : Peers {
    using Word = cl_ulong;
    using Words = std::span<Word>;
    static constexpr std::int64_t gib_in_kib = 1 << 20;

    std::size_t count =
        static_cast<std::size_t>(std::min<cl_ulong>(1 << 30, device.max_mem_alloc_size())) / sizeof(Word);
    std::vector<Word> expected = std::vector<Word>(count);
    std::vector<Word> ordinary = std::vector<Word>(count);
    clef::PinnedArray<Word> pinned{context, count};
    clef::Staging staging{queue};

    clef::Buffer<Word> buffer{context, count};
    cl::Buffer hpp_buffer{buffer.raw(), true};
    compute::buffer boost_buffer{buffer.raw()};

    Transfers() {
        std::generate(expected.begin(), expected.end(), std::mt19937_64{std::random_device{}()});
        const auto c_write = [this](Words host) {
            check(clEnqueueWriteBuffer(queue.raw(), buffer.raw(), CL_TRUE, 0, host.size_bytes(), host.data(), 0,
                                       nullptr, nullptr));
        };
        const auto c_read = [this](Words host) {
            check(clEnqueueReadBuffer(queue.raw(), buffer.raw(), CL_TRUE, 0, host.size_bytes(), host.data(), 0, nullptr,
                                      nullptr));
        };
        const auto clef_write = [this](Words host) { queue.write(buffer, host); };
        const auto clef_read = [this](Words host) { queue.read(buffer, host); };
        // These show that staging loses nothing on either side of its threshold.
        const std::vector<std::int64_t> sizes{64, 4 << 10, 8 << 10, 16 << 10, 64 << 10, gib_in_kib};

        measure("c", ordinary, c_write, c_read, sizes);
        measure(
            "opencl_hpp", ordinary,
            [this](Words host) {
                hpp_queue.enqueueWriteBuffer(hpp_buffer, CL_TRUE, 0, host.size_bytes(), host.data());
            },
            [this](Words host) {
                hpp_queue.enqueueReadBuffer(hpp_buffer, CL_TRUE, 0, host.size_bytes(), host.data());
            });
        measure(
            "boost", ordinary,
            [this](Words host) { boost_queue.enqueue_write_buffer(boost_buffer, 0, host.size_bytes(), host.data()); },
            [this](Words host) { boost_queue.enqueue_read_buffer(boost_buffer, 0, host.size_bytes(), host.data()); });
        measure("clef", ordinary, clef_write, clef_read);
        measure(
            "clef_staging", ordinary, [this](Words host) { staging.write(buffer, host); },
            [this](Words host) { staging.read(buffer, host); }, sizes);
        measure("c_pinned", pinned, c_write, c_read);
        measure("clef_pinned", pinned, clef_write, clef_read);
    }

    template <class Write, class Read>
    void measure(const std::string& name, Words memory, Write write, Read read,
                 const std::vector<std::int64_t>& sizes = {gib_in_kib}) {
        for (const std::int64_t kib : sizes) {
            const std::size_t wanted = static_cast<std::size_t>(kib) * 1024 / sizeof(Word);
            const Words host = memory.first(std::min(wanted, count));
            const std::string suffix = "/" + name + "/" + std::to_string(host.size_bytes() / 1024) + "KiB";
            add("write" + suffix, benchmark::kMillisecond, [=, this](benchmark::State& state) {
                std::copy_n(expected.begin(), host.size(), host.begin());
                queue.fill(buffer.slice(0, host.size()), Word{0});
                repeat(state, host, write);
                std::fill(host.begin(), host.end(), 0);
                queue.read(buffer, host);
                verify(std::equal(host.begin(), host.end(), expected.begin()), "write" + suffix);
            });
            add("read" + suffix, benchmark::kMillisecond, [=, this](benchmark::State& state) {
                queue.write(buffer, Words{expected}.first(host.size()));
                std::fill(host.begin(), host.end(), 0);
                repeat(state, host, read);
                verify(std::equal(host.begin(), host.end(), expected.begin()), "read" + suffix);
            });
        }
    }

    /// A blocking write may return before the bytes are on the device, so each transfer is followed by a wait.
    template <class Move>
    void repeat(benchmark::State& state, Words host, Move move) const {
        queue.finish();
        for ([[maybe_unused]] auto iteration : state) {
            move(host);
            queue.finish();
        }
        state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(host.size_bytes()));
    }
};

} // namespace device_benchmark

int main(int argc, char** argv) { return device_benchmark::run<device_benchmark::Transfers>(argc, argv); }
