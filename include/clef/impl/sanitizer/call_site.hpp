// Where in the host's source a call was made.
//
// Only the stack's addresses are kept. They become a file and a line when there is a mistake to report, through the
// program addr2line, so that no function of Clef's needs a parameter for its caller's place.
#pragma once

#include <clef/detail/base/concat.hpp>
#include <clef/detail/base/system.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>

#if defined(__GLIBC__) && defined(_GNU_SOURCE)
#include <cerrno>
#include <cxxabi.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>
#endif

namespace clef::detail::sanitizing {

/// The return addresses on a thread's stack, innermost first.
struct CallSite {
    std::array<void*, 32> frames{};
    std::size_t count = 0;
};

#if defined(__GLIBC__) && defined(_GNU_SOURCE)

CLEF_COLD CallSite this_call_site() noexcept {
    CallSite site;
    site.count = static_cast<std::size_t>(backtrace(site.frames.data(), static_cast<int>(site.frames.size())));
    return site;
}

/// Whether a frame is Clef's or the standard library's, by its mangled name or by its file.
CLEF_COLD bool is_library_frame(std::string_view function, std::string_view file) noexcept {
    const std::size_t name = function.starts_with("_Z") ? function.find_first_not_of("_ZNKROV") : function.size();
    function.remove_prefix((std::min)(name, function.size()));
    const auto is_in = [file](std::string_view folder) { return file.find(folder) != std::string_view::npos; };
    return function.starts_with("4clef") || function.starts_with("St") || is_in("include/clef/") ||
           is_in("generated/clef/") || is_in("/clef.hpp:") || is_in("include/c++/");
}

/// What addr2line says of addresses in one program or shared library: a function and a place for each frame.
CLEF_COLD std::string look_up(const std::string& module, const std::string& addresses) {
    std::string command = "addr2line -f -i -e '";
    for (const char letter : module) {
        command += letter == '\'' ? std::string{"'\\''"} : std::string{letter};
    }
    command += concat('\'', addresses, " 2>/dev/null");
    std::string output;
    // A setuid program has no PATH here, and must not run what its caller puts there.
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): the only text in the command is quoted above.
    if (std::FILE* const pipe = environment("PATH") ? popen(command.c_str(), "re") : nullptr) {
        std::array<char, 4096> block{};
        while (const std::size_t size = std::fread(block.data(), 1, block.size(), pipe)) {
            output.append(block.data(), size);
        }
        pclose(pipe);
    }
    return output;
}

/// A frame as " at sim.cpp:88", or without debugging information as " in main". It is empty if neither is known.
CLEF_COLD std::string frame_text(const std::string& function, std::string_view place) {
    place = place.substr(0, place.find(" (discriminator"));
    if (!place.ends_with('?') && !place.ends_with(":0")) {
        return concat(" at ", place.substr(place.rfind('/') + 1));
    }
    const std::unique_ptr<char, void (*)(void*)> plain{
        function.starts_with("_Z") ? abi::__cxa_demangle(function.c_str(), nullptr, nullptr, nullptr) : nullptr,
        std::free};
    return function == "??" ? "" : concat(" in ", plain ? plain.get() : function.c_str());
}

/// The innermost frame that is the user's, as frame_text() gives it.
CLEF_COLD std::string place_text(const CallSite& site) {
    for (std::size_t next = 0; next < site.count;) {
        const link_map* module = nullptr;
        std::string addresses;
        for (; next < site.count; ++next) {
            Dl_info ignored{};
            void* found = nullptr;
            if (dladdr1(site.frames[next], &ignored, &found, RTLD_DL_LINKMAP) == 0) {
                return {};
            }
            if (module && module != found) {
                break;
            }
            module = static_cast<const link_map*>(found);
            // The call stands just before the address that it returns to.
            addresses += concat(' ', Hex{reinterpret_cast<std::uintptr_t>(site.frames[next]) - module->l_addr - 1});
        }
        const bool is_program = *module->l_name == '\0';
        std::istringstream lines{look_up(is_program ? concat("/proc/", getpid(), "/exe") : module->l_name, addresses)};
        for (std::string function, place; std::getline(lines, function) && std::getline(lines, place);) {
            if (!is_library_frame(function, place)) {
                return frame_text(function, place);
            }
        }
    }
    return {};
}

#else

CLEF_COLD CallSite this_call_site() noexcept { return {}; }
CLEF_COLD std::string place_text(const CallSite& /*site*/) { return {}; }

#endif

} // namespace clef::detail::sanitizing
