// Reads from a command's C arguments what it does: its kernel and range, or its kind and bytes.
#pragma once

#include <clef/detail/process/observer.hpp>
#include <clef/detail/profiler/size_arguments.hpp>
#include <clef/detail/query/ask.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace clef::detail::profiling {

/// How much one command does.
struct Amount {
    /// A launch's global size. The dimensions that it lacks are 0.
    std::array<std::size_t, 3> range{};
    std::uint64_t bytes = 0;
};

struct Work {
    bool is_kernel = false;
    /// The kernel's name, or the command's in words.
    std::string name;
    Amount amount;
};

/// A C function's name in words: "clEnqueueReadBuffer" is "read buffer", and "clEnqueueSVMMap" is "SVM map".
CLEF_INLINE std::string in_words(std::string_view function) {
    const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    function.remove_prefix(std::string_view{"clEnqueue"}.size());
    std::string words;
    for (std::size_t i = 0; i < function.size(); ++i) {
        const char letter = function[i];
        const bool is_capital = letter >= 'A' && letter <= 'Z';
        const bool starts_word = is_capital && i + 1 < function.size() && is_small(function[i + 1]);
        if (i > 0 && is_capital && (starts_word || is_small(function[i - 1]))) {
            words += ' ';
        }
        words += starts_word ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return words;
}

CLEF_INLINE std::uint64_t bytes_of(std::string_view function, const std::uintptr_t* arguments) noexcept {
    const auto* const places = std::find_if(std::begin(size_arguments), std::end(size_arguments),
                                            [&](const SizeArguments& one) { return one.function == function; });
    if (places == std::end(size_arguments)) {
        return 0;
    }
    if (places->bytes > 0) {
        return arguments[places->bytes];
    }
    Attempt attempt;
    const std::uint64_t unit =
        places->image > 0 ? ask<ImageInfo::element_size>(attempt, reinterpret_cast<cl_mem>(arguments[places->image]))
                          : 1;
    const auto* const region = reinterpret_cast<const std::size_t*>(arguments[places->region]);
    return unit * region[0] * region[1] * region[2];
}

CLEF_INLINE Work work_of(const QueuedCommand& command) {
    const std::string_view function = command.function;
    const std::uintptr_t* const arguments =
        std::find(command.arguments.begin(), command.arguments.end(), as_word(command.queue));
    if (function != c::EnqueueNDRangeKernel::name) {
        return {false, in_words(function), {.bytes = bytes_of(function, arguments)}};
    }
    Attempt attempt;
    Work launch{true, ask<KernelInfo::function_name>(attempt, reinterpret_cast<cl_kernel>(arguments[1])), {}};
    std::copy_n(reinterpret_cast<const std::size_t*>(arguments[4]), arguments[2], launch.amount.range.begin());
    return launch;
}

} // namespace clef::detail::profiling
