// The kinds of parameter that a generated kernel has. Each says which C++ types fit it, and what is passed for one.
#pragma once

#include <clef/buffer.hpp>
#include <clef/kernel.hpp>
#include <clef/local.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace clef::detail {

/// Whether two names of integers mean one type to a device, as `long` and `long long` may. Text and bytes have no sign.
template <class Given, class Wanted>
constexpr bool is_same_integer() noexcept {
    if constexpr (std::is_same_v<Given, char> || std::is_same_v<Given, std::byte>) {
        return std::is_integral_v<Wanted> && sizeof(Wanted) == 1;
    } else {
        return std::is_integral_v<Given> && std::is_integral_v<Wanted> && sizeof(Given) == sizeof(Wanted) &&
               std::is_signed_v<Given> == std::is_signed_v<Wanted>;
    }
}

/// Whether two generated headers each declare one struct, union or enum alike, as they do from a shared file.
template <class Given, class Wanted>
concept TwinOf = requires {
    requires sizeof(Given) == sizeof(Wanted);
    requires clef_type_identity(static_cast<const Given*>(nullptr)) ==
                 clef_type_identity(static_cast<const Wanted*>(nullptr));
};

/// Whether memory of `Given` elements serves a pointer to `Wanted`. A kernel may read scalars as vectors.
template <class Given, class Wanted>
constexpr bool is_element_for() noexcept {
    if constexpr (std::is_same_v<Given, Wanted> || std::is_void_v<Wanted> || TwinOf<Given, Wanted>) {
        return true;
    } else if constexpr (KhronosVector<Wanted>) {
        return is_element_for<Given, std::remove_extent_t<decltype(Wanted::s)>>();
    } else {
        return is_same_integer<Given, Wanted>();
    }
}

/// The T of a Buffer<T>, an Svm<T> or the like.
template <template <class> class Holder, class T>
std::type_identity<T> held_type(const Holder<T>*);

template <class Given>
struct HeldBy : decltype(held_type(static_cast<const Given*>(nullptr))){};

template <class Given, class Wanted>
concept HoldsElementsFor = requires(const Given* given) { held_type(given); } &&
                           is_element_for<std::remove_cv_t<typename HeldBy<Given>::type>, Wanted>();

/// Whether `Given` is memory that a global pointer to `Wanted` can reach.
template <class Given, class Wanted>
constexpr bool is_memory_for() noexcept {
    if constexpr (!HoldsElementsFor<Given, Wanted> || requires(Given& container) { container.begin(); }) {
        return std::is_null_pointer_v<Given>;
    } else if constexpr (std::is_same_v<Given, Slice<typename HeldBy<Given>::type>>) {
        return true;
    } else {
        return Argument<Given>::type.kind == ArgumentType::Kind::memory;
    }
}

namespace takes {

/// The base of the parameters whose argument needs no conversion.
struct AsItIs {
    template <class Given>
    static const Given& pass(const Given& argument, const Kernel& /*kernel*/, cl_uint /*index*/) noexcept {
        return argument; // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the launch.
    }
};

/// An image, a sampler, a pipe or a queue.
template <class T>
struct Object : AsItIs {
    template <class Given>
    static constexpr bool fits = std::is_same_v<Given, T>;
};

/// A half. A number would not convert to its bits, so nothing converts.
using Half = Object<cl_half>;

/// A vector, an enum, a struct or a union.
template <class T>
struct Value : AsItIs {
    template <class Given>
    static constexpr bool fits = std::is_same_v<Given, T> || TwinOf<Given, T>;
};

/// A number. Any other converts to it, except a fraction to an integer.
template <class T>
    requires std::is_arithmetic_v<T>
struct Value<T> {
    template <class Given>
    static constexpr bool is_whole =
        std::is_integral_v<Given> || (std::is_enum_v<Given> && std::is_convertible_v<Given, int>);

    template <class Given>
    static constexpr bool fits = is_whole<Given> || (std::is_floating_point_v<Given> && std::is_floating_point_v<T>);

    template <class Given>
    static T pass(Given argument, [[maybe_unused]] const Kernel& kernel, [[maybe_unused]] cl_uint index) {
        // A char has no sure sign, and an unsigned integer may be the bits of a signed one.
        constexpr bool may_be_negative = std::is_signed_v<decltype(+argument)> && !std::is_same_v<Given, char>;
        if constexpr (std::is_integral_v<T> &&
                      (sizeof(Given) > sizeof(T) || (may_be_negative && std::is_unsigned_v<T>))) {
            if (!std::in_range<T>(+argument)) [[unlikely]] {
                refuse_overflow(Access::state(kernel), index);
            }
        }
        return static_cast<T>(argument);
    }
};

/// A pointer to global or constant memory.
template <class T>
struct Pointer : AsItIs {
    template <class Given>
    static constexpr bool fits = is_memory_for<Given, T>();

    using AsItIs::pass;

    /// OpenCL passes a part of a buffer only as a sub-buffer, which the driver keeps until the launch has run.
    template <class Element>
    static Buffer<Element> pass(const Slice<Element>& slice, const Kernel& /*kernel*/, cl_uint /*index*/) {
        if (slice.size() == 0) {
            return {};
        }
        return {Adopt{}, create_sub_buffer(slice.raw_buffer(), {}, {slice.offset_bytes(), slice.size_bytes()})};
    }
};

/// A pointer to local memory.
template <class T>
struct Local : AsItIs {
    template <class Given>
    static constexpr bool fits = requires {
        requires HoldsElementsFor<Given, T> && std::is_same_v<Given, clef::Local<typename HeldBy<Given>::type>>;
    };
};

} // namespace takes
} // namespace clef::detail
