// Whatever holds a pooled buffer's memory, the pool lends it to nobody else meanwhile, and lends it again afterwards.
#include "real/feature_fixture.hpp"

#include <clef/api.hpp>
#include <clef/ext/command_buffer.hpp>
#include <clef/pool.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <random>
#include <thread>
#include <vector>

namespace pool_holders_test {

using Word = cl_uint;
using Words = std::vector<Word>;
using Buffer = clef::Buffer<Word>;
using clef_test::eventually;

/// Keeps the memory of a buffer in some way. Calling it reads that memory, and destroying it lets go.
using Holder = std::function<Words()>;

enum class Route {
    copy,
    raw_retain,
    reinterpret,
    sub_buffer,
    nested_sub_buffer,
    image,
    raw_image,
    mapping,
    pending_command
};
constexpr std::array routes{Route::copy,       Route::raw_retain,        Route::reinterpret,
                            Route::sub_buffer, Route::nested_sub_buffer, Route::image,
                            Route::raw_image,  Route::mapping,           Route::pending_command};

struct Holders : clef_test::FeatureFixture {
    /// One fills a block exactly, and one leaves a part of the same block.
    static constexpr std::array<std::size_t, 2> sizes{1024, 1000};

    // NOLINTBEGIN(bugprone-exception-escape): moving a lambda copies its const captures.
    [[nodiscard]] Holder hold(Route route, const Buffer& buffer, const clef::Queue& on) const {
        const std::size_t size = buffer.size();
        const auto reading = [on](const Buffer& kept) -> Holder { return [on, kept] { return on.read(kept); }; };
        switch (route) {
        case Route::raw_retain: {
            clef::api::retain_mem_object(buffer.raw()).value();
            return reading(Buffer::adopt(buffer.raw()));
        }
        case Route::reinterpret:
            return [on, bytes = buffer.reinterpret<char>()] { return on.read(bytes.reinterpret<Word>()); };
        case Route::sub_buffer:
            return reading(buffer.sub_buffer(0, size / 2));
        case Route::nested_sub_buffer:
            return reading(buffer.sub_buffer(0, size / 2).sub_buffer(0, size / 4));
        case Route::image: {
            const clef::Image image{context,
                                    {clef::ChannelOrder::rgba, clef::ChannelType::unsigned_int8},
                                    clef::image_1d_buffer(buffer, size)};
            // rusticl reads only a quarter of the pixels.
            return [on, image] { return Words{on.read<Word>(image).front()}; };
        }
        case Route::raw_image: {
            // rusticl gives an image on a sub-buffer other pixels.
            if (driver_is(clef_test::rusticl_22)) {
                return reading(buffer);
            }
            const clef::ImageFormat format{clef::ChannelOrder::rgba, clef::ChannelType::unsigned_int8};
            const clef::ImageDesc desc = clef::image_1d_buffer(buffer, size);
            const auto image =
                clef::Image::adopt(clef::api::create_image(context.raw(), {}, &format, &desc, nullptr).value());
            return [on, image] { return on.read<Word>(image); };
        }
        case Route::mapping: {
            const auto mapping = std::make_shared<clef::Mapping<Word>>(on.map(buffer, clef::MapFlags::read));
            return [mapping] { return Words(mapping->begin(), mapping->end()); };
        }
        case Route::pending_command: {
            // The pool was not told of this queue.
            const clef::Queue foreign{context, device};
            const clef::UserEvent gate{context};
            const Buffer copied{context, size};
            static_cast<void>(foreign.async(gate).copy(buffer, copied));
            return [=] {
                gate.complete();
                return foreign.read(copied);
            };
        }
        default:
            return reading(buffer);
        }
    }
    // NOLINTEND(bugprone-exception-escape)
};

bool is_all(const Words& words, Word value) { return !words.empty() && words == Words(words.size(), value); }

void check_route(const Holders& fixture, Route route, std::size_t size) {
    CAPTURE(route, size);
    const clef::Queue& queue = fixture.queue;
    const clef::BufferPool pool{queue};
    Holder holder = [&] {
        const auto pooled = pool.acquire<Word>(size);
        queue.write(pooled, Words(size, 1));
        queue.finish();
        return fixture.hold(route, pooled, queue);
    }();

    // Each keeps its block, so that the pool has only the first to lend.
    std::vector<clef::PooledBuffer<Word>> others;
    const auto borrow_another = [&] {
        queue.write(others.emplace_back(pool.acquire<Word>(size)), Words(size, 77));
        queue.finish();
        return pool.held_bytes() == 0;
    };
    // On NVIDIA the pool gives up a block that is still held.
    const bool keeps_block = !fixture.driver_is(clef_test::nvidia_580);
    for (int i = 0; i < 4; ++i) {
        CHECK_FALSE((borrow_another() && keeps_block));
    }
    CHECK(is_all(holder(), 1));
    holder = nullptr;
    CHECK(eventually([&] { return pool.held_bytes() == 0 || borrow_another(); }));
}

TEST_CASE_METHOD(Holders, "a pool lends a block again when its last holder is gone, and no sooner") {
    for (const Route route : routes) {
        for (const std::size_t size : sizes) {
            check_route(*this, route, size);
        }
    }
}

TEST_CASE_METHOD(Holders, "a command buffer holds the pooled buffers that it has recorded") {
    if (!device.has_extension("cl_khr_command_buffer")) {
        clef_test::skip_unsupported("cl_khr_command_buffer");
    }
    const auto program =
        clef::Program::build(context, "kernel void get(global uint* x, global uint* y) { y[1] = *x; }");
    const clef::BufferPool pool{queue};
    const auto holding = [&](Word value) {
        auto pooled = pool.acquire<Word>(1);
        queue.write(pooled, Words{value});
        return pooled;
    };
    const Buffer results{context, 2};
    const clef::CommandBuffer commands{queue};
    commands.copy(holding(1), results);
    commands.launch(program.kernel("get"), 1, holding(2), results);
    commands.finalize();
    for (int i = 0; i < 4; ++i) {
        static_cast<void>(std::array{holding(77), holding(77)});
        queue.finish();
    }
    commands.enqueue();
    CHECK(queue.read(results) == Words{1, 2});
}

TEST_CASE_METHOD(Holders, "a pool frees a block without waiting for its commands") {
    const Buffer result{context, sizes[0]};
    const clef::UserEvent gate{context};
    {
        // The cap holds one block. So the second pushes out the first, and the pool's end takes the second.
        const clef::BufferPool pool{queue, sizes[0] * sizeof(Word)};
        const std::array both{pool.acquire<Word>(sizes[0]), pool.acquire<Word>(sizes[0])};
        queue.write(both[0], Words(sizes[0], 1));
        static_cast<void>(queue.async(gate).copy(both[0], both[1]));
        queue.copy(both[1], result);
    }
    gate.complete();
    CHECK(is_all(queue.read(result), 1));
}

/// One thread's random use of a pool. Each buffer is filled with a number of its own, which is the host's model of it.
class RandomUse {
public:
    RandomUse(const Holders& fixture, const clef::BufferPool& pool, const clef::Queue& queue, Word seed)
        : fixture_(fixture), pool_(pool), queue_(queue), random_(seed), next_value_(seed << 16U) {}

    /// Gives how many reads disagreed with the model.
    int run(int steps) {
        for (int i = 0; i < steps; ++i) {
            step();
        }
        while (!held_.empty()) {
            let_go();
        }
        queue_.finish();
        return wrong_;
    }

private:
    struct Held {
        Holder holder;
        Word value;
    };

    std::size_t below(std::size_t limit) { return random_() % limit; }

    void step() {
        auto pooled = pool_.acquire<Word>(Holders::sizes[below(2)] >> below(2));
        const Word value = ++next_value_;
        const clef::Event filled = queue_.async().fill(pooled, value);
        if (const std::size_t choice = below(20); choice < 8) {
            filled.wait();
            held_.push_back({fixture_.hold(routes[below(routes.size())], pooled, queue_), value});
        } else if (choice < 12) {
            // Only the queued copy still needs the block.
            const auto result = std::make_shared<clef::PooledBuffer<Word>>(pool_.acquire<Word>(pooled.size()));
            queue_.copy(pooled, *result);
            held_.push_back({[result, on = queue_] { return on.read(*result); }, value});
        } else if (choice < 15) {
            filled.on_complete([owned = std::move(pooled)] {});
        } else if (choice < 18) {
            filled.on_complete([owned = std::move(pooled)]() mutable { const auto given_back = std::move(owned); });
        } else if (choice == 18 && below(4) == 0) {
            pool_.clear();
        }
        while (held_.size() > below(12)) {
            let_go();
        }
    }

    void let_go() {
        std::swap(held_[below(held_.size())], held_.back());
        wrong_ += is_all(held_.back().holder(), held_.back().value) ? 0 : 1;
        held_.pop_back();
    }

    const Holders& fixture_;
    const clef::BufferPool& pool_;
    const clef::Queue& queue_;
    std::minstd_rand random_;
    Word next_value_;
    std::vector<Held> held_;
    int wrong_ = 0;
};

TEST_CASE_METHOD(Holders, "random use of a pool agrees with a model on the host", "[threads]") {
    constexpr std::size_t cap = 48 << 10;
    // Oclgrind is not safe for threads.
    const Word seed = GENERATE(1U, 3U);
    const Word thread_count = driver_is(clef_test::oclgrind_21) ? 1U : seed;
    CAPTURE(thread_count, seed);
    std::vector<clef::Queue> queues;
    std::generate_n(std::back_inserter(queues), thread_count, [&] { return clef::Queue{context, device}; });
    const clef::BufferPool pool{queues, cap};
    std::atomic<int> wrong{0};
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (Word i = 0; i < thread_count; ++i) {
        threads.emplace_back([&, i] { wrong += RandomUse{*this, pool, queues[i], seed * 10 + i}.run(300); });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    CHECK(wrong == 0);
    CHECK(pool.held_bytes() <= cap);
}

} // namespace pool_holders_test
