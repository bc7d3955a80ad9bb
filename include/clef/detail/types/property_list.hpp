// What the generated property builders share.
#pragma once

#include <clef/detail/types/borrowed.hpp>
#include <clef/enums.hpp>
#include <clef/error.hpp>
#include <clef/list.hpp>

#include <cstring>
#include <type_traits>
#include <vector>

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

/// Keys and values in the form that OpenCL reads: one word each, closed by a zero. No key stands twice.
template <class Word, class ListKeys>
class PropertyList {
public:
    /// The terminated list, or null if it is empty.
    [[nodiscard]] const Word* data() const noexcept { return empty() ? nullptr : words_.data(); }
    /// Whether no key is set.
    [[nodiscard]] bool empty() const noexcept { return words_.size() <= 1; }
    /// The keys and values, without the terminator.
    [[nodiscard]] List<Word> words() const noexcept { return {words_.data(), empty() ? 0 : words_.size() - 1}; }

    /// Lists are equal if they have the same keys and values, in the same order.
    friend bool operator==(const PropertyList& left, const PropertyList& right) noexcept {
        const std::size_t size = left.words().size();
        return size == right.words().size() &&
               (size == 0 || std::memcmp(left.data(), right.data(), size * sizeof(Word)) == 0);
    }

protected:
    template <class Value>
    static Word to_word(Value value) noexcept {
        if constexpr (std::is_floating_point_v<Value>) {
            // Drivers read a float from the word's first bytes.
            Word word = 0;
            std::memcpy(&word, &value, sizeof value);
            return word;
        } else if constexpr (std::is_pointer_v<Value>) {
            return static_cast<Word>(reinterpret_cast<std::uintptr_t>(value));
        } else if constexpr (requires { value.raw(); }) {
            return to_word(value.raw());
        } else {
            return static_cast<Word>(value);
        }
    }

    template <class Value>
    void put(Word key, Value value) {
        *replace(key, 1) = to_word(value);
    }

    template <class Raw>
    void put(Word key, Borrowed<Raw> object) {
        put(key, object.handle().value());
    }

    template <class Item>
    void put(Word key, List<Item> items) {
        const auto end = static_cast<Word>(list_key(key)->end);
        for (const Item item : items) {
            if (to_word(item) == end) {
                CLEF_THROW(Error(ErrorCode::invalid_property, "a property's list holds the value that would end it"));
            }
        }
        Word* next = replace(key, items.size() + 1);
        for (const Item item : items) {
            *next++ = to_word(item);
        }
        *next = end;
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

    static const ListKey* list_key(Word key) noexcept {
        for (const ListKey& candidate : ListKeys::all) {
            if (static_cast<Word>(candidate.key) == key) {
                return &candidate;
            }
        }
        return nullptr;
    }

private:
    template <class Properties>
    friend struct PropertiesReader;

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
        const Word* const old_value = value_of(key);
        const std::size_t at = old_value ? static_cast<std::size_t>(old_value - old.data()) - 1 : old.size();
        const std::size_t rest = at + entry_size(old, at);
        const std::size_t kept = old.size() - (rest - at);
        std::vector<Word> updated(kept + value_size + 2);
        for (std::size_t i = 0; i < kept; ++i) {
            updated[i] = old[i < at ? i : i - at + rest];
        }
        updated[kept] = key;
        words_.swap(updated);
        return &words_[kept + 1];
    }

    /// Takes a driver's answer, which may lack its terminator. Returns whether it held only whole entries.
    bool assign(std::vector<Word> answer) {
        std::size_t used = 0;
        while (const std::size_t size = entry_size(answer, used)) {
            used += size;
        }
        const bool is_whole = used == answer.size() || answer[used] == 0;
        answer.resize(used + 1);
        answer[used] = 0;
        words_.swap(answer);
        return is_whole;
    }

    std::vector<Word> words_;
};

/// The base of the generated class `Self`, whose setters chain.
template <class Self, class KeyType, class ListKeys>
class Builder : public PropertyList<std::underlying_type_t<KeyType>, ListKeys> {
public:
    /// The enum of the keys, and the integer that holds one key or value.
    using Key = KeyType;
    using Word = std::underlying_type_t<Key>;

    /// Sets a key that the registry doesn't have, to one word.
    Self& set(Word key, Word value) {
        if (key == 0 || this->list_key(key)) {
            CLEF_THROW(Error(ErrorCode::invalid_property, "a property's key is 0, or is one that takes a list"));
        }
        return with(static_cast<Key>(key), value);
    }

    /// The word that follows the key, or null if the key isn't set.
    [[nodiscard]] const Word* find(Key key) const noexcept { return this->value_of(static_cast<Word>(key)); }

protected:
    template <class Value>
    Self& with(Key key, Value value) {
        this->put(static_cast<Word>(key), value);
        return static_cast<Self&>(*this);
    }
};

} // namespace clef::detail
