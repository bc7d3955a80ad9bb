// The bytes of one entry of the program cache. Numbers are little-endian, and a text is its size in 8 bytes and then
// its bytes. Format 1 is:
//
//   "CLEFPROG"     8 bytes
//   format         4 bytes
//   key            a text: all that the build depended on, so that no clash of hashes can give a wrong program
//   parameters     the text that stored_parameters.hpp describes
//   binaries       their count in 8 bytes, and a text for each device
//   checksum       8 bytes: FNV-1a of all before it
#pragma once

#include <clef/detail/base/config.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clef::detail::cache {

/// Any change to the layout, the key or a line of the parameters needs a new number. Readers skip a new kind of line.
inline constexpr std::uint32_t format = 1;
inline constexpr std::string_view magic = "CLEFPROG";

struct Entry {
    std::string parameters;
    std::vector<std::string> binaries;
};

std::uint64_t fnv1a(std::string_view bytes) noexcept;

/// Always 16 digits.
std::string to_hex(std::uint64_t number);

void put_number(std::string& bytes, std::uint64_t number, int size = 8);

void put_text(std::string& bytes, std::string_view text);

/// The format is in it, so that two releases of Clef don't keep replacing each other's entries.
std::string name_for(std::string_view key);

std::string encode(std::string_view key, const Entry& entry);

/// Nothing, unless the bytes are whole, of this format and for this key.
std::optional<Entry> decode(std::string_view key, std::string_view bytes);

} // namespace clef::detail::cache

#if CLEF_DEFINE_BODIES
#include <clef/impl/cache/entry.hpp>
#endif
