// The base of every core class, and how objects compare.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/query/queries.hpp>
#include <clef/getters.hpp>

#include <compare>
#include <vector>

namespace clef {
namespace detail {

/// Gives the class `Self` its ways in from a C handle, and the queries of `Infos`. `Owner` holds the handle: it is a
/// Handle, or for a kind of memory the class Memory, whose members these hide.
template <class Self, class Owner, class... Infos>
class Object : public Queries<Self, Owner, Infos...> {
public:
    using Queries<Self, Owner, Infos...>::Queries;

    /// Whether there is an object. There is none after default construction, or a move.
    explicit operator bool() const noexcept { return this->raw() != nullptr; }

    /// Makes an object that takes over the caller's reference. Throws Error if the handle is null.
    [[nodiscard]] static Self adopt(typename Owner::Raw raw) {
        if (!raw) [[unlikely]] {
            fail("adopt", ErrorCode::invalid_value, "the handle is null");
        }
        if constexpr (std::is_same_v<typename Owner::Raw, cl_event>) {
            hold_split_event(raw);
        }
        return Self{Adopt{}, raw};
    }

    /// Makes an object that has a reference of its own. Throws Error if the handle is null, or the driver refuses it.
    [[nodiscard]] static Self retain(typename Owner::Raw raw) { return try_retain(raw).value(); }

    /// Makes an object as retain() does, and returns a failure in place of throwing it.
    static Result<Self> try_retain(typename Owner::Raw raw) {
        Attempt attempt;
        if (!raw) [[unlikely]] {
            attempt.refuse("retain", ErrorCode::invalid_value, "the handle is null");
        }
        return attempt.result(Self{Adopt{}, add_reference(attempt, raw)});
    }
};

/// A class that owns a C handle, such as Device or Buffer<T>.
template <class T>
concept Owning = requires(const T& object) {
    T::adopt(object.raw());
    T::is_bare_handle;
};

/// Drops a reference to each of the handles from `first` on, at the end of its life.
template <class Raw>
struct Unclaimed {
    List<Raw> handles;
    std::size_t first = 0;

    ~Unclaimed() {
        for (std::size_t i = first; i < handles.size(); ++i) {
            drop_reference(handles[i]);
        }
    }
};

/// An object for each handle, made with any `more` arguments. It takes over the references, even if it throws.
template <class T, class... More>
std::vector<T> adopt_all(List<typename T::Raw> handles, More... more) {
    Unclaimed<typename T::Raw> unclaimed{handles};
    std::vector<T> objects(handles.size());
    for (T& object : objects) {
        object = T{Adopt{}, handles[unclaimed.first++], more...};
    }
    return objects;
}

} // namespace detail

/// Objects are equal if they have the same C handle. They hash by it too.
template <detail::Owning Left, detail::Owning Right>
    requires std::is_same_v<typename Left::Raw, typename Right::Raw>
[[nodiscard]] bool operator==(const Left& left, const Right& right) noexcept {
    return left.raw() == right.raw();
}

/// Objects are ordered by the addresses of their C handles.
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
