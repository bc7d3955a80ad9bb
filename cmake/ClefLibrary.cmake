# clef_add_library(<name> [GENERATED <folder>])
#
# Adds a static library like clef::clef, compiled with the calling project's flags. GENERATED names a folder that
# `clefgen generate` wrote: the library, and all that links to it, then read those headers in place of Clef's own.

cmake_policy(VERSION 3.21...3.28)

function(clef_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" GENERATED "")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "clef_add_library: '${arg_UNPARSED_ARGUMENTS}' follows no keyword that takes it.")
    elseif(arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "clef_add_library: GENERATED needs a value.")
    endif()

    get_property(sources GLOBAL PROPERTY _CLEF_SOURCE_FOLDER)
    add_library(${name} STATIC "${sources}/src/clef.cpp")
    if(DEFINED arg_GENERATED)
        cmake_path(ABSOLUTE_PATH arg_GENERATED NORMALIZE)
        if(NOT EXISTS "${arg_GENERATED}/clef/enums.hpp")
            message(FATAL_ERROR "clef_add_library: `clefgen generate` has not written this folder.\n  ${arg_GENERATED}")
        endif()
        target_include_directories(${name} BEFORE PUBLIC "$<BUILD_INTERFACE:${arg_GENERATED}>")
    endif()
    target_link_libraries(${name} PUBLIC clef::header_only)
    target_compile_definitions(${name} PUBLIC CLEF_COMPILED)

    # Hidden, so that a shared library that links Clef neither exports it nor calls another library's copy.
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON CXX_SCAN_FOR_MODULES OFF)
    if(NOT MSVC)
        # The library is one object file. Sections let --gc-sections drop what a program doesn't call.
        target_compile_options(${name} PRIVATE -ffunction-sections -fdata-sections)
        get_directory_property(options COMPILE_OPTIONS)
        if(NOT " ${CMAKE_CXX_FLAGS};${options}" MATCHES "[ ;]-O")
            target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
        endif()
    endif()
endfunction()
