#pragma once

namespace clef::detail::cache {

CLEF_INLINE std::uint64_t fnv1a(std::string_view bytes) noexcept {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return hash;
}

CLEF_COLD std::string to_hex(std::uint64_t number) {
    std::string digits;
    for (int shift = 60; shift >= 0; shift -= 4) {
        digits += "0123456789abcdef"[(number >> shift) & 15];
    }
    return digits;
}

CLEF_COLD void put_number(std::string& bytes, std::uint64_t number, int size) {
    for (int i = 0; i < size; ++i) {
        bytes += static_cast<char>((number >> (8 * i)) & 255);
    }
}

CLEF_COLD void put_text(std::string& bytes, std::string_view text) {
    put_number(bytes, text.size());
    bytes += text;
}

CLEF_COLD std::optional<std::uint64_t> take_number(std::string_view& bytes) noexcept {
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

CLEF_COLD bool take_text(std::string_view& bytes, std::string& text) {
    const std::optional<std::uint64_t> size = take_number(bytes);
    if (!size || *size > bytes.size()) {
        return false;
    }
    text = bytes.substr(0, static_cast<std::size_t>(*size));
    bytes.remove_prefix(text.size());
    return true;
}

CLEF_COLD std::string head_for(std::string_view key) {
    std::string bytes{magic};
    put_number(bytes, format, 4);
    put_text(bytes, key);
    return bytes;
}

CLEF_COLD std::string name_for(std::string_view key) { return to_hex(fnv1a(head_for(key))); }

CLEF_COLD std::string encode(std::string_view key, const Entry& entry) {
    std::string bytes = head_for(key);
    put_text(bytes, entry.parameters);
    put_number(bytes, entry.binaries.size());
    for (const std::string& binary : entry.binaries) {
        put_text(bytes, binary);
    }
    put_number(bytes, fnv1a(bytes));
    return bytes;
}

CLEF_COLD std::optional<Entry> decode(std::string_view key, std::string_view bytes) {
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
