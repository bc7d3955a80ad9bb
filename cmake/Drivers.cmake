# Registers a test once for each real driver. scripts/on-driver knows how to start them.

set(CLEF_DRIVERS "" CACHE STRING "The drivers to test on, separated by spaces; empty for all")
string(REPLACE " " ";" clef_drivers "${CLEF_DRIVERS}")
if(NOT clef_drivers)
    set(clef_drivers system pocl pocl7 intel intel-gpu rusticl clover oclgrind remote)
endif()

# clef_add_driver_test(<target> <driver> [MUST_RUN] [SANITIZED] [CHECKER <command>...] [ARGS <args>...])
# The exit status 77 is a skip. With MUST_RUN it is a failure, unless the driver itself is missing.
# With SANITIZED it runs under a clef::Sanitizer, which must find nothing; it must link clef_test_sanitized.
# A checker is given the whole command line, which it must run.
function(clef_add_driver_test target driver)
    cmake_parse_arguments(PARSE_ARGV 2 arg "MUST_RUN;SANITIZED" "" "CHECKER;ARGS")
    set(name ${target}:${driver})
    if(arg_SANITIZED)
        string(APPEND name :sanitized)
    endif()
    add_test(NAME ${name}
             COMMAND ${arg_CHECKER} ${PROJECT_SOURCE_DIR}/scripts/on-driver ${driver}
                     ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}> ${arg_ARGS})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
    if(arg_SANITIZED)
        set_tests_properties(${name} PROPERTIES ENVIRONMENT CLEF_TEST_SANITIZER=1 FAIL_REGULAR_EXPRESSION "clef::Sanitizer: ")
    endif()
    if(arg_MUST_RUN)
        set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped on ")
    else()
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
endfunction()

# clef_add_driver_tests(<target> [NO_DEVICE_ARGS <args>...])
# Clover is a platform with no device, so it runs the program only if given arguments that suit that.
# Intel's GPU runtime runs no kernel or transfer without hardware, so it gets the cases tagged [no-execution] and two
# whole files. PoCL-Remote lacks too much for the suites, as docs/drivers.md tells, and gets the cases tagged [remote].
function(clef_add_driver_tests target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" NO_DEVICE_ARGS)
    foreach(driver IN LISTS clef_drivers)
        if(driver STREQUAL "intel-gpu")
            # It loads its libraries with RTLD_DEEPBIND, which AddressSanitizer refuses.
            if(NOT CLEF_SANITIZE MATCHES "address")
                clef_add_driver_test(${target} ${driver}
                                     ARGS --filenames-as-tags "[no-execution],[no-device],[#platforms],[#reflect]")
            endif()
        elseif(driver STREQUAL "remote")
            clef_add_driver_test(${target} ${driver} CHECKER ${PROJECT_SOURCE_DIR}/scripts/retry-on-crash ARGS [remote])
        elseif(NOT driver STREQUAL "clover")
            clef_add_driver_test(${target} ${driver})
        elseif(arg_NO_DEVICE_ARGS)
            clef_add_driver_test(${target} ${driver} ARGS ${arg_NO_DEVICE_ARGS})
        endif()
    endforeach()
endfunction()
