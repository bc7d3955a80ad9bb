function(add_example name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE clef::clef ${ARGN})
    # With this, CLEF_TEST_SANITIZER=1 runs it under a clef::Sanitizer.
    if(BUILD_TESTING)
        target_link_libraries(${name} PRIVATE clef_test_sanitized)
    endif()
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
add_example(particles)
target_compile_definitions(particles PRIVATE "KERNEL_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/particle_kernels\"")

if(CLBlast_FOUND)
    add_example(clblast_gemm clblast)
elseif(BUILD_TESTING AND "$ENV{CLEF_REQUIRE_ALL}" STREQUAL "1")
    message(FATAL_ERROR "CLEF_REQUIRE_ALL=1 forbids leaving out the example clblast_gemm: CLBlast was not found. "
                        "`scripts/install-packages examples` installs it.")
else()
    message(STATUS "Leaving out the example clblast_gemm: CLBlast (libclblast-dev) was not found")
endif()

# ./dev installs clefgen into .venv. Only the extra clefgen[kernels] can read kernels, so this asks it to.
find_program(CLEF_CLEFGEN clefgen HINTS "${PROJECT_SOURCE_DIR}/.venv/bin" DOC "Clef's generator")
execute_process(COMMAND "${CLEF_CLEFGEN}" kernels --name sim --out "${CMAKE_CURRENT_BINARY_DIR}/trial.hpp" -DREAL=float
                        "${CMAKE_CURRENT_SOURCE_DIR}/typed_kernels/move.cl"
                RESULT_VARIABLE status ERROR_VARIABLE reason)
if(status EQUAL 0)
    add_example(typed_kernels)
    clef_add_kernels(typed_kernels NAME sim SOURCES typed_kernels/move.cl typed_kernels/energy.cl DEFINES REAL=float)
    add_example(neighbours)
    clef_add_kernels(neighbours NAME grid SOURCES neighbours/grid.cl)
    add_example(generic_kernels)
    clef_add_kernels(generic_kernels NAME series SOURCES generic_kernels/series.cl TEMPLATE REAL=float,double WERROR)
elseif(BUILD_TESTING AND "$ENV{CLEF_REQUIRE_ALL}" STREQUAL "1")
    message(FATAL_ERROR "CLEF_REQUIRE_ALL=1 forbids leaving out the typed examples: clefgen[kernels] does not "
                        "run. `scripts/install-venv dev` installs it.\n${reason}")
else()
    message(STATUS "Leaving out the typed examples: clefgen[kernels] does not run")
endif()

if(BUILD_TESTING)
    add_subdirectory(checks)
endif()
