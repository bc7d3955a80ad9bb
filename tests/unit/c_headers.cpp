#include "proofs/header_checks.hpp"
#include "support/test.hpp"

#include <iostream>

namespace c_headers_test {

// The comparisons are static assertions. The floors sit just under what the headers of February 2023 give.
TEST_CASE("values, widths, layouts and function types were compared with the Khronos C headers") {
    const header_checks::Counts counts = header_checks::counts();
    std::cout << "compared with the C headers: " << counts.values << " values, " << counts.widths << " widths, "
              << counts.structs << " structs, " << counts.members << " members, " << counts.functions
              << " functions; excused as older definitions: " << counts.excused << '\n';
    CHECK(counts.values >= 1000);
    CHECK(counts.widths >= 90);
    CHECK(counts.structs >= 14);
    CHECK(counts.members >= 45);
    CHECK(counts.functions >= 190);
}

} // namespace c_headers_test
