find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

set(script ${CMAKE_CURRENT_SOURCE_DIR}/write_entries.py)
set(api ${PROJECT_SOURCE_DIR}/generated/api.json)
set(icd_header ${CLEF_OPENCL_INCLUDE_DIR}/CL/cl_icd.h)
add_custom_command(
    OUTPUT entries.cpp
    COMMAND Python3::Interpreter ${script} ${api} entries.cpp ${icd_header}
    DEPENDS ${script} ${api} ${icd_header}
    VERBATIM)

add_library(clef_fake_driver MODULE
    entries.cpp control.cpp dispatch.cpp memory.cpp objects.cpp platforms.cpp programs.cpp queries.cpp queues.cpp)
target_include_directories(clef_fake_driver PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(clef_fake_driver PRIVATE clef::clef Threads::Threads)
target_compile_options(clef_fake_driver PRIVATE ${clef_unoptimized})
set_target_properties(clef_fake_driver PROPERTIES UNITY_BUILD ON CXX_VISIBILITY_PRESET hidden)
set_source_files_properties(entries.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
    # Beside the test programs, where it stands in for the loader.
    set_target_properties(clef_fake_driver PROPERTIES
        PREFIX "" OUTPUT_NAME OpenCL LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

file(GENERATE OUTPUT vendors/fake.icd CONTENT "$<TARGET_FILE:clef_fake_driver>\n")
