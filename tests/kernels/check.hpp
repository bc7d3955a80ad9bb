// A check for programs that pytest builds, to which Catch2 would add more time than they take themselves.
#pragma once

#include <clef/error.hpp>

#include <cstdio>
#include <cstring>

inline int failures = 0;

inline void check(bool holds, const char* condition, int line) {
    if (!holds) {
        std::printf("line %d: %s\n", line, condition);
        ++failures;
    }
}

template <class Action>
bool fails_with(const char* words, Action action) {
    try {
        action();
    } catch (const clef::Error& error) {
        if (std::strstr(error.what(), words)) {
            return true;
        }
        std::puts(error.what());
    }
    return false;
}

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __LINE__)
