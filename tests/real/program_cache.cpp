#include "support/device_fixture.hpp"
#include "support/error_of.hpp"
#include "support/temporary_folder.hpp"

#include <clef/program_cache.hpp>

#include <cstdlib>
#include <future>
#include <string>
#include <vector>

namespace program_cache_test {

namespace fs = std::filesystem;

using clef_test::contains;
using clef_test::error_of;

constexpr const char* put_source = "kernel void put(global int* out, int add) { *out = VALUE + add; }\n";

struct CacheFixture : clef_test::DeviceFixture {
    clef_test::TemporaryFolder folder;
    clef::ProgramCache cache{{.folder = folder.path}};

    [[nodiscard]] int value_of(const clef::Program& program) const {
        const clef::Buffer<int> out{context, 1};
        queue.launch(program.kernel("put"), 1, out, 0);
        return queue.read(out)[0];
    }
};

TEST_CASE_METHOD(CacheFixture, "a cached program gives the same result, and its arguments are still checked") {
    const std::string source = std::string{put_source} + R"(
        typedef struct { int x; } Point;
        kernel void put_more(local float* scratch, Point point, global const float4* in) {})";
    CHECK(value_of(cache.build(context, source, "-DVALUE=7")) == 7);
    const clef::Program program = cache.build(context, source, "-DVALUE=7");
    CHECK(cache.statistics().misses == 1);
    CHECK(cache.statistics().hits == 1);
    CHECK(value_of(program) == 7);

    const clef::Buffer<int> ints{context, 4};
    const clef::Kernel put = program.kernel("put");
    CHECK_THAT(error_of([&] { queue.launch(put, 1, ints, 1.0F); }).what(),
               contains("(int add) of kernel 'put' can't take float"));
    CHECK_THAT(error_of([&] { queue.launch(put.clone(), 1, 1, 1); }).what(), contains("int* out"));
    CHECK_THAT(error_of([&] { return program.kernel<clef::Local<float>, int, clef::Buffer<int>>("put_more"); }).what(),
               contains("float4* in"));
}

TEST_CASE_METHOD(CacheFixture, "a cached kernel is checked after its program is gone") {
    static_cast<void>(cache.build(context, put_source, "-DVALUE=7"));
    const clef::Kernel put = cache.build(context, put_source, "-DVALUE=7").kernel("put");
    const clef::Kernel clone = cache.build(context, put_source, "-DVALUE=7").kernel("put").clone();
    CHECK(cache.statistics().hits == 2);
    CHECK_THAT(error_of([&] { queue.launch(put, 1, nullptr, 1.0F); }).what(), contains("(int add)"));
    CHECK_THAT(error_of([&] { queue.launch(clone, 1, nullptr, 1.0F); }).what(), contains("(int add)"));
}

TEST_CASE_METHOD(CacheFixture, "a changed header is never served stale") {
    const clef_test::TemporaryFolder headers;
    const std::string options = "-I " + headers.path.generic_string();
    const std::string source = std::string{"#include \"sub/outer.h\"\n"} + put_source;
    headers.write("sub/outer.h", "#include \"inner.h\"\n");
    for (const int value : {1, 2, 1}) {
        headers.write("sub/inner.h", "#define VALUE " + std::to_string(value) + "\n");
        CHECK(value_of(cache.build(context, source, options)) == value);
    }
    CHECK(cache.statistics().hits == 1);

    const std::string by_macro = "#define NAME \"sub/inner.h\"\n#include NAME\n";
    CHECK(value_of(cache.build(context, by_macro + put_source, options)) == 1);
    CHECK(cache.statistics().bypassed == 1);
    CHECK(folder.files().size() == 2);
}

TEST_CASE_METHOD(CacheFixture, "a damaged entry is rebuilt and replaced") {
    static_cast<void>(cache.build(context, put_source, "-DVALUE=7"));
    const fs::path entry = folder.files().at(0);
    fs::resize_file(entry, fs::file_size(entry) / 2);
    CHECK(value_of(cache.build(context, put_source, "-DVALUE=7")) == 7);
    CHECK(cache.statistics().misses == 2);
    CHECK(value_of(cache.build(context, put_source, "-DVALUE=7")) == 7);
    CHECK(cache.statistics().hits == 1);
}

// The next case starts this one.
TEST_CASE_METHOD(CacheFixture, "cache-sharing-process", "[.]") {
    const clef::ProgramCache shared;
    REQUIRE(shared.folder() == clef_test::environment("CLEF_CACHE_DIR"));
    for (int round = 0; round < 3; ++round) {
        CHECK(value_of(shared.build(context, put_source, "-DVALUE=7")) == 7);
    }
    CHECK(shared.statistics().hits >= 2);
}

#ifdef __linux__
// Read before main, since the Khronos loader cuts the list short in the process's own environment.
const std::string listed_drivers = clef_test::environment("OCL_ICD_FILENAMES");

TEST_CASE_METHOD(CacheFixture, "processes share a cache") {
    const std::string command = (listed_drivers.empty() ? "" : "OCL_ICD_FILENAMES='" + listed_drivers + "' ") +
                                "CLEF_CACHE_DIR='" + folder.path.string() + "' '" +
                                fs::read_symlink("/proc/self/exe").string() + "' cache-sharing-process -r compact";
    const auto run = [&] { return std::system(command.c_str()); };
    std::future<int> statuses[] = {std::async(std::launch::async, run), std::async(std::launch::async, run)};
    for (std::future<int>& status : statuses) {
        CHECK(status.get() == 0);
    }
    CHECK(folder.files().size() == 1);
    CHECK(value_of(cache.build(context, put_source, "-DVALUE=7")) == 7);
    CHECK(cache.statistics().hits == 1);
}
#endif

} // namespace program_cache_test
