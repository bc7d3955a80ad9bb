// Blocking writes and reads of a std::vector, with pinned memory as the limit, and those that make their own target.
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
    using Array = clef::Buffer<Word>;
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

    clef::Kernel peek = clef::Program::build(context, R"(
        kernel void peek(global const ulong* from, ulong index, global ulong* to) { *to = from[index]; })")
                            .kernel("peek");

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
        const std::vector<std::int64_t> sizes{64,       1 << 10,  2 << 10,   4 << 10,   8 << 10,
                                              16 << 10, 64 << 10, 256 << 10, gib_in_kib};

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
        measure("c_pinned", pinned, c_write, c_read, sizes);
        measure("clef_pinned", pinned, clef_write, clef_read);
        compare_new_buffers();
        compare_new_vectors();
    }

    void compare_new_buffers() {
        constexpr cl_mem_flags copying = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        measure_new_buffer("c", [this](Words host) {
            cl_int status = CL_SUCCESS;
            cl_mem made = clCreateBuffer(context.raw(), copying, host.size_bytes(), host.data(), &status);
            check(status);
            return Array::adopt(made);
        });
        measure_new_buffer("opencl_hpp", [this](Words host) {
            return Array::retain(cl::Buffer{hpp_context, copying, host.size_bytes(), host.data()}.get());
        });
        measure_new_buffer("clef", [this](Words host) { return Array{context, host}; });
        measure_new_buffer("clef_staging", [this](Words host) {
            Array made{context, host.size()};
            staging.write(made, host);
            return made;
        });
    }

    void compare_new_vectors() {
        measure_new_vector("c", [this](std::size_t size) {
            std::vector<Word> made(size);
            check(clEnqueueReadBuffer(queue.raw(), buffer.raw(), CL_TRUE, 0, size * sizeof(Word), made.data(), 0,
                                      nullptr, nullptr));
            return made;
        });
        measure_new_vector("opencl_hpp", [this](std::size_t size) {
            std::vector<Word> made(size);
            hpp_queue.enqueueReadBuffer(hpp_buffer, CL_TRUE, 0, size * sizeof(Word), made.data());
            return made;
        });
        measure_new_vector("clef", [this](std::size_t size) { return queue.read(buffer.slice(0, size)); });
        measure_new_vector("clef_staging", [this](std::size_t size) { return staging.read(buffer.slice(0, size)); });
    }

    /// Times making a buffer from a vector, a first kernel that uses it, and releasing it.
    template <class Make>
    void measure_new_buffer(const std::string& name, Make make) {
        for (const std::int64_t kib : {std::int64_t{32} << 10, gib_in_kib}) {
            const Words host = first_kib(expected, kib);
            add(label("new_buffer", name, host), benchmark::kMillisecond, [=, this](benchmark::State& state) {
                queue.write_one(buffer, Word{0});
                repeat(state, host, [&](Words) {
                    const Array made = make(host);
                    queue.launch(peek, 1, made, Word{host.size() - 1}, buffer);
                    queue.finish();
                });
                verify(queue.read_one(buffer) == host.back(), label("new_buffer", name, host));
            });
        }
    }

    /// Times reading into a new vector, and freeing it.
    template <class Make>
    void measure_new_vector(const std::string& name, Make make) {
        for (const std::int64_t kib : {std::int64_t{32} << 10, gib_in_kib}) {
            const Words host = first_kib(expected, kib);
            add(label("new_vector", name, host), benchmark::kMillisecond, [=, this](benchmark::State& state) {
                queue.write(buffer, host);
                repeat(state, host, [&](Words) { verify(make(host.size()).back() == host.back(), name); });
            });
        }
    }

    /// The start of `memory`, or all of it on a device that has no room for so much.
    static Words first_kib(Words memory, std::int64_t kib) {
        return memory.first(std::min(static_cast<std::size_t>(kib) * 1024 / sizeof(Word), memory.size()));
    }

    static std::string label(const std::string& work, const std::string& name, Words host) {
        return work + "/" + name + "/" + std::to_string(host.size_bytes() / 1024) + "KiB";
    }

    template <class Write, class Read>
    void measure(const std::string& name, Words memory, Write write, Read read,
                 const std::vector<std::int64_t>& sizes = {gib_in_kib}) {
        for (const std::int64_t kib : sizes) {
            const Words host = first_kib(memory, kib);
            add(label("write", name, host), benchmark::kMillisecond, [=, this](benchmark::State& state) {
                std::copy_n(expected.begin(), host.size(), host.begin());
                queue.fill(buffer.slice(0, host.size()), Word{0});
                repeat(state, host, write);
                std::fill(host.begin(), host.end(), 0);
                queue.read(buffer, host);
                verify(std::equal(host.begin(), host.end(), expected.begin()), label("write", name, host));
            });
            add(label("read", name, host), benchmark::kMillisecond, [=, this](benchmark::State& state) {
                queue.write(buffer, Words{expected}.first(host.size()));
                std::fill(host.begin(), host.end(), 0);
                repeat(state, host, read);
                verify(std::equal(host.begin(), host.end(), expected.begin()), label("read", name, host));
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
