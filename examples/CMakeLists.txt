function(add_example name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE clef::clef ${ARGN})
endfunction()

find_package(Threads REQUIRED)
find_package(CLBlast QUIET)

add_example(saxpy)
add_example(image_filter)
add_example(reduction)
add_example(overlap)
add_example(pipe)
add_example(replay)
add_example(every_device Threads::Threads)

if(CLBlast_FOUND)
    add_example(clblast_gemm clblast)
elseif(BUILD_TESTING AND "$ENV{CLEF_REQUIRE_ALL}" STREQUAL "1")
    message(FATAL_ERROR "CLEF_REQUIRE_ALL=1 forbids leaving out the example clblast_gemm: CLBlast was not found. "
                        "`scripts/install-packages examples` installs it.")
else()
    message(STATUS "Leaving out the example clblast_gemm: CLBlast (libclblast-dev) was not found")
endif()

if(BUILD_TESTING)
    add_subdirectory(checks)
endif()
