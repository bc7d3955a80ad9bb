#pragma once

#include <clef/detail/config.hpp>

namespace clef::detail {

/// A zeroed heap array of fixed size. Every std::vector that a header names costs each user compile time.
template <class T>
class Array {
public:
    using value_type = T;

    Array() noexcept = default;
    explicit Array(std::size_t size) : items_(size == 0 ? nullptr : new T[size]()), size_(size) {}
    Array(const Array& other) : Array(other.size_) {
        for (std::size_t i = 0; i < size_; ++i) {
            items_[i] = other.items_[i];
        }
    }
    Array(Array&& other) noexcept : items_(other.items_), size_(other.size_) {
        other.items_ = nullptr;
        other.size_ = 0;
    }
    Array& operator=(Array other) noexcept {
        T* const old = items_;
        items_ = other.items_;
        size_ = other.size_;
        other.items_ = old;
        return *this;
    }
    ~Array() { delete[] items_; }

    /// Hands the items to the caller, for delete[].
    [[nodiscard]] T* release() noexcept {
        T* const items = items_;
        items_ = nullptr;
        size_ = 0;
        return items;
    }

    /// Only shrinks.
    void resize(std::size_t size) noexcept { size_ = size < size_ ? size : size_; }

    [[nodiscard]] T* data() const noexcept { return items_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] T* begin() const noexcept { return items_; }
    [[nodiscard]] T* end() const noexcept { return items_ + size_; }
    T& operator[](std::size_t index) const noexcept { return items_[index]; }

private:
    T* items_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace clef::detail
