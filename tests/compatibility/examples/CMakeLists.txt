# The examples of release 0.1.0, unchanged, built against today's headers. Each checks its own result.
# They are kept in an archive, where no formatter, lint or search-and-replace reaches them.
set(archive ${CMAKE_CURRENT_SOURCE_DIR}/0.1.0.tar.xz)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${archive})
file(SHA256 ${archive} digest)
if(NOT digest STREQUAL "3e11d3e1b96ffaf137e534bffed2fc1f16b633cf116fd37680644d70e9dc6a4c")
    message(FATAL_ERROR "${archive} is not as it was released, and may never be edited")
endif()
file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${CMAKE_CURRENT_BINARY_DIR})

find_package(Threads REQUIRED)
find_package(CLBlast QUIET)

# test_released_example(<name> <driver> [LIBRARIES <targets>...] [ARGS <args>...])
# One driver that has what the example needs is enough, since today's examples run on all of them.
function(test_released_example name driver)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LIBRARIES;ARGS")
    if(driver IN_LIST clef_drivers)
        set(target ${name}-0.1.0)
        add_executable(${target} ${CMAKE_CURRENT_BINARY_DIR}/examples/${name}.cpp)
        target_link_libraries(${target} PRIVATE clef::clef ${arg_LIBRARIES})
        # A deprecated name still works.
        target_compile_options(${target} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-deprecated-declarations>)
        clef_add_driver_test(${target} ${driver} MUST_RUN ARGS ${arg_ARGS})
    endif()
endfunction()

test_released_example(saxpy pocl)
test_released_example(image_filter pocl)
test_released_example(reduction pocl)
test_released_example(overlap pocl ARGS 256)
test_released_example(replay pocl)
test_released_example(every_device pocl LIBRARIES Threads::Threads ARGS 128)
test_released_example(pipe intel)
# examples/CMakeLists.txt reports a missing CLBlast.
if(CLBlast_FOUND)
    test_released_example(clblast_gemm rusticl LIBRARIES clblast)
endif()
