// Checks that a run sees the driver it is named after and no other; otherwise six runs could all be testing one.
#include "support/test.hpp"

#include <clef/clef.hpp>

#include <map>
#include <string>

namespace driver_setup_test {

TEST_CASE("the driver under test is the only platform", "[no-device]") {
    const std::map<std::string, std::string> platform_names{
        {"pocl", "Portable Computing Language"},
        {"pocl7", "Portable Computing Language"},
        {"intel", "Intel"},
        {"intel-gpu", "Graphics"},
        {"rusticl", "rusticl"},
        {"clover", "Clover"},
        {"oclgrind", "Oclgrind"},
    };
    const auto platforms = clef::platforms();
    REQUIRE_FALSE(platforms.empty());
    if (clef_test::driver() != "system") {
        REQUIRE(platforms.size() == 1);
        CHECK_THAT(platforms.front().name(), clef_test::contains(platform_names.at(clef_test::driver())));
        CHECK(platforms.front().devices().empty() == (clef_test::driver() == "clover"));
    }
}

} // namespace driver_setup_test
