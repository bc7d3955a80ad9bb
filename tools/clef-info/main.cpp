// Prints every query of every platform and device. It needs only Clef, so that it builds wherever there is a driver.
#include "json.hpp"
#include "text.hpp"

#include <clef/default_device.hpp>

#include <cerrno>
#include <cstring>

namespace {

constexpr const char* usage = R"(usage: clef-info [--json] [--all]

Prints every OpenCL platform and device.

  --json  print JSON, which always has every query
  --all   also print the queries of versions and extensions that aren't claimed, and the functions that are present
)";

int print(std::string_view output) {
    if (std::fwrite(output.data(), 1, output.size(), stdout) != output.size() || std::fflush(stdout) != 0) {
        std::fprintf(stderr, "clef-info: can't write the report: %s\n", std::strerror(errno));
        return 1;
    }
    return 0;
}

void explain_lack_of_platforms() {
    try {
        static_cast<void>(clef::default_device());
    } catch (const clef::Error& error) {
        std::fprintf(stderr, "clef-info: no platforms: %s\n", error.what());
    }
}

int run(const std::vector<std::string_view>& arguments) {
    bool as_json = false;
    bool show_all = false;
    for (const std::string_view argument : arguments) {
        if (argument == "--json") {
            as_json = true;
        } else if (argument == "--all") {
            show_all = true;
        } else if (argument == "--help" || argument == "-h") {
            return print(usage);
        } else {
            std::fprintf(stderr, "clef-info: unknown argument '%s'\n%s", clef_info::terminal_string(argument).c_str(),
                         usage);
            return 2;
        }
    }
    const std::vector<clef_info::PlatformReport> platforms = clef_info::gather();
    if (platforms.empty()) {
        explain_lack_of_platforms();
    }
    return print(as_json ? clef_info::json::report(platforms) : clef_info::text::report(platforms, show_all));
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run({argv + (argc > 0 ? 1 : 0), argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "clef-info: %s\n", error.what());
        return 1;
    }
}
