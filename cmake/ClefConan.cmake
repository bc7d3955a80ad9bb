# Conan writes clef::clef itself and then includes this file, which adds what Clef's own CMake package would have.

include("${CMAKE_CURRENT_LIST_DIR}/ClefAddKernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClefDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClefEmbedKernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClefModule.cmake")

function(_clef_complete_conan_target)
    # Each find_package includes this file again, and a subdirectory may not link its parent's target to anything.
    get_target_property(is_complete clef::clef _CLEF_IS_COMPLETE)
    if(is_complete)
        return()
    endif()
    set_property(TARGET clef::clef PROPERTY _CLEF_IS_COMPLETE TRUE)

    _clef_find_dependencies(failure)
    if(failure)
        message(FATAL_ERROR "${failure} Conan provides them with -o \"clef/*:with_opencl_headers=True\".")
    endif()
    _clef_use_dependencies(clef::clef)
    set_property(TARGET clef::clef APPEND PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_20)

    cmake_path(SET headers NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../include")
    set_property(GLOBAL PROPERTY _CLEF_HEADER_FOLDERS "${headers}")
endfunction()

_clef_complete_conan_target()
