// Templates, constants, shared structs and optional kernels, from sources/generic.cl and sources/twin.cl.
#pragma once

#include "check.hpp"
#include "own.hpp"
#include "taken.hpp"
#include "twin.hpp"

static_assert(own::TILE == 8 && own::gravity == 9.81f && own::defaults::TWO_STEPS == 2);
static_assert(own::third<float> == 1.0f / 3 && own::third<double> == 1.0 / 3 && own::POINT_SIZE<double> == 16);
static_assert(own::width<float> == 4 && own::width<double> == 8 && std::is_enum_v<own::Width<double>>);
static_assert(std::is_same_v<own::real<double>, double> && std::is_class_v<own::Span> && own::down == -1);
static_assert(std::is_same_v<taken::Point<float>, common::Point<float>> && std::is_same_v<taken::Way, common::Way>);
static_assert(taken::down == common::down && taken::width<double> == common::width<double>);

template <class T>
T first_x(const clef::Queue& queue, const clef::Buffer<own::Point<T>>& points) {
    return queue.read_one(points).x;
}

template <class T>
void check_template(const clef::Context& context, const clef::Queue& queue) {
    const clef::Buffer<own::Point<T>> points{context, std::vector{own::Point<T>{1, 0}}};
    const clef::Buffer<T> by{context, std::vector{own::third<T>}, clef::MemFlags::read_only};
    const own::Kernels<T> kernels{context, "-Werror"};
    queue.launch(kernels.shift, 4, points, by, own::Span{0, 1}, own::up);
    CHECK(first_x(queue, points) == 1 + own::third<T>);

    queue.write(points, std::vector{own::Point<T>{0, 0}});
    queue.launch(taken::Kernels<T>{context, "-DSTEP=2"}.shift, 4, points, by, own::Span{0, 1}, own::down);
    CHECK(first_x(queue, points) == -2 * own::third<T>);

    const clef::Buffer<own::Point<T>> fixed{context, 1, clef::MemFlags::read_only};
    const auto clone = kernels.shift.clone();
    // A driver may give a new buffer the C handle of the one before.
    for (const clef::MemFlags flags : {clef::MemFlags::read_write, clef::MemFlags::read_only}) {
        const clef::Buffer<own::Point<T>> brief{context, 1, flags};
        const auto launch = [&] { queue.launch(clone, 1, brief, by, own::Span{0, 1}, own::up); };
        CHECK(fails_with("read_only", launch) == (flags == clef::MemFlags::read_only));
        queue.finish();
    }
    CHECK(fails_with("read_only", [&] { queue.launch(clone, 1, fixed, by, own::Span{0, 1}, own::up); }));
}

inline void check_optional_kernels(const clef::Context& context, const clef::Queue& queue) {
    using Kernels = own::Kernels<float>;
    const clef::Buffer<own::Span> span{context, 1};
    const Kernels usual{context};
    queue.launch(usual.either, 1, span);
    CHECK(queue.read_one(span).first == 32);
    queue.launch(Kernels{context, "-DOTHER=1"}.either, 1, span);
    CHECK(queue.read_one(span).first == 34);
    CHECK(fails_with("own<float> was generated for", [&] { Kernels{context, "-DOTHER=2"}; }));
    CHECK(fails_with("own<float> was generated for", [&] { Kernels{context, "-DOTHER=3"}; }));
    CHECK(fails_with("REAL is the template argument", [&] { Kernels{context, "-DREAL=int"}; }));

    const Kernels without = Kernels{context, "-DOTHER=4"}.clone();
    CHECK(!without.either && !without.either.clone() && without.last_line);
    CHECK(fails_with("kernel 'either'", [&] { queue.launch(without.either, 1, span); }));
    const clef::Buffer<int> line{context, 1};
    queue.launch(without.last_line, 1, line);
    CHECK(queue.read_one(line) == 42);

    const clef::Buffer<own::Totals> totals{context, 1};
    CHECK(bool{usual.total} == queue.device().has_extension("cl_khr_fp64"));
    if (usual.total) {
        queue.launch(usual.total, 1, totals);
        CHECK(queue.read_one(totals).sum == double{own::third<float>});
    } else {
        CHECK(fails_with("kernel 'total'", [&] { queue.launch(usual.total, usual.total.rounded_up(1), totals); }));
    }
}

inline void check_generic_kernels(const clef::Context& context, const clef::Queue& queue) {
    check_template<float>(context, queue);
    if (queue.device().has_extension("cl_khr_fp64")) {
        check_template<double>(context, queue);
        std::puts("doubles");
    }
    check_optional_kernels(context, queue);

    CHECK(!twin::Kernels{context, "-DNO_KERNELS"}.negate);
    const twin::Kernels kernels{context, "-DGROUP=2"};
    const clef::Buffer<own::Point<float>> points{context, std::vector(2, own::Point<float>{3, 0})};
    queue.launch(kernels.negate, kernels.negate.rounded_up(1), points, own::down);
    CHECK(first_x(queue, points) == -3);
}
