// The arguments that write_extension_calls.py passes. No pointer among them is ever followed.
#pragma once

#include "proofs/extension_calls.hpp"

#include <clef/list.hpp>
#include <clef/result.hpp>

#include <initializer_list>
#include <type_traits>

namespace extension_calls {

template <class T>
Word word(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<std::uintptr_t>(value);
    } else {
        return static_cast<Word>(value);
    }
}

/// Differs for each position, and fills the type's whole width, so that a swap or a narrowing shows.
template <class T>
T sample(unsigned position) {
    const Word bits = 0x8182'8384'8586'8000 + Word{position} * 16;
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(static_cast<std::uintptr_t>(bits));
    } else {
        return static_cast<T>(bits);
    }
}

/// No two lists of one call have the same length.
template <class List>
List sample_list(unsigned position) {
    return {sample<decltype(List{}.data())>(position), std::size_t{position} + 1};
}

template <class Properties>
Properties sample_properties() {
    return Properties{}.set(0x7777, 1);
}

/// Notes a call on the driver's side.
inline void arrive(const char* function, std::initializer_list<Word> arguments, Word created, cl_int status) {
    driver.calls.push_back({function, arguments, status == 0 ? created : 0, status});
}

/// The same call on the caller's side.
template <class T>
Call depart(const char* function, std::initializer_list<Word> arguments, const clef::Result<T>& result) {
    if (!result) {
        return {result.error().what(), arguments, 0, static_cast<cl_int>(result.error().code())};
    }
    if constexpr (std::is_void_v<T>) {
        return {function, arguments};
    } else {
        return {function, arguments, word(*result)};
    }
}

} // namespace extension_calls
