// What the generated property builders share.
#pragma once

#include <clef/detail/array.hpp>
#include <clef/list.hpp>

#include <cstring>
#include <type_traits>

namespace clef::detail {

template <class T>
inline constexpr bool is_property_key = false;

template <class T>
inline constexpr bool is_property_list = false;

/// A key whose value is itself a list, and the word that closes that list.
struct ListKey {
    cl_long key;
    cl_long end;
};

/// A parameter that takes an object or its C handle, without retaining it.
template <class Raw>
struct Borrowed {
    Borrowed(Raw handle) noexcept : raw(handle) {}

    template <class Object>
        requires std::is_same_v<typename Object::Raw, Raw>
    Borrowed(const Object& object) noexcept : raw(object.raw()) {}

    Raw raw;
};

/// Keys and values in the form that OpenCL reads: one word each, closed by a zero. No key stands twice.
template <class WordType, class ListKeys>
class PropertyList {
public:
    using Word = WordType;

    /// The terminated list, or null if it is empty.
    [[nodiscard]] const Word* data() const noexcept { return empty() ? nullptr : words_.data(); }
    [[nodiscard]] bool empty() const noexcept { return words_.size() <= 1; }
    /// The keys and values, without the terminator.
    [[nodiscard]] List<Word> words() const noexcept { return {words_.data(), empty() ? 0 : words_.size() - 1}; }

    friend bool operator==(const PropertyList& left, const PropertyList& right) noexcept {
        const std::size_t size = left.words().size();
        return size == right.words().size() &&
               (size == 0 || std::memcmp(left.data(), right.data(), size * sizeof(Word)) == 0);
    }

protected:
    static Word to_word(const void* pointer) noexcept {
        return static_cast<Word>(reinterpret_cast<std::uintptr_t>(pointer));
    }

    /// Drivers read a float from the word's first bytes.
    static Word to_word(float value) noexcept {
        Word word = 0;
        std::memcpy(&word, &value, sizeof value);
        return word;
    }

    void put(Word key, Word value) { *replace(key, 1) = value; }

    template <class Item>
    void put(Word key, List<Item> items) {
        Word* next = replace(key, items.size() + 1);
        for (const Item item : items) {
            if constexpr (std::is_pointer_v<Item>) {
                *next++ = to_word(item);
            } else {
                *next++ = static_cast<Word>(item);
            }
        }
        *next = static_cast<Word>(list_key(key)->end);
    }

    [[nodiscard]] const Word* value_of(Word key) const noexcept {
        const List<Word> all = words();
        for (std::size_t at = 0; at < all.size(); at += entry_size(all, at)) {
            if (all[at] == key) {
                return &all[at + 1];
            }
        }
        return nullptr;
    }

private:
    template <class Properties, class Question>
    friend struct PropertiesReader;

    static const ListKey* list_key(Word key) noexcept {
        for (const ListKey& candidate : ListKeys::all) {
            if (static_cast<Word>(candidate.key) == key) {
                return &candidate;
            }
        }
        return nullptr;
    }

    /// How many words the entry at `at` takes, or 0 if there is no whole entry there.
    static std::size_t entry_size(List<Word> all, std::size_t at) noexcept {
        if (at >= all.size() || all[at] == 0) {
            return 0;
        }
        std::size_t last = at + 1;
        if (const ListKey* list = list_key(all[at])) {
            while (last < all.size() && all[last] != static_cast<Word>(list->end)) {
                ++last;
            }
        }
        return last < all.size() ? last + 1 - at : 0;
    }

    /// Drops the key's old entry, appends a new one, and returns where its value goes.
    Word* replace(Word key, std::size_t value_size) {
        const List<Word> old = words();
        Array<Word> updated(old.size() + value_size + 2);
        std::size_t used = 0;
        for (std::size_t at = 0; const std::size_t size = entry_size(old, at); at += size) {
            if (old[at] != key) {
                std::memcpy(&updated[used], &old[at], size * sizeof(Word));
                used += size;
            }
        }
        updated[used] = key;
        updated.resize(used + value_size + 2);
        words_ = static_cast<Array<Word>&&>(updated);
        return &words_[used + 1];
    }

    /// Takes a driver's answer, which may lack its terminator. Returns whether it held only whole entries.
    bool assign(List<Word> answer) {
        std::size_t used = 0;
        while (const std::size_t size = entry_size(answer, used)) {
            used += size;
        }
        words_ = Array<Word>(used + 1);
        for (std::size_t i = 0; i < used; ++i) {
            words_[i] = answer[i];
        }
        return used == answer.size() || answer[used] == 0;
    }

    Array<Word> words_;
};

} // namespace clef::detail
