// How a C++ value becomes a kernel argument. Each class that can be one specializes Argument beside itself.
#pragma once

#include <clef/detail/driver/call.hpp>
#include <clef/detail/handles/handle.hpp>
#include <clef/detail/process/shared_allocations.hpp>

#include <cstring>
#include <type_traits>

namespace clef::detail {

/// A scalar or vector type of OpenCL C, or else just a size.
struct ValueType {
    enum class Family : unsigned char { opaque, signed_integer, unsigned_integer, floating };

    Family family = Family::opaque;
    unsigned char lanes = 1;
    /// The size of one lane. For an opaque type, its whole size, or 0 if that is unknown.
    std::size_t size = 0;

    /// What more is known of a host's opaque type. A wrapper, such as std::optional, holds more than numbers.
    enum class Form : unsigned char { plain, array, wrapper } form = Form::plain;
    /// The numbers that such a type holds, if it is an array of them or a std::complex.
    Family number_family = Family::opaque;
    unsigned char number_size = 0;
    /// Writes a byte for each of a struct's, whose bits are 0 where it has padding. It is null if there is none, or the
    /// host's compiler can't tell.
    void (*find_padding)(unsigned char* mask) noexcept = nullptr;
};

/// What a C++ argument offers.
struct ArgumentType {
    enum class Kind : unsigned char { unknown, value, memory, local, image, pipe, sampler, queue };

    Kind kind = Kind::unknown;
    /// The value itself, or the element that is pointed to.
    ValueType value{};
    /// The name of the class or template, for messages.
    const char* name = "";

    // argument_types fills in the rest.

    /// Sets an argument that clSetKernelArg can't, such as an address. It is null for all others. For shared
    /// memory it returns what watches that.
    SharedWatch (*set)(Attempt& attempt, cl_kernel kernel, cl_uint index, const void* argument) = nullptr;
    /// Whether it is a ShortOrHalf.
    bool may_be_truncated = false;
};

/// cl_float4 and its relatives.
template <class T>
concept KhronosVector = std::is_union_v<T> && std::is_array_v<decltype(T::s)> && sizeof(T::s) == sizeof(T) &&
                        std::is_arithmetic_v<std::remove_extent_t<decltype(T::s)>>;

/// A class like std::optional, std::variant, std::reference_wrapper or an iterator.
template <class T>
concept Wrapper = requires(T value) { value.has_value(); } || requires(T value) {
    value.valueless_by_exception();
} || requires(T value) { value.operator typename T::type &(); } || requires(T value) { value.operator->(); };

/// A class like std::complex.
template <class T>
concept ComplexNumber =
    requires(T value) { value.real() + value.imag(); } && sizeof(T) == 2 * sizeof(typename T::value_type);

/// The largest struct whose padding is compared with the device's.
inline constexpr std::size_t largest_compared_struct = 4096;

#ifdef CLEF_CLEAR_PADDING
template <class T>
void find_padding(unsigned char* mask) noexcept {
    alignas(T) unsigned char bytes[sizeof(T)];
    std::memset(bytes, 0xFF, sizeof bytes);
    CLEF_CLEAR_PADDING(reinterpret_cast<T*>(bytes));
    std::memcpy(mask, bytes, sizeof bytes);
}
#endif

/// An opaque type of `size` bytes that is made of `part`s.
constexpr ValueType made_of(const ValueType& part, std::size_t size, ValueType::Form form) noexcept {
    const bool is_number = part.family != ValueType::Family::opaque;
    return {ValueType::Family::opaque,
            1,
            size,
            form,
            is_number ? part.family : part.number_family,
            is_number ? static_cast<unsigned char>(part.size) : part.number_size};
}

/// The type of OpenCL C that a host type stands for.
template <class T>
constexpr ValueType value_type_of() noexcept {
    using Family = ValueType::Family;
    if constexpr (KhronosVector<T>) {
        ValueType vector = value_type_of<std::remove_extent_t<decltype(T::s)>>();
        vector.lanes = std::extent_v<decltype(T::s)>;
        return vector;
    } else if constexpr (std::is_floating_point_v<T>) {
        return {Family::floating, 1, sizeof(T)};
    } else if constexpr (std::is_integral_v<T>) {
        return {std::is_signed_v<T> ? Family::signed_integer : Family::unsigned_integer, 1, sizeof(T)};
    } else if constexpr (std::is_enum_v<T> && !std::is_same_v<T, std::byte>) {
        return value_type_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_array_v<T> || requires(T array) { array.fill(array[0]); }) {
        using Element = std::remove_cvref_t<decltype(std::declval<T&>()[0])>;
        return made_of(value_type_of<Element>(), sizeof(T), ValueType::Form::array);
    } else if constexpr (ComplexNumber<T>) {
        return made_of(value_type_of<typename T::value_type>(), sizeof(T), ValueType::Form::plain);
    } else if constexpr (Wrapper<T>) {
        return {Family::opaque, 1, sizeof(T), ValueType::Form::wrapper};
    } else {
        ValueType type{Family::opaque, 1, sizeof(T)};
#ifdef CLEF_CLEAR_PADDING
        if constexpr (std::is_class_v<T> && std::is_trivially_copyable_v<T> &&
                      !std::has_unique_object_representations_v<T> && sizeof(T) <= largest_compared_struct) {
            type.find_padding = find_padding<std::remove_cv_t<T>>;
        }
#endif
        return type;
    }
}

/// The base of an argument that clSetKernelArg sets. Any other has its own `Command`, and a function
/// `set(attempt, kernel, index, argument)` that calls it.
struct PlainArgument {
    using Command = c::SetKernelArg;
    /// Whether the kernel has its own copy, so that the argument may be a temporary.
    static constexpr bool is_copied = true;
};

/// The base for a class that is passed as its C handle.
struct HandleArgument : PlainArgument {
    static constexpr bool is_copied = false;
};

/// How a T is passed to a kernel, and its `type` for the check. By default it is copied as it is.
template <class T>
struct Argument : PlainArgument {
    static constexpr bool is_pointer = std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::is_array_v<T>;
    static constexpr bool is_container = requires(T& value) { value.begin(); };
    static_assert(!std::is_same_v<T, bool>, "bool is not a kernel argument: it has no fixed size; pass a cl_int");
    static_assert(!is_pointer, "a host pointer is not a kernel argument; pass a clef::Buffer");
    static_assert(!is_container, "a container is not a kernel argument; copy it into a clef::Buffer");
    static_assert(is_container || std::is_trivially_copyable_v<T>, "a kernel argument must be trivially copyable");

    static constexpr ArgumentType type{ArgumentType::Kind::value, value_type_of<T>()};
};

/// A null pointer to global or constant memory.
template <>
struct Argument<std::nullptr_t> : PlainArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::memory, {}, "nullptr"};
};

/// What a TypedKernel's launch converts an argument to for a 16-bit integer. That type is also cl_half, the bits of a
/// half, which a floating-point number must not be truncated to.
struct ShortOrHalf {
    ShortOrHalf() noexcept = default;

    template <class T>
        requires std::is_convertible_v<const T&, cl_half>
    ShortOrHalf(const T& value)
        : bits(static_cast<cl_half>(value)), is_truncated(std::is_convertible_v<T, double> && !std::is_integral_v<T> &&
                                                          !std::is_enum_v<T> && !std::is_class_v<T>) {}

    /// It comes first, so that the object's address is its own.
    cl_half bits = 0;
    bool is_truncated = false;
};

template <>
struct Argument<ShortOrHalf> : Argument<cl_half> {};

/// Sets an argument that clSetKernelArg can't. Shared memory that has been freed fails the attempt.
template <class T>
SharedWatch set_by_own_command(Attempt& attempt, cl_kernel kernel, cl_uint index, const void* argument) {
    const T& given = *static_cast<const T*>(argument);
    SharedWatch watch;
    if constexpr (requires { Access::watch(given); }) {
        watch = Access::watch(given);
        // An owner has no memory once it is moved from. A slice of an empty container is a null pointer.
        if (watch.is_freed() || (!Argument<T>::is_copied && !given.data())) [[unlikely]] {
            attempt.record(Argument<T>::Command::name, to_c(ErrorCode::invalid_arg_value));
            return freed_memory();
        }
    }
    Argument<T>::set(attempt, kernel, index, given);
    return watch;
}

template <class T>
constexpr ArgumentType argument_type() noexcept {
    ArgumentType type = Argument<T>::type;
    type.may_be_truncated = std::is_same_v<T, ShortOrHalf>;
    if constexpr (!std::is_base_of_v<PlainArgument, Argument<T>>) {
        type.set = set_by_own_command<T>;
    }
    return type;
}

/// The types of a list of C++ arguments. Each list has one address, so two lists compare in one step. One more entry
/// follows them, since an array can't be empty.
template <class... Arguments>
inline constexpr ArgumentType argument_types[] = {argument_type<Arguments>()..., {}};

/// An argument without its C++ type, as the library's functions take it. It borrows the argument.
struct ArgumentValue {
    /// An object's C handle, null for local memory, and otherwise the argument's address.
    const void* data = nullptr;
    /// The size in bytes of a value, of a C handle, of local memory, or of the memory at an address.
    std::size_t size = sizeof(void*);
};

template <class T>
ArgumentValue value_of([[maybe_unused]] const T& argument) noexcept {
    using Kind = ArgumentType::Kind;
    if constexpr (!std::is_base_of_v<PlainArgument, Argument<T>>) {
        if constexpr (requires { argument.size_bytes(); }) {
            return {&argument, argument.size_bytes()};
        } else {
            return {&argument, 0};
        }
    } else if constexpr (std::is_null_pointer_v<T>) {
        return {no_elements()};
    } else if constexpr (Argument<T>::type.kind == Kind::memory) {
        // Unlike raw(), this tells a buffer of no elements, which is a null pointer, from one that was moved from.
        return {Access::raw(static_cast<const Handle<cl_mem>&>(argument))};
    } else if constexpr (Argument<T>::type.kind == Kind::local) {
        return {nullptr, argument.size_bytes()};
    } else if constexpr (std::is_base_of_v<HandleArgument, Argument<T>>) {
        return {argument.raw()};
    } else if constexpr (std::is_same_v<T, ShortOrHalf>) {
        return {&argument, sizeof argument.bits};
    } else {
        return {&argument, sizeof argument};
    }
}

} // namespace clef::detail
