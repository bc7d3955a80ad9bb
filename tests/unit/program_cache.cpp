// The parts of the program cache that need no driver.
#include "support/temporary_folder.hpp"
#include "support/test.hpp"

#include <clef/detail/cache/directives.hpp>
#include <clef/detail/cache/folder.hpp>
#include <clef/detail/cache/includes.hpp>
#include <clef/detail/text/read_file.hpp>

#include <string>
#include <vector>

namespace program_cache_unit_test {

namespace cache = clef::detail::cache;
namespace fs = std::filesystem;

using clef_test::TemporaryFolder;
using namespace std::string_literals;
using Names = std::vector<std::string>;

// Users have these bytes on their disks. A change that fails this needs a new format number.
const std::string format_1 = "CLEFPROG\1\0\0\0"
                             "\3\0\0\0\0\0\0\0key"
                             "\4\0\0\0\0\0\0\0note"
                             "\2\0\0\0\0\0\0\0"
                             "\3\0\0\0\0\0\0\0x\0y"
                             "\1\0\0\0\0\0\0\0\xff"
                             "\x70\x14\xc5\xb1\xa5\xe5\xbe\x1e"s;

TEST_CASE("format 1 keeps its layout and its file name") {
    const TemporaryFolder folder;
    const Names binaries{"x\0y"s, "\xff"};
    cache::Folder{folder.path, 1000}.store("key", {"note", binaries});
    REQUIRE(folder.files() == std::vector{folder.path / "9e2f929678028372.clef-program"});
    CHECK(clef::detail::read_file(folder.files()[0], 1000) == format_1);
    CHECK(cache::decode("key", format_1).value().parameters == "note");
    CHECK(cache::decode("key", format_1).value().binaries == binaries);
}

TEST_CASE("no damaged or foreign entry is accepted") {
    for (std::size_t i = 0; i < format_1.size(); ++i) {
        CAPTURE(i);
        std::string flipped = format_1;
        flipped[i] ^= 0x40;
        CHECK_FALSE(cache::decode("key", flipped));
        CHECK_FALSE(cache::decode("key", format_1.substr(0, i)));
    }
    CHECK_FALSE(cache::decode("key", format_1 + '\0'));
    CHECK_FALSE(cache::decode("kez", format_1));

    // With a checksum that is right: a later format, and sizes and counts that lie.
    for (const std::size_t i : {8U, 23U, 30U, 35U, 42U, 50U}) {
        CAPTURE(i);
        std::string bytes = format_1.substr(0, format_1.size() - 8);
        ++bytes[i];
        cache::put_number(bytes, cache::fnv1a(bytes));
        CHECK_FALSE(cache::decode("key", bytes));
    }
}

TEST_CASE("the folder drops the least recently used entries, and no other file") {
    const TemporaryFolder folder;
    folder.write("notes.txt", std::string(5000, 'x'));
    folder.write("left-by-a-crash.clef-draft", std::string(900, 'x'));
    const cache::Folder entries{folder.path, 2500};
    const cache::Entry entry{"", {std::string(1000, 'b')}};
    entries.store("first", entry);
    entries.store("second", entry);
    for (const fs::path& file : folder.files()) {
        fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours{1});
    }
    CHECK(entries.load("first"));
    entries.store("third", entry);
    entries.store("too large", {"", {std::string(2500, 'b')}});
    CHECK(entries.load("first"));
    CHECK(entries.load("third"));
    CHECK(folder.files().size() == 3);
    entries.trim(0);
    CHECK(folder.files() == std::vector{folder.path / "notes.txt"});
}

TEST_CASE("the scanner finds every spelling of an include") {
    for (const char* const source :
         {"#include \"a.h\"", "  #  include<a.h> // x", "#/* \n */include/**/\"a.h\"", "#inc\\\nlude \"a\\ \r\n.h\"",
          "%:include <a.h>", "\xef\xbb\xbf#include <a.h>", "// x\r#include <a.h>",
          "s = \"\\\"/*\";\n#include <a.h>\n/**/", "c = '\"'; /*\n#include <b.h>\n*/\n#include <a.h>",
          "#if 0\ndon't\n#endif\n#include <a.h>", "// #include <b.h> /*\n#include <a.h>",
          "#define S(x) #x\n#include <a.h>"}) {
        CAPTURE(source);
        CHECK(cache::included_names(source) == Names{"a.h"});
    }
}

TEST_CASE("what can't be resolved has no key") {
    for (const char* const source :
         {"#include NAME", "#include \"open", "#include \"no such file.h\"", "#include_next <a.h>", "#embed <a.h>",
          "#if __has_include(<a.h>)", "__TI\\\nME__", "?\?=include <a.h>", "R\"(/*)\"", "#warning /*"}) {
        CAPTURE(source);
        CHECK_FALSE(cache::describe_includes(source, ""));
    }
    for (const char* const options : {"-include a.h", "-isystem x", "@file", "-I'a b'", "-DNOW=__TIME__"}) {
        CAPTURE(options);
        CHECK_FALSE(cache::describe_includes("", options));
    }
    CHECK(cache::describe_includes("int x;", "-cl-mad-enable -Werror -D X=1 -I missing") == ""s);
}

TEST_CASE("every file that an include could mean is in the key") {
    const TemporaryFolder folder;
    const std::string base = folder.path.generic_string();
    const auto describe = [&] {
        return cache::describe_includes("#include <a.h>", "-I" + base + "/one -I \"" + base + "/with space\"").value();
    };
    folder.write("with space/a.h", "#include \"sub/b.h\"");
    folder.write("with space/sub/b.h", "#include \"../a.h\"\n#include \"c.h\"");
    folder.write("with space/sub/c.h", "1");
    std::string before = describe();
    CHECK(describe() == before);
    for (const char* const changed : {"with space/sub/c.h", "one/c.h", "one/a.h"}) {
        CAPTURE(changed);
        folder.write(changed, "2");
        CHECK(describe() != before);
        before = describe();
    }
    fs::remove(folder.path / "with space/sub/b.h");
    CHECK_THROWS_AS(describe(), std::bad_optional_access);
}

} // namespace program_cache_unit_test
