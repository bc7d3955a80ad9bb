// Where an #include is looked for. Each file is read once.
#pragma once

#include <clef/impl/source/file.hpp>

#include <filesystem>

namespace clef::detail::source {

namespace fs = std::filesystem;

CLEF_COLD fs::path path_from_utf8(std::string_view name) { return std::u8string{name.begin(), name.end()}; }

CLEF_COLD std::string name_of(const fs::path& path) {
    const std::u8string name = path.lexically_normal().generic_u8string();
    return {name.begin(), name.end()};
}

class Files {
public:
    Files() = default;
    Files(const Files&) = delete;
    Files& operator=(const Files&) = delete;
    virtual ~Files() = default;

    /// Null if there is no such file.
    virtual const File* find(const HeaderName& header, const File& includer) = 0;

    /// Says in words where find() looks, as in `in "a" or "b"`.
    [[nodiscard]] virtual std::string places(const HeaderName& header, const File& includer) const = 0;

    /// Whether an #include of this header, and a test for it, stay as they are written.
    virtual bool is_left_to_compiler(const HeaderName& /*header*/, const File& /*includer*/) { return false; }

protected:
    /// Throws Error once the files that have been read pass the limits, as they all stay in memory.
    void count_read(const File& file, std::size_t size) {
        directive_count_ += file.directives().size();
        byte_count_ += size;
        check_directive_count(directive_count_, file.name());
        if (byte_count_ > most_bytes) {
            refuse(concat(literal(file.name()), " brings the text to more than ", most_bytes >> 20, " MiB"));
        }
    }

private:
    std::size_t directive_count_ = 0;
    std::size_t byte_count_ = 0;
};

} // namespace clef::detail::source
