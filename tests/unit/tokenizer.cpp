#include "support/test.hpp"
#include "support/token_properties.hpp"

#include <random>

namespace tokenizer_test {

using clef::detail::Tokenizer;
using clef_test::spellings_of;
using Texts = std::vector<std::string>;

const std::string& pick(std::mt19937& random, const Texts& texts) { return texts[random() % texts.size()]; }

/// Whole tokens, and what may stand between two.
const Texts pieces{"a",    "_b9",   "R", "caf\xC3\xA9", "1",   "0x1p-3", "1.5e+3f", ".5", "\"\"", R"("/* \" //")",
                   "'\"'", "'\\''", "(", ")",           "<<=", "...",    "->",      "##", "#",    "/",
                   "*",    "%",     "<", "\n"};
const Texts blanks{" ", "\t", " /**/", " /* \" \n ' */", " /***/ ", " /*/ */"};

TEST_CASE("tokens come back as they were written, whatever stands between them and however the file was saved") {
    for (unsigned seed = 0; seed < 500; ++seed) {
        std::mt19937 random{seed};
        Texts expected(random() % 20);
        std::string plain;
        for (std::string& token : expected) {
            token = pick(random, pieces);
            plain += (token == "\n" && random() % 2 == 0 ? " // /* '" : pick(random, blanks)) + token;
        }
        const std::string line_end = pick(random, {"\n", "\r\n", "\r"});
        std::string saved = pick(random, {"", "\xEF\xBB\xBF"});
        for (const char letter : plain) {
            saved += random() % 8 == 0 ? pick(random, {"\\", "\\ \t"}) + line_end : "";
            saved += letter == '\n' ? line_end : std::string(1, letter);
        }
        CAPTURE(saved);
        REQUIRE(spellings_of(plain) == expected);
        REQUIRE(spellings_of(saved) == expected);
    }
}

TEST_CASE("the tokens of any bytes keep their properties") {
    const Texts parts{"\\", "\n", "\r", " ", "/", "*", "\"", "'", "a",    "e",
                      "1",  ".",  "+",  "%", ":", "<", "?",  "#", "\xFF", {'\0'}};
    for (unsigned seed = 0; seed < 3000; ++seed) {
        std::mt19937 random{seed};
        std::string text;
        for (auto count = random() % 24; count > 0; --count) {
            text += pick(random, parts);
        }
        CAPTURE(text);
        REQUIRE(clef_test::broken_property(text).empty());
    }
}

TEST_CASE("the longest token is taken, and a digraph is spelled as what it means") {
    CHECK(spellings_of("a+++b..c>>=1e+5-0xe+1") ==
          Texts{"a", "++", "+", "b", ".", ".", "c", ">>=", "1e+5", "-", "0xe+1"});
    CHECK(spellings_of("%:a%:%:<::><%%>%:%") == Texts{"#", "a", "##", "[", "]", "{", "}", "#", "%"});
    CHECK(spellings_of("it's\n\"a") == Texts{"it", "'s", "\n", "\"a"});
}

TEST_CASE("a header's name has no comments or escapes") {
    Tokenizer tokens{R"(/**/ <a//b> "c\" <d)"};
    CHECK(tokens.take_header_name().text == "<a//b>");
    CHECK(tokens.take_header_name().text == R"("c\")");
    CHECK(tokens.take_header_name().text.empty());
    CHECK(tokens.take("<"));
}

TEST_CASE("what compilers read in different ways is reported") {
    const auto is_ambiguous = [](std::string_view text) {
        Tokenizer tokens{text};
        while (tokens.skip_message().kind != clef::detail::Token::Kind::end) {
        }
        return tokens.met_ambiguity();
    };
    for (const char* const text : {"?\?=", "// ?\?/\na", "R\"(a)\"", "1'000", "it's /*", "a /*\n*/", "a\\\n\rb"}) {
        CAPTURE(text);
        CHECK(is_ambiguous(text));
    }
    CHECK(is_ambiguous({"// \0", 4}));
    CHECK_FALSE(is_ambiguous("a ? 'b' : \"?\" /* what?\?! */ // it's R\"\nit's\n"));
}

} // namespace tokenizer_test
