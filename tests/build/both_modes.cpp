// One program of two files: this one with exceptions, and this one without. Both make the same failing call.
#include <clef/clef.hpp>

void fail_without_exceptions(const clef::Queue& queue);

#ifdef __cpp_exceptions

int main() { // NOLINT(bugprone-exception-escape)
    const clef::Queue queue;
    try {
        queue.finish();
    } catch (const clef::Error&) {
        std::puts("caught");
        std::fflush(stdout);
    }
    fail_without_exceptions(queue);
}

#else

void fail_without_exceptions(const clef::Queue& queue) { queue.finish(); }

#endif
