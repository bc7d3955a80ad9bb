// Fails each of to_string's allocations in turn, and prints what comes of it.
#include <clef/to_string.hpp>

#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

int allocations_until_failure = 0;

} // namespace

void* operator new(std::size_t size) {
    void* const memory = --allocations_until_failure == 0 ? nullptr : std::malloc(size);
    if (!memory) {
        throw std::bad_alloc{};
    }
    return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

int main() {
    for (int failing = 1; allocations_until_failure <= 0; ++failing) {
        allocations_until_failure = failing;
        try {
            std::puts(clef::to_string(clef::DeviceType::gpu | clef::DeviceType::cpu).c_str());
        } catch (const std::bad_alloc&) {
            std::puts("bad_alloc");
        }
    }
}
