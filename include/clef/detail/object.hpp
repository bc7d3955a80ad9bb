// What every core class shares: the ways in from a C handle, and identity.
#pragma once

#include <clef/detail/handle.hpp>
#include <clef/detail/queries.hpp>
#include <clef/getters.hpp>

#include <compare>
#include <vector>

namespace clef {
namespace detail {

/// The ways in from a C handle, for the class `Self`.
template <class Self, class RawHandle = typename RawOf<Self>::Type>
class FromRaw {
public:
    /// Takes over the caller's reference.
    [[nodiscard]] static Self adopt(RawHandle raw) {
        if (!raw) [[unlikely]] {
            fail("adopt", ErrorCode::invalid_value, "the handle is null");
        }
        return Self{Adopt{}, raw};
    }

    /// Takes a reference of its own.
    [[nodiscard]] static Self retain(RawHandle raw) { return try_retain(raw).value(); }

    static Result<Self> try_retain(RawHandle raw) {
        if (!raw) [[unlikely]] {
            return make_error("retain", ErrorCode::invalid_value, "the handle is null");
        }
        if constexpr (Counted<RawHandle>) {
            if (const cl_int status = add_reference(raw); status != 0) [[unlikely]] {
                return make_error(Counting<RawHandle>::Retain::name, code_of(status));
            }
        }
        return Self{Adopt{}, raw};
    }
};

template <class T>
concept Owning = requires(const T& object) {
    T::adopt(object.raw());
    T::is_bare_handle;
};

/// Runs a command that is called once for a count, and again for that many items.
template <class Command, class T, class... Arguments>
Items<T> enumerate(Scratch& scratch, Arguments... arguments) {
    cl_uint room = 0;
    run<Command>(arguments..., 0U, nullptr, &room);
    auto* const items = reinterpret_cast<T*>(scratch.allocate(room * sizeof(T[1])));
    cl_uint written = room;
    if (room > 0) {
        run<Command>(arguments..., room, items, &written);
    }
    return {items, written < room ? written : room};
}

/// Takes over a reference to each handle, even if it throws.
template <class T>
std::vector<T> adopt_all(Items<typename T::Raw> handles) {
    struct Rest : Items<typename T::Raw> {
        ~Rest() {
            for (std::size_t i = 0; i < this->count; ++i) {
                const Handle<typename T::Raw> unclaimed{Adopt{}, this->items[i]};
            }
        }
    } rest{handles};
    std::vector<T> objects;
    objects.reserve(handles.count);
    while (rest.count > 0) {
        --rest.count;
        objects.emplace_back(Adopt{}, *rest.items++);
    }
    return objects;
}

} // namespace detail

/// Objects compare and hash by handle.
template <detail::Owning Left, detail::Owning Right>
    requires std::is_same_v<typename Left::Raw, typename Right::Raw>
[[nodiscard]] bool operator==(const Left& left, const Right& right) noexcept {
    return left.raw() == right.raw();
}

template <detail::Owning Left, detail::Owning Right>
    requires std::is_same_v<typename Left::Raw, typename Right::Raw>
[[nodiscard]] std::strong_ordering operator<=>(const Left& left, const Right& right) noexcept {
    return reinterpret_cast<std::uintptr_t>(left.raw()) <=> reinterpret_cast<std::uintptr_t>(right.raw());
}

} // namespace clef

template <clef::detail::Owning Object>
struct std::hash<Object> {
    std::size_t operator()(const Object& object) const noexcept {
        return std::hash<typename Object::Raw>{}(object.raw());
    }
};
