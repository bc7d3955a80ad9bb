// Reads a driver's answer as each kind of C++ type, trusting neither its size nor its terminator.
//
// A question is a callable `(size, value, size_ret) -> status`. A reader that fails notes why and gives an empty value.
#pragma once

#include <clef/detail/array.hpp>
#include <clef/detail/c_types.hpp>
#include <clef/detail/handle.hpp>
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

/// One that stays the same if its last bytes are left zero.
template <class T>
concept PlainNumber = Integer<T> && std::is_unsigned_v<IntegerOf<T>> && little_endian;

/// Why an answer can't be used. It is plain data, so that it stays in registers while all goes well.
struct Fault {
    cl_int status = 0;
    const char* cause = "";
    /// For an answer of the wrong size, that size and its type's.
    std::size_t size = 0;
    std::size_t unit = 0;

    explicit operator bool() const noexcept { return status != 0; }

    void refuse(const char* why) noexcept { *this = {static_cast<cl_int>(ErrorCode::invalid_value), why}; }

    void misshapen(std::size_t answered, std::size_t expected) noexcept {
        refuse("");
        size = answered;
        unit = expected;
    }
};

/// Anything of fixed size: a struct, an array, a pointer, a float.
template <class T>
struct Reader {
    static_assert(std::is_trivially_copyable_v<T>, "a query can't be read into this type");

    template <class Question>
    static T read(const Question& question, Fault& fault) {
        T value{};
        std::size_t size = sizeof(T[1]);
        fault.status = question(sizeof(T[1]), &value, &size);
        if (!fault && size != sizeof(T[1])) {
            fault.misshapen(size, sizeof(T[1]));
        }
        return value;
    }
};

template <Integer T>
struct Reader<T> {
    using Number = std::conditional_t<std::is_same_v<T, bool>, cl_uint, IntegerOf<T>>;

    // Real drivers give four bytes for some eight-byte queries, and none at all for "no dimensions".
    template <class Question>
    static T read(const Question& question, Fault& fault) {
        Number value = 0;
        std::size_t size = sizeof value;
        fault.status = question(sizeof value, &value, &size);
        if (!fault && (size > sizeof value || (size == 0 && !PlainNumber<T>))) [[unlikely]] {
            fault.misshapen(size, sizeof value);
        } else if (!PlainNumber<T> && !fault && size < sizeof value) {
            const std::size_t unset_bits = 8 * (sizeof value - size);
            value = static_cast<Number>(static_cast<Number>(little_endian ? value << unset_bits : value) >> unset_bits);
        }
        return static_cast<T>(value);
    }
};

/// How many elements of `Unit` bytes the driver has.
template <std::size_t Unit, class Question>
CLEF_INLINE std::size_t ask_count(const Question& question, Fault& fault) {
    std::size_t size = 0;
    if (const cl_int status = question(0, nullptr, &size); status != 0) [[unlikely]] {
        fault.status = status;
        return 0;
    }
    if (size > largest_answer || size % Unit != 0) [[unlikely]] {
        fault.misshapen(size, Unit);
        return 0;
    }
    return size / Unit;
}

/// Fills zeroed memory for `count` elements, and gives how many came.
template <std::size_t Unit, class Question>
CLEF_INLINE std::size_t ask_elements(const Question& question, Fault& fault, void* elements, std::size_t count) {
    std::size_t size = count * Unit;
    if (const cl_int status = count > 0 ? question(size, elements, &size) : 0; status != 0) [[unlikely]] {
        fault.status = status;
        return 0;
    }
    if (size == count * Unit) [[likely]] {
        return count;
    }
    if (size > count * Unit || size % Unit != 0) {
        fault.misshapen(size, Unit);
        return 0;
    }
    return size / Unit;
}

/// A vector or Array of plain elements.
template <class Container, class Question>
Container read_elements(const Question& question, Fault& fault) {
    constexpr std::size_t unit = sizeof(typename Container::value_type[1]);
    Container elements(ask_count<unit>(question, fault));
    elements.resize(ask_elements<unit>(question, fault, elements.data(), elements.size()));
    return elements;
}

template <>
struct Reader<std::string> {
    template <class Question>
    static auto read(const Question& question, Fault& fault) {
        const std::size_t size = ask_count<1>(question, fault);
        if (size == 0) [[unlikely]] {
            return Lazy<std::string, Question>{};
        }
        return read(question, fault, size);
    }

    template <class Question>
    static auto read(const Question& question, Fault& fault, std::size_t size) {
        // The driver's terminator lands on the string's own, so a well-formed answer needs no more work.
        Lazy<std::string, Question> text(size - 1, '\0');
        char* const letters = text.data();
        fault.status = question(size, letters, nullptr);
        if (letters[size - 1] != '\0' || (size > 1 && letters[size - 2] == '\0')) [[unlikely]] {
            mend(text);
        }
        return text;
    }

    /// For an answer with no terminator, or several.
    template <class String>
    CLEF_COLD static void mend(String& text) {
        const char last = text[text.size()];
        text[text.size()] = '\0';
        text.push_back(last);
        text.erase(text.find_last_not_of('\0') + 1);
    }
};

template <class T>
struct Reader<std::vector<T>> {
    static_assert(std::is_trivially_copyable_v<T>, "a query can't be read into this type");

    template <class Question>
    static std::vector<T> read(const Question& question, Fault& fault) {
        auto elements = read_elements<std::vector<T>>(question, fault);
        if constexpr (is_property_key<T>) {
            // A lone zero means "no keys".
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
    template <class Question>
    static auto read(const Question& question, Fault& fault) {
        Lazy<std::vector<std::string>, Question> strings;
        for (const char* text : read_elements<Array<const char*>>(question, fault)) {
            strings.emplace_back(text ? text : "");
        }
        return strings;
    }
};

/// A program's binaries: the caller allocates each one, and the driver skips a null pointer.
template <class Byte>
struct Reader<std::vector<std::vector<Byte>>> {
    template <class Question>
    static std::vector<std::vector<Byte>> read(const Question& question, Fault& fault) {
        const auto sizes = read_elements<Array<std::size_t>>(question.sizes(), fault);
        std::vector<std::vector<Byte>> blocks(sizes.size());
        const Array<void*> pointers(blocks.size());
        bool has_content = false;
        for (std::size_t i = 0; i < blocks.size() && !fault; ++i) {
            if (sizes[i] > largest_answer) {
                fault.misshapen(sizes[i], 1);
            } else if (sizes[i] > 0) {
                blocks[i].resize(sizes[i]);
                pointers[i] = blocks[i].data();
                has_content = true;
            }
        }
        if (has_content && !fault) {
            fault.status = question(pointers.size() * sizeof(void*), pointers.data(), nullptr);
        }
        return blocks;
    }
};

template <class Properties>
struct PropertiesReader {
    template <class Question>
    static Properties read(const Question& question, Fault& fault) {
        Properties properties;
        if (!properties.assign(read_elements<Array<typename Properties::Word>>(question, fault))) {
            fault.refuse("the driver's property list breaks off");
        }
        return properties;
    }
};

template <class Properties>
    requires is_property_list<Properties>
struct Reader<Properties> : PropertiesReader<Properties> {};

/// A handle that may be null. Drivers also say "none" with no bytes, or with too few zeros.
template <class Raw, class Question>
Raw read_handle(const Question& question, Fault& fault) {
    Raw raw = nullptr;
    std::size_t size = sizeof(void*);
    fault.status = question(size, &raw, &size);
    if (!fault && (size > sizeof(void*) || (size < sizeof(void*) && raw != nullptr))) {
        fault.misshapen(size, sizeof(void*));
    }
    return fault ? nullptr : raw;
}

/// Takes a reference for the answer's object, and says whether there is one.
template <class Raw>
CLEF_INLINE bool claim(Raw raw, Fault& fault) {
    if (!fault && !raw) [[unlikely]] {
        fault.refuse("the driver answered with a null handle");
    }
    if constexpr (Counted<Raw>) {
        if (const cl_int status = fault ? 0 : add_reference(raw); status != 0) [[unlikely]] {
            fault = {status, "the object in the answer could not be retained"};
        }
    }
    return !fault;
}

template <CoreObject Object>
struct Reader<Object> {
    template <class Question>
    static Object read(const Question& question, Fault& fault) {
        const auto raw = read_handle<typename Object::Raw>(question, fault);
        static_assert(Object::is_bare_handle, "read it as a std::optional");
        return {Adopt{}, claim(raw, fault) ? raw : nullptr};
    }
};

template <CoreObject Object>
struct Reader<std::optional<Object>> {
    template <class Question>
    static std::optional<Object> read(const Question& question, Fault& fault) {
        const auto raw = read_handle<typename Object::Raw>(question, fault);
        return raw && claim(raw, fault) ? std::optional<Object>{std::in_place, Adopt{}, raw} : std::nullopt;
    }
};

template <CoreObject Object>
struct Reader<std::vector<Object>> {
    template <class Question>
    static std::vector<Object> read(const Question& question, Fault& fault) {
        const std::size_t room = ask_count<sizeof(void*)>(question, fault);
        return room == 1 ? read_one(question, fault) : read_many(question, fault, room);
    }

    /// The usual case needs no array for the handles.
    template <class Question>
    static std::vector<Object> read_one(const Question& question, Fault& fault) {
        std::vector<Object> objects;
        objects.reserve(1);
        typename Object::Raw raw = nullptr;
        if (ask_elements<sizeof(void*)>(question, fault, &raw, 1) == 1 && claim(raw, fault)) [[likely]] {
            objects.emplace_back(Adopt{}, raw);
        }
        return objects;
    }

    template <class Question>
    static std::vector<Object> read_many(const Question& question, Fault& fault, std::size_t room) {
        const Array<typename Object::Raw> handles(room);
        const std::size_t count = ask_elements<sizeof(void*)>(question, fault, handles.data(), room);
        std::vector<Object> objects;
        objects.reserve(count);
        for (std::size_t i = 0; i < count && claim(handles[i], fault); ++i) {
            objects.emplace_back(Adopt{}, handles[i]);
        }
        return objects;
    }
};

} // namespace clef::detail
