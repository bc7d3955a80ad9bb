// Reads the options of a build, a compile or a link.
#pragma once

#include <clef/detail/base/words.hpp>
#include <clef/detail/driver/call.hpp>
#include <clef/detail/text/tokenizer.hpp>

#include <vector>

namespace clef::detail {

/// One option, or one option's value.
struct OptionWord {
    /// The word as it was written, but for white space, which is all blanks.
    std::string written;
    /// The word without the quotes and backslashes that only keep it together.
    std::string meant;
    bool is_closed = true;
};

CLEF_COLD std::vector<OptionWord> option_words(std::string_view options) {
    const auto is_blank = [](char letter) {
        return letter == ' ' || letter == '\0' || (letter >= '\t' && letter <= '\r');
    };
    std::vector<OptionWord> words(1);
    for (std::size_t i = 0; i < options.size(); ++i) {
        OptionWord& word = words.back();
        const char letter = is_blank(options[i]) ? ' ' : options[i];
        const std::string_view rest = options.substr(i + 1);
        // A folder on Windows may end in a backslash, so the last quote closes whatever is before it.
        const bool escapes_quote =
            rest.starts_with('"') && (word.is_closed || rest.find('"', 1) != std::string_view::npos);
        if (letter == '\\' && (rest.starts_with(' ') || escapes_quote)) {
            word.written += options.substr(i, 2);
            word.meant += options[++i];
        } else if (letter == '"') {
            word.written += letter;
            word.is_closed = !word.is_closed;
        } else if (letter != ' ' || !word.is_closed) {
            word.written += letter;
            word.meant += letter;
        } else if (!word.written.empty()) {
            words.emplace_back();
        }
    }
    if (words.back().written.empty()) {
        words.pop_back();
    }
    return words;
}

/// The options whose value may follow with no blank.
inline constexpr std::string_view options_that_join = "-D -I -U";

/// What is wrong with one of the words, or nothing. `previous` is the word before it.
CLEF_COLD std::string fault_of_word(cl_context context, const OptionWord& word, std::string_view previous,
                                    const OptionWord* next) {
    if (!word.is_closed) {
        return concat("the quote in '", word.written, "' is never closed");
    }
    if ((word.meant == "-D" || word.meant == "-I") && (!next || next->meant.empty() || next->meant.starts_with('-'))) {
        return concat(word.meant, word.meant == "-D" ? " has no macro" : " has no folder", " after it");
    }
    // Other drivers have options of their own that take a value, and refuse a stray word themselves.
    const bool is_option = word.meant.size() > 1 && word.meant.starts_with('-');
    const bool is_value =
        has_word("-D -I -U -x -include -imacros -isystem -iquote -idirafter -mllvm -Xclang", previous);
    if (!is_option && !is_value && has_quirk(Quirk::crashes_on_stray_option, context)) {
        return concat('\'', word.written, "' is no option; put a value that has blanks in double quotes");
    }
    if (word.meant.find('"') != std::string::npos && has_quirk(Quirk::quotes_only_whole_options, context)) {
        return concat(driver_name(context), " crashes on the escaped quote in '", word.written,
                      "'; define that macro in the source");
    }
    if (word.meant.size() == 1 && !has_word(options_that_join, previous) &&
        has_quirk(Quirk::aborts_on_short_option, context)) {
        return concat(driver_name(context), " crashes on the one-letter word '", word.written, "' after ", previous);
    }
    return {};
}

CLEF_COLD std::string checked_options(Attempt& attempt, const char* action, ErrorCode code, cl_context context,
                                      std::string_view options) {
    const std::vector<OptionWord> words = option_words(without_byte_order_mark(options));
    std::string text;
    for (std::size_t i = 0; i < words.size() && !attempt.failed(); ++i) {
        const OptionWord& word = words[i];
        const std::string previous = i > 0 ? words[i - 1].meant : "";
        const std::string fault =
            fault_of_word(context, word, previous, i + 1 < words.size() ? &words[i + 1] : nullptr);
        if (!fault.empty()) {
            attempt.refuse(action, code, "in the options, ", fault);
        }
        const bool is_requoted = word.written != word.meant && has_quirk(Quirk::quotes_only_whole_options, context);
        if (word.meant.size() == 1 && has_quirk(Quirk::aborts_on_short_option, context)) {
            text += word.meant;
        } else {
            text += concat(i > 0 ? " " : "", is_requoted ? '"' + word.meant + '"' : word.written);
        }
    }
    return text;
}

} // namespace clef::detail
