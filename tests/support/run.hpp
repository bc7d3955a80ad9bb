#pragma once

namespace clef_test {

/// Runs the test cases that the command line selects, and gives the exit status. Selecting none is a failure.
int run(int argc, char** argv);

} // namespace clef_test
