// A check for programs that pytest builds, to which Catch2 would add more time than they take themselves.
#pragma once

#include <cstdio>

inline int failures = 0;

inline void check(bool holds, const char* condition, int line) {
    if (!holds) {
        std::printf("line %d: %s\n", line, condition);
        ++failures;
    }
}

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __LINE__)
