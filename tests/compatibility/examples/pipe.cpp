// One kernel writes the primes that it finds to a pipe, and another takes them out. Neither knows how many there are.
#include <clef/clef.hpp>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

namespace {

constexpr int exit_skipped = 77;
constexpr int limit = 4096;

constexpr const char* source = R"(
    kernel void find_primes(write_only pipe int primes) {
        int number = get_global_id(0);
        for (int divisor = 2; divisor * divisor <= number; ++divisor) {
            if (number % divisor == 0) {
                return;
            }
        }
        if (number >= 2) {
            write_pipe(primes, &number);
        }
    }

    kernel void drain(read_only pipe int primes, global int* found, global uint* count) {
        int prime;
        while (read_pipe(primes, &prime) == 0) {
            found[atomic_inc(count)] = prime;
        }
    })";

// Every OpenCL 2 device has pipes. In OpenCL 3 they are optional.
bool has_pipes(const clef::Device& device) {
    const clef::Version version = device.api_version();
    return version >= clef::Version{3, 0} ? device.pipe_support() : version >= clef::Version{2, 0};
}

std::vector<int> primes_on(const clef::Device& device) {
    clef::Context context{device};
    clef::Queue queue{context, device};
    const char* options = device.api_version() >= clef::Version{3, 0} ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
    clef::Program program = clef::Program::build(context, source, options);

    // A write to a full pipe fails instead of waiting, so this one has room for every number.
    clef::Pipe<int> pipe{context, /*max_packets=*/limit};
    clef::Buffer<int> found{context, limit};
    clef::Buffer<cl_uint> count{context, 1};
    queue.fill(count, 0U);
    queue.launch(program.kernel("find_primes"), limit, pipe);
    queue.launch(program.kernel("drain"), 64, pipe, found, count);

    std::vector<int> primes = queue.read(found.slice(0, queue.read(count).front()));
    std::sort(primes.begin(), primes.end()); // work-items write in any order
    return primes;
}

std::vector<int> primes_on_host() {
    std::vector<int> primes;
    for (int number = 2; number < limit; ++number) {
        if (std::none_of(primes.begin(), primes.end(), [&](int prime) { return number % prime == 0; })) {
            primes.push_back(number);
        }
    }
    return primes;
}

} // namespace

int main() try {
    const clef::Device device = clef::default_device();
    if (!has_pipes(device)) {
        std::cout << "skipped: " << device.name() << " has no pipes\n";
        return exit_skipped;
    }

    const std::vector<int> primes = primes_on(device);
    const bool correct = primes == primes_on_host();
    std::cout << primes.size() << " primes below " << limit << " on " << device.name() << ": "
              << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
