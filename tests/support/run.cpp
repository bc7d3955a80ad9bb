// Catch2 2's implementation is compiled here, once for all suites.
#include "support/run.hpp"

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

int clef_test::run(int argc, char** argv) {
    Catch::Session session;
#ifdef CATCH_CONFIG_RUNNER
    session.configData().warnings = Catch::WarnAbout::NoTests;
#endif
    // Catch2 returns the number of failures, and 77 of them would read as a skip.
    return session.run(argc, argv) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
