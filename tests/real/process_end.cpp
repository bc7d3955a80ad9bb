// Objects and commands that last until the process ends.
#include "support/device_fixture.hpp"
#include "support/environment.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#ifdef __linux__
#include <sys/wait.h>
#include <unistd.h>
#endif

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

#ifdef __linux__

/// It is read before the first call, since a loader may cut the list short in place, and a child needs all of it.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const std::string driver_files = clef_test::environment("OCL_ICD_FILENAMES");

/// Launches a kernel that prints, and that no driver has compiled before.
void launch_printing(const clef::Queue& queue) {
    const std::string source =
        R"(kernel void k() { printf("ran %u\n", )" + std::to_string(std::random_device{}()) + "u); }";
    queue.launch(clef::Program::build(queue.context(), source).kernel("k"), 1);
}

TEST_CASE("leaving with a local queue", "[.]") { launch_printing(clef::Queue{clef::Context{clef::default_device()}}); }

TEST_CASE("leaving with a static queue", "[.]") {
    static const clef::Queue queue{clef::Context{clef::default_device()}};
    launch_printing(queue);
}

TEST_CASE("leaving with a static mapping", "[.]") {
    static const clef::Queue queue{clef::Context{clef::default_device()}};
    static const clef::Buffer<int> buffer{queue.context(), 200};
    launch_printing(queue);
    static const auto mapping = queue.map(buffer);
}

TEST_CASE("leaving by exit behind a user event", "[.]") {
    const clef::Context context{clef::default_device()};
    const clef::Queue queue{context};
    const clef::Queue follower{context};
    const clef::UserEvent never{context};
    launch_printing(queue);
    static_cast<void>(follower.async(queue.async(never).marker()).marker());
    std::exit(EXIT_SUCCESS); // NOLINT(concurrency-mt-unsafe)
}

TEST_CASE("a process that ends without finish() shows its kernel's output, and neither crashes nor hangs") {
    const std::string how =
        GENERATE("with a local queue", "with a static queue", "with a static mapping", "by exit behind a user event");
    CAPTURE(how);
    // The child's driver may leak, and its commands behind the user event do.
    const std::string command = (driver_files.empty() ? "" : "OCL_ICD_FILENAMES='" + driver_files + "' ") +
                                "LSAN_OPTIONS=detect_leaks=0 timeout 100 '" +
                                std::filesystem::read_symlink("/proc/self/exe").string() + "' 'leaving " + how + "'";
    std::FILE* const child = popen(command.c_str(), "r");
    REQUIRE(child != nullptr);
    std::string output(4096, '\0');
    output.resize(std::fread(output.data(), 1, output.size(), child));
    CAPTURE(output);
    CHECK(pclose(child) == 0);
    CHECK(output.find("ran ") != std::string::npos);
}

TEST_CASE_METHOD(clef_test::DeviceFixture, "the child of a fork is refused its parent's queue, and new ones") {
    const clef::Buffer<int> buffer{context, 1};
    const auto is_refused = [](auto call) {
        try {
            call();
        } catch (const clef::Error& error) {
            return std::string{error.what()}.find("forked") != std::string::npos;
        }
        return false;
    };
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(is_refused([&] { queue.write_one(buffer, 1); }) && is_refused([&] { clef::Queue{context}; }) ? 0 : 1);
    }
    int status = -1;
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK(status == 0);
}

#endif

} // namespace process_end_test
