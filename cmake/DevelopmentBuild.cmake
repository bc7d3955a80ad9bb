# How Clef is compiled as the top-level project. None of this reaches a project that uses clef::clef.
# With no build type the tests have neither optimization nor debug information, which is the quickest to build.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
endif()

# Warnings stop only work on Clef itself, and only with the compilers that it is known to satisfy.
if(NOT DEFINED CMAKE_COMPILE_WARNING_AS_ERROR AND (BUILD_TESTING OR CLEF_BUILD_BENCHMARKS))
    if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14) OR
       (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 20))
        set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
    endif()
endif()

set(CLEF_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
if(CLEF_SANITIZE)
    add_compile_options(-fsanitize=${CLEF_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${CLEF_SANITIZE})
endif()

option(CLEF_OPTIMIZE "Build the tests with -O2, all but Catch2 and the fake driver" OFF)
if(CLEF_OPTIMIZE)
    add_compile_options(-O2)
    set(clef_unoptimized -O0)
elseif(BUILD_TESTING AND NOT CLEF_INSTALL AND NOT MSVC AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
    # The library would be optimized, but this one serves only the tests.
    add_compile_options(-O0)
endif()

# The suites link several times as fast with lld as with GNU ld.
if(BUILD_TESTING AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=lld CLEF_HAS_LLD)
    if(CLEF_HAS_LLD)
        add_link_options(-fuse-ld=lld)
    endif()
endif()

find_program(CLEF_CCACHE ccache)
if(CLEF_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these settings ccache gives up on every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CLEF_CCACHE})
    add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
