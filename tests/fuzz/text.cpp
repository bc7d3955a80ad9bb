// A libFuzzer target for all that reads C text. `./dev fuzz` builds and runs it.
#include "support/token_properties.hpp"

#include <clef/detail/cache/directives.hpp>
#include <clef/detail/program/build_log.hpp>
#include <clef/detail/split/proof.hpp>
#include <clef/source.hpp>

#include <cstdio>

namespace {

/// Joins two texts, which can include each other as "a" and "b". It gives nothing if they are refused.
std::string joined(std::string_view a, std::string_view b) try {
    return clef::join_source({{"a", a}}, {{"b", b}});
} catch (const clef::Error&) {
    return "";
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer has named it.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string_view text{data, size};
    if (const std::string property = clef_test::broken_property(text); !property.empty()) {
        std::fprintf(stderr, "It is not so that %s.\n", property.c_str());
        std::abort();
    }
    // What follows an @ serves as a header, as options and as a log.
    const std::string_view source = text.substr(0, text.find('@'));
    const std::string_view rest = text.substr(source.size() + (source.size() < size ? 1 : 0));
    clef::detail::prove_kernels(source, rest, {"k"});
    clef::detail::cache::included_names(source);
    clef::detail::with_true_places(rest, joined(source, rest));
    return 0;
}
