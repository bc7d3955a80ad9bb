// The arguments that write_extension_calls.py passes.
#pragma once

#include "proofs/extension_calls.hpp"

#include <clef/list.hpp>
#include <clef/result.hpp>

#include <initializer_list>
#include <type_traits>

namespace extension_calls {

using fake::to_word;

/// Differs for each position, and fills the type's whole width, so that a swap or a narrowing shows.
template <class T>
T sample(unsigned position) {
    return fake::from_word<T>(0x8182'8384'8586'8000 + fake::Word{position} * 16);
}

/// No two lists of one call have the same address or length. The driver copies wait lists, so these can be read.
template <class List>
List sample_list(unsigned position) {
    static const std::remove_pointer_t<decltype(List{}.data())> items[64]{};
    return {items + position, std::size_t{position} + 1};
}

template <class Properties>
Properties sample_properties() {
    return Properties{}.set(0x7777, 1);
}

template <class T>
Outcome outcome(std::initializer_list<fake::Word> arguments, const clef::Result<T>& result) {
    if (!result) {
        return {arguments, 0, static_cast<cl_int>(result.error().code()), result.error().what()};
    }
    if constexpr (std::is_void_v<T>) {
        return {arguments};
    } else {
        return {arguments, to_word(*result)};
    }
}

} // namespace extension_calls
