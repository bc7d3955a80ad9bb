cmake_minimum_required(VERSION 3.21)
project(clef VERSION 0.1.0 DESCRIPTION "OpenCL for C++20" LANGUAGES CXX)

# FindOpenCL would insist on a library to link; Clef loads OpenCL at run time and needs only the headers.
find_path(CLEF_OPENCL_INCLUDE_DIR CL/cl.h DOC "The folder that holds the Khronos C headers' CL/ folder")
if(NOT CLEF_OPENCL_INCLUDE_DIR)
    message(FATAL_ERROR "Clef needs the Khronos C headers, and CL/cl.h was not found. Install them "
                        "(opencl-c-headers on Debian and Ubuntu) or set CLEF_OPENCL_INCLUDE_DIR.")
endif()

add_library(clef INTERFACE)
add_library(clef::clef ALIAS clef)
target_compile_features(clef INTERFACE cxx_std_20)
target_include_directories(clef INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/generated)
target_include_directories(clef SYSTEM INTERFACE ${CLEF_OPENCL_INCLUDE_DIR})
target_link_libraries(clef INTERFACE ${CMAKE_DL_LIBS})

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(BUILD_TESTING "Build the tests" ON)
option(CLEF_BUILD_EXAMPLES "Build the examples" ${BUILD_TESTING})

include(cmake/DevelopmentBuild.cmake)
if(BUILD_TESTING)
    enable_testing()
    include(cmake/Drivers.cmake)
    add_subdirectory(tests)
endif()
if(CLEF_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
