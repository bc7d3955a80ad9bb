# The frozen program, and a call of each of its functions, for the fake driver and for real ones.
find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(script ${CMAKE_CURRENT_SOURCE_DIR}/guard_statements.py)
set(program ${PROJECT_SOURCE_DIR}/tests/compatibility/program)
file(GLOB sources CONFIGURE_DEPENDS ${program}/*)
add_custom_command(
    OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/compatibility/program/use.hpp
    COMMAND Python3::Interpreter ${script} ${program} ${CMAKE_CURRENT_BINARY_DIR}/compatibility/program
    DEPENDS ${script} ${sources}
    VERBATIM)

add_library(clef_frozen_calls STATIC EXCLUDE_FROM_ALL calls.cpp ${CMAKE_CURRENT_BINARY_DIR}/compatibility/program/use.hpp)
# The guarded copies hide the program's own files, which clang-tidy reads in their place.
target_include_directories(clef_frozen_calls PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(clef_frozen_calls PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(clef_frozen_calls PUBLIC clef::clef Threads::Threads)
target_compile_definitions(clef_frozen_calls PRIVATE CLEF_NO_FMT)
# When it optimizes, GCC 12 can't see that Result::value_or leaves the value of a failed result alone.
target_compile_options(clef_frozen_calls PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_library(clef_compatibility_paths INTERFACE)
target_compile_definitions(clef_compatibility_paths INTERFACE
    CLEF_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" CLEF_FAKE_DRIVER="$<TARGET_FILE:clef_fake_driver>")
