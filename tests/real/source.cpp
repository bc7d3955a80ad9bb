#include "feature_fixture.hpp"
#include "support/error_of.hpp"
#include "support/temporary_folder.hpp"

#include <clef/program_cache.hpp>
#include <clef/source.hpp>

namespace source_test {

using clef_test::contains;

/// Two kernel files that share headers, in folders whose names drivers can't take with -I.
struct Project : clef_test::FeatureFixture {
    clef_test::TemporaryFolder folder;

    Project() {
        folder.write("my kernels/first.cl", "\xEF\xBB\xBF#ifdef EARLY\r\n"
                                            "#include <base.h>\r\n"
                                            "#elif defined MISSING\r\n"
                                            "#include \"absent.h\"\r\n"
                                            "#endif\r\n"
                                            "#ifdef BROKEN\r\n"
                                            "constant int a = unknown_in_first;\r\n"
                                            "#endif");
        folder.write("my kernels/second.cl", "#include \"../it's (shared)/base.h\"\n"
                                             "#include <base.h>\n"
                                             "kernel void put(global int* out) { *out = base() + __LINE__; }\n"
                                             "#ifdef BROKEN\n"
                                             "constant int b = unknown_in_second;\n"
                                             "#endif\n");
        write_header("100");
    }

    void write_header(const std::string& base) const {
        folder.write("it's (shared)/base.h", "#pragma once\n"
                                             "#ifdef BROKEN\n"
                                             "constant int c = unknown_in_header;\n"
                                             "#endif\n"
                                             "int base(void) { return " +
                                                 base + "; }\n");
    }

    [[nodiscard]] std::string source() const {
        return clef::load_source({folder.path / "my kernels/first.cl", folder.path / "my kernels/second.cl"},
                                 {folder.path / "it's (shared)"});
    }

    int result_of(const clef::Program& program) {
        const clef::Buffer<int> out{context, 1};
        clef::Kernel put = program.kernel("put");
        queue.launch(put, 1, out);
        return queue.read(out)[0];
    }

    [[nodiscard]] std::string log_of(const char* options) const {
        const clef_test::ExpectDriverErrors expected;
        return clef_test::error_of<clef::BuildError>([&] { return clef::Program::build(context, source(), options); })
            .what();
    }
};

TEST_CASE_METHOD(Project, "kernels from files build and are cached, until a header changes") {
    const clef::ProgramCache cache{{.folder = folder.path / "cache"}};
    CHECK(result_of(cache.build(context, source())) == 103);
    CHECK(result_of(cache.build(context, source())) == 103);
    CHECK(cache.statistics().hits == 1);
    write_header("200");
    CHECK(result_of(cache.build(context, source(), "-DEARLY")) == 203);
}

TEST_CASE_METHOD(Project, "a build's log names the user's files and lines") {
    const std::string log = log_of("-DBROKEN");
    CHECK_THAT(log, contains("my kernels/first.cl:7:"));
    CHECK_THAT(log, contains("it's (shared)/base.h:3:"));
    CHECK_THAT(log, contains("my kernels/second.cl:5:"));
}

TEST_CASE_METHOD(Project, "a missing header fails the build that reaches it") {
    const std::string log = log_of("-DMISSING");
    CHECK_THAT(log, contains("'absent.h', included at line 4"));
    CHECK_THAT(log, contains("my kernels/first.cl"));
    CHECK_THAT(log, contains("it's (shared)'"));
}

} // namespace source_test
