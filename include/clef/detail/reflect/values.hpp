// Turns any type that a query answers with into a reflect::Value.
#pragma once

#include <clef/detail/reflect/anatomy.hpp>
#include <clef/reflect/value.hpp>
#include <clef/to_string.hpp>

#include <cstring>

namespace clef::detail {

/// Makes the values that users can only read.
struct Values {
    using Value = reflect::Value;
    using Kind = Value::Kind;

    static Value empty(Kind kind) { return Value{kind}; }
    static Value string(std::string_view text) { return Value{Kind::string, std::string{text}}; }

    template <class Number>
    static Value number(Kind kind, std::string text, Number exact) {
        Value value{kind, std::move(text)};
        value.bits_ = static_cast<std::uint64_t>(exact);
        value.is_negative_ = Value::below_zero(exact);
        value.real_ = static_cast<double>(exact);
        return value;
    }

    /// A real, in the fewest digits that read back as `exact`.
    static Value real(float exact);
    static Value real(double exact);

    /// A handle or a pointer, and a run of bytes, both in hexadecimal.
    static Value address(std::uintptr_t bits);
    static Value bytes(const void* data, std::size_t size);

    /// Adds an element to a list, or a field to a record.
    static void add(Value& whole, Value item, std::string_view name = {});
};

template <class T>
reflect::Value to_value(const T& source);

/// Hands out a property list's words in turn. The list holds only whole entries.
template <class Word>
struct PropertyWords {
    const Word* next;

    template <class T>
    reflect::Value take() {
        const Word word = *next++;
        if constexpr (std::is_floating_point_v<T>) {
            T real{};
            std::memcpy(&real, &word, sizeof real);
            return to_value(real);
        } else if constexpr (std::is_pointer_v<T> || std::is_class_v<T>) {
            return Values::address(static_cast<std::uintptr_t>(word));
        } else {
            return to_value(static_cast<T>(word));
        }
    }

    template <class T>
    reflect::Value take_until(cl_long end) {
        reflect::Value list = Values::empty(Values::Kind::list);
        while (*next != static_cast<Word>(end)) {
            Values::add(list, take<T>());
        }
        ++next;
        return list;
    }
};

template <class Properties>
reflect::Value properties_to_value(const Properties& properties) {
    reflect::Value record = Values::empty(Values::Kind::record);
    for (PropertyWords<typename Properties::Word> words{properties.words().begin()};
         words.next != properties.words().end();) {
        const auto key = static_cast<typename Properties::Key>(*words.next++);
        Values::add(record, take_property(key, words), clef::to_string(key));
    }
    return record;
}

template <class Range>
reflect::Value range_to_value(const Range& range) {
    using Item = std::remove_cvref_t<decltype(*range.data())>;
    if constexpr (std::is_same_v<Item, std::byte> || std::is_same_v<Item, unsigned char>) {
        return Values::bytes(range.data(), range.size());
    } else {
        reflect::Value list = Values::empty(Values::Kind::list);
        for (const Item& item : range) {
            Values::add(list, to_value(item));
        }
        return list;
    }
}

template <class T>
reflect::Value to_value(const T& source) {
    using Kind = Values::Kind;
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, Boolean>) {
        return Values::number(Kind::boolean, source ? "true" : "false", source ? 1 : 0);
    } else if constexpr (std::is_integral_v<T>) {
        return Values::number(Kind::integer, std::to_string(source), source);
    } else if constexpr (std::is_floating_point_v<T>) {
        return Values::real(source);
    } else if constexpr (std::is_enum_v<T>) {
        return Values::number(Kind::string, clef::to_string(source), static_cast<std::underlying_type_t<T>>(source));
    } else if constexpr (std::is_same_v<T, Version>) {
        return Values::number(Kind::string, clef::to_string(source), source.raw());
    } else if constexpr (std::is_pointer_v<T>) {
        return Values::address(reinterpret_cast<std::uintptr_t>(source));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        return Values::string(source);
    } else if constexpr (is_property_list<T>) {
        return properties_to_value(source);
    } else if constexpr (is_struct<T>) {
        reflect::Value record = Values::empty(Kind::record);
        visit_fields(source, [&](const char* name, const auto& field) { Values::add(record, to_value(field), name); });
        return record;
    } else if constexpr (std::is_array_v<T>) {
        return range_to_value(List{source, std::extent_v<T>});
    } else {
        return range_to_value(source);
    }
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/reflect/values.hpp>
#endif
