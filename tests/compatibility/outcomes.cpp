// Each statement of the frozen program ends on the fake driver as it does with the release that froze it.
#include "compatibility/calls/calls.hpp"
#include "compatibility/generous_driver.hpp"

#include <fstream>
#include <map>
#include <regex>

namespace outcomes_test {

using clef::ErrorCode;
using clef_test::GenerousDriver;

/// The statements that are mistakes whatever their arguments, with the error that 0.1.0 gives. All others return.
const std::map<std::string, ErrorCode> errors{
    // A copy of a whole into its own smaller part.
    {"commands.cpp:26", ErrorCode::invalid_value},
    {"commands.cpp:30", ErrorCode::invalid_value},
    {"commands.cpp:77", ErrorCode::invalid_value},
    {"commands.cpp:81", ErrorCode::invalid_value},
    {"extensions.cpp:40", ErrorCode::invalid_value},
    {"extensions.cpp:44", ErrorCode::invalid_value},
    // Failing a user event that is already complete.
    {"commands.cpp:126", ErrorCode::invalid_operation},
    {"commands.cpp:127", ErrorCode::invalid_operation},
    // Another number of arguments than the same kernel was just given.
    {"extensions.cpp:51", ErrorCode::invalid_kernel_args},
    {"extensions.cpp:64", ErrorCode::invalid_kernel_args},
    // Updating a launch before its command buffer is finalized.
    {"extensions.cpp:63", ErrorCode::invalid_operation},
    {"extensions.cpp:65", ErrorCode::invalid_operation},
    // A file descriptor taken for a pointer.
    {"extensions.cpp:77", ErrorCode::invalid_value},
    {"sharing.cpp:94", ErrorCode::invalid_value},
    // An image of no kind. Before 0.3.0 the driver chose the code.
    {"sharing.cpp:97", ErrorCode::invalid_image_descriptor},
    // The error of a result that holds a value.
    {"reflection.cpp:53", ErrorCode{}},
    // The value of a result that holds an error, which is then thrown.
    {"values.cpp:30", ErrorCode::out_of_resources},
    {"values.cpp:31", ErrorCode::out_of_resources},
    {"values.cpp:32", ErrorCode::out_of_resources},
};

TEST_CASE("every function of the frozen program has a call") {
    // A template is run by the function that instantiates it.
    const std::regex definition{R"(^void (\w+)\()"};
    std::set<std::string> defined;
    for (const auto& file : std::filesystem::directory_iterator{CLEF_SOURCE_FOLDER "/tests/compatibility/program"}) {
        std::ifstream source{file.path()};
        std::smatch match;
        for (std::string line, previous; std::getline(source, line); previous = line) {
            if (std::regex_search(line, match, definition) && !previous.starts_with("template")) {
                defined.insert(match[1]);
            }
        }
    }
    CHECK(defined == frozen_calls::names());
}

TEST_CASE("each statement of the frozen program ends as it did when it was frozen") {
    std::map<std::string, ErrorCode> unseen = errors;
    for (const std::string& name : frozen_calls::names()) {
        CAPTURE(name);
        GenerousDriver fake;
        for (const auto& [place, error] : fake.run(name)) {
            INFO(place << ": " << error.what());
            const auto expected = unseen.extract(place);
            CHECK(clef::to_string(error.code()) == (expected ? clef::to_string(expected.mapped()) : "no error"));
        }
    }
    for (const auto& entry : unseen) {
        FAIL_CHECK(entry.first << " no longer throws");
    }
}

} // namespace outcomes_test
