# clef_add_suite(<name> [REAL_DRIVERS [UNREGISTERED] | FAKE_DRIVER] [LIBRARIES <targets>...]
#                [FILE_LIBRARIES <file>=<target>...] [ENVIRONMENT <NAME=value>...])
#
# Builds every .cpp file in tests/<name> into one Catch2 program and registers it with CTest: once, or with
# REAL_DRIVERS once per driver. Each file also gets a program of its own, <name>.<file>, built only on request.
# With UNREGISTERED the caller chooses the drivers.
# With FAKE_DRIVER the programs see only the fake driver, however they are started.
# FILE_LIBRARIES are those that one file needs, so that the programs of the other files don't wait for them.
function(clef_add_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "REAL_DRIVERS;FAKE_DRIVER;UNREGISTERED" "" "LIBRARIES;FILE_LIBRARIES;ENVIRONMENT")
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)

    if(arg_REAL_DRIVERS)
        set(libraries clef_test_device_main clef_test_sanitized ${arg_LIBRARIES})
        clef_add_test_program(${name} "${sources}" "${libraries};clef_test_driver_setup")
        if(NOT arg_UNREGISTERED)
            clef_add_driver_tests(${name} NO_DEVICE_ARGS [no-device])
            if(pocl IN_LIST clef_drivers)
                clef_add_driver_test(${name} pocl SANITIZED)
            endif()
        endif()
    else()
        if(arg_FAKE_DRIVER)
            set(libraries clef_test_fake_main ${arg_LIBRARIES})
        else()
            set(libraries clef_test_main ${arg_LIBRARIES})
        endif()
        clef_add_test_program(${name} "${sources}" "${libraries}")
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}" TIMEOUT 300)
    endif()

    if(arg_REAL_DRIVERS OR arg_FAKE_DRIVER)
        add_dependencies(driver_suites ${name})
    endif()

    # The files of a suite share most of their headers and template instances, so a few large units build far faster.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)

    foreach(source IN LISTS sources)
        cmake_path(GET source STEM stem)
        clef_add_test_program(${name}.${stem} ${source} "${libraries}")
        set_target_properties(${name}.${stem} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
    endforeach()

    foreach(pair IN LISTS arg_FILE_LIBRARIES)
        string(REPLACE "=" ";" pair ${pair})
        list(POP_FRONT pair stem library)
        target_link_libraries(${name} PRIVATE ${library})
        target_link_libraries(${name}.${stem} PRIVATE ${library})
    endforeach()
endfunction()

# Every suite that runs on a driver, real or fake.
add_custom_target(driver_suites)

function(clef_add_test_program name sources libraries)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE clef_test_support ${libraries})
    target_precompile_headers(${name} REUSE_FROM clef_test_support)
    if(clef_test_fake_main IN_LIST libraries)
        add_dependencies(${name} clef_fake_driver)
    endif()
endfunction()
