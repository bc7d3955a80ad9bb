find_package(benchmark REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

set(api_json ${PROJECT_SOURCE_DIR}/generated/api.json)
add_custom_command(
    OUTPUT entry_points.cpp
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/calls/write_sources.py ${api_json} .
    DEPENDS calls/write_sources.py ${api_json})

# Linked in place of the loader, so that all four contenders call the same functions, and those do nothing.
add_library(idle_driver SHARED calls/idle_driver.cpp entry_points.cpp)
target_include_directories(idle_driver PRIVATE calls)
target_link_libraries(idle_driver PRIVATE clef::clef)

add_library(operations OBJECT calls/with_boost.cpp calls/with_c.cpp calls/with_clef.cpp calls/with_opencl_hpp.cpp)
target_link_libraries(operations PUBLIC clef::clef idle_driver)

add_executable(calls calls/time.cpp)
target_link_libraries(calls PRIVATE operations benchmark::benchmark)
add_executable(counts calls/count.cpp)
target_link_libraries(counts PRIVATE operations)

file(GLOB device_benchmarks CONFIGURE_DEPENDS device/*.cpp)
foreach(source IN LISTS device_benchmarks)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE clef::clef benchmark::benchmark OpenCL::OpenCL Threads::Threads)
endforeach()

add_executable(algorithms algorithms/main.cpp algorithms/with_boost.cpp)
target_link_libraries(algorithms PRIVATE clef::clef OpenCL::OpenCL)
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    # Hopper, which the published figures are from. For an older GPU, set its own.
    set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs to compile CUB for")
    enable_language(CUDA)
    add_library(with_cub STATIC algorithms/with_cub.cu)
    # Clef's warnings are not nvcc's.
    set_target_properties(with_cub PROPERTIES COMPILE_OPTIONS -O3 CUDA_STANDARD 17 COMPILE_WARNING_AS_ERROR OFF)
    target_link_libraries(algorithms PRIVATE with_cub)
else()
    target_sources(algorithms PRIVATE algorithms/without_cub.cpp)
endif()
