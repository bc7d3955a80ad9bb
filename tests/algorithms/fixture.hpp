// What the algorithms' tests share: a device for each path, seeded inputs, and slices with guards round them.
#pragma once

#include "support/test.hpp"

#include <clef/algorithms.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace algorithms_test {

/// A queue and its algorithms. Cases share one for each path, since builds are most of their time.
struct Target {
    explicit Target(const clef::AlgorithmOptions& options) : gpu(queue, options) {}

    clef::Device device = clef::default_device();
    clef::Context context{device};
    clef::Queue queue{context};
    clef::Algorithms gpu;
};

inline bool is_gpu() {
    return clef::default_device().type() == clef::DeviceType::gpu && clef_test::driver() == "system";
}

/// "automatic" is what a user gets. "portable" is forced into small groups on many compute units, so that small ranges
/// have many tiles and spans. A GPU also runs the portable path in its true shape, with 32 KiB, and that of a CPU.
inline const Target& target(std::string_view path = "automatic") {
    static auto& targets = *new std::map<std::string, Target>;
    const std::map<std::string_view, clef::AlgorithmOptions> options{
        {"automatic", {}},
        {"portable", {clef::AlgorithmPath::portable, 32, 8192, 16}},
        {"portable, whole", {clef::AlgorithmPath::portable}},
        {"portable, 32 KiB", {clef::AlgorithmPath::portable, 0, 32768}},
        {"cpu", {clef::AlgorithmPath::cpu}}};
    return targets.try_emplace(std::string{path}, options.at(path)).first->second;
}

inline std::vector<std::string> paths() {
    if (is_gpu()) {
        return {"automatic", "portable", "portable, whole", "portable, 32 KiB", "cpu"};
    }
    if (clef_test::driver() == "oclgrind") {
        return {"cpu", "portable"};
    }
    // rusticl gets the portable path by itself, and PoCL-Remote runs the kernels that PoCL does.
    if (clef_test::driver() == "rusticl" || clef_test::driver() == "remote") {
        return {clef_test::driver() == "rusticl" ? "portable" : "automatic"};
    }
    return {"automatic", "portable"};
}

/// For TEST_CASE_METHOD: the same random numbers in every run.
struct Seeded {
    std::mt19937_64 random{20'270'101};

    /// None, one, those round a tile and a power of two, and random ones, up to what the driver can run quickly.
    std::vector<std::size_t> sizes() {
        if (clef_test::driver() == "remote") {
            return {0, 257, 40'000 + random() % 500};
        }
        if (clef_test::driver() == "oclgrind") {
            return {0, 1, 33, 769, 8200 + random() % 500};
        }
        std::vector<std::size_t> all{0, 1, 2, 31, 257, 479, 480, 481, 768, 769, 4096, 8192, 8193, 32769};
        all.push_back(random() % 20'000);
        all.push_back(100'000 + random() % 50'000);
        if (is_gpu()) {
            all.insert(all.end(),
                       {3840, 3968, 3969, 6144, 6145, 11'008, 11'009, 1 << 20, 3'000'000 + random() % 1'000'000});
        }
        return all;
    }

    /// Integers of random bits, or below `limit`.
    template <class T>
    std::vector<T> numbers(std::size_t count, std::uint64_t limit = 0) {
        std::vector<T> values(count);
        for (T& value : values) {
            value = static_cast<T>(limit == 0 ? random() : random() % limit);
        }
        return values;
    }
};

template <class T>
bool same_bytes(const std::vector<T>& left, const std::vector<T>& right) {
    return left.size() == right.size() &&
           (left.empty() || std::memcmp(left.data(), right.data(), left.size() * sizeof(T)) == 0);
}

/// Elements at an odd offset in a buffer. read() fails the case if anything round them has changed.
template <class T>
class Guarded {
public:
    Guarded(const Target& on, const std::vector<T>& values) : queue_(on.queue), size_(values.size()) {
        std::vector<T> all = guard(size_ + offset + behind);
        std::copy(values.begin(), values.end(), all.begin() + offset);
        buffer_ = clef::Buffer<T>{on.context, all};
    }

    /// An output, whose elements start out like the guards.
    Guarded(const Target& on, std::size_t count) : Guarded(on, guard(count)) {}

    [[nodiscard]] clef::Slice<T> slice() const { return buffer_.slice(offset, size_); }

    [[nodiscard]] std::vector<T> read() const {
        const std::vector<T> all = queue_.read(buffer_);
        CHECK(same_bytes({all.begin(), all.begin() + offset}, guard(offset)));
        CHECK(same_bytes({all.end() - behind, all.end()}, guard(behind)));
        return {all.begin() + offset, all.end() - behind};
    }

    /// Whether it holds `leading`, and behind those what it started out with as an output.
    [[nodiscard]] bool holds(std::vector<T> leading) const {
        const std::vector<T> rest = guard(size_ - leading.size());
        leading.insert(leading.end(), rest.begin(), rest.end());
        return same_bytes(read(), leading);
    }

    static std::vector<T> guard(std::size_t count) {
        T marked;
        std::memset(static_cast<void*>(&marked), 0x5A, sizeof marked);
        return std::vector<T>(count, marked);
    }

private:
    static constexpr std::ptrdiff_t offset = 3;
    static constexpr std::ptrdiff_t behind = 5;

    clef::Queue queue_;
    std::size_t size_;
    clef::Buffer<T> buffer_;
};

/// The map t -> scale * t + shift, as a header of `clefgen kernels` would declare it. Composing two doesn't commute.
struct Affine {
    cl_uint scale;
    cl_uint shift;

    friend bool operator==(const Affine&, const Affine&) = default;
};

constexpr clef::detail::DeviceStruct clef_device_struct(const Affine* /*type*/) {
    return {"Affine", "#ifndef AFFINE\n#define AFFINE\ntypedef struct { uint scale; uint shift; } Affine;\n#endif\n"};
}

inline constexpr const char* compose_text = "(Affine){a.scale * b.scale, a.shift * b.scale + b.shift}";

inline Affine compose(Affine first, Affine second) {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
}

/// An odd scale keeps every map's mark on the whole.
inline std::vector<Affine> random_maps(Seeded& seeded, std::size_t count) {
    std::vector<Affine> maps(count);
    for (Affine& map : maps) {
        map = {static_cast<cl_uint>(seeded.random()) | 1U, static_cast<cl_uint>(seeded.random())};
    }
    return maps;
}

} // namespace algorithms_test
