// Swirls a chessboard, with a sampler to blend neighbouring pixels, and saves the picture as a PPM file.
// Usage: image_filter [OUTPUT.ppm]
#include <clef/clef.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int exit_skipped = 77;
constexpr int width = 240;
constexpr int height = 160;
constexpr float twist = 2.5f; // radians, at the centre

using Pixel = std::array<unsigned char, 4>; // red, green, blue, alpha
using Picture = std::vector<Pixel>;

constexpr const char* source = R"(
    kernel void swirl(read_only image2d_t in, sampler_t sampler, float twist, write_only image2d_t out) {
        int2 pixel = (int2)(get_global_id(0), get_global_id(1));
        float2 centre = convert_float2(get_image_dim(in)) / 2;
        float2 p = convert_float2(pixel) + 0.5f - centre;
        float angle = twist * max(0.0f, 1 - length(p) / centre.y);
        float2 turned = cos(angle) * p + sin(angle) * (float2)(-p.y, p.x);
        write_imagef(out, pixel, read_imagef(in, sampler, centre + turned));
    })";

Picture swirl(const clef::Device& device, const Picture& picture) {
    clef::Context context{device};
    clef::Queue queue{context, device};
    clef::Kernel kernel = clef::Program::build(context, source).kernel("swirl");

    // The kernel sees each unorm_int8 channel as a float from 0 to 1.
    const clef::ImageFormat rgba{clef::ChannelOrder::rgba, clef::ChannelType::unorm_int8};
    clef::Image in{context, rgba, clef::image_2d(width, height), picture, clef::MemFlags::read_only};
    clef::Image out{context, rgba, clef::image_2d(width, height), clef::MemFlags::write_only};
    clef::Sampler sampler{context, /*normalized_coords=*/false, clef::AddressingMode::clamp_to_edge,
                          clef::FilterMode::linear};

    queue.launch(kernel, clef::NDRange{width, height}, in, sampler, twist, out);
    return queue.read<Pixel>(out);
}

Pixel chessboard(int x, int y) {
    const int square = std::clamp(x, 0, width - 1) / 20 + std::clamp(y, 0, height - 1) / 20;
    return square % 2 == 0 ? Pixel{250, 190, 60, 255} : Pixel{20, 60, 130, 255};
}

// What the kernel and its sampler do for one pixel.
bool matches_host(const Pixel& pixel, int x, int y) {
    const double px = x + 0.5 - width / 2.0;
    const double py = y + 0.5 - height / 2.0;
    const double angle = twist * std::max(0.0, 1 - std::hypot(px, py) / (height / 2.0));
    const double u = width / 2.0 + std::cos(angle) * px - std::sin(angle) * py - 0.5;
    const double v = height / 2.0 + std::cos(angle) * py + std::sin(angle) * px - 0.5;
    const int left = static_cast<int>(std::floor(u));
    const int top = static_cast<int>(std::floor(v));
    for (std::size_t c = 0; c < pixel.size(); ++c) {
        const auto row = [&](int at) {
            return std::lerp(chessboard(left, at)[c], chessboard(left + 1, at)[c], u - left);
        };
        // A GPU may blend with as few as eight bits.
        if (std::abs(pixel[c] - std::lerp(row(top), row(top + 1), v - top)) > 2) {
            return false;
        }
    }
    return true;
}

void save(const Picture& picture, const std::string& path) {
    std::ofstream file{path, std::ios::binary};
    file << "P6\n" << width << ' ' << height << "\n255\n";
    for (const Pixel& pixel : picture) {
        file.write(reinterpret_cast<const char*>(pixel.data()), 3); // without alpha
    }
    if (!file.flush()) {
        throw std::runtime_error{"can't write " + path};
    }
}

} // namespace

int main(int argc, char** argv) try {
    const std::string path = argc > 1 ? argv[1] : "swirl.ppm";
    const clef::Device device = clef::default_device();
    if (!device.image_support()) {
        std::cout << "skipped: " << device.name() << " has no images\n";
        return exit_skipped;
    }

    Picture board;
    for (int i = 0; i < width * height; ++i) {
        board.push_back(chessboard(i % width, i / width));
    }
    const Picture swirled = swirl(device, board);
    save(swirled, path);

    bool correct = true;
    for (int i = 0; const Pixel& pixel : swirled) {
        correct = correct && matches_host(pixel, i % width, i / width);
        ++i;
    }
    std::cout << path << " from " << device.name() << ": " << (correct ? "correct" : "WRONG") << '\n';
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
