include(${PROJECT_SOURCE_DIR}/cmake/TestSuite.cmake)
add_subdirectory(fake_driver)
add_subdirectory(support)
add_subdirectory(proofs)
add_subdirectory(fake/parts fake_parts) # The suite's program is called "fake".

clef_add_suite(unit FILE_LIBRARIES c_headers=clef_header_checks)
clef_add_suite(real REAL_DRIVERS FILE_LIBRARIES getters_against_c=clef_getter_checks)
clef_add_suite(fake FAKE_DRIVER FILE_LIBRARIES extension_calls=clef_extension_calls answers=clef_width_checks processes=clef_plugins)

# The cases tagged [threads], on their own for ThreadSanitizer. It would report a real driver's uninstrumented code.
file(GLOB fake_sources CONFIGURE_DEPENDS fake/*.cpp)
add_executable(threads EXCLUDE_FROM_ALL)
foreach(source IN LISTS fake_sources)
    file(STRINGS ${source} threaded REGEX "\\[threads\\]")
    if(threaded)
        target_sources(threads PRIVATE ${source})
    endif()
endforeach()
target_link_libraries(threads PRIVATE clef_test_support clef_test_fake_main clef_plugins)
target_precompile_headers(threads REUSE_FROM clef_test_support)
set_target_properties(threads PROPERTIES UNITY_BUILD ON)
add_dependencies(threads clef_fake_driver)
