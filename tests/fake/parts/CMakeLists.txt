# What some files of the fake suite need beside the driver.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

clef_write_source(width_checks)
add_library(clef_width_checks STATIC EXCLUDE_FROM_ALL width_checks.cpp)
target_link_libraries(clef_width_checks PRIVATE clef_test_support)

# Two libraries from one object file, each with its own copy of whatever Clef hides.
add_library(clef_plugin_code OBJECT EXCLUDE_FROM_ALL plugin.cpp)
target_include_directories(clef_plugin_code PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(clef_plugin_code PUBLIC clef::clef)
set_target_properties(clef_plugin_code PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
foreach(name first second)
    add_library(clef_${name}_plugin MODULE EXCLUDE_FROM_ALL)
    target_link_libraries(clef_${name}_plugin PRIVATE clef_plugin_code)
endforeach()

add_library(clef_plugins INTERFACE)
add_dependencies(clef_plugins clef_first_plugin clef_second_plugin)
target_compile_definitions(clef_plugins INTERFACE
    CLEF_FIRST_PLUGIN="$<TARGET_FILE:clef_first_plugin>" CLEF_SECOND_PLUGIN="$<TARGET_FILE:clef_second_plugin>")
