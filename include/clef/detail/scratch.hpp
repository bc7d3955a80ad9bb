#pragma once

#include <clef/error.hpp>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <new>

namespace clef::detail {

/// Memory that lasts to the end of one function. It lets cold code build messages from plain C strings.
class Scratch {
public:
    Scratch() = default;
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    CLEF_COLD ~Scratch() {
        while (Block* const block = last_) {
            last_ = block->previous;
            ::operator delete(block);
        }
    }

    /// Zeroed, and with one more zero behind it, so that any text in it is terminated. Null if there is no memory.
    CLEF_COLD char* try_allocate(std::size_t size) noexcept {
        auto* const block = static_cast<Block*>(::operator new(sizeof(Block) + size + 1, std::nothrow));
        if (!block) {
            return nullptr;
        }
        block->previous = last_;
        last_ = block;
        return static_cast<char*>(std::memset(block + 1, 0, size + 1));
    }

    CLEF_COLD char* allocate(std::size_t size) {
        char* const bytes = try_allocate(size);
        if (!bytes) {
            CLEF_THROW(std::bad_alloc{});
        }
        return bytes;
    }

    /// Without memory it gives the bare pattern, so that bad_alloc never takes the place of the error being described.
    CLEF_COLD const char* format_list(const char* pattern, std::va_list arguments) noexcept {
        std::va_list again;
        va_copy(again, arguments);
        const int length = std::vsnprintf(nullptr, 0, pattern, again);
        va_end(again);
        const std::size_t size = length < 0 ? 0 : static_cast<std::size_t>(length);
        char* const text = try_allocate(size);
        if (!text) {
            has_run_out_ = true;
            return pattern;
        }
        std::vsnprintf(text, size + 1, pattern, arguments);
        return text;
    }

    CLEF_COLD CLEF_PRINTF(2) const char* format(const char* pattern, ...) noexcept {
        std::va_list arguments;
        va_start(arguments, pattern);
        const char* const text = format_list(pattern, arguments);
        va_end(arguments);
        return text;
    }

    /// For formatted text that is data and no message, where a bare pattern would be wrong.
    CLEF_INLINE const char* whole(const char* text) const {
        if (has_run_out_) {
            CLEF_THROW(std::bad_alloc{});
        }
        return text;
    }

    /// A terminated copy.
    CLEF_COLD char* copy(const char* text, std::size_t size) {
        return static_cast<char*>(std::memcpy(allocate(size), size == 0 ? "" : text, size));
    }

private:
    struct alignas(8) Block {
        Block* previous;
    };

    Block* last_ = nullptr;
    bool has_run_out_ = false;
};

} // namespace clef::detail
