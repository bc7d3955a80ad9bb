# Checks that are written from generated/api.json at build time, so that they follow the registry.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# clef_write_source(<name> [ARGS <args>...] [DEPENDS <files>...]) makes <name>.cpp by running write_<name>.py.
function(clef_write_source name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARGS;DEPENDS")
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/write_${name}.py)
    set(api ${PROJECT_SOURCE_DIR}/generated/api.json)
    add_custom_command(
        OUTPUT ${name}.cpp
        COMMAND Python3::Interpreter ${script} ${api} ${name}.cpp ${arg_ARGS}
        DEPENDS ${script} ${api} ${arg_DEPENDS}
        VERBATIM)
endfunction()

clef_write_source(header_checks
    ARGS ${CMAKE_CXX_COMPILER} ${CLEF_OPENCL_INCLUDE_DIR}
    DEPENDS c_headers.hpp ${CLEF_OPENCL_INCLUDE_DIR}/CL/cl_ext.h)
add_library(clef_header_checks STATIC EXCLUDE_FROM_ALL header_checks.cpp)
target_link_libraries(clef_header_checks PRIVATE clef_test_support)

clef_write_source(getter_table)
add_library(clef_getter_checks STATIC EXCLUDE_FROM_ALL getter_table.cpp c_answer.cpp comparison.cpp)
target_link_libraries(clef_getter_checks PRIVATE clef_test_support)
target_precompile_headers(clef_getter_checks REUSE_FROM clef_test_support)

clef_write_source(extension_calls)
add_library(clef_extension_calls STATIC EXCLUDE_FROM_ALL extension_calls.cpp)
target_link_libraries(clef_extension_calls PRIVATE clef_test_support)
target_compile_definitions(clef_extension_calls PRIVATE CLEF_FAKE_DRIVER="$<TARGET_FILE:clef_fake_driver>")
