#pragma once

#include <clef/detail/base/throw.hpp>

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
    CLEF_COLD void* try_allocate(std::size_t size) noexcept {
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
    CLEF_INLINE T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_bytes(count * sizeof(T[1])));
    }

    /// A terminated copy of the text.
    CLEF_COLD char* copy(std::string_view text) {
        const std::size_t size = text.size();
        return static_cast<char*>(std::memcpy(allocate<char>(size), size == 0 ? "" : text.data(), size));
    }

    /// Formats as printf does. Without memory it gives the bare pattern, so that std::bad_alloc never takes the place
    /// of the error being described.
    CLEF_COLD CLEF_PRINTF(2) const char* format(const char* pattern, ...) noexcept {
        std::va_list arguments;
        va_start(arguments, pattern);
        const char* const text = format_list(pattern, arguments);
        va_end(arguments);
        return text;
    }

    CLEF_COLD const char* format_list(const char* pattern, std::va_list arguments) noexcept {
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
    [[nodiscard]] CLEF_INLINE bool has_run_out() const noexcept { return has_run_out_; }

    /// Returns `text`, or throws std::bad_alloc if any format() ran out of memory. It is for text that is a result
    /// and not a message, where a bare pattern would be wrong.
    CLEF_COLD const char* whole(const char* text) const {
        if (has_run_out_) {
            CLEF_THROW(std::bad_alloc{});
        }
        return text;
    }

private:
    struct alignas(8) Block {
        Block* previous;
    };

    CLEF_COLD void* allocate_bytes(std::size_t size) {
        void* const memory = try_allocate(size);
        if (!memory) {
            CLEF_THROW(std::bad_alloc{});
        }
        return memory;
    }

    CLEF_COLD static void free_blocks(Block* last) noexcept {
        while (Block* const block = last) {
            last = block->previous;
            ::operator delete(block);
        }
    }

    Block* last_ = nullptr;
    bool has_run_out_ = false;
};

} // namespace clef::detail
