// Reads a driver's answer as each kind of C++ type, trusting neither its size nor its terminator.
//
// A question is a callable `(size, value, size_ret) -> status` that can also describe its own failure.
#pragma once

#include <clef/detail/array.hpp>
#include <clef/detail/c_types.hpp>
#include <clef/detail/failure.hpp>
#include <clef/detail/query_traits.hpp>

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace clef::detail {

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
inline constexpr bool little_endian = false;
#else
inline constexpr bool little_endian = true;
#endif

template <class T>
concept CoreObject = requires { typename RawOf<T>::Type; };

template <class T>
concept Integer = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
using IntegerOf = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type;

/// Anything of fixed size: a struct, an array, a pointer, a float.
template <class T, class Question>
struct Reader {
    static_assert(std::is_trivially_copyable_v<T>, "a query can't be read into this type");

    static Result<T> read(const Question& question) {
        T value{};
        std::size_t size = sizeof(T);
        if (const cl_int status = question(sizeof(T), &value, &size); status != 0) {
            return question.failed(status);
        }
        if (size != sizeof(T)) {
            return question.misshapen(size, sizeof(T));
        }
        return value;
    }
};

template <Integer T, class Question>
struct Reader<T, Question> {
    using Number = std::conditional_t<std::is_same_v<T, bool>, cl_uint, IntegerOf<T>>;

    // Real drivers give four bytes for some eight-byte queries. One with more to say must refuse the call.
    static Result<T> read(const Question& question) {
        constexpr bool zeros_extend_it = std::is_unsigned_v<Number> && little_endian;
        Number value = 0;
        std::size_t size = sizeof value;
        if (const cl_int status = question(sizeof value, &value, zeros_extend_it ? nullptr : &size); status != 0)
            [[unlikely]] {
            return question.failed(status);
        }
        if (size != sizeof value) {
            if (size == 0 || size > sizeof value) {
                return question.misshapen(size, sizeof value);
            }
            const std::size_t unset_bits = 8 * (sizeof value - size);
            value = static_cast<Number>(static_cast<Number>(little_endian ? value << unset_bits : value) >> unset_bits);
        }
        return static_cast<T>(value);
    }
};

/// A string, vector or Array of plain elements.
template <class Container, class Question>
Result<Container> read_elements(const Question& question) {
    constexpr std::size_t unit = sizeof(typename Container::value_type[1]);
    std::size_t size = 0;
    if (const cl_int status = question(0, nullptr, &size); status != 0) {
        return question.failed(status);
    }
    if (size % unit != 0 || size > largest_answer) {
        return question.misshapen(size, unit);
    }
    Container elements;
    if constexpr (std::is_same_v<Container, std::string>) {
        elements.resize(size);
    } else {
        elements = Container(size / unit);
    }
    std::size_t written = size;
    if (const cl_int status = size == 0 ? 0 : question(size, elements.data(), &written); status != 0) {
        return question.failed(status);
    }
    if (written > size || written % unit != 0) {
        return question.misshapen(written, unit);
    }
    if (written != size) {
        const auto first = elements.begin();
        if constexpr (requires { elements.erase(first); }) {
            elements.erase(first + static_cast<std::ptrdiff_t>(written / unit), elements.end());
        } else {
            elements.resize(written / unit);
        }
    }
    return elements;
}

template <class Question>
struct Reader<std::string, Question> {
    static auto read(const Question& question) {
        auto text = read_elements<std::string>(question);
        if (text) {
            text->resize(text->find_last_not_of('\0') + 1);
        }
        return text;
    }
};

template <class T, class Question>
struct Reader<std::vector<T>, Question> {
    static Result<std::vector<T>> read(const Question& question) {
        static_assert(std::is_trivially_copyable_v<T>, "a query can't be read into this type");
        Result<std::vector<T>> elements = read_elements<std::vector<T>>(question);
        if constexpr (is_property_key<T>) {
            // A lone zero means "no keys".
            while (elements && !elements->empty() && elements->back() == T{}) {
                elements->pop_back();
            }
        }
        return elements;
    }
};

/// An array of pointers to strings that the driver owns.
template <class Question>
struct Reader<std::vector<std::string>, Question> {
    static auto read(const Question& question) {
        using Strings = Lazy<std::vector<std::string>, Question>;
        const auto pointers = read_elements<Array<const char*>>(question);
        if (!pointers) {
            return Result<Strings>{pointers.error()};
        }
        Strings strings;
        for (const char* text : *pointers) {
            strings.emplace_back(text ? text : "");
        }
        return Result<Strings>{std::move(strings)};
    }
};

/// A program's binaries: the caller allocates each one, and the driver skips a null pointer.
template <class Byte, class Question>
struct Reader<std::vector<std::vector<Byte>>, Question> {
    static Result<std::vector<std::vector<Byte>>> read(const Question& question) {
        const auto sizes = read_elements<Array<std::size_t>>(question.sizes());
        if (!sizes) {
            return sizes.error();
        }
        std::vector<std::vector<Byte>> blocks(sizes->size());
        const Array<void*> pointers(blocks.size());
        bool has_content = false;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            blocks[i].resize((*sizes)[i]);
            pointers[i] = blocks[i].empty() ? nullptr : blocks[i].data();
            has_content = has_content || !blocks[i].empty();
        }
        if (const cl_int status = has_content ? question(pointers.size() * sizeof(void*), pointers.data(), nullptr) : 0;
            status != 0) {
            return question.failed(status);
        }
        return blocks;
    }
};

template <class Properties, class Question>
struct PropertiesReader {
    static Result<Properties> read(const Question& question) {
        const auto words = read_elements<Array<typename Properties::Word>>(question);
        if (!words) {
            return words.error();
        }
        Properties properties;
        if (!properties.assign(*words)) {
            return question.unusable("the driver's property list breaks off");
        }
        return properties;
    }
};

template <class Properties, class Question>
    requires is_property_list<Properties>
struct Reader<Properties, Question> : PropertiesReader<Properties, Question> {};

/// A handle that may be null. Drivers also say "none" with no bytes, or with too few zeros.
template <class Raw, class Question>
Result<Raw> read_handle(const Question& question) {
    constexpr std::size_t handle_size = sizeof(void*);
    Raw raw = nullptr;
    std::size_t size = handle_size;
    if (const cl_int status = question(handle_size, &raw, &size); status != 0) {
        return question.failed(status);
    }
    if (size > handle_size || (size < handle_size && raw)) {
        return question.misshapen(size, handle_size);
    }
    return raw;
}

/// Answers made of core objects, each with a reference of its own.
template <CoreObject Object, class Question>
struct Reader<Object, Question> {
    static Result<Object> read(const Question& question) {
        const auto raw = read_handle<typename Object::Raw>(question);
        if (!raw) {
            return raw.error();
        }
        return *raw ? Object::try_retain(*raw) : question.unusable("the driver answered with a null handle");
    }
};

template <CoreObject Object, class Question>
struct Reader<std::optional<Object>, Question> {
    static Result<std::optional<Object>> read(const Question& question) {
        const auto raw = read_handle<typename Object::Raw>(question);
        if (raw && !*raw) {
            return std::optional<Object>{};
        }
        Result<Object> object = raw ? Object::try_retain(*raw) : raw.error();
        if (!object) {
            return object.error();
        }
        return std::optional<Object>{std::move(*object)};
    }
};

template <CoreObject Object, class Question>
struct Reader<std::vector<Object>, Question> {
    static Result<std::vector<Object>> read(const Question& question) {
        const auto handles = read_elements<Array<typename Object::Raw>>(question);
        if (!handles) {
            return handles.error();
        }
        std::vector<Object> objects;
        objects.reserve(handles->size());
        for (const auto raw : *handles) {
            Result<Object> object = Object::try_retain(raw);
            if (!object) {
                return object.error();
            }
            objects.push_back(std::move(*object));
        }
        return objects;
    }
};

} // namespace clef::detail
