# The examples of release 0.1.0, built against today's headers. Each checks its own result.
# They are frozen: a test holds their digests, and no formatter or lint reads them.
find_package(Threads REQUIRED)
find_package(CLBlast QUIET)

# test_released_example(<name> <driver> [LIBRARIES <targets>...] [ARGS <args>...])
# One driver that has what the example needs is enough, since today's examples run on all of them.
function(test_released_example name driver)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LIBRARIES;ARGS")
    if(driver IN_LIST clef_drivers)
        set(target ${name}-0.1.0)
        add_executable(${target} ${name}.cpp)
        target_link_libraries(${target} PRIVATE clef::clef ${arg_LIBRARIES})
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
