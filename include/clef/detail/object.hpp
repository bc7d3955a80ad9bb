// What every core class shares: ownership, identity and queries.
#pragma once

#include <clef/detail/handle.hpp>
#include <clef/getters.hpp>

#include <compare>
#include <utility>

namespace clef::detail {

/// Holds the handle. `Holder` is a Handle, or something that acts as one.
template <class Holder>
class Owner {
public:
    using Raw = typename Holder::Raw;
    /// Whether an array of these objects can be passed as an array of C handles.
    static constexpr bool is_bare_handle = Holder::is_bare_handle;

    explicit Owner(Holder holder) noexcept : holder_(std::move(holder)) {}

    /// The C handle, still owned by this object.
    [[nodiscard]] Raw raw() const noexcept { return holder_.get(); }

    friend bool operator==(const Owner& left, const Owner& right) noexcept { return left.raw() == right.raw(); }
    friend std::strong_ordering operator<=>(const Owner& left, const Owner& right) noexcept {
        return reinterpret_cast<std::uintptr_t>(left.raw()) <=> reinterpret_cast<std::uintptr_t>(right.raw());
    }

protected:
    using HolderType = Holder;

private:
    friend Access;

    template <class Info>
    cl_int ask(Info id, std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        return RawSource<Raw>{raw()}.ask(id, size, value, size_ret);
    }

    Holder holder_;
};

CLEF_COLD inline Failure null_handle(const char* call) {
    return refusal(call, ErrorCode::invalid_value, "the handle is null");
}

/// The ways in from a C handle, for the class `Self`.
template <class Base, class Self>
class FromRaw : public Base {
public:
    using Base::Base;
    using Raw = typename Base::Raw;

    /// Takes over the caller's reference.
    [[nodiscard]] static Self adopt(Raw raw) {
        if (!raw) [[unlikely]] {
            raise(null_handle("adopt"));
        }
        return Self{Base::HolderType::adopt(raw)};
    }

    /// Takes a reference of its own.
    [[nodiscard]] static Self retain(Raw raw) { return try_retain(raw).value(); }

    static Result<Self> try_retain(Raw raw) {
        if (!raw) [[unlikely]] {
            return null_handle("retain");
        }
        auto holder = Base::HolderType::try_retain(raw);
        if (!holder) [[unlikely]] {
            return Failure{holder.error()};
        }
        return Self{std::move(*holder)};
    }
};

/// The base of a class whose handle is of its own type.
template <class Self, class Info, class Holder = Handle<typename RawOf<Self>::Type>>
using Object = WithQueries<FromRaw<Owner<Holder>, Self>, Self, Info>;

template <class Holder>
void is_owner(const Owner<Holder>&);

template <class T>
concept Owning = requires(const T& object) { detail::is_owner(object); };

/// Takes over what a create call returned, or throws its error.
template <class Raw>
inline Handle<Raw> own(Result<Raw>&& created) {
    return Handle<Raw>::adopt(std::move(created).value());
}

/// Takes over what a create call returned, or passes its error on.
template <class Raw>
inline Result<Handle<Raw>> owned(const Result<Raw>& created) noexcept {
    if (!created) [[unlikely]] {
        return Failure{created.error()};
    }
    return Handle<Raw>::adopt(*created);
}

template <class T, class Raw>
inline Result<T> as(Result<Handle<Raw>>&& handle) noexcept {
    if (!handle) [[unlikely]] {
        return Failure{handle.error()};
    }
    return T{std::move(*handle)};
}

/// Runs a command that is called once for a count, and again for that many items.
template <class T, class Command>
Result<Array<T>> enumerate(const Command& command) {
    cl_uint count = 0;
    Result<void> status = command(0U, static_cast<T*>(nullptr), &count);
    Array<T> items(status ? count : 0);
    if (items.size() > 0) {
        status = command(count, items.data(), &count);
        items.resize(count);
    }
    if (!status) {
        return Failure{status.error()};
    }
    return items;
}

/// Takes over a reference to each handle.
template <class T>
std::vector<T> adopt_all(const Array<typename T::Raw>& handles) {
    std::vector<T> objects;
    objects.reserve(handles.size());
    for (const auto raw : handles) {
        objects.push_back(T::adopt(raw));
    }
    return objects;
}

} // namespace clef::detail

template <clef::detail::Owning Object>
struct std::hash<Object> {
    std::size_t operator()(const Object& object) const noexcept {
        return std::hash<typename Object::Raw>{}(object.raw());
    }
};
