// Runs one file of kernels for float and for double, from one function template. clef_add_kernels writes series.hpp
// from generic_kernels/series.cl, with TEMPLATE REAL=float,double.
#include "series.hpp"

#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

namespace {

template <class Real>
bool sums_are_right(const clef::Context& context, const clef::Queue& queue) {
    using Series = series::Series<Real>;
    const series::Kernels<Real> kernels{context};
    const clef::Buffer<Series> all{context, std::vector<Series>{{.ratio = 1, .sum = 0}, {.ratio = -1, .sum = 0}}};
    queue.launch(kernels.sum_powers, all.size(), all);
    const std::vector<Series> sums = queue.read(all);
    const bool is_right = sums[0].sum == series::TERMS && sums[1].sum == 0;

    // An #if leaves this kernel out on a device without doubles, or by a build option.
    if (!kernels.total) {
        return is_right;
    }
    const clef::Buffer<double> total{context, 1};
    queue.launch(kernels.total, 1, all, all.size(), total);
    return is_right && queue.read_one(total) == series::TERMS && !series::Kernels<Real>{context, "-DNO_TOTAL"}.total;
}

} // namespace

int main() try {
    const clef::Device device = clef::default_device();
    const clef::Context context{device};
    const clef::Queue queue{context, device};

    const bool has_double = device.has_extension("cl_khr_fp64");
    const bool correct =
        sums_are_right<float>(context, queue) && (!has_double || sums_are_right<double>(context, queue));
    std::cout << "Series of " << series::TERMS << " terms in float" << (has_double ? " and double" : "") << " on "
              << device.name() << ": " << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
