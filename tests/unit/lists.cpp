#include "support/test.hpp"

#include <clef/clef.hpp>

#include <array>
#include <vector>

namespace lists_test {

template <class T>
std::vector<T> items(clef::List<T> list) {
    return {list.begin(), list.end()};
}

using Sizes = std::vector<std::size_t>;

TEST_CASE("a List takes braces, arrays, ranges and single items") {
    const int array[] = {1, 2};
    const std::vector expected{1, 2};
    CHECK(items<int>({1, 2}) == expected);
    CHECK(items<int>(array) == expected);
    CHECK(items<int>(std::array{1, 2}) == expected);
    CHECK(items<int>(5) == std::vector{5});
    CHECK(clef::List<int>(expected).data() == expected.data());
    CHECK(clef::List<int>(expected).count() == 2);
}

TEST_CASE("an empty List is null even if its range has storage") {
    std::vector<int> reserved;
    reserved.reserve(4);
    const clef::List<int> list(reserved);
    CHECK(list.empty());
    CHECK(list.data() == nullptr);
}

TEST_CASE("an empty property list is null") {
    const clef::QueueProperties none;
    CHECK(none.empty());
    CHECK(none.data() == nullptr);
    CHECK(none.find(clef::QueuePropertiesKey::size) == nullptr);
}

TEST_CASE("a property list is terminated and holds a key once") {
    const auto list = clef::QueueProperties{}.size(1).priority_khr(clef::QueuePriorityKhr::high).size(64);
    REQUIRE(items(list.words()) == std::vector<cl_ulong>{0x1096, 1, 0x1094, 64});
    CHECK(list.data()[4] == 0);
    CHECK(*list.find(clef::QueuePropertiesKey::size) == 64);
}

TEST_CASE("a property of value zero does not end the list") {
    const auto list = clef::ContextProperties{}.interop_user_sync(false).set(0x7777, 5);
    CHECK(items(list.words()) == std::vector<std::intptr_t>{0x1085, 0, 0x7777, 5});
}

TEST_CASE("a nested list has its own terminator") {
    using Words = std::vector<std::intptr_t>;
    CHECK(items(clef::DevicePartitionProperty{}.by_counts({3, 1}).words()) == Words{0x1087, 3, 1, 0});
    CHECK(items(clef::DevicePartitionProperty{}.by_names_intel({0, 2}).words()) == Words{0x4052, 0, 2, -1});
}

TEST_CASE("a copy of a property list is independent") {
    const auto original = clef::QueueProperties{}.size(1);
    auto copy = original;
    CHECK(copy == original);
    copy.size(2);
    CHECK(copy != original);
    CHECK(*original.find(clef::QueuePropertiesKey::size) == 1);
}

TEST_CASE("an NDRange rounds up to whole work-groups") {
    constexpr clef::NDRange range = clef::NDRange{17, 32, 0}.local(16, 16, 4).rounded_up();
    CHECK(std::vector(range.global_sizes().begin(), range.global_sizes().end()) == std::vector<std::size_t>{32, 32, 0});
    CHECK_THROWS_WITH(clef::NDRange{17}.rounded_up(), clef_test::contains("call local() first"));
    CHECK_THROWS_WITH(clef::NDRange{SIZE_MAX}.local(16).rounded_up(), clef_test::contains("overflows"));
}

TEST_CASE("an NDRange lists only the sizes it was given") {
    const clef::NDRange plain{8, 4, 2};
    CHECK(plain.dimensions() == 3);
    CHECK(plain.local_sizes().data() == nullptr);
    CHECK(plain.offsets().data() == nullptr);

    const clef::NDRange full = plain.local(4, 2, 1).offset(0, 1, 2);
    CHECK(items(full.global_sizes()) == Sizes{8, 4, 2});
    CHECK(items(full.local_sizes()) == Sizes{4, 2, 1});
    CHECK(items(full.offsets()) == Sizes{0, 1, 2});
}

TEST_CASE("an NDRange is empty if any dimension is") {
    CHECK(clef::NDRange(4, 0).empty());
    CHECK_FALSE(clef::NDRange(1).empty());
}

TEST_CASE("an NDRange refuses negative sizes and mixed dimensions") {
    CHECK_THROWS_WITH(clef::NDRange(-1), clef_test::contains("-1 is negative"));
    CHECK_THROWS_WITH(clef::NDRange(8, 8).local(4), clef_test::contains("CL_INVALID_WORK_DIMENSION"));
    CHECK_THROWS_WITH(clef::NDRange(8).offset(1, 1), clef_test::contains("CL_INVALID_WORK_DIMENSION"));
}

} // namespace lists_test
