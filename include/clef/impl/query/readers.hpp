#pragma once

namespace clef::detail {

CLEF_COLD std::vector<std::string> Reader<std::vector<std::string>>::read(Attempt& attempt, const Question& question) {
    std::vector<std::string> strings;
    for (const char* text : read_container<std::vector<const char*>>(attempt, question)) {
        strings.emplace_back(text ? text : "");
    }
    return strings;
}

} // namespace clef::detail
