#include "support/fake.hpp"

#include <cstdlib>
#include <new>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CLEF_TEST_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CLEF_TEST_SANITIZED
#endif
#endif

namespace clef_test {
namespace {

thread_local std::size_t* allocation_count = nullptr;

void note_allocation() {
    // Asking the driver may itself allocate.
    if (std::size_t* const count = std::exchange(allocation_count, nullptr)) {
        *count += fake_driver().is_running() ? 0U : 1U;
        allocation_count = count;
    }
}

} // namespace

std::size_t allocations_in(const std::function<void()>& action) {
    struct Counter {
        std::size_t count = 0;
        Counter() { allocation_count = &count; }
        ~Counter() { allocation_count = nullptr; }
    } counter;
    action();
    return counter.count;
}

} // namespace clef_test

#ifdef CLEF_TEST_SANITIZED

// A sanitizer must keep its own operator new, and calls this instead.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t /*size*/) {
    clef_test::note_allocation();
}

#else

void* operator new(std::size_t size) {
    clef_test::note_allocation();
    if (void* const memory = std::malloc(size == 0 ? 1 : size)) {
        return memory;
    }
    throw std::bad_alloc{};
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

#endif
