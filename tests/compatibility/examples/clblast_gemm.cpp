// Multiplies two matrices with CLBlast, on Clef's queue and buffers. Any library that takes C handles works this way.
#include <clef/clef.hpp>

#include <clblast.h>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

// C (m by n) = A (m by k) times B (k by n), each stored row after row.
constexpr std::size_t m = 24;
constexpr std::size_t n = 16;
constexpr std::size_t k = 20;

using Matrix = std::vector<float>;

Matrix multiply_on(const clef::Device& device, const Matrix& host_a, const Matrix& host_b) {
    clef::Context context{device};
    clef::Queue queue{context, device};
    clef::Buffer<float> a{context, host_a};
    clef::Buffer<float> b{context, host_b};
    clef::Buffer<float> c{context, m * n};
    queue.fill(c, 0.0f);

    // raw() lends a handle, which Clef still owns.
    cl_command_queue raw_queue = queue.raw();
    cl_event raw_event = nullptr;
    const clblast::StatusCode status = clblast::Gemm(
        clblast::Layout::kRowMajor, clblast::Transpose::kNo, clblast::Transpose::kNo, m, n, k,
        /*alpha=*/1.0f, a.raw(), 0, k, b.raw(), 0, n, /*beta=*/0.0f, c.raw(), 0, n, &raw_queue, &raw_event);
    if (status != clblast::StatusCode::kSuccess) {
        throw std::runtime_error{"clblast::Gemm failed with status " + std::to_string(static_cast<int>(status))};
    }

    // adopt() takes over a handle that the library made, and releases it in the end.
    const clef::Event done = clef::Event::adopt(raw_event);
    done.wait();
    return queue.read(c);
}

Matrix multiply_on_host(const Matrix& a, const Matrix& b) {
    Matrix c(m * n);
    for (std::size_t row = 0; row < m; ++row) {
        for (std::size_t column = 0; column < n; ++column) {
            for (std::size_t i = 0; i < k; ++i) {
                c[row * n + column] += a[row * k + i] * b[i * n + column];
            }
        }
    }
    return c;
}

// Small whole numbers are exact in a float, so the results can be compared with ==.
Matrix small_numbers(std::size_t count) {
    Matrix numbers(count);
    for (std::size_t i = 0; i < count; ++i) {
        numbers[i] = static_cast<float>(i % 13);
    }
    return numbers;
}

} // namespace

int main() try {
    const Matrix a = small_numbers(m * k);
    const Matrix b = small_numbers(k * n);

    const clef::Device device = clef::default_device();
    const bool correct = multiply_on(device, a, b) == multiply_on_host(a, b);
    std::cout << m << " by " << n << " product on " << device.name() << ": " << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
