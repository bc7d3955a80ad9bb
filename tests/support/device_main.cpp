// The main of suites that need a real device: with none, the whole program is skipped, once and with the reason.
#include "support/environment.hpp"
#include "support/run.hpp"

#include <clef/clef.hpp>

#include <cstdlib>
#include <iostream>

int main(int argc, char** argv) try {
    constexpr int skipped = 77;
    try {
        // Clover is there to have no device.
        if (clef_test::driver() != "clover") {
            static_cast<void>(clef::default_device());
        }
    } catch (const clef::Error& error) {
        const bool required = clef_test::everything_is_required();
        std::cout << (required ? "CLEF_REQUIRE_ALL=1 forbids skipping " : "skipped on ") << clef_test::driver() << ": "
                  << error.what() << '\n';
        return required ? EXIT_FAILURE : skipped;
    }
    return clef_test::run(argc, argv);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
