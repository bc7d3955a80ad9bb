// Pinned memory, staging, the pool and the program cache.
#include "use.hpp"

#include <clef/pinned.hpp>
#include <clef/pool.hpp>
#include <clef/program_cache.hpp>
#include <clef/staging.hpp>

#include <filesystem>

namespace frozen {

static_assert(are_movable<clef::PinnedArray<float>, clef::Staging, clef::BufferPool, clef::PooledBuffer<float>>);

void pinned_memory(Objects& my) {
    clef::PinnedArray<float> array{my.context, 8};
    const clef::PinnedArray fixed{my.context, my.host};
    gives<float>(clef::PinnedArray<float>::value_type{});
    gives<float*>(array.data(), array.begin(), array.end(), &array[1]);
    gives<const float*>(fixed.data(), fixed.begin(), fixed.end(), &fixed[1]);
    gives<std::size_t>(fixed.size());
    gives<bool>(fixed.empty());
    my.queue.write(my.buffer, fixed);
}

void staging(Objects& my) {
    const clef::StagingOptions options{.threads = 1, .block_bytes = 2, .threshold_bytes = 3, .force = true};
    const clef::Staging staging{my.queue, options};
    staging.write(my.buffer, my.host);
    staging.read(my.buffer.slice(1), my.host);
    gives<Floats>(staging.read(my.buffer));
    gives<std::size_t>(clef::Staging{my.queue}.pinned_bytes());
}

void pools(Objects& my, clef::MemFlags flags) {
    const clef::BufferPool pool{my.queue};
    gives<clef::BufferPool>(clef::BufferPool{{my.queue, my.queue}, 1024});
    const clef::PooledBuffer<float> lent = pool.acquire<float>(8);
    gives<clef::Result<clef::PooledBuffer<float>>>(pool.try_acquire<float>(8));
    gives<Buffer>(lent, lent.sub_buffer(0, 8), lent.sub_buffer(0, 8, flags));
    my.queue.launch(my.kernel, 8, lent);
    gives<std::size_t>(pool.held_bytes());
    pool.clear();
}

void caches(const clef::Context& context) {
    const clef::ProgramCacheOptions options{.folder = "folder", .max_bytes = 1024};
    const clef::ProgramCache cache{options};
    gives<clef::Program>(cache.build(context, "source"), cache.build(context, "source", "options"));
    gives<clef::Result<clef::Program, clef::BuildError>>(cache.try_build(context, "source"),
                                                         cache.try_build(context, "source", "options"));
    gives<std::filesystem::path>(clef::ProgramCache{}.folder());
    const clef::ProgramCache::Statistics counts = cache.statistics();
    gives<std::size_t>(counts.hits, counts.misses, counts.bypassed);
    cache.clear();
}

} // namespace frozen
