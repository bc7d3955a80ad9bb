#include "support/error_of.hpp"
#include "support/temporary_folder.hpp"
#include "support/test.hpp"

#include <clef/detail/program/build_log.hpp>
#include <clef/source.hpp>

namespace source_test {

using clef_test::contains;

std::size_t count(const std::string& text, const std::string& part) {
    std::size_t found = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++found;
    }
    return found;
}

std::string refusal(clef::List<clef::ProgramHeader> sources, clef::List<clef::ProgramHeader> headers = {}) {
    return clef_test::error_of([&] { return clef::join_source(sources, headers); }).what();
}

/// Joins the last of `size` headers, whose texts `write` gives.
template <class Write>
std::string join_headers(int size, Write write) {
    std::vector<std::string> texts;
    for (int i = 0; i < size; ++i) {
        texts.insert(texts.end(), {std::to_string(i), write(i)});
    }
    std::vector<clef::ProgramHeader> headers;
    for (std::size_t i = 0; i < texts.size(); i += 2) {
        headers.push_back({texts[i], texts[i + 1]});
    }
    return clef::join_source(headers.back(), headers);
}

std::string include(int header) { return "#include <" + std::to_string(header) + ">\n"; }

std::string guarded(int header, const std::string& text) {
    const std::string macro = "H" + std::to_string(header);
    return "#ifndef " + macro + "\n#define " + macro + "\n" + text + "#endif\n";
}

TEST_CASE("join_source puts each header in place, between #line directives") {
    CHECK(clef::join_source({{"k/a.cl", "one\n#include \"b.h\"\ntwo\n"}, {"c.cl", "#include <b.h>"}},
                            {{"b.h", "far"}, {"k/b.h", "near"}}) ==
          "#line 1 \"k/a.cl\"\none\n#line 1 \"k/b.h\"\nnear\n#line 3 \"k/a.cl\"\ntwo\n"
          "#line 1 \"c.cl\"\n#line 1 \"b.h\"\nfar\n#line 2 \"c.cl\"\n");
}

TEST_CASE("a log that ignores #line gets the true files and lines") {
    const auto mended = clef::detail::with_true_places;
    const std::string joined =
        "before\n" + clef::join_source({{"\"a\".cl", "#if A\n#include <b>\n#endif\n#line 70\nx"}}, {{"b", "\ny"}});
    CHECK(mended("<kernel>:1:1: a\n<kernel>:6:1: b <kernel>:6:\n<kernel>:11:1: c", joined) ==
          "<kernel>:1:1: a\nb:2:1: b <kernel>:6:\n\"a\".cl:70:1: c");
    CHECK(mended("<kernel>:2:1: a", "#line 9\nx") == "<kernel>:2:1: a");
    CHECK(mended("input.cl:5:1: a", " # line 9 \"b\"\r\n/*\n#line 1 \"c\"\n*/\nx") == "b:12:1: a");
    CHECK(mended("<kernel>:2:1: a", "#line 9 \"b\"\n#line 2 \"<kernel>\"\nx") == "<kernel>:2:1: a");
}

TEST_CASE("a byte order mark, other line endings and no last one change nothing") {
    const auto joined = [](const char* text) { return clef::join_source({{"a", text}}, {{"b", "int b;"}}); };
    const std::string clean = joined("#pragma once\n#inc\\\nlude \"b\"\nint a;\n");
    CHECK_THAT(clean, contains("int b;\n#line 4 \"a\"\nint a;\n"));
    CHECK(joined("\xEF\xBB\xBF#pragma once\r\n#inc\\\r\nlude \"b\"\r\nint a;") == clean);
    CHECK(joined("#pragma once\r#inc\\\rlude \"b\"\rint a;\r") == clean);
}

TEST_CASE("a file that can't be joined is refused with the cause") {
    CHECK_THAT(refusal({{"a", "\n#include <b>"}}, {{"c", ""}}),
               contains("<b>, included at line 2 of \"a\", was not found among \"a\", \"c\""));
    CHECK_THAT(refusal({{"a", "#include <b>\n#endif"}}, {{"b", "#if X"}}), contains("line 2 of \"a\" has no #if"));
    CHECK_THAT(refusal({{"a", "#pragma once\n#if X"}}), contains("line 2 of \"a\" has no #endif"));
    CHECK_THAT(refusal({{"a", "#include <b>\n*/"}}, {{"b", "/*/"}}), contains("\"b\" ends inside a comment"));
    CHECK_THAT(refusal({{"a", std::string_view{"\xFF\xFEk\0", 4}}}), contains("UTF-16"));
    CHECK_THAT(refusal({{"a", "#include <b>"}}, {{"b", "#include <a>"}}), contains("may lack an include guard"));
    CHECK_THAT(refusal({{"a", "1"}}, {{"./a", "2"}}), contains("two different texts have the name \"a\""));
}

TEST_CASE("load_source names a missing file and the folders searched") {
    const clef_test::TemporaryFolder folder;
    folder.write("k/a.cl", "#include \"b.h\"\n");
    const auto error = [&](const char* file) -> std::string {
        return clef_test::error_of([&] { return clef::load_source(folder.path / file, {folder.path / "x y"}); }).what();
    };
    const std::string root = folder.path.generic_string();
    CHECK_THAT(error("k/a.cl"), contains("\"b.h\", included at line 1 of \"" + root + "/k/a.cl\", was not found in \"" +
                                         root + "/k\" or \"" + root + "/x y\""));
    CHECK_THAT(error("k/b.cl"), contains("b.cl\" was not found in \"" + root + "/k\""));
    CHECK_THAT(error("k"), contains("is a folder"));
    folder.write("x y/b.h", "");
    std::filesystem::resize_file(folder.path / "x y/b.h", (64 << 20) + 1);
    CHECK_THAT(error("k/a.cl"), contains("b.h\" is not a readable file of at most 64 MiB"));
}

TEST_CASE("headers that all include each other are copied once each") {
    constexpr int size = 30;
    const auto all = [](bool tests_guard) {
        std::string text = "int body;\n";
        for (int i = 0; i < size; ++i) {
            text += tests_guard ? "#ifndef H" + std::to_string(i) + "\n" + include(i) + "#endif\n" : include(i);
        }
        return text;
    };
    const auto bodies = [](auto write) { return count(join_headers(size, write), "int body;"); };
    CHECK(bodies([&](int i) { return guarded(i, all(false)); }) == size);
    CHECK(bodies([&](int i) { return guarded(i, all(true)); }) == size);
    CHECK(bodies([&](int) { return "#pragma once\n" + all(false); }) == size);
    CHECK(bodies([&](int i) { return guarded(i, "#if __OPENCL_VERSION__ > 100\n" + all(false) + "#endif\n"); }) ==
          size);
    // Either branch may be the first to include them, so each has its copy, and so has the text after them.
    const std::string branches = "#if A\n" + include(0) + "#elif B\n" + include(1) + "#endif\n" + all(false);
    CHECK(count(join_headers(size + 1, [&](int i) { return i == size ? branches : guarded(i, all(false)); }),
                "int body;") == 3 * size + 1);
}

TEST_CASE("a comment in front of a guard is copied once") {
    const std::string licence = "/* licence" + std::string(100, '\n') + "*/\n";
    const std::string text = join_headers(3, [&](int i) { return licence + guarded(i, include(0) + include(1)); });
    CHECK(count(text, "licence") == 3);
    CHECK_THAT(text, contains("#line 102 \"0\"\n#ifndef H0\n"));
}

TEST_CASE("a __has_include that can't be answered is refused") {
    CHECK_THAT(refusal({{"a", "#define NAME <b>\n#if __has_include(NAME)\n#endif"}}),
               contains("line 2 of \"a\" can't be answered: write __has_include with the header's name"));
    CHECK_THAT(
        refusal({{"k/a", "#include <b>\n#if HAS\n#endif"}}, {{"b", "#define HAS __has_include(\"c\")"}, {"k/c", ""}}),
        contains("a macro asks for \"c\""));
    CHECK_THAT(clef::join_source({{"a", "#define HAS(x) __has_include(#x)"}}), contains("CLEF_CANNOT_ANSWER"));
}

TEST_CASE("depth and size have limits") {
    const auto chain = [](int i) { return i == 0 ? "int last;" : include(i - 1); };
    CHECK_THAT(join_headers(201, chain), contains("int last;"));
    CHECK_THROWS_WITH(join_headers(202, chain), contains("nested more than 200 deep"));
    CHECK_THROWS_WITH(
        join_headers(40, [](int i) { return i == 0 ? std::string(1 << 16, 'x') : include(i - 1) + include(i - 1); }),
        contains("more than 64 MiB"));
}

} // namespace source_test
