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

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clef::detail::cache {

/// Any change to the layout, the key or a line of the note needs a new number. Readers skip a new kind of line.
inline constexpr std::uint32_t format = 1;
inline constexpr std::string_view magic = "CLEFPROG";

struct Entry {
    std::string parameters;
    std::vector<std::string> binaries;
};

inline std::uint64_t fnv1a(std::string_view bytes) noexcept {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return hash;
}

/// Always 16 digits.
inline std::string to_hex(std::uint64_t number) {
    std::string digits;
    for (int shift = 60; shift >= 0; shift -= 4) {
        digits += "0123456789abcdef"[(number >> shift) & 15];
    }
    return digits;
}

inline void put_number(std::string& bytes, std::uint64_t number, int size = 8) {
    for (int i = 0; i < size; ++i) {
        bytes += static_cast<char>((number >> (8 * i)) & 255);
    }
}

inline void put_text(std::string& bytes, std::string_view text) {
    put_number(bytes, text.size());
    bytes += text;
}

inline std::optional<std::uint64_t> take_number(std::string_view& bytes) noexcept {
    if (bytes.size() < 8) {
        return std::nullopt;
    }
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < 8; ++i) {
        number |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    bytes.remove_prefix(8);
    return number;
}

inline bool take_text(std::string_view& bytes, std::string& text) {
    const std::optional<std::uint64_t> size = take_number(bytes);
    if (!size || *size > bytes.size()) {
        return false;
    }
    text = bytes.substr(0, static_cast<std::size_t>(*size));
    bytes.remove_prefix(text.size());
    return true;
}

inline std::string head_for(std::string_view key) {
    std::string bytes{magic};
    put_number(bytes, format, 4);
    put_text(bytes, key);
    return bytes;
}

/// The format is in it, so that two releases of Clef don't keep replacing each other's entries.
inline std::string name_for(std::string_view key) { return to_hex(fnv1a(head_for(key))); }

inline std::string encode(std::string_view key, const Entry& entry) {
    std::string bytes = head_for(key);
    put_text(bytes, entry.parameters);
    put_number(bytes, entry.binaries.size());
    for (const std::string& binary : entry.binaries) {
        put_text(bytes, binary);
    }
    put_number(bytes, fnv1a(bytes));
    return bytes;
}

/// Nothing, unless the bytes are whole, of this format and for this key.
inline std::optional<Entry> decode(std::string_view key, std::string_view bytes) {
    const std::string head = head_for(key);
    if (bytes.size() < head.size() + 8 || !bytes.starts_with(head)) {
        return std::nullopt;
    }
    std::string_view checksum = bytes.substr(bytes.size() - 8);
    bytes.remove_suffix(8);
    if (take_number(checksum) != fnv1a(bytes)) {
        return std::nullopt;
    }
    bytes.remove_prefix(head.size());
    Entry entry;
    const std::optional<std::uint64_t> count = take_text(bytes, entry.parameters) ? take_number(bytes) : std::nullopt;
    while (count && entry.binaries.size() < *count) {
        if (!take_text(bytes, entry.binaries.emplace_back())) {
            return std::nullopt;
        }
    }
    return count && bytes.empty() ? std::optional{std::move(entry)} : std::nullopt;
}

} // namespace clef::detail::cache
