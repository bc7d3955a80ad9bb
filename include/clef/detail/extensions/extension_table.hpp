// What the generated tables of extension functions share.
#pragma once

#include <clef/detail/extensions/extension_revision.hpp>
#include <clef/detail/query/queries.hpp>
#include <clef/detail/types/borrowed.hpp>

#include <string_view>

namespace clef::detail {

/// What a table is loaded for: one device, or with none given, all of the platform's.
struct ExtensionUser {
    cl_platform_id platform;
    cl_device_id device;
};

/// Whether the platform has the extension's functions.
bool serves(Attempt& attempt, cl_platform_id platform, const char* extension);

/// Fails the attempt unless the device or platform has the extension, in a revision that can be called.
void check_extension(Attempt& attempt, ExtensionUser user, const char* extension, const Revisions& served);

/// The address of one function of an extension, or null if the driver lacks it. With no extension, it is the loader's.
void* find_extension_function(Attempt& attempt, cl_platform_id platform, const char* extension, const char* name);

/// Loads a table for the classes, which serve one device: that device must have the extension itself.
template <class Table>
Result<Table> load_for_device(cl_device_id device, const Revisions& served = revisions_of<Table>) {
    return Table::load_for({nullptr, non_empty(loading_extension, device)}, served);
}

/// One platform's addresses for one extension's functions. Each platform has its own.
template <class Self, class... Commands>
class ExtensionTable {
public:
    /// Loads the functions. It fails unless the platform or one of its devices advertises the extension, in a revision
    /// that has these signatures. A function that the driver lacks fails when it is called.
    static Result<Self> load(Borrowed<cl_platform_id> platform) {
        const Result<cl_platform_id> raw = platform.handle();
        return raw ? load_for({*raw, nullptr}, revisions_of<Self>) : raw.error();
    }

    /// Whether the driver has the function of this C name.
    [[nodiscard]] bool has(std::string_view function) const noexcept {
        for (std::size_t i = 0; i < sizeof...(Commands); ++i) {
            if (function == names[i]) {
                return addresses_[i] != nullptr;
            }
        }
        return false;
    }

    /// The address for call() to use. It is null if the attempt has failed, or fails now as the driver lacks it.
    template <class Command>
    void* find_entry(Attempt& attempt) const noexcept {
        void* const address = addresses_[index_of<Command>()];
        if (!address) [[unlikely]] {
            attempt.refuse(Command::name, ErrorCode::invalid_operation,
                           "the driver has no such entry point, though it lists ", Self::name);
        }
        return attempt.failed() ? nullptr : address;
    }

protected:
    struct Unloaded {};
    explicit ExtensionTable(Unloaded /*tag*/) noexcept {}

private:
    template <class Table>
    friend Result<Table> load_for_device(cl_device_id device, const Revisions& served);

    static constexpr const char* names[] = {Commands::name...};

    static Result<Self> load_for(ExtensionUser user, const Revisions& served) {
        Attempt attempt;
        if constexpr (Self::advertised_as != nullptr) {
            check_extension(attempt, user, Self::advertised_as, served);
        }
        cl_platform_id platform = user.device ? platform_of(attempt, user.device) : user.platform;
        Self table{Unloaded{}};
        for (std::size_t i = 0; i < sizeof...(Commands); ++i) {
            table.addresses_[i] = find_extension_function(attempt, platform, Self::advertised_as, names[i]);
        }
        return attempt.result(table);
    }

    template <class Command>
    static consteval std::size_t index_of() noexcept {
        constexpr bool matches[] = {std::is_base_of_v<Commands, Command>...};
        std::size_t index = 0;
        while (!matches[index]) {
            ++index;
        }
        return index;
    }

    void* addresses_[sizeof...(Commands)]{};
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/extensions/extension_table.hpp>
#endif
