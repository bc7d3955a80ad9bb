# Registers a test once for each real driver. scripts/on-driver knows how to start them.

set(CLEF_DRIVERS "" CACHE STRING "The drivers to test on, separated by spaces; empty for all")
string(REPLACE " " ";" clef_drivers "${CLEF_DRIVERS}")
if(NOT clef_drivers)
    set(clef_drivers system pocl pocl7 intel rusticl clover oclgrind)
endif()

# clef_add_driver_tests(<target> [NO_DEVICE_ARGS <args>...])
# Clover is a platform with no device, so it runs the program only if given arguments that suit that.
function(clef_add_driver_tests target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" NO_DEVICE_ARGS)
    foreach(driver IN LISTS clef_drivers)
        set(command ${PROJECT_SOURCE_DIR}/scripts/on-driver ${driver} $<TARGET_FILE:${target}>)
        if(driver STREQUAL "clover")
            if(NOT arg_NO_DEVICE_ARGS)
                continue()
            endif()
            list(APPEND command ${arg_NO_DEVICE_ARGS})
        endif()
        add_test(NAME ${target}:${driver} COMMAND ${command})
        set_tests_properties(${target}:${driver} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
    endforeach()
endfunction()
