// Four threads make the process's first OpenCL call together, by the route that the argument names.
#include <clef/clef.hpp>

#include <atomic>
#include <latch>
#include <thread>

namespace {

clef::Context context_by(std::string_view route) {
    if (route == "context") {
        return {clef::platforms().at(0), clef::DeviceType::all};
    }
    return clef::Context{route == "devices" ? clef::devices().at(0) : clef::default_device()};
}

} // namespace

int main(int /*argc*/, char** argv) {
    constexpr int thread_count = 4;
    std::atomic<int> contexts = 0;
    std::latch start{thread_count};
    std::vector<std::jthread> threads(thread_count);
    for (std::jthread& thread : threads) {
        thread = std::jthread{[&] {
            start.arrive_and_wait();
            contexts += context_by(argv[1]).num_devices() > 0 ? 1 : 0;
        }};
    }
    threads.clear();
    std::printf("contexts: %d\n", contexts.load());
}
