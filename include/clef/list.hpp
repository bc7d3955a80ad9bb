#pragma once

#include <clef/detail/base/config.hpp>

#include <initializer_list>
#include <type_traits>
#include <utility>

namespace clef {
namespace detail {

/// A T itself, or an object that is nothing but the C handle T. An array of those is an array of handles.
template <class Item, class T>
concept StandsFor =
    std::is_same_v<std::remove_cvref_t<Item>, T> ||
    (std::is_same_v<typename std::remove_cvref_t<Item>::Raw, T> && std::remove_cvref_t<Item>::is_bare_handle);

/// The type of a contiguous range's elements.
template <class Range>
using ElementOf = std::remove_pointer_t<decltype(std::declval<const Range&>().data())>;

/// An array of objects as the array of C handles that it is.
template <class Object>
const typename Object::Raw* handles(const Object* objects) noexcept {
    static_assert(Object::is_bare_handle && sizeof(Object) == sizeof(void*));
    return reinterpret_cast<const typename Object::Raw*>(objects);
}

} // namespace detail

/// A parameter that takes a braced list, a contiguous range or a single item. It only borrows them.
template <class T>
class List {
public:
    /// An empty list, `size` items at a pointer, or a braced list.
    constexpr List() noexcept = default;
    constexpr List(const T* items, std::size_t size) noexcept : items_(size == 0 ? nullptr : items), size_(size) {}
    constexpr List(std::initializer_list<T> items) noexcept : List(items.begin(), items.size()) {}

    /// A braced list of objects, as their C handles.
    template <detail::StandsFor<T> Item>
    List(std::initializer_list<Item> items) noexcept : List(as_items(items.begin()), items.size()) {}

    /// A single item.
    template <detail::StandsFor<T> Item>
    List(const Item& item) noexcept : List(as_items(&item), 1) {}

    /// An array.
    template <detail::StandsFor<T> Item, std::size_t Size>
    List(const Item (&items)[Size]) noexcept : List(as_items(items), Size) {}

    /// A contiguous range, such as a std::vector.
    template <class Range>
        requires detail::StandsFor<detail::ElementOf<Range>, T> && requires(const Range& range) { range.size(); }
    List(const Range& range) noexcept : List(as_items(range.data()), range.size()) {}

    /// The first item, or null if the list is empty, as OpenCL demands.
    [[nodiscard]] constexpr const T* data() const noexcept { return items_; }
    /// The number of items.
    [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
    /// The size, as OpenCL's functions take it.
    [[nodiscard]] constexpr cl_uint count() const noexcept { return static_cast<cl_uint>(size_); }
    /// Whether there are no items.
    [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }
    /// It is a contiguous range.
    [[nodiscard]] constexpr const T* begin() const noexcept { return items_; }
    [[nodiscard]] constexpr const T* end() const noexcept { return items_ + size_; }
    constexpr const T& operator[](std::size_t index) const noexcept { return items_[index]; }

private:
    static const T* as_items(const void* items) noexcept { return static_cast<const T*>(items); }

    const T* items_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace clef
