find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)

add_library(clef_test_support STATIC expect_driver_errors.cpp run.cpp skip.cpp)
target_include_directories(clef_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(clef_test_support PUBLIC clef::clef Catch2::Catch2 Threads::Threads)

# Clef is not precompiled, so that a test can still set macros before including it, and an edit costs less.
target_precompile_headers(clef_test_support PRIVATE catch.hpp
    <array> <atomic> <filesystem> <fstream> <functional> <mutex> <numeric> <optional> <span> <thread>)
# Catch2's own code is not under test, and optimizing or instrumenting it is slow.
set(plain_options ${clef_unoptimized})
if(CLEF_SANITIZE MATCHES "address")
    list(APPEND plain_options -fno-sanitize=all)
endif()
set_source_files_properties(run.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${plain_options}")

foreach(part main device_main driver_setup fake_main)
    add_library(clef_test_${part} OBJECT ${part}.cpp)
    target_link_libraries(clef_test_${part} PUBLIC clef_test_support)
    target_precompile_headers(clef_test_${part} REUSE_FROM clef_test_support)
endforeach()

add_library(clef_test_sanitized OBJECT sanitized.cpp)
target_include_directories(clef_test_sanitized PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(clef_test_sanitized PRIVATE clef::clef)

target_sources(clef_test_fake_main PRIVATE allocations.cpp)
if(NOT WIN32)
    set_property(SOURCE fake_main.cpp PROPERTY COMPILE_DEFINITIONS
        CLEF_FAKE_DRIVER="$<TARGET_FILE:clef_fake_driver>"
        CLEF_FAKE_VENDORS="$<TARGET_FILE_DIR:clef_fake_driver>/vendors/")
endif()
