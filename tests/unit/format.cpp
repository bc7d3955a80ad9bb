// Spares the suite a library to link.
#define FMT_HEADER_ONLY

#include "support/test.hpp"

#include <clef/format.hpp>

#include <iomanip>
#include <limits>
#include <sstream>

#if __has_include(<fmt/std.h>)
// Their catch-all formatters must not compete with Clef's.
#include <fmt/ranges.h>
#include <fmt/std.h>
#endif

namespace format_test {

void check_padded(const std::string& printed, const std::string& text) {
    CHECK(printed == std::string(200 - text.size(), '.') + text);
}

/// Each way of printing gives the text, and pads it as one field.
template <class T>
void check_prints(const T& value, const std::string& text) {
    std::ostringstream stream;
    stream << std::hex << std::setfill('.') << std::setw(200) << value;
    check_padded(stream.str(), text);
#ifdef FMT_VERSION
    check_padded(fmt::format("{:.>200}", value), text);
#endif
#ifdef __cpp_lib_format
    check_padded(std::format("{:.>200}", value), text);
#endif
}

TEST_CASE("enums and flags print by their C names, and keep what has none") {
    check_prints(clef::ErrorCode::invalid_value, "CL_INVALID_VALUE");
    check_prints(clef::ErrorCode{-9999}, "-9999");
    check_prints(clef::MemFlags::read_only | clef::MemFlags::use_host_ptr, "CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR");
    check_prints(clef::MemFlags::read_only | clef::MemFlags{1ULL << 60}, "CL_MEM_READ_ONLY | 0x1000000000000000");
}

TEST_CASE("structs print field by field") {
    const clef::NameVersion extension{{1, 2, 13}, {"cl_khr_icd"}};
    check_prints(extension, "{version: 1.2.13, name: cl_khr_icd}");
    check_prints(extension.version, "1.2.13");
    check_prints(extension.name, "cl_khr_icd");
    check_prints(clef::FixedString<2>{{'a', 'b'}}, "ab");
    check_prints(clef::Boolean{true}, "true");
    check_prints(clef::MemIonHostPtr{{1, 2}, -3, nullptr},
                 "{ext_host_ptr: {allocation_type: 1, host_cache_policy: 2}, ion_filedesc: -3, ion_hostptr: 0x0}");
}

TEST_CASE("property lists print each value as its key's type") {
    check_prints(clef::SamplerProperties{}, "{}");
    check_prints(clef::SamplerProperties{}.normalized_coords(true).lod_min(0.1F).filter_mode(clef::FilterMode::linear),
                 "{CL_SAMPLER_NORMALIZED_COORDS: true, CL_SAMPLER_LOD_MIN: 0.1, CL_SAMPLER_FILTER_MODE: "
                 "CL_FILTER_LINEAR}");
    check_prints(clef::DevicePartitionProperty{}.by_counts({3U, 1U}).set(0x7777, 5),
                 "{CL_DEVICE_PARTITION_BY_COUNTS: [3, 1], 0x7777: 5}");
}

TEST_CASE("ranges and boxes print their sizes") {
    check_prints(clef::NDRange{1024}, "1024");
    check_prints(clef::NDRange{640, 480}.local(16, 8).offset(0, 32), "640x480 local 16x8 offset (0, 32)");
    check_prints(clef::Extent{640, 480}, "640x480x1");
    check_prints(clef::Origin{1, 2}, "(1, 2, 0)");
}

TEST_CASE("errors print their message") {
    const clef::Error error{clef::ErrorCode::invalid_value, "it {failed}"};
    check_prints(error, "it {failed}");
    check_prints(clef::BuildError{error, {}}, "it {failed}");
    check_prints(clef::reflect::Answer{error}, "it {failed}");
}

TEST_CASE("a value gives its number only to a type that holds it") {
    const clef::reflect::Value record = clef::detail::to_value(clef::MemIonHostPtr{{UINT32_MAX, 1}, -1, nullptr});
    const clef::reflect::Value& largest = *record.field("ext_host_ptr")->field("allocation_type");
    const clef::reflect::Value& negative = *record.field("ion_filedesc");
    CHECK(largest.as<cl_uint>() == UINT32_MAX);
    CHECK(largest.as<double>() == double{UINT32_MAX});
    CHECK(negative.as<cl_char>() == -1);
    CHECK_FALSE(largest.as<cl_int>());
    CHECK_FALSE(largest.as<bool>());
    CHECK_FALSE(negative.as<cl_ulong>());
    CHECK_FALSE(record.as<int>());
    CHECK_FALSE(record.field("allocation_type"));
    check_prints(negative, "-1");
}

TEST_CASE("a real has the fewest digits that read back") {
    using Limits = std::numeric_limits<float>;
    const auto text = [](auto real) { return clef::detail::to_value(real).text(); };
    CHECK(text(0.1F) == "0.1");
    CHECK(text(-1000.0F) == "-1000");
    CHECK(text(1.0F / 3) == "0.33333334");
    CHECK(text(1e20F) == "1e+20");
    CHECK(text((Limits::max)()) == "3.4028235e+38");
    CHECK(text(-Limits::infinity()) == "-inf");
    CHECK(text(Limits::quiet_NaN()) == "nan");
    CHECK(text(0.1 + 0.2) == "0.30000000000000004");
}

TEST_CASE("{fmt} is supported where it is installed") {
#if __has_include(<fmt/std.h>)
    CHECK(fmt::format("{}", std::vector{clef::Version{1, 2}, clef::Version{3, 0}}) == "[1.2.0, 3.0.0]");
#else
    clef_test::skip_missing("{fmt} 9 or later");
#endif
}

} // namespace format_test
