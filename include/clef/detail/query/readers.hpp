// Reads an answer into a C++ type that owns it, for the getters. A reader that fails gives an empty value.
#pragma once

#include <clef/detail/driver/references.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/detail/types/access.hpp>

#include <type_traits>

namespace clef::detail {

/// A number, an enum, or anything else of fixed size.
template <class T>
struct Reader {
    static_assert(std::is_trivially_copyable_v<T>, "a query can't be read into this type");

    static T read(Attempt& attempt, const Question& question) noexcept { return detail::read<T>(attempt, question); }
};

template <>
struct Reader<std::string> {
    static std::string read(Attempt& attempt, const Question& question) noexcept;
};

/// Fails the attempt if the driver would crash on the question, or answer it out of freed memory.
void refuse_if_harmful(Attempt& attempt, const Question& question) noexcept;

/// The address of a VA-API surface's ID.
template <>
struct Reader<unsigned*> {
    static unsigned* read(Attempt& attempt, const Question& question) noexcept;
};

template <class T>
struct Reader<std::vector<T>> {
    static_assert(std::is_trivially_copyable_v<T>, "a query can't be read into this type");

    static std::vector<T> read(Attempt& attempt, const Question& question) {
        auto elements = read_container<std::vector<T>>(attempt, question);
        if constexpr (is_property_key<T>) {
            // Drivers close a list of keys with no zero, one or several.
            while (!elements.empty() && elements.back() == T{}) {
                elements.pop_back();
            }
        }
        return elements;
    }
};

/// An array of pointers to strings that the driver owns.
template <>
struct Reader<std::vector<std::string>> {
    static std::vector<std::string> read(Attempt& attempt, const Question& question);
};

template <class Properties>
struct PropertiesReader {
    static Properties read(Attempt& attempt, const Question& question) {
        Properties properties;
        if (!properties.assign(read_container<std::vector<typename Properties::Word>>(attempt, question))) {
            attempt.refuse(question.name, ErrorCode::invalid_value, "the driver's property list breaks off");
        }
        return properties;
    }
};

template <class Properties>
    requires is_property_list<Properties>
struct Reader<Properties> : PropertiesReader<Properties> {};

/// The object for a handle in an answer, with a reference of its own. It is empty if the attempt fails.
template <class Object>
Object claim(Attempt& attempt, const char* name, typename Object::Raw raw) {
    if (!raw) [[unlikely]] {
        attempt.refuse(name, ErrorCode::invalid_value, "the driver answered with a null handle");
    }
    return {Adopt{}, add_reference(attempt, raw)};
}

template <CoreObject Object>
struct Reader<Object> {
    static Object read(Attempt& attempt, const Question& question) {
        return claim<Object>(attempt, question.name, detail::read<typename Object::Raw>(attempt, question));
    }
};

/// An object for which null is an ordinary answer.
template <CoreObject Object>
struct Reader<std::optional<Object>> {
    static std::optional<Object> read(Attempt& attempt, const Question& question) {
        const auto raw = detail::read<typename Object::Raw>(attempt, question);
        return raw ? std::optional<Object>{claim<Object>(attempt, question.name, raw)} : std::nullopt;
    }
};

template <CoreObject Object>
struct Reader<std::vector<Object>> {
    static std::vector<Object> read(Attempt& attempt, const Question& question) {
        // An object is nothing but its handle, so the driver writes into the vector. Each then gets its reference.
        static_assert(Object::is_bare_handle);
        std::vector<Object> objects(read_array(attempt, question, sizeof(void*)));
        const std::size_t room = objects.size();
        const std::size_t count = room > 0 ? read_array(attempt, question, sizeof(void*), objects.data(), room) : 0;
        for (std::size_t i = 0; i < room; ++i) {
            const auto raw = Access::disown(objects[i]);
            objects[i] = i < count ? claim<Object>(attempt, question.name, raw) : Object{};
        }
        objects.resize(count);
        return objects;
    }
};

/// Reads blocks that the caller must allocate, such as a program's binaries. `sizes_id` is the query for their sizes.
template <class Blocks>
Blocks read_blocks(Attempt& attempt, const Question& question, cl_uint sizes_id) {
    Question for_sizes = question;
    for_sizes.id = sizes_id;
    const auto sizes = read_container<std::vector<std::size_t>>(attempt, for_sizes);
    Blocks blocks(sizes.size());
    // The driver skips a null pointer, which is what an empty block has.
    std::vector<void*> pointers(sizes.size());
    bool has_content = false;
    for (std::size_t i = 0; i < sizes.size() && !attempt.failed(); ++i) {
        if (sizes[i] > largest_answer) {
            refuse_size(attempt, question.name, sizes[i], 1);
        } else if (sizes[i] > 0) {
            blocks[i].resize(sizes[i]);
            pointers[i] = blocks[i].data();
            has_content = true;
        }
    }
    if (has_content) {
        question.put(attempt, question, sizes.size() * sizeof(void*), pointers.data(), nullptr);
    }
    return blocks;
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/query/readers.hpp>
#endif
