#include "support/test.hpp"

#include <clef/clef.hpp>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

namespace result_test {

using clef::Result;
using clef_test::contains;

clef::Error failure() { return {clef::ErrorCode::invalid_value, "no luck"}; }

static_assert(!std::is_copy_constructible_v<Result<std::unique_ptr<int>>>);

TEST_CASE("a Result gives its value, and has no error to give") {
    const Result<std::string> result{"text"};
    REQUIRE(result.has_value());
    CHECK(*result == "text");
    CHECK(result->size() == 4);
    CHECK(result.value_or("other") == "text");
    CHECK_THROWS_WITH(result.error(), contains("holds no error"));
}

TEST_CASE("a failed Result throws its error on each way to the value") {
    const Result<std::string> result{failure()};
    CHECK_FALSE(result);
    CHECK(result.error().code() == clef::ErrorCode::invalid_value);
    CHECK(result.value_or("other") == "other");
    CHECK_THROWS_WITH(result.value(), "no luck");
    CHECK_THROWS_WITH(*result, "no luck");
    CHECK_THROWS_WITH(result->size(), "no luck");
}

TEST_CASE("copies and assignments destroy each value once") {
    const auto counted = std::make_shared<int>();
    {
        Result<std::shared_ptr<int>> first{counted};
        auto second = first;
        CHECK(counted.use_count() == 3);
        first = failure();
        CHECK(counted.use_count() == 2);
        const auto failed = first;
        first = std::move(second);
        CHECK(*first == counted);
        CHECK(counted.use_count() == 2);
        CHECK_THROWS_WITH(failed.value(), "no luck");
    }
    CHECK(counted.use_count() == 1);
}

TEST_CASE("a move-only value can be moved out") {
    Result<std::unique_ptr<int>> first{std::make_unique<int>(7)};
    auto second = std::move(first);
    const auto taken = std::move(second).value();
    CHECK(*taken == 7);
}

TEST_CASE("a Result without a value is success or an error") {
    Result<void> result;
    CHECK(result.has_value());
    result = Result<void>{failure()};
    CHECK_THROWS_WITH(result.value(), "no luck");
}

TEST_CASE("a Result throws the error's own type") {
    const Result<int, clef::BuildError> result{clef::BuildError{failure(), {}}};
    CHECK_THROWS_AS(result.value(), clef::BuildError);
}

TEST_CASE("a BuildError is copied without throwing, and each copy keeps the logs") {
    STATIC_REQUIRE(std::is_nothrow_copy_constructible_v<clef::BuildError>);
    clef::BuildError assigned{failure(), {{"first", "replaced"}}};
    {
        const clef::BuildError original{failure(), {{"GPU", "error"}}};
        assigned = original;
    }
    REQUIRE(assigned.logs().size() == 1);
    CHECK(assigned.logs()[0].text == "error");
}

} // namespace result_test
