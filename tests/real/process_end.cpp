// Objects that last until the process ends.
#include "support/device_fixture.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <optional>
#include <vector>

namespace process_end_test {

using Block = std::array<char, 512>;

/// Aborts if anything has written to its blocks, which are taken from memory that was freed shortly before.
struct Canary {
    std::vector<std::unique_ptr<Block>> blocks;

    ~Canary() {
        if (std::any_of(blocks.begin(), blocks.end(), [](const auto& block) { return *block != Block{}; })) {
            std::abort();
        }
    }
};

/// Fills a canary as the process ends.
struct Planter {
    Canary& canary;

    ~Planter() {
        std::generate_n(std::back_inserter(canary.blocks), 1000, [] { return std::make_unique<Block>(); });
    }
};

// A crash in the destructors of these fails the whole run, by its exit status.
TEST_CASE("static objects work, and end with the process") {
    static Canary canary;
    static std::optional<clef::Buffer<int>> filled_in_later;
    static const clef::Context context{clef::default_device()};
    static const clef::Queue queue{context};
    static const clef::Buffer<int> buffer{context, {1, 2}};
    static const Planter planter{canary};
    queue.copy(buffer, filled_in_later.emplace(context, 2));
    CHECK(queue.read(*filled_in_later) == std::vector{1, 2});
}

} // namespace process_end_test
