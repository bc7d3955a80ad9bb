// What the files that are not yet plain C++ still use. It goes with the last of them.
#pragma once

#include <atomic>
#include <cstdlib>
#include <sched.h>

// CLEF_OLD_COLD marks set-up and diagnosis, and compiles them without optimization. Their run time is the driver's, and
// optimizing them would add a fifth to what a small program costs to compile. It must stay off every path that a loop
// takes. CLEF_OLD_INLINE marks the thin templates and accessors that cold code uses everywhere: each would otherwise be
// compiled as an optimized function of its own.
#if defined(__clang__)
#define CLEF_OLD_COLD [[clang::optnone]]
#define CLEF_OLD_INLINE [[gnu::always_inline]] inline
#elif defined(__GNUC__) && defined(CLEF_MODULE)
// GCC's modules don't take the optimize attribute.
#define CLEF_OLD_COLD [[gnu::noinline]]
#define CLEF_OLD_INLINE [[gnu::always_inline]] inline
#elif defined(__GNUC__)
#define CLEF_OLD_COLD [[gnu::noinline, gnu::optimize("O0")]]
#define CLEF_OLD_INLINE [[gnu::always_inline, gnu::optimize("O0")]] inline
#else
#define CLEF_OLD_COLD __declspec(noinline)
#define CLEF_OLD_INLINE __forceinline
#endif

// CLEF_NOINLINE marks a function that every call goes through, so that a program compiles it once and not at each call.
#ifdef __GNUC__
#define CLEF_NOINLINE [[gnu::noinline]]
#else
#define CLEF_NOINLINE __declspec(noinline)
#endif

// CLEF_CALLED_FROM_COLD marks a function that CLEF_OLD_INLINE ones call all over the cold code. Clang would optimize a
// copy of it for each of them. GCC inlines it only into code that it optimizes.
#ifdef __clang__
#define CLEF_CALLED_FROM_COLD CLEF_NOINLINE
#else
#define CLEF_CALLED_FROM_COLD
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define CLEF_PRINTF(format_index) [[gnu::format(gnu_printf, format_index, (format_index) + 1)]]
#elif defined(__GNUC__) || defined(__clang__)
#define CLEF_PRINTF(format_index) [[gnu::format(printf, format_index, (format_index) + 1)]]
#else
#define CLEF_PRINTF(format_index)
#endif

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <new>
#include <string_view>

namespace clef::detail {

/// An arena for memory that lasts to the end of one function. It lets Clef build its messages from plain C strings:
/// the same code over std::string nearly doubles what a small program costs to compile.
class Scratch {
public:
    Scratch() = default;
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    ~Scratch() {
        if (last_) [[unlikely]] {
            free_blocks(last_);
        }
    }

    /// Zeroed memory, with one more zero behind it so that any text in it is terminated. Null if there is no memory.
    CLEF_OLD_COLD void* try_allocate(std::size_t size) noexcept {
        auto* const block = static_cast<Block*>(::operator new(sizeof(Block) + size + 1, std::nothrow));
        if (!block) {
            return nullptr;
        }
        block->previous = last_;
        last_ = block;
        return std::memset(block + 1, 0, size + 1);
    }

    /// A zeroed array. Throws std::bad_alloc if there is no memory.
    template <class T>
    CLEF_OLD_INLINE T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_bytes(count * sizeof(T[1])));
    }

    /// A terminated copy of the text.
    CLEF_OLD_COLD char* copy(std::string_view text) {
        const std::size_t size = text.size();
        return static_cast<char*>(std::memcpy(allocate<char>(size), size == 0 ? "" : text.data(), size));
    }

    /// Formats as printf does. Without memory it gives the bare pattern, so that std::bad_alloc never takes the place
    /// of the error being described.
    CLEF_OLD_COLD CLEF_PRINTF(2) const char* format(const char* pattern, ...) noexcept {
        std::va_list arguments;
        va_start(arguments, pattern);
        const char* const text = format_list(pattern, arguments);
        va_end(arguments);
        return text;
    }

    CLEF_OLD_COLD const char* format_list(const char* pattern, std::va_list arguments) noexcept {
        std::va_list again;
        va_copy(again, arguments);
        const int length = std::vsnprintf(nullptr, 0, pattern, again);
        va_end(again);
        const std::size_t size = length < 0 ? 0 : static_cast<std::size_t>(length);
        auto* const text = static_cast<char*>(try_allocate(size));
        if (!text) {
            has_run_out_ = true;
            return pattern;
        }
        std::vsnprintf(text, size + 1, pattern, arguments);
        return text;
    }

    /// Whether any format() ran out of memory.
    [[nodiscard]] CLEF_OLD_INLINE bool has_run_out() const noexcept { return has_run_out_; }

    /// Returns `text`, or throws std::bad_alloc if any format() ran out of memory. It is for text that is a result
    /// and not a message, where a bare pattern would be wrong.
    CLEF_OLD_COLD const char* whole(const char* text) const {
        if (has_run_out_) {
            std::abort();
        }
        return text;
    }

private:
    struct alignas(8) Block {
        Block* previous;
    };

    CLEF_OLD_COLD void* allocate_bytes(std::size_t size) {
        void* const memory = try_allocate(size);
        if (!memory) {
            std::abort();
        }
        return memory;
    }

    CLEF_OLD_COLD static void free_blocks(Block* last) noexcept {
        while (Block* const block = last) {
            last = block->previous;
            ::operator delete(block);
        }
    }

    Block* last_ = nullptr;
    bool has_run_out_ = false;
};

class Lock {
public:
    explicit Lock(std::atomic<bool>& is_held) noexcept : is_held_(is_held) {
        while (is_held_.exchange(true, std::memory_order_acquire)) {
            sched_yield();
        }
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { is_held_.store(false, std::memory_order_release); }

private:
    std::atomic<bool>& is_held_;
};

inline std::size_t next_word(const char*& list) noexcept {
    const char* const spaces = " \t\n\v\f\r";
    list += std::strspn(list, spaces);
    return std::strcspn(list, spaces);
}

} // namespace clef::detail
