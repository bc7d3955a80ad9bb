// join FOLDER FILE...: prints what load_source makes of the files, with FOLDER as the include folder.
#include <clef/source.hpp>

#include <cstdio>

// NOLINTNEXTLINE(bugprone-exception-escape): an error ends the run, with its message.
int main(int argc, char** argv) try {
    const std::vector<std::filesystem::path> files{argv + 2, argv + argc};
    std::fputs(clef::load_source(files, {argv[1]}).c_str(), stdout);
} catch (const clef::Error& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
