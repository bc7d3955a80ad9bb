# Conan writes Clef's targets itself and then includes this file, which adds what Clef's own CMake package would have.

include("${CMAKE_CURRENT_LIST_DIR}/ClefFunctions.cmake")

function(_clef_complete_conan_targets)
    # Each find_package includes this file again, and a subdirectory may not link its parent's target to anything.
    get_target_property(is_complete clef::header_only _CLEF_IS_COMPLETE)
    if(is_complete)
        return()
    endif()
    set_property(TARGET clef::header_only PROPERTY _CLEF_IS_COMPLETE TRUE)

    _clef_find_dependencies(failure)
    if(failure)
        message(FATAL_ERROR "${failure} Conan provides them with -o \"clef/*:with_opencl_headers=True\".")
    endif()
    _clef_use_dependencies(clef::header_only)
    set_property(TARGET clef::header_only APPEND PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_20)

    cmake_path(SET prefix NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../..")
    set_property(GLOBAL PROPERTY _CLEF_HEADER_FOLDERS "${prefix}include")
    set_property(GLOBAL PROPERTY _CLEF_SOURCE_FOLDER "${prefix}share/clef")
    set_property(GLOBAL PROPERTY _CLEF_EMBED_TOOL "${prefix}libexec/clef/clef-embed")
endfunction()

_clef_complete_conan_targets()
