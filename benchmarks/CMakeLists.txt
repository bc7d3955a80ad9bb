find_package(benchmark REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

# Linked in place of the loader, so that all four contenders call the same functions, and those do nothing.
add_library(idle_driver SHARED calls/idle_driver.cpp)
target_include_directories(idle_driver SYSTEM PRIVATE ${CLEF_OPENCL_INCLUDE_DIR})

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
